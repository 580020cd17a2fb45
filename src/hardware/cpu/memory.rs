//! rust-hdl's `SyncROM` and `RAM`, with what they lack: a size chosen at run time,
//! and a place in block RAM on every family. The Verilog is the stock widgets' own.

use gatecade::prelude::*;

use super::instruction::Instruction;

/// The program ROM. **Latency:** one cycle. **Reset:** none.
#[derive(LogicBlock)]
pub struct Rom {
    pub address: Signal<In, Bits<11>>,
    pub clock: Signal<In, Clock>,
    pub data: Signal<Out, Instruction>,
    _words: Vec<Instruction>,
}

impl Rom {
    /// `words` fills the ROM, so its length is one that [`Cut`](super::Cut) allows.
    pub fn new(words: Vec<Instruction>) -> Self {
        Self {
            address: Default::default(),
            clock: Default::default(),
            data: Default::default(),
            _words: words,
        }
    }
}

impl Logic for Rom {
    fn update(&mut self) {
        if self.clock.pos_edge() {
            self.data.next = self._words[self.address.val().index()];
        }
    }

    fn connect(&mut self) {
        self.data.connect();
    }

    fn hdl(&self) -> Verilog {
        let words = self._words.iter().copied();
        in_block_ram(
            "rom_style",
            match self._words.len() {
                256 => SyncROM::<_, 8>::from(words).hdl(),
                512 => SyncROM::<_, 9>::from(words).hdl(),
                1024 => SyncROM::<_, 10>::from(words).hdl(),
                _ => SyncROM::<_, 11>::from(words).hdl(),
            },
        )
    }
}

/// Cells of `W` bits, with a port to read and one to write.
/// **Latency:** one cycle. **Reset:** none.
///
/// Never read the cell that is being written. Block RAM leaves that undefined,
/// and synthesis adds bypass logic unless it can prove that it does not happen.
#[derive(LogicBlock)]
pub struct Ram<const N: usize, const W: usize> {
    pub read_address: Signal<In, Bits<N>>,
    pub read_clock: Signal<In, Clock>,
    pub read_data: Signal<Out, Bits<W>>,
    pub write_address: Signal<In, Bits<N>>,
    pub write_clock: Signal<In, Clock>,
    pub write_data: Signal<In, Bits<W>>,
    pub write_enable: Signal<In, Bit>,
    _cells: Vec<Bits<W>>,
    /// Writes the Verilog of a memory that starts with such cells.
    _verilog: fn(&[Bits<W>]) -> Verilog,
}

impl<const N: usize> Ram<N, 16> {
    /// A memory that starts with `cells`, and zeros after them.
    pub fn holding(cells: &[u16]) -> Self {
        let mut ram = Self::default();
        ram._cells.iter_mut().zip(cells).for_each(|(cell, value)| *cell = value.to_bits());
        ram
    }
}

/// Six bits of every word of a writable program memory.
pub type Lane = Ram<11, 6>;

impl Lane {
    /// For 512, 1,024 or 2,048 words. It is written only while the CPU is in reset, so synthesis
    /// is told that what a read gives meanwhile does not matter.
    pub fn for_words(words: usize) -> Self {
        let verilog = |cells: &[Bits<6>]| {
            // Only address 0 is read before it is written, so synthesis gets no other first value.
            let first = std::iter::once(Bits::<6>::default());
            in_block_ram(
                "no_rw_check, ram_style",
                match cells.len() {
                    512 => RAM::<_, 9>::from(first).hdl(),
                    1024 => RAM::<_, 10>::from(first).hdl(),
                    _ => RAM::<_, 11>::from(first).hdl(),
                },
            )
        };
        Self { _cells: vec![Bits::default(); words], _verilog: verilog, ..Self::default() }
    }
}

impl<const N: usize, const W: usize> Default for Ram<N, W> {
    /// `2^N` cells.
    fn default() -> Self {
        Self {
            read_address: Default::default(),
            read_clock: Default::default(),
            read_data: Default::default(),
            write_address: Default::default(),
            write_clock: Default::default(),
            write_data: Default::default(),
            write_enable: Default::default(),
            // No program relies on these zeros. They keep X out of Verilog simulation.
            _cells: vec![Bits::default(); 1 << N],
            _verilog: |cells| {
                in_block_ram("ram_style", RAM::<_, N>::from(cells.iter().copied()).hdl())
            },
        }
    }
}

impl<const N: usize, const W: usize> Logic for Ram<N, W> {
    fn update(&mut self) {
        if self.read_clock.pos_edge() {
            self.read_data.next = self._cells[self.read_address.val().index()];
        }
        if self.write_clock.pos_edge() && self.write_enable.val() {
            self._cells[self.write_address.val().index()] = self.write_data.val();
        }
    }

    fn connect(&mut self) {
        self.read_data.connect();
    }

    fn hdl(&self) -> Verilog {
        (self._verilog)(&self._cells)
    }
}

/// Marks the array that a widget's Verilog starts with. Left to choose, synthesis
/// for Xilinx parts builds memories this small from LUTs.
fn in_block_ram(attribute: &str, widget: Verilog) -> Verilog {
    match widget {
        Verilog::Custom(code) => Verilog::Custom(format!("(* {attribute} = \"block\" *) {code}")),
        other => other,
    }
}
