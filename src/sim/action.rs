//! What a player does. Each action displays as its line in a script.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::parts::Key;

/// A contact, as a script names it.
#[derive(Clone, Debug, PartialEq)]
pub enum Button {
    /// Buttons count from 1.
    Number(u8),
    /// What is printed beside it, the maker's port for it, or the design's.
    Named(Arc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // These hesitate, bounce, and wait for the design's answer.
    Press(Button),
    Hold(Button),
    Release(Button),
    Switches(u64),
    Reset,
    // These are clean, and take no time.
    SetReset(bool),
    /// Those that are down. All others but reset are up.
    SetButtons(Arc<[Button]>),
    SetSwitches(u64),
    /// A port or one bit of it, and its value.
    SetPort(Arc<str>, Arc<BigUint>),
    /// In cycles.
    Wait(u64),
    Seed(u64),
    /// The rate of the serial terminal, and a byte for it to send.
    Baud(u32),
    Type(u8),
    /// A key of the PS/2 keyboard goes down or comes up, which takes no time; or does both.
    SetKey(Key, bool),
    Key(Key),
    /// One of a program's groups of pins, and its levels.
    Pins(Arc<str>, u16),
}

impl Action {
    /// Puts down just those of buttons 1 to 8 whose bits are set.
    pub fn set_buttons(bits: u8) -> Self {
        let down = (1..=8).filter(|number| bits >> (number - 1) & 1 == 1);
        Self::SetButtons(down.map(Button::Number).collect())
    }

    /// Whether it sets contacts at once, so that a script may add `for` and a time.
    pub fn is_clean_move(&self) -> bool {
        matches!(self, Self::SetReset(_) | Self::SetButtons(_) | Self::SetSwitches(_))
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Named(name) => f.write_str(name),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Press(button) => write!(f, "press {button}"),
            Self::Hold(button) => write!(f, "hold {button}"),
            Self::Release(button) => write!(f, "release {button}"),
            Self::Switches(setting) => write!(f, "switches {setting:02X}"),
            Self::Reset => write!(f, "reset"),
            Self::SetReset(is_on) => write!(f, "set reset {}", if *is_on { "on" } else { "off" }),
            Self::SetButtons(down) if down.is_empty() => write!(f, "set buttons none"),
            Self::SetButtons(down) => {
                write!(f, "set buttons")?;
                down.iter().try_for_each(|button| write!(f, " {button}"))
            }
            Self::SetSwitches(setting) => write!(f, "set switches {setting:02X}"),
            Self::SetPort(name, value) => write!(f, "set port {name} {:#x}", **value),
            Self::Wait(cycles) => write!(f, "wait {cycles} cycles"),
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::Baud(baud) => write!(f, "baud {baud}"),
            Self::Type(byte) if *byte == b'\'' => write!(f, "type \"'\""),
            Self::Type(byte) => write!(f, "type \"{}\"", byte.escape_ascii()),
            Self::SetKey(key, true) => write!(f, "hold key {}", key.name),
            Self::SetKey(key, false) => write!(f, "release key {}", key.name),
            Self::Key(key) => write!(f, "key {}", key.name),
            Self::Pins(name, levels) => write!(f, "pins {name} {levels:X}"),
        }
    }
}
