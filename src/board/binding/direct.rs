//! Binds each port bit straight to a pin, as the user's constraints or the maker's names say.

use std::collections::{BTreeMap, HashMap};

use super::fault::{Misuse, Unbound};
use super::{Binding, Pinout, empty_port};
use crate::board::{Board, Pin, Pull};
use crate::design::top::{Joint, TopBit, TopPort};
use crate::design::{Design, PortBit};
use crate::netlist::Direction;
use crate::{Error, Result, verilog};

/// Finds a bit of a design by the name that a file gives it.
pub struct BitNames(HashMap<String, PortBit>);

impl BitNames {
    /// An exact name counts before one in other capitals, or one as it is spelt in our Verilog.
    pub fn of(design: &Design) -> Self {
        let mut names = HashMap::new();
        for bit in design.port_bits() {
            let port = design.port(bit.port);
            let index = port.indices.get(bit.bit as usize).copied().unwrap_or(0);
            for name in [port.name.clone(), verilog::plain(&port.name)].map(|it| it.to_lowercase())
            {
                names.insert(format!("{name}[{index}]"), bit);
                names.extend((port.width == 1).then_some((name, bit)));
            }
        }
        names.extend(design.port_bits().map(|bit| (design.bit_name(bit), bit)));
        Self(names)
    }

    pub fn find(&self, name: &str) -> Option<PortBit> {
        self.0.get(name).or_else(|| self.0.get(&name.to_lowercase())).copied()
    }
}

pub fn from_constraints(design: &Design, board: &Board, pinout: &Pinout) -> Result<Binding> {
    let (mut pins, mut strangers) = (BTreeMap::new(), Vec::new());
    for (bit, line) in pinout.placed() {
        let known = board.pin_at(&line.location).map(|id| board.pin(id).clone());
        if known.is_none() && board.is_whole() {
            strangers.push(line);
        }
        let mut pin = known.unwrap_or_else(|| Pin {
            location: line.location.clone(),
            names: Vec::new(),
            active_low: false,
            io_standard: board.fpga.io_standard.clone(),
            pull: Pull::None,
        });
        // Each toolchain has its own words for a standard.
        if board.reads(pinout.constraints.is_from) {
            pin.io_standard = line.io_standard.clone().or(pin.io_standard);
        }
        pin.pull = line
            .pull
            .filter(|&pull| pull != Pull::None || pin.pull != Pull::EmulatedDown)
            .unwrap_or(pin.pull);
        if let Some(misuse) = Misuse::of(design, board, bit, &pin, &pins) {
            return Err(line.error(&misuse.to_string(), misuse.help()).into());
        }
        pins.insert(bit, pin);
    }
    let stale = pinout.bits.iter().zip(&pinout.constraints.assignments).filter(|it| it.0.is_none());
    let mut binding =
        of_pins(design, board, pins, &Vec::from_iter(stale.map(|it| it.1.port.as_str())));
    binding.unbound.iter_mut().for_each(|port| port.is_in_constraints = true);
    binding.warnings.extend(strangers.first().map(|line| {
        let message =
            format!("`{}` has nothing on pin {} that Gatecade knows", board.name(), line.location);
        let help = format!(
            "nothing is simulated there; check that these pins are this board's ({} in all)",
            strangers.len()
        );
        line.warning(&message, &help).to_string()
    }));
    Ok(binding)
}

/// By the names in the maker's own file.
pub fn from_names(design: &Design, board: &Board) -> Result<Binding> {
    let (names, mut pins) = (BitNames::of(design), BTreeMap::new());
    for pin in &board.pins {
        for bit in pin.names.iter().filter_map(|name| names.find(name)) {
            if pins.contains_key(&bit) {
                continue;
            }
            if let Some(misuse) = Misuse::of(design, board, bit, pin, &pins) {
                return Err(Error::refused(misuse.to_string(), misuse.help()));
            }
            pins.insert(bit, pin.clone());
        }
    }
    let mut binding = of_pins(design, board, pins, &board.port_names());
    binding.is_incomplete =
        binding.unbound.iter().any(|it| design.port(it.port).direction == Direction::Input);
    Ok(binding)
}

/// The top module has the design's own ports. One with no pin may be a slip for one of `names`.
fn of_pins(
    design: &Design,
    board: &Board,
    mut pins: BTreeMap<PortBit, Pin>,
    names: &[&str],
) -> Binding {
    let mut binding = Binding::default();
    for (id, port) in design.port_ids() {
        let mut bit = |own| {
            let pin = pins.remove(&own)?;
            let is_drained = port.direction == Direction::Input && pin.pull == Pull::EmulatedDown;
            Some((TopBit { is_drained, ..TopBit::plain(Joint::Port(own)) }, pin))
        };
        let top_port = TopPort {
            indices: port.indices.clone(),
            ..empty_port(design.top_port_name(&port.name), port.direction)
        };
        binding.add_port(board, top_port, design.bits_of(id).filter_map(&mut bit).collect());
    }
    binding.add_clock_if_needed(board);
    let placed = binding.placed_bits();
    for (id, _) in design.port_ids() {
        let missing = Vec::from_iter(design.bits_of(id).filter(|bit| !placed.contains(bit)));
        match Unbound::of(design, &missing, names) {
            // A game may do without a port, whatever binds it.
            Some(port) if design.is_game() && port.may_be_left_out(design) => {
                binding.warnings.push(port.warning(design))
            }
            port => binding.unbound.extend(port),
        }
    }
    binding
}
