//! The named rules, in a student's words.

use super::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule {
    pub name: &'static str,
    /// `{target}` and `{forced}` stand for the variant's numbers.
    says: &'static str,
    pub is_finer_point: bool,
}

impl Rule {
    pub fn says(self, rules: Rules) -> String {
        let Rules::Fifteen(variant) = rules else { return self.says.to_owned() };
        let says = self.says.replace("{target}", &variant.target().to_string());
        says.replace("{forced}", variant.forced_name())
    }
}

const fn rule(name: &'static str, says: &'static str) -> Rule {
    Rule { name, says, is_finer_point: false }
}

const fn finer(name: &'static str, says: &'static str) -> Rule {
    Rule { name, says, is_finer_point: true }
}

// Both games.
pub const DISPLAY: Rule =
    rule("display", "The display is steady, in the usual shapes, with nothing added or left out.");
pub const SPEED: Rule = rule("speed", "The panel shows the result of a move within 40 ms.");
pub const ONE_PRESS: Rule = rule("one-press", "A press counts once, however long it is held.");
pub const BOUNCE: Rule = rule("bounce", "A contact that bounces for up to 5 ms counts once.");
pub const WHOLE_GAMES: Rule =
    rule("whole-games", "The rules hold through whole games of mixed moves.");
pub const GLITCHES: Rule = finer("glitches", "A pulse under 1 ms never counts.");
pub const GHOSTING: Rule = finer(
    "ghosting",
    "One digit is lit at a time, and all are dark for 10 µs before the segments change.",
);
pub const HELD_THROUGH_RESET: Rule =
    finer("held-through-reset", "A button that is down when reset ends is not a press.");
pub const POWER_UP: Rule = finer("power-up", "Power-up is a reset: no press is needed.");
pub const RESET: Rule = rule("reset", "Reset starts the game afresh, from every state.");

// Fifteen.
pub const ROLL: Rule =
    rule("roll", "Raising and lowering the roll switch shows a face from 1 to 6.");
pub const TURN_COUNT: Rule =
    rule("turn-count", "Each roll adds one turn to LEDs 5-0, which stop at 63.");
pub const FORCED_FACE: Rule = rule("forced-face", "A {forced} is added to the score by itself.");
pub const ADD: Rule = rule("add", "Add puts the face on the score.");
pub const PASS: Rule = rule("pass", "Pass leaves the score as it is.");
pub const WAITING: Rule =
    rule("waiting", "Until Add or Pass, the face stays and the roll switch does nothing.");
pub const WIN: Rule = rule("win", "A score of {target} lights Win, and no other does.");
pub const LOSE: Rule = rule("lose", "A score over {target} lights Lose, and no other does.");
pub const GAME_OVER: Rule = rule(
    "game-over",
    "Once the game is won or lost no roll starts, and its light stays until reset.",
);
pub const STRAY_ANSWERS: Rule =
    rule("stray-answers", "Add and Pass do nothing unless a face is waiting.");
pub const NEXT_ROLL: Rule =
    rule("next-roll", "If the roll switch is up when a roll becomes possible, that roll starts.");
pub const SHOW_TURNS: Rule =
    rule("show-turns", "While button 2 is held, the display shows `t` and the turn count.");
pub const SPARE_CONTACTS: Rule =
    rule("spare-contacts", "Button 3 and the other switches do nothing.");
pub const FAIR_DIE: Rule =
    rule("fair-die", "Six rolls that end one clock cycle apart give six different faces.");
pub const BOTH_ANSWERS: Rule =
    finer("both-buttons", "Add and Pass in the same instant are no answer.");

// Crack the Code.
pub const START: Rule =
    rule("start", "With the switches at 00, any button starts a game with the guess 1111.");
pub const EDIT: Rule =
    rule("edit", "With the switches at 01, each button steps its digit: 1, 2, 4, 8, 1.");
pub const CLUES: Rule = rule(
    "clues",
    "With the switches at 81, any button submits, and the LEDs show the clues of one code.",
);
pub const TRIES: Rule =
    rule("tries", "After a wrong guess, the display shows the tries that are left of 8.");
pub const NEXT_GUESS: Rule =
    rule("next-guess", "Switches back at 01 edit again, with the guess and the clues kept.");
pub const CRACKED: Rule = rule(
    "win",
    "The right guess wins, even as the eighth: the LEDs show F0, and the display the code.",
);
pub const OUT_OF_TRIES: Rule =
    rule("lose", "An eighth wrong guess loses: the LEDs go off, and the code is shown.");
pub const FLASHING: Rule = rule(
    "flashing",
    "A win flashes the code, and a loss the code and the guess in turn, in steps of 0.2 to 0.6 s.",
);
pub const NEW_GAME: Rule =
    rule("new-game", "After a win or a loss, switches at 00 go back to 0000.");
pub const STRAY_PRESSES: Rule =
    rule("stray-presses", "Under any other setting of the switches, buttons do nothing.");
pub const FAIR_CODE: Rule = rule(
    "fair-code",
    "The clock cycle of the press draws the code, and all 256 can come, in the first game and later.",
);
pub const BOTH_DIGITS: Rule =
    finer("both-buttons", "Buttons pressed in the same instant each step their digit.");

/// A game's rules, in the order of a report.
pub fn all(rules: Rules) -> &'static [Rule] {
    match rules {
        Rules::Fifteen(_) => &[
            DISPLAY,
            RESET,
            ROLL,
            TURN_COUNT,
            FORCED_FACE,
            ADD,
            PASS,
            WAITING,
            WIN,
            LOSE,
            GAME_OVER,
            STRAY_ANSWERS,
            NEXT_ROLL,
            SHOW_TURNS,
            SPARE_CONTACTS,
            FAIR_DIE,
            ONE_PRESS,
            BOUNCE,
            SPEED,
            WHOLE_GAMES,
            GLITCHES,
            GHOSTING,
            BOTH_ANSWERS,
            HELD_THROUGH_RESET,
            POWER_UP,
        ],
        Rules::CrackTheCode => &[
            DISPLAY,
            RESET,
            START,
            EDIT,
            CLUES,
            TRIES,
            NEXT_GUESS,
            CRACKED,
            OUT_OF_TRIES,
            FLASHING,
            NEW_GAME,
            STRAY_PRESSES,
            FAIR_CODE,
            ONE_PRESS,
            BOUNCE,
            SPEED,
            WHOLE_GAMES,
            GLITCHES,
            GHOSTING,
            BOTH_DIGITS,
            HELD_THROUGH_RESET,
            POWER_UP,
        ],
    }
}
