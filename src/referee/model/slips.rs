//! Slips of the display: ways to draw it wrongly that still leave the game plain to a player.

use super::{Phase, Sight, State};
use crate::hardware::panel::glyphs::{HEX, POINT};

/// The other common shapes of 6, 7 and 9, each with its digit.
const OTHER_SHAPES: [(u8, usize); 3] = [(0x7C, 6), (0x27, 7), (0x67, 9)];

/// Lit points, other shapes of digits, leading zeros left dark, and in Fifteen a lit gap.
#[derive(Clone, Copy, Default)]
pub struct Slips {
    /// What Fifteen's display has in the die's place before the first roll.
    pub no_face: u8,
}

impl Slips {
    /// `shown` as a design without slips would draw it, in a game that is at `state`.
    pub fn put_right(self, shown: Sight, state: State) -> Sight {
        let mut segments = shown.segments.map(|shape| {
            let other = OTHER_SHAPES.iter().find(|other| other.0 == shape & !POINT);
            other.map_or(shape & !POINT, |other| HEX[other.1])
        });
        let leading = match state {
            State::Fifteen(game) => {
                if game.face == 0 && shown.segments[0] == self.no_face {
                    segments[0] = 0;
                }
                segments[1] = 0;
                2..3
            }
            State::Code(game) if matches!(game.phase, Phase::Idle | Phase::Clue) => 0..3,
            State::Code(_) => 0..0,
        };
        segments[leading].iter_mut().filter(|shape| **shape == 0).for_each(|it| *it = HEX[0]);
        Sight { segments, ..shown }
    }
}
