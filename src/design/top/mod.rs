//! The top module around a design: its ports, and what each of their bits is joined to.
//!
//! It holds only wires, inverters and tri-state drivers, and two Rust blocks that adapt a design to
//! a board. One [`structure`] of those gives both its [`verilog`] and its [`netlist`], so that what
//! is simulated is what is built.

mod netlist;
mod structure;
mod verilog;

pub(crate) use super::ports::usual_indices;
use super::{Design, PortBit};
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Direction, Role, Signal, Type};

#[derive(Clone, Debug, Default)]
pub(crate) struct TopModule {
    pub ports: Vec<TopPort>,
    /// The design's inputs that no port feeds and that are tied high. The rest of those are low.
    pub tied_high: Vec<PortBit>,
    /// The outputs of a scanned display, for a board whose digits are static.
    pub scanned: Scanned,
}

/// Each is a bit of the design and whether it is active low, or nothing for one that is never lit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scanned {
    pub segments: [Option<(PortBit, bool)>; 8],
    pub selects: Vec<Option<(PortBit, bool)>>,
}

#[derive(Clone, Debug)]
pub(crate) struct TopPort {
    pub name: String,
    pub direction: Direction,
    /// The declared index of each bit. A scalar has none.
    pub indices: Vec<i64>,
    /// Lowest first, and never empty.
    pub bits: Vec<TopBit>,
    /// The rate of the oscillator on it, in hertz. The adapters run on the first such port.
    pub clock_hertz: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TopBit {
    pub joint: Joint,
    pub is_inverted: bool,
    /// An input that floats while its contact is open, and gets an emulated pull-down.
    pub is_drained: bool,
}

/// What a bit of a top module's port is joined to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Joint {
    Port(PortBit),
    /// One segment of one digit, counted from the right, of the static form of [`Scanned`].
    Segment {
        digit: usize,
        segment: usize,
    },
    /// Ground, which an inversion makes high.
    Low,
    /// The adapters' clock: as an input that the design has no port for, or sent out to a pin.
    Clock,
}

impl TopBit {
    pub fn plain(joint: Joint) -> Self {
        Self { joint, is_inverted: false, is_drained: false }
    }
}

impl TopPort {
    /// As in `leds[3]`, in the Verilog and in the constraints.
    pub fn bit_name(&self, bit: usize) -> String {
        self.indices.get(bit).map_or(self.name.clone(), |index| format!("{}[{index}]", self.name))
    }

    /// The path of its signal in a simulation.
    pub fn path(&self) -> String {
        format!("pins of the board.{}", self.name)
    }

    /// The path of the signal by which the outside gives it a level, unless it is an output.
    pub fn input_path(&self) -> Option<String> {
        match self.direction {
            Direction::Input => Some(self.path()),
            Direction::InOut => Some(self.path() + PULL),
            Direction::Output => None,
        }
    }

    fn signal(&self) -> Signal {
        Signal {
            path: self.path(),
            verilog_path: self.name.clone(),
            kind: Type::bits(self.bits.len() as u32),
            role: if self.direction == Direction::Input { Role::Input } else { Role::Output },
        }
    }
}

impl TopModule {
    /// One with the design's own ports.
    pub fn plain(design: &Design) -> Self {
        let ports = design.port_ids().map(|(id, port)| TopPort {
            name: design.top_port_name(&port.name),
            direction: port.direction,
            indices: port.indices.clone(),
            bits: design.bits_of(id).map(|bit| TopBit::plain(Joint::Port(bit))).collect(),
            clock_hertz: port.is_clock.then(|| design.clock().hertz()),
        });
        Self { ports: ports.collect(), ..Self::default() }
    }

    /// Whether it has more in it than a wire from each port to one of the design's.
    pub fn has_logic(&self) -> bool {
        let is_a_wire = |bit: &TopBit| {
            matches!(bit.joint, Joint::Port(_)) && !bit.is_inverted && !bit.is_drained
        };
        !self.tied_high.is_empty() || !self.ports.iter().flat_map(|port| &port.bits).all(is_a_wire)
    }

    pub(super) fn signals(&self) -> impl Iterator<Item = Signal> {
        self.ports.iter().map(TopPort::signal)
    }
}
