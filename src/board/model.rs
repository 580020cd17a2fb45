//! What a board file says, once it has been checked.

use std::fmt;

use crate::design::ports::{self, PanelPort};
use crate::hardware::devices::Direction;

/// What a port of the top module is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Clock,
    Reset,
    Buttons,
    Switches,
    Leds,
    Segments,
    Digits,
    /// One digit of a static display; 0 is the rightmost.
    Hex(usize),
    HeldLow,
    HeldHigh,
    /// Pins of a program's device.
    Group(Direction),
}

impl Role {
    fn port(self) -> PanelPort {
        // Held pins have no signal, and so no limit.
        let held = |name| PanelPort { name, width: usize::MAX };
        match self {
            Self::Clock => ports::CLOCK,
            Self::Reset => ports::RESET,
            Self::Buttons => ports::BUTTONS,
            Self::Switches => ports::SWITCHES,
            Self::Leds => ports::LEDS,
            Self::Segments => ports::SEGMENTS,
            Self::Digits => ports::DIGITS,
            Self::Hex(digit) => {
                PanelPort { name: ["hex0", "hex1", "hex2", "hex3"][digit], ..ports::SEGMENTS }
            }
            Self::HeldLow => held("held_low"),
            Self::HeldHigh => held("held_high"),
            Self::Group(_) => PanelPort { name: "a group", width: 16 },
        }
    }

    /// The port's name.
    pub fn name(self) -> &'static str {
        self.port().name
    }

    /// The bits of the panel's signal.
    pub fn width(self) -> usize {
        self.port().width
    }

    /// Whether it comes from a button, a switch or some other source that keeps no time.
    pub fn is_contact(self) -> bool {
        matches!(self, Self::Reset | Self::Buttons | Self::Switches | Self::Group(Direction::Input))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pull {
    None,
    Up,
    Down,
    EmulatedDown,
}

/// A port of the top module. It has one bit for each pin, so none is ever unconstrained.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Port {
    pub role: Role,
    /// Its role's, unless it is a group.
    pub name: String,
    /// Never empty.
    pub pins: Vec<Pin>,
    pub pull: Pull,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pin {
    /// The package's name for it.
    pub location: String,
    /// The bit of the panel's signal that it carries.
    pub carries: usize,
    pub active_low: bool,
    /// Always given for the vendors' toolchains, and never for the iCE40's.
    pub io_standard: Option<String>,
    /// A switch that does a button's work.
    pub is_stand_in: bool,
}

impl Port {
    /// Each pin, with its name in Verilog and in the constraints.
    pub fn bits(&self) -> impl Iterator<Item = (String, &Pin)> {
        let name = &self.name;
        // The tools disagree on what to call the bit of a one-bit vector, so there are none.
        let scalar = self.pins.len() == 1;
        let named =
            move |(bit, pin)| (if scalar { name.into() } else { format!("{name}[{bit}]") }, pin);
        self.pins.iter().enumerate().map(named)
    }
}

/// How a bitstream gets onto the board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Programming {
    /// In order of preference, and never empty.
    pub tools: Vec<Programmer>,
    /// The default first, and never empty.
    pub loads: Vec<Load>,
    /// Given whenever openFPGALoader is one of the tools.
    pub openfpgaloader_board: Option<String>,
    /// Each id that it may appear under. The first is the one that iceprog is given.
    pub usb_ids: Vec<UsbId>,
    /// The names that it may have. A `*` at the end stands for any ending.
    pub usb_products: Vec<String>,
    /// The FPGA's place in its JTAG chain, from 1.
    pub jtag_position: Option<u8>,
    pub persistent_note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Programmer {
    Iceprog,
    OpenFpgaLoader,
    QuartusPgm,
}

impl Programmer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Iceprog => "iceprog",
            Self::OpenFpgaLoader => "openFPGALoader",
            Self::QuartusPgm => "quartus_pgm",
        }
    }
}

/// Where a bitstream is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Load {
    /// Into the board's flash memory, from which it starts at every power-up.
    Persistent,
    /// Straight into the FPGA, until the power goes.
    Volatile,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UsbId {
    pub vendor: u16,
    pub product: u16,
}

impl fmt::Display for UsbId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}:{:04x}", self.vendor, self.product)
    }
}
