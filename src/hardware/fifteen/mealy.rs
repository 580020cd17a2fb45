use gatecade::prelude::*;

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
        use MealyState::{Choosing, Lost, Ready, Rolling, Won};

        clock!(self, clock, now);
        let (now, roll) = (self.now.q.val(), self.roll.val());
        let (add, pass) = (self.add.val(), self.pass.val());
        self.state.next = now;
        for output in
            [&mut self.spin, &mut self.count, &mut self.score, &mut self.win, &mut self.lose]
        {
            output.next = false;
        }

        let next = match now {
            Ready if self.fifteen.val() => {
                self.win.next = true;
                Won
            }
            Ready if self.over.val() => {
                self.lose.next = true;
                Lost
            }
            Ready | Rolling if roll => {
                self.spin.next = true;
                Rolling
            }
            Rolling => {
                self.count.next = true;
                self.score.next = self.six.val();
                if self.six.val() { Ready } else { Choosing }
            }
            Choosing if add != pass => {
                self.score.next = add;
                Ready
            }
            Ready => Ready,
            Choosing => Choosing,
            Won => {
                self.win.next = true;
                Won
            }
            Lost => {
                self.lose.next = true;
                Lost
            }
        };
        self.now.d.next = if self.reset.val() { Ready } else { next };
    }
}
