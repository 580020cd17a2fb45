//! The rules of both games as plain models, written from the manual and not from the hardware.

mod slips;

pub use self::slips::Slips;
use super::Rules;
use super::rule::Rule;
use crate::games::crack_the_code::rules::CrackTheCode;
use crate::games::fifteen::rules::Fifteen;
use crate::hardware::panel::glyphs::{HEX, LETTER_T};
use crate::parts::shapes;
use crate::sim::{Contacts, VirtualPanel};

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Waiting for a roll, or for a game to start.
    Idle,
    /// The die spins.
    Rolling,
    /// A face waits for Add or Pass.
    Choosing,
    /// The guess is being edited.
    Editing,
    /// The clues and the tries that are left are shown.
    Clue,
    /// The game is won.
    Won,
    /// The game is lost.
    Lost,
}

impl Phase {
    pub(crate) fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}

/// Four digits as a script writes them: a space is dark, and `?` is anything.
pub type Text = [u8; 4];

pub fn spelt(text: Text) -> String {
    text.map(char::from).iter().collect()
}

/// What the panel shows.
#[derive(Clone, Copy)]
pub struct Sight {
    pub segments: [u8; 4],
    pub leds: u8,
}

impl Sight {
    pub fn of(panel: &VirtualPanel) -> Self {
        Self { segments: panel.segments(), leds: panel.leds() }
    }

    /// Whether the digit at `place`, from the left, is as in `text`.
    pub fn has(self, text: Text, place: usize) -> bool {
        match (text[place], self.segments[place]) {
            (b'?', _) => true,
            (b' ', shape) => shape == 0,
            (b't', shape) => shape == LETTER_T,
            (digit, shape) => shape == HEX[usize::from(digit - b'0')],
        }
    }

    pub fn reads(self, text: Text) -> bool {
        (0..4).all(|place| self.has(text, place))
    }

    pub fn display(self) -> String {
        self.segments.map(shapes::read).concat()
    }
}

pub fn contacts(buttons: u8, switches: u8) -> Contacts {
    Contacts { reset: false, buttons, switches }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Fifteen(Fifteen),
    Code(CrackTheCode),
}

impl State {
    pub fn after_reset(rules: Rules) -> Self {
        match rules {
            Rules::Fifteen(variant) => Self::Fifteen(Fifteen::new(variant)),
            Rules::CrackTheCode => Self::Code(CrackTheCode::IDLE),
        }
    }

    pub fn phase(self) -> Phase {
        match self {
            Self::Fifteen(game) => game.phase,
            Self::Code(game) => game.phase,
        }
    }

    /// What may follow when the buttons `pressed` go down, with the switches at `switches`.
    pub fn after(self, pressed: u8, switches: u8) -> Vec<Self> {
        match self {
            Self::Fifteen(it) => {
                it.after(pressed, switches).into_iter().map(Self::Fifteen).collect()
            }
            Self::Code(it) => it.after(pressed, switches).into_iter().map(Self::Code).collect(),
        }
    }

    pub fn leds(self) -> u8 {
        match self {
            Self::Fifteen(game) => game.leds(),
            Self::Code(game) => game.leds(),
        }
    }

    /// All that the display may show while the buttons `held` are down.
    pub fn displays(self, held: u8) -> Vec<Text> {
        match self {
            Self::Fifteen(game) => game.displays(held),
            Self::Code(game) => game.displays(),
        }
    }

    /// Whether the part of the panel that tells of the draw, the die or the clues, is this state's.
    pub fn has_draw(self, held: u8, shown: Sight) -> bool {
        match self {
            Self::Fifteen(game) => shown.has(game.display(held), 0),
            Self::Code(game) => shown.leds == game.leds(),
        }
    }

    /// The rule that takes the game to `next`, if any. Of two, it is the one that `shown` breaks.
    pub fn rule_for(self, next: Self, pressed_and_held: [u8; 2], shown: Sight) -> Option<Rule> {
        match (self, next) {
            (Self::Fifteen(game), Self::Fifteen(next)) => {
                game.rule_for(next, pressed_and_held, shown)
            }
            (Self::Code(game), Self::Code(next)) => game.rule_for(next, shown),
            _ => None,
        }
    }

    /// A move towards a win or a loss, given that no button is down.
    pub fn advice(self, winning: bool, switches: u8) -> Contacts {
        match self {
            Self::Fifteen(game) => game.advice(winning, switches),
            Self::Code(game) => game.advice(winning, switches),
        }
    }
}
