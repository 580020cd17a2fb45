use gatecade::prelude::*;

use super::cut::{pointer_bits, step};
use super::memory::Ram;

/// The return stack, all of it in block RAM.
///
/// R is the RAM's own output register, so it is stale for one cycle after a push
/// or a pop. The compiler keeps readers out of that cycle.
///
/// **Latency:** one cycle for `depth`, two for `top`. **Reset:** synchronous; it empties the stack.
#[derive(LogicBlock)]
pub struct ReturnStack {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Puts `value` on top. Never together with `pop`.
    pub push: Signal<In, Bit>,
    /// Drops the top.
    pub pop: Signal<In, Bit>,
    /// What to push.
    pub value: Signal<In, Bits<16>>,
    /// R.
    pub top: Signal<Out, Bits<16>>,
    /// Cells on the stack.
    pub depth: Signal<Out, Bits<7>>,
    pointer: DFF<Bits<7>>,
    cells: Ram<7, 16>,
    /// Masking the pointer with these lets synthesis drop the bits that a shallow stack never sets.
    used_bits: Constant<Bits<7>>,
}

impl ReturnStack {
    pub fn new(proved_depth: Option<usize>) -> Self {
        Self {
            clock: Default::default(),
            reset: Default::default(),
            push: Default::default(),
            pop: Default::default(),
            value: Default::default(),
            top: Default::default(),
            depth: Default::default(),
            pointer: Default::default(),
            cells: Default::default(),
            used_bits: pointer_bits(proved_depth),
        }
    }
}

impl Logic for ReturnStack {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pointer);
        let depth = self.pointer.q.val() & self.used_bits.val();
        self.depth.next = depth;
        self.top.next = self.cells.read_data.val();

        let moved = step(depth, self.pop.val()) & self.used_bits.val();
        if self.reset.val() {
            self.pointer.d.next = 0.into();
        } else if self.push.val() || self.pop.val() {
            self.pointer.d.next = moved;
        }

        self.cells.read_clock.next = self.clock.val();
        self.cells.read_address.next = depth;
        self.cells.write_clock.next = self.clock.val();
        self.cells.write_address.next = moved;
        self.cells.write_data.next = self.value.val();
        self.cells.write_enable.next = self.push.val();
    }
}
