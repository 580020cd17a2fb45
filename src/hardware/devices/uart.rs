//! The two halves of a serial port: eight data bits, lowest first, no parity and one stop bit.

use gatecade::prelude::*;

use crate::hardware::{Frequency, Synchronizer};

/// The rate of a serial port unless a board file says otherwise.
pub const BAUD: u32 = 115_200;
/// The fewest cycles in which a receiver still finds the middle of a bit.
const SHORTEST_BIT: u64 = 4;
const LONGEST_BIT: u64 = 1 << 20;

/// The cycles of one bit. A clock that is too slow for `baud`, as in a simulation, slows the port.
pub fn cycles_per_bit(clock: Frequency, baud: u32) -> u64 {
    let baud = u64::from(baud.max(1));
    ((clock.hertz() + baud / 2) / baud).clamp(SHORTEST_BIT, LONGEST_BIT)
}

/// The bits that a count of less than `cycles` can set. Masking lets synthesis drop the others.
fn used_bits(cycles: u64) -> Constant<Bits<20>> {
    Constant::new((cycles.next_power_of_two() - 1).to_bits())
}

/// Sends bytes on a serial line, which rests high.
///
/// **Latency:** the start bit begins two cycles after `send`. **Reset:** none, so that a byte is
/// never cut short; it powers up at rest.
#[derive(LogicBlock)]
pub struct UartTransmitter {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Starts on `data`, unless it is busy.
    pub send: Signal<In, Bit>,
    /// What to send.
    pub data: Signal<In, Bits<8>>,
    /// From the cycle after `send` to the end of the stop bit.
    pub busy: Signal<Out, Bit>,
    /// The line. Registered.
    pub tx: Signal<Out, Bit>,
    /// The bits still to go, under a marker that makes a counter needless.
    frame: DFF<Bits<11>>,
    timer: DFF<Bits<20>>,
    low: DFF<Bit>,
    last_cycle: Constant<Bits<20>>,
    used_bits: Constant<Bits<20>>,
}

impl UartTransmitter {
    /// A bit lasts a whole number of cycles, and at least four.
    pub fn new(clock: Frequency, baud: u32) -> Self {
        let cycles = cycles_per_bit(clock, baud);
        Self {
            clock: Default::default(),
            send: Default::default(),
            data: Default::default(),
            busy: Default::default(),
            tx: Default::default(),
            frame: Default::default(),
            timer: Default::default(),
            low: Default::default(),
            last_cycle: Constant::new((cycles - 1).to_bits()),
            used_bits: used_bits(cycles),
        }
    }
}

impl Logic for UartTransmitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, frame, timer, low);
        let (frame, timer) = (self.frame.q.val(), self.timer.q.val());
        let busy = frame.get_bits::<10>(1).any();
        self.busy.next = busy;
        self.tx.next = !self.low.q.val();
        self.low.d.next = busy && !frame.get_bit(0);

        self.timer.d.next = 0.into();
        if !busy {
            if self.send.val() {
                self.frame.d.next = (bit_cast::<11, 8>(self.data.val()) << 1) | 0b110_0000_0000;
            }
        } else if timer == self.last_cycle.val() {
            self.frame.d.next = frame >> 1;
        } else {
            self.timer.d.next = (timer + 1) & self.used_bits.val();
        }
    }
}

/// Takes bytes from a serial line, which may change at any time.
///
/// It looks at the middle of each bit. A start bit that does not last until then is ignored,
/// and so is a byte with no stop bit.
///
/// **Latency:** `received` comes three cycles after the middle of the stop bit. **Reset:** none.
#[derive(LogicBlock)]
pub struct UartReceiver {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// The line.
    pub rx: Signal<In, Bit>,
    /// High for one cycle when `data` is whole. Registered.
    pub received: Signal<Out, Bit>,
    /// It stands until the next start bit.
    pub data: Signal<Out, Bits<8>>,
    /// All of these hold the line inverted, so that they power up at rest.
    line: Synchronizer<1>,
    was_low: DFF<Bit>,
    /// The start bit leads the others down, and ends the byte when it gets to bit 0.
    frame: DFF<Bits<9>>,
    active: DFF<Bit>,
    timer: DFF<Bits<20>>,
    done: DFF<Bit>,
    middle: Constant<Bits<20>>,
    last_cycle: Constant<Bits<20>>,
    used_bits: Constant<Bits<20>>,
}

impl UartReceiver {
    /// A bit lasts a whole number of cycles, and at least four.
    pub fn new(clock: Frequency, baud: u32) -> Self {
        let cycles = cycles_per_bit(clock, baud);
        Self {
            clock: Default::default(),
            rx: Default::default(),
            received: Default::default(),
            data: Default::default(),
            line: Default::default(),
            was_low: Default::default(),
            frame: Default::default(),
            active: Default::default(),
            timer: Default::default(),
            done: Default::default(),
            middle: Constant::new(cycles.div_ceil(2).to_bits()),
            last_cycle: Constant::new((cycles - 1).to_bits()),
            used_bits: used_bits(cycles),
        }
    }
}

impl Logic for UartReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, was_low, frame, active, timer, done);
        clock!(self, clock, line);
        self.line.raw.next = (!self.rx.val()).into();
        let (is_low, frame, timer) =
            (self.line.synced.val().any(), self.frame.q.val(), self.timer.q.val());
        self.was_low.d.next = is_low;
        self.received.next = self.done.q.val();
        self.data.next = !frame.get_bits::<8>(1);

        self.done.d.next = false;
        self.timer.d.next = (timer + 1) & self.used_bits.val();
        if !self.active.q.val() {
            self.timer.d.next = self.middle.val();
            if is_low && !self.was_low.q.val() {
                self.active.d.next = true;
                self.frame.d.next = 0.into();
            }
        } else if timer == self.last_cycle.val() {
            self.timer.d.next = 0.into();
            if frame.get_bit(0) {
                self.active.d.next = false;
                self.done.d.next = !is_low;
            } else {
                // A start bit that has not lasted leaves the frame empty.
                self.frame.d.next = (frame >> 1).replace_bit(8, is_low);
                self.active.d.next = is_low || frame.any();
            }
        }
    }
}
