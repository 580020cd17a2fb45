//! A PS/2 keyboard that sends the codes of scan code set 2. It takes no commands.

use std::time::Duration;

use super::part;
use crate::hardware::Frequency;

/// A quarter of the period of its clock, which is 12.5 kHz.
const QUARTER: Duration = Duration::from_micros(20);
/// A start bit, eight of data, odd parity and a stop bit.
const FRAME_BITS: u64 = 11;
/// The frame and the pause after it, in bits.
const FRAME_AND_PAUSE: u64 = 16;
const EXTENDED: u8 = 0xE0;
const BREAK: u8 = 0xF0;

part! {
    /// Sends one byte. Data changes while the clock is high, and both lines rest high.
    pub struct Keyboard {
        pub now,
        /// The byte, and the cycle in which its start bit begins.
        pub byte,
        pub start,
        /// 1 from when a byte is given until the next may follow.
        pub is_busy,
        /// The results: the lines' levels, and while it is busy, when to step it next.
        pub clock,
        pub data,
        pub next_step,
        quarter,
    }
    fn step() {
        let quarters = (now - start) / quarter;
        let (bit, phase) = (quarters / 4, quarters % 4);
        if bit >= FRAME_AND_PAUSE {
            is_busy = 0;
        }
        let parity = !((byte & 0xFF).count_ones() as u64) & 1;
        let frame = byte << 1 | parity << 9 | 1 << 10;
        let is_sending = is_busy != 0 && bit < FRAME_BITS;
        data = if is_sending { frame >> (bit & 15) & 1 } else { 1 };
        clock = if is_sending && (phase == 1 || phase == 2) { 0 } else { 1 };
        next_step = start + (quarters + 1) * quarter;
    }
}

impl Keyboard {
    pub fn new(clock: Frequency) -> Self {
        Self { quarter: clock.cycles(QUARTER).max(1), clock: 1, data: 1, ..Self::default() }
    }
}

/// One key of a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// What a script calls it.
    pub name: &'static str,
    /// Its scan code, with `E0` above that if it has this prefix.
    code: u16,
}

impl Key {
    /// The key of that name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        KEYS.into_iter().find(|key| key.name.eq_ignore_ascii_case(name))
    }

    /// What the keyboard sends as the key goes down, or else as it comes up.
    pub fn bytes(self, is_down: bool) -> Vec<u8> {
        let [prefix, code] = self.code.to_be_bytes();
        let bytes = [(prefix != 0).then_some(EXTENDED), (!is_down).then_some(BREAK), Some(code)];
        bytes.into_iter().flatten().collect()
    }
}

const fn key(name: &'static str, code: u16) -> Key {
    Key { name, code }
}

#[rustfmt::skip]
pub const KEYS: [Key; 101] = [
    key("a", 0x1C), key("b", 0x32), key("c", 0x21), key("d", 0x23), key("e", 0x24), key("f", 0x2B),
    key("g", 0x34), key("h", 0x33), key("i", 0x43), key("j", 0x3B), key("k", 0x42), key("l", 0x4B),
    key("m", 0x3A), key("n", 0x31), key("o", 0x44), key("p", 0x4D), key("q", 0x15), key("r", 0x2D),
    key("s", 0x1B), key("t", 0x2C), key("u", 0x3C), key("v", 0x2A), key("w", 0x1D), key("x", 0x22),
    key("y", 0x35), key("z", 0x1A),
    key("0", 0x45), key("1", 0x16), key("2", 0x1E), key("3", 0x26), key("4", 0x25), key("5", 0x2E),
    key("6", 0x36), key("7", 0x3D), key("8", 0x3E), key("9", 0x46),
    key("`", 0x0E), key("-", 0x4E), key("=", 0x55), key("[", 0x54), key("]", 0x5B), key("\\", 0x5D),
    key(";", 0x4C), key("'", 0x52), key(",", 0x41), key(".", 0x49), key("/", 0x4A),
    key("space", 0x29), key("enter", 0x5A), key("backspace", 0x66), key("tab", 0x0D),
    key("escape", 0x76), key("capslock", 0x58), key("numlock", 0x77), key("scrolllock", 0x7E),
    key("shift", 0x12), key("ctrl", 0x14), key("alt", 0x11),
    key("rightshift", 0x59), key("rightctrl", 0xE014), key("rightalt", 0xE011),
    key("left", 0xE06B), key("right", 0xE074), key("up", 0xE075), key("down", 0xE072),
    key("insert", 0xE070), key("delete", 0xE071), key("home", 0xE06C), key("end", 0xE069),
    key("pageup", 0xE07D), key("pagedown", 0xE07A), key("meta", 0xE01F), key("menu", 0xE02F),
    key("f1", 0x05), key("f2", 0x06), key("f3", 0x04), key("f4", 0x0C), key("f5", 0x03),
    key("f6", 0x0B), key("f7", 0x83), key("f8", 0x0A), key("f9", 0x01), key("f10", 0x09),
    key("f11", 0x78), key("f12", 0x07),
    key("pad0", 0x70), key("pad1", 0x69), key("pad2", 0x72), key("pad3", 0x7A), key("pad4", 0x6B),
    key("pad5", 0x73), key("pad6", 0x74), key("pad7", 0x6C), key("pad8", 0x75), key("pad9", 0x7D),
    key("pad.", 0x71), key("pad+", 0x79), key("pad-", 0x7B), key("pad*", 0x7C), key("pad/", 0xE04A),
    key("padenter", 0xE05A),
];
