//! Reads a multiplexed display as a person does, and notices what would spoil a real one.

use std::time::Duration;

use crate::hardware::Frequency;
use crate::hardware::panel::glyphs::{HEX, LETTER_T, POINT};
use crate::{Error, Result};

/// A digit that is not lit this often looks dark, or flickers.
pub const PERSISTENCE: Duration = Duration::from_millis(10);
/// A shorter gap before the segments change leaves a ghost.
pub const DARK_GAP: Duration = Duration::from_micros(10);

/// The shapes beyond the hex digits that have a name.
const LETTERS: [(char, u8); 17] = [
    (' ', 0x00),
    ('-', 0x40),
    ('_', 0x08),
    ('=', 0x48),
    ('t', LETTER_T),
    ('c', 0x58),
    ('G', 0x3D),
    ('H', 0x76),
    ('h', 0x74),
    ('J', 0x1E),
    ('L', 0x38),
    ('n', 0x54),
    ('o', 0x5C),
    ('P', 0x73),
    ('r', 0x50),
    ('U', 0x3E),
    ('y', 0x6E),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lights {
    pub leds: u8,
    pub segments: u8,
    pub digits: u8,
}

/// A shape that a digit has had.
#[derive(Clone, Copy)]
struct Glow {
    shape: u8,
    /// The cycles for which it was lit, and the one in which it went out.
    lasted: u64,
    until: u64,
}

#[derive(Clone)]
pub struct Eye {
    /// Whether ghosting is only noted, and no error.
    pub is_forgiving: bool,
    /// How the display first ghosted.
    pub ghost: Option<&'static str>,
    lights: Lights,
    /// When the segments or the digits last changed.
    changed: u64,
    /// When a digit was last lit, if ever.
    dark_since: Option<u64>,
    /// For each digit, rightmost first: the shape that it last seemed to have.
    afterglow: [Option<Glow>; 4],
    persistence: u64,
    dark_gap: u64,
}

impl Eye {
    pub fn new(clock: Frequency) -> Self {
        Self {
            is_forgiving: false,
            ghost: None,
            lights: Lights::default(),
            changed: 0,
            dark_since: None,
            afterglow: Default::default(),
            persistence: clock.cycles(PERSISTENCE),
            dark_gap: clock.cycles(DARK_GAP),
        }
    }

    pub fn see(&mut self, cycle: u64, lights: Lights) -> Result<()> {
        let before = std::mem::replace(&mut self.lights, lights);
        if before.digits != 0 {
            self.dark_since = Some(cycle);
        }
        if (before.segments, before.digits) != (lights.segments, lights.digits) {
            self.afterglow = [0, 1, 2, 3].map(|digit| self.glow(digit, before, cycle));
            self.changed = cycle;
        }
        let too_soon = self.dark_since.is_some_and(|since| cycle - since < self.dark_gap);
        let flaw = match lights.digits.count_ones() {
            2.. => "two digits are lit at once",
            _ if lights.segments != before.segments && too_soon => {
                "the segments change less than 10 µs after a digit was lit"
            }
            _ => return Ok(()),
        };
        self.ghost.get_or_insert(flaw);
        if self.is_forgiving {
            return Ok(());
        }
        Err(Error::Design(format!("in cycle {cycle}, {flaw}; a real display would ghost")))
    }

    /// What a digit seems to show, given that `lights` have lasted from the last change to `now`.
    fn glow(&self, digit: usize, lights: Lights, now: u64) -> Option<Glow> {
        let earlier = self.afterglow[digit].filter(|it| now - it.until < self.persistence);
        let lasted = now - self.changed;
        // A ghost is its neighbour's shape for a moment, which does not outshine the digit's own.
        let is_faint = |own: Glow| 2 * lasted < own.lasted.min(self.persistence / 4);
        match lights.digits >> digit & 1 {
            0 => earlier,
            _ if self.ghost.is_some() && earlier.is_some_and(is_faint) => earlier,
            _ => Some(Glow { shape: lights.segments, lasted, until: now }),
        }
    }

    /// Takes all that it has seen to have happened `cycles` later.
    pub fn postpone(&mut self, cycles: u64) {
        let glows = self.afterglow.iter_mut().flatten().map(|glow| &mut glow.until);
        glows.chain(&mut self.dark_since).chain([&mut self.changed]).for_each(|it| *it += cycles);
    }

    /// Forgets what it has seen, and starts to watch again in `cycle`, with these `lights`.
    pub fn restart(&mut self, cycle: u64, lights: Lights) {
        (self.lights, self.changed) = (lights, cycle);
        (self.dark_since, self.afterglow) = (None, Default::default());
    }

    pub fn leds(&self) -> u8 {
        self.lights.leds
    }

    /// What each digit seems to show, leftmost first.
    pub fn segments(&self, now: u64) -> [u8; 4] {
        [3, 2, 1, 0].map(|digit| self.glow(digit, self.lights, now).map_or(0, |glow| glow.shape))
    }
}

fn named_shapes() -> impl Iterator<Item = (char, u8)> {
    "0123456789ABCDEF".chars().zip(HEX).chain(LETTERS)
}

/// A digit as text: `?` for a shape with no name, and `.` after it for the point.
pub fn read(shape: u8) -> String {
    let name = named_shapes().find(|named| named.1 == shape & !POINT).map_or('?', |named| named.0);
    if shape & POINT == 0 { name.to_string() } else { format!("{name}.") }
}

/// The shapes that a letter may stand for, in either case.
pub fn shapes_of(letter: char) -> Vec<u8> {
    let look_alikes = [('O', HEX[0]), ('I', HEX[1]), ('S', HEX[5])];
    let named = named_shapes().chain(look_alikes);
    named.filter(|named| named.0.eq_ignore_ascii_case(&letter)).map(|named| named.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cycle is a microsecond.
    fn after(samples: &[(u64, u8, u8)]) -> Result<Eye> {
        let mut eye = Eye::new(Frequency::from_hertz(1_000_000)?);
        for &(cycle, digits, segments) in samples {
            eye.see(cycle, Lights { leds: 0, segments, digits })?;
        }
        Ok(eye)
    }

    #[test]
    fn segments_may_change_ten_microseconds_after_a_digit_goes_out_or_before_any_is_lit() {
        assert!(after(&[(1, 0, 1), (2, 0, 2)]).is_ok());
        assert!(after(&[(1, 1, 1), (50, 0, 1), (60, 0, 2)]).is_ok());
        assert!(after(&[(1, 1, 1), (50, 0, 1), (59, 0, 2)]).is_err());
    }

    #[test]
    fn a_digit_is_seen_while_it_is_lit_and_for_ten_milliseconds_more() {
        let eye = after(&[(1, 0b0100, 7), (50, 0, 7), (90, 0b0010, 9)]).unwrap();
        assert_eq!([10_049, 10_050].map(|now| eye.segments(now)), [[0, 7, 9, 0], [0, 0, 9, 0]]);
    }

    #[test]
    fn a_forgiving_eye_notes_a_ghost_and_reads_the_brighter_shape() {
        // The segments come one cycle after their digit, or one before it.
        for lag in [1, 999] {
            let mut eye = Eye { is_forgiving: true, ..after(&[]).unwrap() };
            for cycle in 1000..12_000_u64 {
                let own = if lag == 1 { cycle - 1 } else { cycle + 1 } / 1000 % 4;
                let (segments, digits) = (own as u8 + 1, 1 << (cycle / 1000 % 4));
                eye.see(cycle, Lights { leds: 0, segments, digits }).unwrap();
                assert!(cycle < 6000 || eye.segments(cycle) == [4, 3, 2, 1], "{lag} {cycle}");
            }
            assert!(eye.ghost.is_some());
        }
    }

    #[test]
    fn shapes_read_as_text_and_back() {
        assert_eq!([0x3F, 0xBF, 0x76, 0x01, 0x80].map(read), ["0", "0.", "H", "?", " ."]);
        assert_eq!([shapes_of('h'), shapes_of('O')], [vec![0x76, 0x74], vec![0x5C, 0x3F]]);
    }
}
