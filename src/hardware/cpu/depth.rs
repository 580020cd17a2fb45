use rust_hdl::prelude::*;

use super::instruction::{Action, Instruction};

/// Device 0, which `DEPTH` reads. It counts the cells of the data stack beside the core, so that
/// only a program that asks pays for it.
///
/// **Latency:** that of a [`Slot`](super::slot::Slot). **Reset:** synchronous, to zero.
#[derive(LogicBlock, Default)]
pub struct Depth {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub word: Signal<In, Instruction>,
    /// The depth while it is being read, or else zero.
    pub value: Signal<Out, Bits<16>>,
    cells: DFF<Bits<7>>,
    reading: DFF<Bit>,
    stride: Signal<Local, Bits<7>>,
    address: Signal<Local, Bits<16>>,
    action: Signal<Local, Action>,
}

impl Logic for Depth {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, cells, reading);
        self.action.next = self.word.val().action;
        // One adder counts either way, where a subtracter would be a second.
        self.stride.next = 1.into();
        if self.action.val().pop {
            self.stride.next = 0x7F.into();
        }
        if self.reset.val() {
            self.cells.d.next = 0.into();
        } else if self.action.val().pop || self.word.val().push {
            self.cells.d.next = self.cells.q.val() + self.stride.val();
        }

        // It knows its reads as a `Slot` does, for the device number 0.
        self.address.next = self.word.val().literal;
        self.reading.d.next = self.word.val().on_carry
            && !self.word.val().branch
            && !self.word.val().gate
            && !self.address.val().get_bits::<8>(4).any();
        self.value.next = 0.into();
        if self.reading.q.val() {
            self.value.next = bit_cast::<16, 7>(self.cells.q.val());
        }
    }
}
