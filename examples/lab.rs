//! The controller of Fifteen, as a Moore machine. Gatecade adds the datapath, the panel and
//! the command line: `play`, `check`, `diagram`, `flash` and the rest.

use gatecade::prelude::*;

fn main() -> std::process::ExitCode {
    gatecade::cli::main_with([gatecade::fifteen!("lab", Controller)])
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum State {
    Idle,
    Spinning,
    Counting,
    Asking,
    Adding,
    Won,
    Lost,
}

#[derive(LogicBlock, Default)]
struct Controller {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,   // high at power-up too
    roll: Signal<In, Bit>,    // the roll switch is up
    add: Signal<In, Bit>,     // Add was pressed; one cycle long
    pass: Signal<In, Bit>,    // Pass was pressed; one cycle long
    six: Signal<In, Bit>,     // the die shows the forced face
    fifteen: Signal<In, Bit>, // the score is the target
    over: Signal<In, Bit>,    // the score is over the target
    spin: Signal<Out, Bit>,   // the die spins while this is high
    count: Signal<Out, Bit>,  // adds one turn on every cycle that it is high
    score: Signal<Out, Bit>,  // adds the face on every cycle that it is high
    win: Signal<Out, Bit>,
    lose: Signal<Out, Bit>,
    state: DFF<State>,
}

impl Logic for Controller {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, state);
        let state = self.state.q.val();
        let (roll, add, pass) = (self.roll.val(), self.add.val(), self.pass.val());
        let next = match state {
            // The score comes first: once the game is over, no roll may start.
            State::Idle if self.fifteen.val() => State::Won,
            State::Idle if self.over.val() => State::Lost,
            State::Idle if roll => State::Spinning,
            State::Spinning if !roll => State::Counting,
            State::Counting if self.six.val() => State::Adding,
            State::Counting => State::Asking,
            // Both buttons at once are no answer.
            State::Asking if add && !pass => State::Adding,
            State::Asking if pass && !add => State::Idle,
            State::Adding => State::Idle,
            _ => state,
        };
        self.state.d.next = if self.reset.val() { State::Idle } else { next };

        self.spin.next = state == State::Spinning;
        self.count.next = state == State::Counting;
        self.score.next = state == State::Adding;
        self.win.next = state == State::Won;
        self.lose.next = state == State::Lost;
    }
}

#[cfg(test)]
mod tests {
    use gatecade::hardware::Frequency;
    use gatecade::sim::{Testbench, VirtualPanel};

    use super::*;

    /// The controller alone, one clock cycle at a time.
    #[test]
    fn a_six_is_added_without_asking() -> gatecade::Result<()> {
        let mut bench = Testbench::new(Controller::default())?;
        bench.set(|b| &b.roll, true);
        bench.tick(1)?;
        bench.expect(|b| &b.spin, true)?;
        bench.set(|b| &b.roll, false);
        bench.set(|b| &b.six, true);
        bench.tick(2)?;
        bench.expect(|b| &b.score, true)
    }

    /// The whole game, through bouncing contacts.
    #[test]
    fn adding_every_roll_ends_the_game() -> gatecade::Result<()> {
        let design = gatecade::fifteen!("lab", Controller).design(Frequency::MIN)?;
        let mut panel = VirtualPanel::new(&design, 1)?;
        let mut score = 0;
        while score < 15 {
            panel.set_switches(1)?;
            panel.set_switches(0)?;
            panel.press(1)?;
            let face: u8 = panel.display()[..1].parse().expect("a face on the left");
            score += face;
            assert_eq!(panel.display(), format!("{face} {score:02}"));
        }
        assert_eq!(panel.leds() >> 6, if score == 15 { 0b10 } else { 0b01 });
        Ok(())
    }
}
