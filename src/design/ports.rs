//! A design's ports, and the signals that they stand for.

use rust_hdl::prelude::AtomKind;

use super::{Design, Kind, panel};
use crate::hardware::devices::{self, PlacedPins};
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Direction, Role, Shape, Signal};
use crate::{hdl, verilog};

/// The computer's two signals that carry the pins of all its devices.
pub(super) const SENSE: &str = "sense[0]";
pub(super) const DRIVE: &str = "drive[0]";

/// The index of a port among its design's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PortId(pub usize);

/// One bit of a port, counted from its lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PortBit {
    pub port: PortId,
    pub bit: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Port {
    /// As scripts and constraints name it.
    pub name: String,
    pub direction: Direction,
    pub width: u32,
    /// The declared index of each bit, lowest bit first. A scalar has none.
    pub indices: Vec<i64>,
    pub is_clock: bool,
    /// The path of the signal that carries it, and its lowest bit there. Only the ports of a CPU's
    /// devices share a signal.
    pub path: String,
    pub offset: u32,
    /// The port is the inverse of those bits, so that it rests high from power-up.
    pub is_inverted: bool,
    /// The bits whose pull-ups the design itself turns on, in a vendor's I/O primitive.
    pub pulled_up: Vec<u32>,
}

impl Port {
    fn of_signal(signal: &Signal, direction: Direction) -> Self {
        let width = signal.kind.width;
        Self {
            name: signal.path.clone(),
            direction,
            width,
            indices: usual_indices(width),
            is_clock: direction == Direction::Input && signal.kind.shape == Shape::Clock,
            path: signal.path.clone(),
            offset: 0,
            is_inverted: false,
            pulled_up: Vec::new(),
        }
    }

    fn of_hdl(port: &hdl::Port, signals: &[Signal]) -> Self {
        let (name, indices) = (port.name.clone(), port.indices.clone());
        let plain = Self::of_signal(&signals[port.signal], port.direction);
        Self { name, indices, is_clock: port.is_clock, pulled_up: port.pulled_up.clone(), ..plain }
    }

    fn of_device(PlacedPins { group, offset }: PlacedPins) -> Self {
        let (direction, path) = match group.direction {
            devices::Direction::Input => (Direction::Input, SENSE),
            devices::Direction::Output => (Direction::Output, DRIVE),
        };
        let width = group.width as u32;
        Self {
            name: group.name,
            direction,
            width,
            indices: usual_indices(width),
            is_clock: false,
            path: path.to_owned(),
            offset: offset as u32,
            is_inverted: group.rests_high,
            pulled_up: Vec::new(),
        }
    }

    /// As in `sw[3]`, or the name alone of a scalar.
    pub fn bit_name(&self, bit: u32) -> String {
        let index = self.indices.get(bit as usize);
        index.map_or(self.name.clone(), |index| format!("{}[{index}]", self.name))
    }

    /// The path of the signal by which the outside gives it a level, unless it is an output.
    pub fn input_path(&self) -> Option<String> {
        match self.direction {
            Direction::Input => Some(self.path.clone()),
            Direction::InOut => Some(format!("{}{PULL}", self.path)),
            Direction::Output => None,
        }
    }
}

/// Those of `[width-1:0]`. The tools disagree on the name of a one-bit vector's bit, so it has none.
pub(crate) fn usual_indices(width: u32) -> Vec<i64> {
    if width == 1 { Vec::new() } else { (0..width.into()).collect() }
}

/// The ports of the outermost block.
pub(crate) fn of_hierarchy(hierarchy: &Hierarchy) -> Vec<Port> {
    let port = |(signal, kind): (&Signal, AtomKind)| match (signal.role, kind) {
        (Role::Input, _) => Some(Port::of_signal(signal, Direction::Input)),
        (Role::Output, AtomKind::InOutParameter) => Some(Port::of_signal(signal, Direction::InOut)),
        (Role::Output, _) => Some(Port::of_signal(signal, Direction::Output)),
        _ => None,
    };
    hierarchy
        .signals
        .iter()
        .zip(hierarchy.declared.iter().map(|it| it.kind))
        .filter_map(port)
        .collect()
}

