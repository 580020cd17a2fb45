//! Questions about a board's pins and parts.

use super::{Board, Fpga, Kind, Part, PartKind, Pin, PinId};
use crate::constraints::Format;
use crate::hardware::Frequency;
use crate::hdl::Family;

/// The letters and digits of a part's name that tell its die and its package, and not its grade.
const TELLING_LETTERS: usize = 9;

impl Board {
    pub(crate) fn pin_at(&self, location: &str) -> Option<PinId> {
        self.pins.iter().position(|pin| pin.location == location).map(PinId)
    }

    pub(super) fn parts_on(&self, id: PinId) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.kind.pins().contains(&id))
    }

    /// Whether it goes to a header and to no other part.
    pub(super) fn is_on_a_header(&self, id: PinId) -> bool {
        self.parts_on(id).all(|part| matches!(part.kind, PartKind::Header(_)))
    }

    pub(super) fn oscillator_on(&self, location: &str) -> Option<Frequency> {
        self.parts.iter().find_map(|part| match part.kind {
            PartKind::Clock { pin, rate } if self.pin(pin).location == location => Some(rate),
            _ => None,
        })
    }

    /// The pin of the main oscillator.
    pub(super) fn clock_pin(&self) -> &Pin {
        let clock = self.named.iter().find(|it| it.name == "clock").and_then(|it| it.pins[0]);
        self.pin(clock.expect("a board file without a clock is refused"))
    }

    /// The maker's names of ports, without their indices.
    pub(super) fn port_names(&self) -> Vec<&str> {
        let names = self.pins.iter().flat_map(|pin| &pin.names);
        let mut names = Vec::from_iter(names.filter_map(|name| name.split('[').next()));
        names.dedup();
        names
    }

    /// Whether its file means to list all of its parts, as one with the maker's names does.
    pub(super) fn is_whole(&self) -> bool {
        self.pins.iter().any(|pin| !pin.names.is_empty())
    }

    /// Whether its toolchain reads constraints in this format.
    pub(super) fn reads(&self, format: Format) -> bool {
        let formats: &[Format] = match self.fpga.toolchain.kind {
            Kind::Icestorm => &[Format::Pcf],
            Kind::Trellis => &[Format::Lpf],
            Kind::Apicula => &[Format::Cst],
            Kind::Vivado => &[Format::Xdc, Format::Tcl],
            Kind::Quartus => &[Format::Qsf, Format::Tcl, Format::Csv],
        };
        formats.contains(&format)
    }
}

impl Fpga {
    /// The family whose primitives it has, if Gatecade knows them.
    pub(super) fn primitives(&self) -> Option<Family> {
        match self.toolchain.kind {
            Kind::Icestorm => Some(Family::Ice40),
            Kind::Vivado => Some(Family::Series7),
            Kind::Quartus => Some(Family::Intel),
            Kind::Trellis | Kind::Apicula => None,
        }
    }

    /// Whether a project that names `device` is for this FPGA, in any grade.
    pub(super) fn is_part(&self, device: &str) -> bool {
        let telling = |name: &str| {
            let letters = name.chars().filter(char::is_ascii_alphanumeric).take(TELLING_LETTERS);
            String::from_iter(letters).to_lowercase()
        };
        telling(&self.device) == telling(device)
    }
}
