use gatecade::prelude::*;

/// Counts turns, and stops at 63.
///
/// **Latency:** one cycle. **Reset:** synchronous, to zero.
///
/// ```
/// use gatecade::{hardware::TurnCounter, sim::Stepper};
///
/// let mut counter = Stepper::clocked(TurnCounter::default(), |b| &mut b.clock);
/// counter.count.next = true;
/// counter.run(100);
/// assert_eq!(counter.turns.val(), 63);
/// ```
#[derive(LogicBlock, Default)]
pub struct TurnCounter {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Clears the count.
    pub reset: Signal<In, Bit>,
    /// Adds one turn for every cycle that it is high.
    pub count: Signal<In, Bit>,
    /// The turns so far. Registered.
    pub turns: Signal<Out, Bits<6>>,
    total: DFF<Bits<6>>,
}

impl Logic for TurnCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        let total = self.total.q.val();
        self.turns.next = total;
        if self.reset.val() {
            self.total.d.next = 0.into();
        } else if self.count.val() && !total.all() {
            self.total.d.next = total + 1;
        }
    }
}
