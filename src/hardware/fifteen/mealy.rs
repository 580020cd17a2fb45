use rust_hdl::prelude::*;

/// The states of the [`MealyController`].
#[derive(LogicState, Clone, Copy, Debug, PartialEq, Eq)]
pub enum MealyState {
    /// Judges the score, then waits for the roll switch.
    Ready,
    /// The die is spinning.
    Rolling,
    /// Waits for Add or Pass.
    Choosing,
    /// The score is 15.
    Won,
    /// The score is over 15.
    Lost,
}

/// Fifteen's controller as a Mealy machine: it counts and adds on the way between
/// states, so it needs two fewer than the [`MooreController`](super::MooreController).
///
/// **Latency:** an output answers an input in the same cycle. **Reset:** synchronous, to `Ready`.
///
/// ```
/// use gatecade::{hardware::MealyController, sim::Stepper};
///
/// let mut mealy = Stepper::clocked(MealyController::default(), |b| &mut b.clock);
/// mealy.fifteen.next = true;
/// mealy.settle();
/// assert!(mealy.win.val());
/// ```
#[derive(LogicBlock, Clone, Default)]
pub struct MealyController {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Returns to `Ready`.
    pub reset: Signal<In, Bit>,
    /// The debounced roll switch is up.
    pub roll: Signal<In, Bit>,
    /// Add was pressed; one cycle long.
    pub add: Signal<In, Bit>,
    /// Pass was pressed; one cycle long.
    pub pass: Signal<In, Bit>,
    /// The die shows a six.
    pub six: Signal<In, Bit>,
    /// The score is 15.
    pub fifteen: Signal<In, Bit>,
    /// The score is over 15.
    pub over: Signal<In, Bit>,
    /// Let the shown face follow the die counter.
    pub spin: Signal<Out, Bit>,
    /// Add one turn.
    pub count: Signal<Out, Bit>,
    /// Add the face to the score.
    pub score: Signal<Out, Bit>,
    /// Light Win.
    pub win: Signal<Out, Bit>,
    /// Light Lose.
    pub lose: Signal<Out, Bit>,
    /// The present state.
    pub state: Signal<Out, MealyState>,
    now: DFF<MealyState>,
}

impl Logic for MealyController {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, now);
        self.state.next = self.now.q.val();
        self.spin.next = false;
        self.count.next = false;
        self.score.next = false;
        self.win.next = false;
        self.lose.next = false;

        match self.now.q.val() {
            MealyState::Ready => {
                if self.fifteen.val() {
                    self.win.next = true;
                    self.now.d.next = MealyState::Won;
                } else if self.over.val() {
                    self.lose.next = true;
                    self.now.d.next = MealyState::Lost;
                } else if self.roll.val() {
                    self.spin.next = true;
                    self.now.d.next = MealyState::Rolling;
                }
            }
            MealyState::Rolling => {
                if self.roll.val() {
                    self.spin.next = true;
                } else if self.six.val() {
                    self.count.next = true;
                    self.score.next = true;
                    self.now.d.next = MealyState::Ready;
                } else {
                    self.count.next = true;
                    self.now.d.next = MealyState::Choosing;
                }
            }
            MealyState::Choosing => {
                if self.add.val() != self.pass.val() {
                    self.score.next = self.add.val();
                    self.now.d.next = MealyState::Ready;
                }
            }
            MealyState::Won => self.win.next = true,
            _ => self.lose.next = true,
        }
        if self.reset.val() {
            self.now.d.next = MealyState::Ready;
        }
    }
}
