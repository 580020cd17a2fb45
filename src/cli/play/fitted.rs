//! The parts of the panel that a board has.

use crate::Board;
use crate::board::shortfall::parts;
use crate::design::ports::{BUTTONS, PanelPort, RESET, SWITCHES};
use crate::sim::guide::Move;

/// Without a board, the panel is whole.
#[derive(Default)]
pub struct Fitted(pub Option<Board>);

impl Fitted {
    pub fn has(&self, port: PanelPort, bit: usize) -> bool {
        self.0.as_ref().is_none_or(|board| board.fitted(port) >> bit & 1 == 1)
    }

    /// Whether a switch does the work of the button with this bit.
    pub fn is_stand_in(&self, bit: usize) -> bool {
        self.0.as_ref().is_some_and(|board| board.stand_ins() >> bit & 1 == 1)
    }

    /// Why nobody could make this move on the board.
    pub fn objection(&self, wanted: Move) -> Option<String> {
        let board = self.0.as_ref()?;
        let (port, bits) = match wanted {
            Move::Press(button) | Move::Latch(button) => (BUTTONS, 1 << (button - 1)),
            Move::Flip(switch) | Move::Flick(switch) => (SWITCHES, 1 << switch),
            Move::SetSwitches(setting) => (SWITCHES, setting),
            Move::Reset => (RESET, 1),
        };
        let lacking = bits & !board.fitted(port);
        (lacking != 0).then(|| format!("{} lacks {}", board.name(), parts(port, lacking)))
    }

    pub fn title(&self, design: &str) -> String {
        self.0.as_ref().map_or(design.to_owned(), |board| format!("{design} on {}", board.name()))
    }
}
