use gatecade::prelude::*;

use super::Variant;

/// Adds up faces, and compares the sum with the target, by default 15.
/// It wraps at 32, which no game reaches.
///
/// **Latency:** one cycle, for the sum and both comparisons. **Reset:** synchronous, to zero.
///
/// ```
/// use gatecade::{hardware::Score, sim::Stepper};
///
/// let mut score = Stepper::clocked(Score::default(), |b| &mut b.clock);
/// score.face.next = 5.into();
/// score.add.next = true;
/// score.run(3);
/// assert!(score.fifteen.val());
/// ```
#[derive(LogicBlock)]
pub struct Score {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Clears the score.
    pub reset: Signal<In, Bit>,
    /// Adds `face` on every cycle that it is high.
    pub add: Signal<In, Bit>,
    /// The die.
    pub face: Signal<In, Bits<3>>,
    /// The score. Registered.
    pub points: Signal<Out, Bits<5>>,
    /// The score is the target.
    pub fifteen: Signal<Out, Bit>,
    /// The score is over the target.
    pub over: Signal<Out, Bit>,
    total: DFF<Bits<5>>,
    target: Constant<Bits<5>>,
    /// Bit n is set if a score of n is over. For 15, synthesis folds this table to the score's
    /// top bit, while for `>` it would build a carry chain.
    too_high: Constant<Bits<32>>,
}

impl Score {
    /// A score that aims at the target of `variant`.
    pub fn new(variant: Variant) -> Self {
        Self {
            clock: Default::default(),
            reset: Default::default(),
            add: Default::default(),
            face: Default::default(),
            points: Default::default(),
            fifteen: Default::default(),
            over: Default::default(),
            total: Default::default(),
            target: Constant::new(variant.target().to_bits()),
            too_high: Constant::new((u32::MAX << (variant.target() + 1)).to_bits()),
        }
    }
}

impl Default for Score {
    fn default() -> Self {
        Self::new(Variant::default())
    }
}

impl Logic for Score {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total);
        let total = self.total.q.val();
        self.points.next = total;
        self.fifteen.next = total == self.target.val();
        self.over.next = self.too_high.val().get_bit(total.index());
        if self.reset.val() {
            self.total.d.next = 0.into();
        } else if self.add.val() {
            self.total.d.next = total + bit_cast(self.face.val());
        }
    }
}
