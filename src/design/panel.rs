//! The seven ports of a game, which are those of the panel. They mirror [`Pins`].

use rust_hdl::prelude::Atom;

use crate::hardware::Pins;
use crate::hardware::devices::{console, tone};
use crate::netlist::rust::hierarchy::{Hierarchy, as_in_rust};
use crate::netlist::{Role, Signal, Type};
use crate::{Error, Result, verilog};

/// What stands before each name in a computer, whose field for them is `pins`.
pub(super) const PREFIX: &str = "pins.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PanelPort {
    pub name: &'static str,
    pub width: usize,
}

pub(crate) const CLOCK: PanelPort = PanelPort { name: "clock", width: 1 };
pub(crate) const RESET: PanelPort = PanelPort { name: "reset", width: 1 };
pub(crate) const BUTTONS: PanelPort = PanelPort { name: "buttons", width: 4 };
pub(crate) const SWITCHES: PanelPort = PanelPort { name: "switches", width: 8 };
pub(crate) const LEDS: PanelPort = PanelPort { name: "leds", width: 8 };
pub(crate) const SEGMENTS: PanelPort = PanelPort { name: "segments", width: 8 };
pub(crate) const DIGITS: PanelPort = PanelPort { name: "digits", width: 4 };

/// The inputs other than the clock.
pub(crate) const CONTACTS: [PanelPort; 3] = [RESET, BUTTONS, SWITCHES];
/// The outputs.
pub(crate) const LAMPS: [PanelPort; 3] = [LEDS, SEGMENTS, DIGITS];

/// Each port, after its direction.
pub(crate) fn all() -> impl DoubleEndedIterator<Item = (Role, PanelPort)> {
    let inputs = [CLOCK].into_iter().chain(CONTACTS).map(|port| (Role::Input, port));
    inputs.chain(LAMPS.map(|port| (Role::Output, port)))
}

/// The ports as the signals of a module that has no others.
pub(super) fn signals() -> Vec<Signal> {
    let signal = |(role, PanelPort { name, width })| Signal {
        path: name.to_owned(),
        verilog_path: name.to_owned(),
        kind: Type::bits(width as u32),
        role,
    };
    all().map(signal).collect()
}

/// What stands before the names of a game's `pins` in their paths. They must be its only inputs.
pub(super) fn prefix_of(pins: &Pins, hierarchy: &Hierarchy, name: &str) -> Result<String> {
    let clock = pins.clock.id();
    let mut inputs =
        hierarchy.signals.iter().zip(&hierarchy.declared).filter(|it| it.0.role == Role::Input);
    let field =
        inputs.clone().find(|it| it.1.id == clock).and_then(|it| it.1.name.strip_suffix("$clock"));
    let field = field.ok_or_else(|| {
        Error::Design(format!(
            "in `{name}`, the `Pins` that `Game::pins` returns are not ports of the block\n\
             keep them in a field of the block itself, whose name does not start with `_`"
        ))
    })?;
    match inputs.find(|it| it.1.name.rsplit_once('$').is_none_or(|(owner, _)| owner != field)) {
        None => Ok(format!("{}.", as_in_rust(field))),
        Some((extra, _)) => Err(Error::Design(format!(
            "in `{name}`, nothing on the panel drives the input `{}`\n\
             a game's only inputs are its `Pins`; make it a `Local`, or use `Recipe::block`",
            extra.path
        ))),
    }
}

/// The ports that a top module can have beyond the panel's.
const FURTHER: [&str; 9] =
    ["hex0", "hex1", "hex2", "hex3", "held_low", "held_high", console::RX, console::TX, tone::PIN];

/// The top module of the design `name`. Verilator refuses one that has a port of its own name.
pub(crate) fn top_name(name: &str) -> String {
    let top = verilog::identifier(name);
    let is_port = all().any(|(_, port)| port.name == top) || FURTHER.contains(&top.as_str());
    if is_port { format!("game_{top}") } else { top }
}
