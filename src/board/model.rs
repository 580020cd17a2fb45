//! How a board is programmed.

use std::fmt;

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
