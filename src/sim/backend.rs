//! What the virtual panel needs of a simulator, and the Rust stepper as one.

use std::any::Any;

use rust_hdl::prelude::ToBits;

use super::Stepper;
use crate::design::read_probes;
use crate::hardware::Game;
use crate::hardware::cpu::Computer;
use crate::{Design, Error, Result};

/// A simulator. All give the same result, cycle for cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Steps the rust-hdl blocks, and needs no tools
    #[default]
    Rust,
    /// Runs the emitted Verilog in Icarus, which also finds unknown values
    Icarus,
    /// Compiles the emitted Verilog, which is fast enough for a board's own clock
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

    /// The address of the user's own instruction that ran last.
    fn last_users_address(&self) -> Option<u16> {
        None
    }

    fn replay(&self) -> Result<()> {
        Err(Error::Request("only a panel made with `recording` can be replayed".to_owned()))
    }
}

pub struct RustBackend {
    design: Design,
    stepper: Stepper<dyn Game>,
    contacts: Contacts,
    last_users_address: Option<u16>,
}

impl RustBackend {
    pub fn new(design: &Design, recording: bool) -> Self {
        let stepper = Stepper::boxed(design.instantiate(), Some(|game| &mut game.pins().clock));
        let stepper = if recording { stepper.recording() } else { stepper };
        Self {
            design: design.clone(),
            stepper,
            contacts: Contacts::default(),
            last_users_address: None,
        }
    }
}

impl Backend for RustBackend {
    fn run(&mut self, stretch: Stretch, observe: Observer<'_>) -> Result<()> {
        if std::mem::replace(&mut self.contacts, stretch.contacts) != stretch.contacts {
            let pins = self.stepper.pins();
            pins.reset.next = stretch.contacts.reset;
            pins.buttons.next = stretch.contacts.buttons.to_bits();
            pins.switches.next = stretch.contacts.switches.to_bits();
        }
        let mut last = None;
        for cycle in 1..=stretch.cycles {
            self.stepper.step();
            let pins = self.stepper.peek().pins();
            let (leds, segments) = (pins.leds.val().to_u8(), pins.segments.val().to_u8());
            let lights = Lights { leds, segments, digits: pins.digits.val().to_u8() };
            let probes = read_probes(&*self.stepper);
            if self.design.image().is_some_and(|image| image.is_users(probes[0])) {
                self.last_users_address = Some(probes[0]);
            }
            if last.replace(lights) != Some(lights)
                || stretch.watch_probes
                || cycle == stretch.cycles
            {
                observe(cycle, Sample { lights, probes })?;
            }
        }
        Ok(())
    }

    fn stacks(&self) -> Option<[Vec<u16>; 2]> {
        let Computer { cpu, .. } = (&*self.stepper as &dyn Any).downcast_ref()?;
        Some([cpu.data_stack(), cpu.return_stack()])
    }

    fn last_users_address(&self) -> Option<u16> {
        self.last_users_address
    }

    fn replay(&self) -> Result<()> {
        self.stepper.replay()
    }
}
