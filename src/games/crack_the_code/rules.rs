//! Crack the Code.

use crate::referee::model::{Phase, Sight, Text, contacts};
use crate::referee::rule::{self, Rule};
use crate::sim::Contacts;

/// The settings of the switches that mean something.
pub const NEW_GAME: u8 = 0x00;
pub const EDITING: u8 = 0x01;
pub const SUBMITTING: u8 = 0x81;

pub const DARK: Text = *b"    ";

/// Leftmost first. Each is 1, 2, 4 or 8.
pub type Digits = [u8; 4];

/// One of the 256 codes.
pub fn numbered(number: u8) -> Digits {
    [0, 2, 4, 6].map(|shift| 1 << (number >> shift & 3))
}

pub fn text(digits: Digits) -> Text {
    digits.map(|digit| b'0' + digit)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrackTheCode {
    pub phase: Phase,
    pub code: Digits,
    pub guess: Digits,
    tries: u8,
    clues: u8,
}

impl CrackTheCode {
    pub const IDLE: Self =
        Self { phase: Phase::Idle, code: [0; 4], guess: [0; 4], tries: 0, clues: 0 };

    fn drawn(number: u8) -> Self {
        Self { phase: Phase::Editing, code: numbered(number), guess: [1; 4], tries: 8, clues: 0 }
    }

    fn stepped(mut self, pressed: u8) -> Self {
        for k in (0..4).filter(|k| pressed >> k & 1 == 1) {
            self.guess[k] = self.guess[k] * 2 % 15;
        }
        self
    }

    fn submitted(self) -> Self {
        let clue = |k: usize| match self.guess[k] {
            digit if digit == self.code[k] => 0x80 >> k,
            digit if self.code.contains(&digit) => 0x08 >> k,
            _ => 0,
        };
        let phase = match self.tries {
            _ if self.guess == self.code => Phase::Won,
            1 => Phase::Lost,
            _ => Phase::Clue,
        };
        Self { phase, tries: self.tries - 1, clues: (0..4).map(clue).sum(), ..self }
    }

    pub fn after(self, pressed: u8, switches: u8) -> Vec<Self> {
        match (self.phase, switches) {
            (Phase::Idle, NEW_GAME) if pressed != 0 => (0..=255).map(Self::drawn).collect(),
            (Phase::Editing, EDITING) => vec![self.stepped(pressed)],
            (Phase::Editing, SUBMITTING) if pressed != 0 => vec![self.submitted()],
            (Phase::Clue, EDITING) => vec![Self { phase: Phase::Editing, ..self }],
            (Phase::Won | Phase::Lost, NEW_GAME) => vec![Self::IDLE],
            _ => vec![self],
        }
    }

    pub fn leds(self) -> u8 {
        if self.phase == Phase::Lost { 0 } else { self.clues }
    }

    pub fn displays(self) -> Vec<Text> {
        match self.phase {
            Phase::Clue => vec![text([0, 0, 0, self.tries])],
            Phase::Won => vec![text(self.code), DARK],
            Phase::Lost => vec![text(self.code), text(self.guess), DARK],
            _ => vec![text(self.guess)],
        }
    }

    pub fn rule_for(self, next: Self, shown: Sight) -> Option<Rule> {
        Some(match (self.phase, next.phase) {
            (Phase::Idle, Phase::Editing) => rule::START,
            (Phase::Editing, Phase::Editing) if next.guess != self.guess => rule::EDIT,
            (Phase::Editing, Phase::Clue) if shown.leds != next.leds() => rule::CLUES,
            (Phase::Editing, Phase::Clue) => rule::TRIES,
            (Phase::Editing, Phase::Won) => rule::CRACKED,
            (Phase::Editing, Phase::Lost) => rule::OUT_OF_TRIES,
            (Phase::Clue, Phase::Editing) => rule::NEXT_GUESS,
            (Phase::Won | Phase::Lost, Phase::Idle) => rule::NEW_GAME,
            _ => return None,
        })
    }

    /// The buttons whose digits are not yet those of `goal`.
    pub fn buttons_towards(self, goal: Digits) -> u8 {
        (0..4).filter(|&k| self.guess[k] != goal[k]).map(|k| 1 << k).sum()
    }

    pub fn advice(self, winning: bool, now: u8) -> Contacts {
        let wrong = self.buttons_towards(self.code);
        let (buttons, switches) = match self.phase {
            Phase::Editing if winning && wrong != 0 => (wrong, EDITING),
            Phase::Editing if !winning && wrong == 0 => (0b1000, EDITING),
            Phase::Editing => (0b0010, SUBMITTING),
            Phase::Clue => (0, EDITING),
            _ => (0b0100, NEW_GAME),
        };
        contacts(if now == switches { buttons } else { 0 }, switches)
    }
}
