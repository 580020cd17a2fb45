use gatecade::prelude::*;

/// A die: counts 1, 2, 3, 4, 5, 6, 1 at the full clock rate.
///
/// Spin it from a synchronised but undebounced contact. A debounced one is up for
/// a multiple of the debounce period, which loads the die.
///
/// **Latency:** `face` is registered. **Reset:** none; it powers up at 1.
///
/// ```
/// use gatecade::{hardware::DieCounter, sim::Stepper};
///
/// let mut die = Stepper::clocked(DieCounter::default(), |b| &mut b.clock);
/// die.spin.next = true;
/// die.run(8);
/// assert_eq!(die.face.val(), 3);
/// ```
#[derive(LogicBlock, Default)]
pub struct DieCounter {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Steps to the next face on every cycle that it is high.
    pub spin: Signal<In, Bit>,
    /// 1 to 6.
    pub face: Signal<Out, Bits<3>>,
    /// The face XOR 1, because flip-flops power up at zero.
    stored: DFF<Bits<3>>,
}

impl Logic for DieCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, stored);
        let face = self.stored.q.val() ^ 1;
        self.face.next = face;
        if self.spin.val() {
            self.stored.d.next = if face == 6 { 0.into() } else { (face + 1) ^ 1 };
        }
    }
}
