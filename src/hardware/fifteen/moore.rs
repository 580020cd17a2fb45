use gatecade::prelude::*;

/// The states of the [`MooreController`].
#[derive(LogicState, Clone, Copy, Debug, PartialEq, Eq)]
pub enum MooreState {
    /// Judges the score, then waits for the roll switch.
    Ready,
    /// The die is spinning.
    Rolling,
    /// Counts the turn and looks for a six.
    Rolled,
    /// Waits for Add or Pass.
    Choosing,
    /// Adds the face to the score.
    Adding,
    /// The score is 15.
    Won,
    /// The score is over 15.
    Lost,
}

/// Fifteen's controller as a Moore machine: the outputs depend on the state alone.
///
/// **Latency:** an output answers an input one cycle later. **Reset:** synchronous, to `Ready`.
///
/// ```
/// use gatecade::{hardware::MooreController, sim::Stepper};
///
/// let mut moore = Stepper::clocked(MooreController::default(), |b| &mut b.clock);
/// moore.fifteen.next = true;
/// moore.settle();
/// assert!(!moore.win.val());
/// moore.step();
/// assert!(moore.win.val());
/// ```
#[derive(LogicBlock, Clone, Default)]
pub struct MooreController {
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
    pub state: Signal<Out, MooreState>,
    now: DFF<MooreState>,
}

impl Logic for MooreController {
    #[hdl_gen]
    fn update(&mut self) {
        use MooreState::{Adding, Choosing, Lost, Ready, Rolled, Rolling, Won};

        clock!(self, clock, now);
        let (now, add, pass) = (self.now.q.val(), self.add.val(), self.pass.val());
        let next = match now {
            Ready if self.fifteen.val() => Won,
            Ready if self.over.val() => Lost,
            Ready | Rolling if self.roll.val() => Rolling,
            Rolling => Rolled,
            Rolled if self.six.val() => Adding,
            Rolled => Choosing,
            Choosing if add == pass => Choosing,
            Choosing if add => Adding,
            Ready | Choosing | Adding => Ready,
            Won => Won,
            Lost => Lost,
        };
        self.now.d.next = if self.reset.val() { Ready } else { next };

        self.state.next = now;
        self.spin.next = now == Rolling;
        self.count.next = now == Rolled;
        self.score.next = now == Adding;
        self.win.next = now == Won;
        self.lose.next = now == Lost;
    }
}
