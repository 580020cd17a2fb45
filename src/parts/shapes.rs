//! The letters that the shapes of a seven-segment digit stand for.

use crate::hardware::panel::glyphs::{HEX, LETTER_T, POINT};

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