impl Design {
    /// In the order of their declaration, but a game's seven come first, under the panel's names.
    pub(crate) fn ports(&self) -> &[Port] {
        self.cache.ports.get_or_init(|| {
            let ports = match (&self.kind, self.device_set()) {
                (Kind::Hdl(module), _) => module
                    .ports
                    .iter()
                    .map(|it| Port::of_hdl(it, &module.netlist.signals))
                    .collect(),
                (Kind::Game(_) | Kind::Block(_), _) => of_hierarchy(&self.hierarchy()),
                (_, device_set) => {
                    let prefix = self.panel_prefix.as_deref().unwrap_or_default();
                    let devices =
                        device_set.into_iter().flat_map(|it| it.pins()).map(Port::of_device);
                    let own = |signal: Signal| {
                        let is_input = signal.role == Role::Input;
                        let signal = Signal { path: format!("{prefix}{}", signal.path), ..signal };
                        let direction = if is_input { Direction::Input } else { Direction::Output };
                        Port::of_signal(&signal, direction)
                    };
                    panel::signals().into_iter().map(own).chain(devices).collect()
                }
            };
            self.with_panel_first(ports)
        })
    }

    fn with_panel_first(&self, mut ports: Vec<Port>) -> Vec<Port> {
        let Some(prefix) = &self.panel_prefix else { return ports };
        for (_, wanted) in panel::all().rev() {
            let path = format!("{prefix}{}", wanted.name);
            if let Some(at) = ports.iter().position(|it| it.name.eq_ignore_ascii_case(&path)) {
                let (name, indices) = (wanted.name.to_owned(), usual_indices(wanted.width as u32));
                let port =
                    Port { name, indices, is_clock: wanted == panel::CLOCK, ..ports.remove(at) };
                ports.insert(0, port);
            }
        }
        ports
    }

    pub(crate) fn port(&self, id: PortId) -> &Port {
        &self.ports()[id.0]
    }

    pub(crate) fn port_ids(&self) -> impl Iterator<Item = (PortId, &Port)> {
        self.ports().iter().enumerate().map(|(index, port)| (PortId(index), port))
    }

    /// The port of that name, in any letter case if no port has it exactly.
    pub(crate) fn find_port(&self, name: &str) -> Option<PortId> {
        let exact = self.port_ids().find(|it| it.1.name == name);
        exact.or(self.port_ids().find(|it| it.1.name.eq_ignore_ascii_case(name))).map(|it| it.0)
    }

    /// The bits of one port, lowest first.
    pub(crate) fn bits_of(&self, port: PortId) -> impl Iterator<Item = PortBit> + use<> {
        (0..self.port(port).width).map(move |bit| PortBit { port, bit })
    }

    /// Every bit of every port.
    pub(crate) fn port_bits(&self) -> impl Iterator<Item = PortBit> {
        self.port_ids().flat_map(|(port, _)| self.bits_of(port))
    }

    pub(crate) fn is_pulled_up(&self, PortBit { port, bit }: PortBit) -> bool {
        self.port(port).pulled_up.contains(&bit)
    }

    pub(crate) fn bit_name(&self, PortBit { port, bit }: PortBit) -> String {
        self.port(port).bit_name(bit)
    }

    /// What a top module calls the port `name`. It may not be a reserved word or the module's own name.
    pub(crate) fn top_port_name(&self, name: &str) -> String {
        let plain = verilog::plain(name);
        let is_taken_from_a_device = self.device_set().is_some()
            && (plain.starts_with("panel_")
                || ["core", "drain", "sampled", "pull_down", "static_display"].contains(&&*plain));
        let is_taken = verilog::is_reserved(&plain) || plain == self.top && self.is_game();
        if is_taken || is_taken_from_a_device { format!("_{plain}") } else { plain }
    }
}
