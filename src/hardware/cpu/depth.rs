use gatecade::prelude::*;

use super::cut::step;
use super::instruction::Instruction;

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
}

impl Logic for Depth {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, cells, reading);
        let (word, cells) = (self.word.val(), self.cells.q.val());
        if self.reset.val() {
            self.cells.d.next = 0.into();
        } else if word.action.pop || word.push {
            self.cells.d.next = step(cells, word.action.pop);
        }
        self.reading.d.next = word.addresses(0.into());
        self.value.next = if self.reading.q.val() { bit_cast(cells) } else { 0.into() };
    }
}
