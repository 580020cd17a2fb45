//! What a newcomer is told about each game, and the keys that play it.
//! These move contacts and nothing else: the rules are in the design.

use super::labels::{Label, labels_in};
use crate::Design;
use crate::hardware::Variant;
use crate::whyp::Image;

/// Each of these is from left to right, as on the board.
pub const SWITCH_KEYS: &str = "asdfghjk";
pub const PRESS_KEYS: &str = "1234";
pub const LATCH_KEYS: &str = "zxcv";
pub const RESET_KEY: char = 'r';

/// What a key does to the panel. Buttons count from 1, and switches from 0.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(tag = "kind", content = "of")]
pub enum Move {
    Press(u8),
    /// Holds a button, or lets it go.
    Latch(u8),
    Flip(u8),
    SetSwitches(u8),
    /// Raises a switch for a moment.
    Flick(u8),
    Reset,
}

/// A key that only one game has, with its name and its move.
pub type Shortcut = (char, &'static str, Move);

pub struct Guide {
    /// Keys stand in backquotes.
    pub rules: Vec<String>,
    pub labels: Vec<Label>,
    pub shortcuts: &'static [Shortcut],
}

fn fifteen_rules(variant: Variant) -> String {
    let (target, forced) = (variant.target(), variant.forced_name());
    format!(
        "\
Reach exactly {target} points in as few rolls as you can. Over {target}, you lose.
`space`  roll the die. The display shows its face, then your score.
       A {forced} adds itself. For any other face, choose:
`1`      add it          `4`  pass
`t`      show or hide your turns (the right six LEDs count them too)
The leftmost LED is Win, and the next is Lose. `r` starts a new game."
    )
}

const FIFTEEN_LABELS: &str = "\
switch 0: Roll
button 1: Add
button 2: Turns
button 4: Pass
led 7: Win
led 6: Lose
leds 5-0: Turns";

const FIFTEEN_SHORTCUTS: &[Shortcut] =
    &[(' ', "Roll the die", Move::Flick(0)), ('t', "Show turns", Move::Latch(2))];

const CRACK_THE_CODE: &str = "\
Guess four secret digits, each 1, 2, 4 or 8, in eight tries.
`n` then `1`  new game: the display goes from 0000 to your first guess, 1111
`e`         edit the guess: `1` `2` `3` `4` each step one digit
`t` then `1`  try it: the display shows the tries left. `e` to edit again
Each half of the LEDs has one LED for each digit of your guess, in order.
Light the left four to win. The code then flashes, until `n`.";

const CRACK_THE_CODE_LABELS: &str = "\
switch 0: Edit
switch 7: Try
button 1: Digit 1
button 2: Digit 2
button 3: Digit 3
button 4: Digit 4
leds 7-4: Right place
leds 3-0: Elsewhere";

const CRACK_THE_CODE_SHORTCUTS: &[Shortcut] = &[
    ('n', "New game", Move::SetSwitches(0x00)),
    ('e', "Edit", Move::SetSwitches(0x01)),
    ('t', "Try", Move::SetSwitches(0x81)),
];

const SELF_TEST: &str = "\
Left alone, the board lights each segment, each digit and each LED in turn.
Each switch that is up lights its LED, and button k shows k in digit k.";

const KEYS: &str = "Each switch and button is labelled with the key that moves it.";

const NO_RULES: &str = "Comment lines at the top of a program appear here as its rules.";

impl Guide {
    /// `given` is the name or path that the design was loaded from.
    pub fn of(design: &Design, given: &str) -> Self {
        match (design.variant(), design.image(), given) {
            (Some(variant), ..) => Self::fifteen(variant, design.rules()),
            (_, None, _) => Self::of_rules(design.rules().unwrap_or(KEYS)),
            (.., "crack-the-code") => Self::crack_the_code(),
            (.., "self-test") => Self::of_rules(&format!("{SELF_TEST}\n{KEYS}")),
            (_, Some(image), _) => {
                Self::of_rules(&opening_comment(image).unwrap_or(format!("{KEYS}\n{NO_RULES}")))
            }
        }
    }

    /// With `rules` in place of the usual ones, if there are any.
    pub fn fifteen(variant: Variant, rules: Option<&str>) -> Self {
        Self::new(rules.unwrap_or(&fifteen_rules(variant)), FIFTEEN_LABELS, FIFTEEN_SHORTCUTS)
    }

    pub fn crack_the_code() -> Self {
        Self::new(CRACK_THE_CODE, CRACK_THE_CODE_LABELS, CRACK_THE_CODE_SHORTCUTS)
    }

    pub fn of_rules(rules: &str) -> Self {
        Self::new(rules, "", &[])
    }

    /// The lines of `labels` are not shown, since a small terminal has no room for them.
    fn new(rules: &str, labels: &str, shortcuts: &'static [Shortcut]) -> Self {
        Self {
            rules: rules.lines().map(|line| line.replace('\t', " ")).collect(),
            labels: labels_in(&format!("{labels}\n{rules}")),
            shortcuts,
        }
    }

    /// Every key that moves a contact. Of two with the same letter, the first counts.
    pub fn keys(&self) -> impl Iterator<Item = (char, Move)> {
        let row = |keys: &'static str, make: fn(u8) -> Move| keys.chars().zip((0..8).map(make));
        (self.shortcuts.iter().map(|&(key, _, made)| (key, made)))
            .chain(row(PRESS_KEYS, |place| Move::Press(place + 1)))
            .chain(row(LATCH_KEYS, |place| Move::Latch(place + 1)))
            .chain(row(SWITCH_KEYS, |place| Move::Flip(7 - place)))
            .chain([(RESET_KEY, Move::Reset)])
    }
}

fn opening_comment(image: &Image) -> Option<String> {
    let text = image.own_files().next()?.text.trim_start();
    let comments = text.lines().map_while(|line| line.strip_prefix('\\'));
    let lines: Vec<&str> = comments.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
