//! The rules of both games as plain models, written from the manual and not from the hardware.
//!
//! A draw is hidden, so a move leads to a set of states. The player strikes out those that
//! the panel contradicts, and a panel that contradicts them all has broken a rule.

use std::fmt::Debug;

use gatecade::sim::Contacts;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Idle,
    Rolling,
    Choosing,
    Editing,
    Clue,
    Won,
    Lost,
}

/// The default is the state after a reset.
pub trait Rules: Copy + Debug + Default + Ord {
    const PHASES: [Phase; 5];
    /// The settings of the switches that mean something.
    const SETTINGS: &[u8];

    fn phase(self) -> Phase;
    /// What may follow when the buttons `pressed` go down, with the switches at `switches`.
    fn after(self, pressed: u8, switches: u8) -> Vec<Self>;
    fn leds(self) -> u8;
    /// All that the display may show while the buttons `held` are down.
    fn displays(self, held: u8) -> Vec<String>;
    /// A move towards a win or a loss, given that no button is down.
    fn advice(self, winning: bool, now: Contacts) -> Contacts;
}

pub fn contacts(buttons: u8, switches: u8) -> Contacts {
    Contacts { reset: false, buttons, switches }
}

pub const ADD: u8 = 0b0001;
pub const TURNS: u8 = 0b0010;
pub const PASS: u8 = 0b1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fifteen {
    phase: Phase,
    pub face: u8,
    pub score: u8,
    turns: u8,
}

impl Fifteen {
    /// Ends a turn by scoring `points`.
    fn scoring(self, points: u8, roll: bool) -> Self {
        let score = self.score + points;
        let phase = match score {
            15 => Phase::Won,
            16.. => Phase::Lost,
            _ if roll => Phase::Rolling,
            _ => Phase::Idle,
        };
        Self { phase, score, ..self }
    }

    fn landing(self, face: u8) -> Self {
        let turns = (self.turns + 1).min(63);
        let landed = Self { phase: Phase::Choosing, face, turns, ..self };
        if face == 6 { landed.scoring(6, false) } else { landed }
    }
}

impl Rules for Fifteen {
    const PHASES: [Phase; 5] =
        [Phase::Idle, Phase::Rolling, Phase::Choosing, Phase::Won, Phase::Lost];
    const SETTINGS: &[u8] = &[0x00, 0x01];

    fn phase(self) -> Phase {
        self.phase
    }

    fn after(self, pressed: u8, switches: u8) -> Vec<Self> {
        let roll = switches & 1 == 1;
        match (self.phase, pressed & (ADD | PASS)) {
            (Phase::Rolling, _) if !roll => (1..=6).map(|face| self.landing(face)).collect(),
            (Phase::Choosing, ADD) => vec![self.scoring(self.face, roll)],
            (Phase::Choosing, PASS) | (Phase::Idle, _) => vec![self.scoring(0, roll)],
            _ => vec![self],
        }
    }

    fn leds(self) -> u8 {
        match self.phase {
            Phase::Won => 0x80 | self.turns,
            Phase::Lost => 0x40 | self.turns,
            _ => self.turns,
        }
    }

    fn displays(self, held: u8) -> Vec<String> {
        let showing = |face: u8| format!("{face} {:02}", self.score);
        match self.phase {
            _ if held & TURNS != 0 => vec![format!("t {:02}", self.turns)],
            Phase::Rolling => (1..=6).map(showing).collect(),
            _ if self.face == 0 => vec!["  00".to_owned()],
            _ => vec![showing(self.face)],
        }
    }

    fn advice(self, winning: bool, now: Contacts) -> Contacts {
        let total = self.score + self.face;
        // From 10 on, a six loses. So a winner waits at 9 or less if it can.
        let wanted = if winning { total == 15 || total <= 10 } else { total != 15 };
        match self.phase {
            Phase::Choosing => contacts(if wanted { ADD } else { PASS }, now.switches),
            Phase::Rolling => contacts(0, 0),
            _ => contacts(0, 1),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CrackTheCode {
    phase: Phase,
    /// Leftmost first, as is the guess.
    code: [u8; 4],
    guess: [u8; 4],
    tries: u8,
    clues: u8,
}

impl CrackTheCode {
    fn drawn(number: u8) -> Self {
        let code = [0, 2, 4, 6].map(|shift| 1 << (number >> shift & 3));
        Self { phase: Phase::Editing, code, guess: [1; 4], tries: 8, clues: 0 }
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
}

impl Rules for CrackTheCode {
    const PHASES: [Phase; 5] = [Phase::Idle, Phase::Editing, Phase::Clue, Phase::Won, Phase::Lost];
    const SETTINGS: &[u8] = &[0x00, 0x01, 0x81];

    fn phase(self) -> Phase {
        self.phase
    }

    fn after(self, pressed: u8, switches: u8) -> Vec<Self> {
        match (self.phase, switches) {
            (Phase::Idle, 0x00) if pressed != 0 => (0..=255).map(Self::drawn).collect(),
            (Phase::Editing, 0x01) => vec![self.stepped(pressed)],
            (Phase::Editing, 0x81) if pressed != 0 => vec![self.submitted()],
            (Phase::Clue, 0x01) => vec![Self { phase: Phase::Editing, ..self }],
            (Phase::Won | Phase::Lost, 0x00) => vec![Self::default()],
            _ => vec![self],
        }
    }

    fn leds(self) -> u8 {
        if self.phase == Phase::Lost { 0 } else { self.clues }
    }

    fn displays(self, _held: u8) -> Vec<String> {
        let text = |digits: [u8; 4]| digits.map(|digit| char::from(b'0' + digit)).iter().collect();
        match self.phase {
            Phase::Clue => vec![text([0, 0, 0, self.tries])],
            Phase::Won | Phase::Lost => vec![text(self.code), text(self.guess), "    ".to_owned()],
            _ => vec![text(self.guess)],
        }
    }

    fn advice(self, winning: bool, now: Contacts) -> Contacts {
        let wrong = (0..4).filter(|&k| self.guess[k] != self.code[k]).map(|k| 1 << k).sum();
        let (buttons, switches) = match self.phase {
            Phase::Editing if winning && wrong != 0 => (wrong, 0x01),
            Phase::Editing if !winning && wrong == 0 => (0b1000, 0x01),
            Phase::Editing => (0b0010, 0x81),
            Phase::Clue => (0, 0x01),
            _ => (0b0100, 0x00),
        };
        contacts(if now.switches == switches { buttons } else { 0 }, switches)
    }
}
