//! What the virtual panel needs of a simulator.

use super::fault::Blame;
use crate::{Error, Result};

/// A simulator. All give the same result, cycle for cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Steps the rust-hdl blocks, and needs no tools.
    #[default]
    Rust,
    /// Runs the emitted Verilog in Icarus, which also finds unknown values.
    Icarus,
    /// Compiles the emitted Verilog, which is fast enough for a board's own clock.
    Verilator,
}

/// The levels of the panel's inputs. A set bit is a closed contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contacts {
    /// The reset button.
    pub reset: bool,
    /// Bit 0 is button 1. The upper four bits are ignored.
    pub buttons: u8,
    /// Bit 0 is the rightmost.
    pub switches: u8,
}

impl Contacts {
    pub(super) const RESET_BIT: u16 = 1 << 12;

    /// Buttons count from 1.
    pub(super) fn button_bit(number: u8) -> u16 {
        Self { buttons: 1 << (number - 1), ..Self::default() }.pack()
    }

    /// Reset, buttons and switches, from the top down.
    pub(super) fn pack(self) -> u16 {
        (u16::from(self.reset) * Self::RESET_BIT)
            | u16::from(self.buttons & 0xF) << 8
            | u16::from(self.switches)
    }

    pub(super) fn unpack(bits: u16) -> Self {
        let [switches, upper] = bits.to_le_bytes();
        Self { reset: bits & Self::RESET_BIT != 0, buttons: upper & 0xF, switches }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lights {
    pub leds: u8,
    pub segments: u8,
    pub digits: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub lights: Lights,
    pub probes: [u16; 4],
}

/// A stretch of cycles with the contacts still.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub contacts: Contacts,
    pub cycles: u64,
    /// Whether a change of the probes alone is worth a sample.
    pub watch_probes: bool,
}

pub type Observer<'a> = &'a mut dyn FnMut(u64, Sample) -> Result<()>;

pub trait Backend {
    /// Reports each change, and the last cycle, with the edges since the stretch began.
    fn run(&mut self, stretch: Stretch, observe: Observer<'_>) -> Result<()>;

    /// The CPU's data and return stacks.
    fn stacks(&self) -> Option<[Vec<u16>; 2]> {
        None
    }

    /// Whom a fault would be put down to, if the simulator can follow every cycle.
    fn blame(&self) -> Blame {
        Blame::default()
    }

    fn replay(&self) -> Result<()> {
        Err(Error::Request("only a panel made with `recording` can be replayed".to_owned()))
    }
}
