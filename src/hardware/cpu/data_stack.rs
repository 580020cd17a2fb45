use gatecade::prelude::*;

use super::cut::{pointer_bits, step};
use super::memory::Ram;

/// The data stack below T: the register N, and block RAM.
///
/// N is written through to the RAM, one place above the third cell, which is all
/// that is ever read. So a read never meets a write, and there is no bypass.
///
/// **Latency:** one cycle. **Reset:** synchronous; it empties the stack and leaves the cells.
#[derive(LogicBlock)]
pub struct DataStack {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// First stage: the depth moves a cycle ahead of the cells.
    pub grow: Signal<In, Bit>,
    /// First stage. It outranks `grow`.
    pub shrink: Signal<In, Bit>,
    /// Second stage: N takes T.
    pub save: Signal<In, Bit>,
    /// Second stage: N takes the third cell.
    pub refill: Signal<In, Bit>,
    /// T.
    pub top: Signal<In, Bits<16>>,
    /// N. Registered.
    pub second: Signal<Out, Bits<16>>,
    /// Cells on the stack, with T and N, once the second stage is done.
    pub depth: Signal<Out, Bits<7>>,
    pointer: DFF<Bits<7>>,
    held: DFF<Bits<16>>,
    cells: Ram<7, 16>,
    /// Masking the pointer with these lets synthesis drop the bits that a shallow stack never sets.
    used_bits: Constant<Bits<7>>,
}

impl DataStack {
    pub fn new(proved_depth: Option<usize>) -> Self {
        Self {
            clock: Default::default(),
            reset: Default::default(),
            grow: Default::default(),
            shrink: Default::default(),
            save: Default::default(),
            refill: Default::default(),
            top: Default::default(),
            second: Default::default(),
            depth: Default::default(),
            pointer: Default::default(),
            held: Default::default(),
            cells: Default::default(),
            used_bits: pointer_bits(proved_depth),
        }
    }
}

impl Logic for DataStack {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pointer, held);
        let depth = self.pointer.q.val() & self.used_bits.val();
        self.depth.next = depth;
        self.second.next = self.held.q.val();

        if self.reset.val() {
            self.pointer.d.next = 0.into();
        } else if self.grow.val() || self.shrink.val() {
            self.pointer.d.next = step(depth, self.shrink.val());
        }
        if self.save.val() {
            self.held.d.next = self.top.val();
        } else if self.refill.val() {
            self.held.d.next = self.cells.read_data.val();
        }

        self.cells.read_clock.next = self.clock.val();
        self.cells.read_address.next = depth;
        self.cells.write_clock.next = self.clock.val();
        self.cells.write_address.next = (depth + 1) & self.used_bits.val();
        self.cells.write_data.next = self.top.val();
        self.cells.write_enable.next = self.save.val();
    }
}
