//! Follows a game from outside.

use super::Rules;
use super::model::{Phase, Sight, State, Text, spelt};
use crate::games::fifteen::rules::{LOSE_LED, TURN_LEDS, WIN_LED};
use crate::sim::{Contacts, VirtualPanel};
use crate::{Error, Result};

/// Follows a game that you play yourself, on any engine, and holds the panel against the rules.
///
/// A draw is hidden, so a move leads to a set of states. A look strikes out those that the
/// panel contradicts, and a panel that contradicts them all has broken a rule.
///
/// ```
/// use gatecade::referee::{Judge, Phase, Rules};
/// use gatecade::sim::{Contacts, VirtualPanel};
/// use gatecade::{Design, hardware::Frequency};
///
/// let mut panel = VirtualPanel::new(&Design::load("crack-the-code", Frequency::MIN)?, 0)?;
/// let mut judge = Judge::new(Rules::CrackTheCode);
/// panel.hold(1)?;
/// judge.follow(Contacts { buttons: 0b0001, ..Contacts::default() });
/// judge.look(&panel)?;
/// assert_eq!(judge.phase(), Phase::Editing);
/// # Ok::<(), gatecade::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Judge {
    rules: Rules,
    /// Where the contacts rest.
    pub(crate) contacts: Contacts,
    /// The states that fit all that has been seen. There is always one.
    possible: Vec<State>,
}

impl Judge {
    /// A judge of a game that has just been reset, with every contact open.
    pub fn new(rules: Rules) -> Self {
        Self { rules, contacts: Contacts::default(), possible: vec![State::after_reset(rules)] }
    }

    /// Notes that the contacts have come to rest at `to`.
    pub fn follow(&mut self, to: Contacts) {
        // The panel has four buttons, and ignores the other bits too.
        let to = Contacts { buttons: to.buttons & 0xF, ..to };
        let from = std::mem::replace(&mut self.contacts, to);
        self.possible = if from.reset || to.reset {
            State::after_reset(self.rules).after(0, to.switches)
        } else {
            let pressed = to.buttons & !from.buttons;
            self.possible.iter().flat_map(|state| state.after(pressed, to.switches)).collect()
        };
        self.possible.dedup();
    }

    /// Fails if the rules cannot explain the panel. They say nothing of it while reset is held.
    pub fn look(&mut self, panel: &VirtualPanel) -> Result<()> {
        let shown = Sight::of(panel);
        self.compare(shown, false).map_err(|wanted| {
            let [wanted, shown] = self.contrast(wanted, shown);
            Error::Design(format!("in cycle {}, wanted {wanted}; shown {shown}", panel.cycle()))
        })
    }

    /// Where the game stands.
    pub fn phase(&self) -> Phase {
        self.state().phase()
    }

    /// Fifteen's die, which is 0 before the first roll, and its score.
    pub fn die_and_score(&self) -> Option<(u8, u8)> {
        if let State::Fifteen(game) = self.state() { Some((game.face, game.score)) } else { None }
    }

    /// All that the display should show, in turn if the game is over and it flashes. Otherwise
    /// any one of them will do. `?` is any digit.
    pub fn displays(&self) -> Vec<String> {
        self.state().displays(self.contacts.buttons).into_iter().map(spelt).collect()
    }

    /// A sensible next move, towards a win or a loss.
    pub fn advice(&self, winning: bool) -> Contacts {
        match self.contacts.buttons {
            0 => self.state().advice(winning, self.contacts.switches),
            _ => Contacts { buttons: 0, ..self.contacts },
        }
    }

    /// One of the states that the game may be in.
    pub(crate) fn state(&self) -> State {
        self.possible[0]
    }

    /// Narrows the states down by what another line of play has shown.
    pub(crate) fn assume(&mut self, is_so: impl Fn(State) -> bool) {
        if let Some(&state) = self.possible.iter().find(|&&state| is_so(state)) {
            self.possible = vec![state];
        }
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.possible.len() == 1
    }

    /// Strikes out the states that `shown` contradicts. If that is all, it returns the nearest.
    pub(crate) fn compare(&mut self, shown: Sight, ignores_turns: bool) -> Result<(), State> {
        let held = self.contacts.buttons;
        let faults = |state: &State| {
            let leds = (state.leds() ^ shown.leds) & if ignores_turns { !TURN_LEDS } else { !0 };
            let mut texts = state.displays(held);
            if ignores_turns && texts[0][0] == b't' {
                texts[0] = *b"t ??";
            }
            leds.count_ones() as usize + wrong_digits(&texts, shown)
        };
        if self.contacts.reset {
            return Ok(());
        }
        let fitting = Vec::from_iter(self.possible.iter().copied().filter(|it| faults(it) == 0));
        if fitting.is_empty() {
            let distance = |state: &&State| (!state.has_draw(held, shown), faults(state));
            return Err(*self.possible.iter().min_by_key(distance).unwrap_or(&self.possible[0]));
        }
        self.possible = fitting;
        Ok(())
    }

    /// What is wanted and what is shown, in words.
    pub(crate) fn contrast(&self, wanted: State, shown: Sight) -> [String; 2] {
        let mut texts = wanted.displays(self.contacts.buttons);
        let mut remark = "";
        if !self.is_sure() && !wanted.has_draw(self.contacts.buttons, shown) {
            remark = match self.rules {
                Rules::Fifteen(_) => " (or likewise for another face)",
                Rules::CrackTheCode => " (or the like: no code fits all that was shown)",
            };
            texts.truncate(1);
        }
        let texts = Vec::from_iter(texts.into_iter().map(|it| format!("\"{}\"", spelt(it))));
        [
            format!("display {}, {}{remark}", texts.join(" or "), self.lights(wanted.leds())),
            format!("display \"{}\", {}", shown.display(), self.lights(shown.leds)),
        ]
    }

    fn lights(&self, leds: u8) -> String {
        let lamp = |bit: u8| if leds & bit == 0 { "off" } else { "on" };
        let (win, lose, turns) = (lamp(WIN_LED), lamp(LOSE_LED), leds & TURN_LEDS);
        match self.rules {
            Rules::Fifteen(_) => format!("Win {win}, Lose {lose}, turn count {turns}"),
            Rules::CrackTheCode => format!("LEDs {leds:02X}"),
        }
    }
}

/// Digit by digit, since a display may be caught between two of its texts.
pub(crate) fn wrong_digits(texts: &[Text], shown: Sight) -> usize {
    (0..4).filter(|&place| !texts.iter().any(|&text| shown.has(text, place))).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_button_that_the_panel_lacks_starts_no_game() {
        let mut judge = Judge::new(Rules::CrackTheCode);
        judge.follow(Contacts { buttons: 0xF0, ..Contacts::default() });
        assert_eq!(judge.phase(), Phase::Idle);
    }
}
