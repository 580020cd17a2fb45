//! Fifteen.

use crate::hardware::Variant;
use crate::referee::model::{Phase, Sight, Text, contacts};
use crate::referee::rule::{self, Rule};
use crate::sim::Contacts;

pub const ADD: u8 = 0b0001;
pub const TURNS: u8 = 0b0010;
pub const SPARE: u8 = 0b0100;
pub const PASS: u8 = 0b1000;

pub const WIN_LED: u8 = 0x80;
pub const LOSE_LED: u8 = 0x40;
/// All of them lit is also the count at which the turns stop.
pub const TURN_LEDS: u8 = 0x3F;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fifteen {
    variant: Variant,
    pub phase: Phase,
    /// Zero before the first roll.
    pub face: u8,
    pub score: u8,
    turns: u8,
}

impl Fifteen {
    pub fn new(variant: Variant) -> Self {
        Self { variant, phase: Phase::Idle, face: 0, score: 0, turns: 0 }
    }

    /// Ends a turn by scoring `points`.
    fn scoring(self, points: u8, roll: bool) -> Self {
        let score = self.score + points;
        let phase = match self.variant.target() {
            target if score == target => Phase::Won,
            target if score > target => Phase::Lost,
            _ if roll => Phase::Rolling,
            _ => Phase::Idle,
        };
        Self { phase, score, ..self }
    }

    fn landing(self, face: u8) -> Self {
        let turns = (self.turns + 1).min(TURN_LEDS);
        let landed = Self { phase: Phase::Choosing, face, turns, ..self };
        if face == self.variant.forced() { landed.scoring(face, false) } else { landed }
    }

    pub fn after(self, pressed: u8, switches: u8) -> Vec<Self> {
        let roll = switches & 1 == 1;
        match (self.phase, pressed & (ADD | PASS)) {
            (Phase::Rolling, _) if !roll => (1..=6).map(|face| self.landing(face)).collect(),
            (Phase::Choosing, ADD) => vec![self.scoring(self.face, roll)],
            (Phase::Choosing, PASS) | (Phase::Idle, _) => vec![self.scoring(0, roll)],
            _ => vec![self],
        }
    }

    pub fn leds(self) -> u8 {
        match self.phase {
            Phase::Won => WIN_LED | self.turns,
            Phase::Lost => LOSE_LED | self.turns,
            _ => self.turns,
        }
    }

    pub fn display(self, held: u8) -> Text {
        let (left, number) = match self.phase {
            _ if held & TURNS != 0 => (b't', self.turns),
            // No eye can read a die that spins at the clock's rate.
            Phase::Rolling => (b'?', self.score),
            _ if self.face == 0 => (b' ', self.score),
            _ => (b'0' + self.face, self.score),
        };
        [left, b' ', b'0' + number / 10, b'0' + number % 10]
    }

    /// Before the first roll, the die's place may be dark or show a zero.
    pub fn displays(self, held: u8) -> Vec<Text> {
        match self.display(held) {
            dark @ [b' ', gap, tens, ones] => vec![dark, [b'0', gap, tens, ones]],
            text => vec![text],
        }
    }

    pub fn rule_for(self, next: Self, [pressed, held]: [u8; 2], shown: Sight) -> Option<Rule> {
        let has_landed = self.phase == Phase::Rolling && next.phase != Phase::Rolling;
        let moved = match (self.phase, pressed) {
            (_, TURNS) => return Some(rule::SHOW_TURNS),
            _ if has_landed && !shown.has(next.display(held), 0) => rule::ROLL,
            _ if has_landed && next.face == self.variant.forced() => rule::FORCED_FACE,
            _ if has_landed => rule::ROLL,
            (Phase::Choosing, ADD) => rule::ADD,
            (Phase::Choosing, PASS) => rule::PASS,
            _ => return None,
        };
        let wrong = shown.leds ^ next.leds();
        Some(match next.phase {
            _ if !shown.reads(next.display(held)) => moved,
            Phase::Won if wrong & WIN_LED != 0 || wrong == 0 => rule::WIN,
            Phase::Lost if wrong & LOSE_LED != 0 || wrong == 0 => rule::LOSE,
            _ if wrong & WIN_LED != 0 => rule::WIN,
            _ if wrong & LOSE_LED != 0 => rule::LOSE,
            _ if wrong != 0 => rule::TURN_COUNT,
            _ => moved,
        })
    }

    pub fn advice(self, winning: bool, switches: u8) -> Contacts {
        let (total, target) = (self.score + self.face, self.variant.target());
        // A winner keeps far enough below the target for most faces to fit.
        let wanted = if winning { total == target || total + 5 <= target } else { total != target };
        match self.phase {
            Phase::Choosing => contacts(if wanted { ADD } else { PASS }, switches),
            Phase::Rolling => contacts(0, 0),
            _ => contacts(0, 1),
        }
    }
}
