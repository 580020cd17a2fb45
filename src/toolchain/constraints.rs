//! What the constraint formats share.

use super::Target;
use crate::board::text::header;
use crate::board::{Binding, Pin, Pull};
use crate::design::top::TopPort;
use crate::netlist::Direction;

/// The text of a file of constraints.
pub(super) fn file(target: Target<'_>, lines: Vec<String>) -> String {
    format!("{}\n\n{}\n", header(target.top, target.board.description()), lines.join("\n"))
}

/// Each pin, after the name of the port bit on it. An output has no pull.
pub(super) fn pins(binding: &Binding) -> impl Iterator<Item = (String, Pin)> {
    binding.pins().map(|(port, bit, pin)| {
        let pull = if port.direction == Direction::Output { Pull::None } else { pin.pull };
        (port.bit_name(bit), Pin { pull, ..pin.clone() })
    })
}

/// Each port that an oscillator drives, and its megahertz.
pub(super) fn clocks(binding: &Binding) -> impl Iterator<Item = (&TopPort, f64)> {
    binding.top.ports.iter().filter_map(|port| Some((port, port.clock_hertz? as f64 / 1e6)))
}

/// A pin's I/O standard and a space, in an LPF or a CST. Without one, the tool's default holds.
pub(super) fn io_type(pin: &Pin) -> String {
    pin.io_standard.iter().map(|standard| format!("IO_TYPE={standard} ")).collect()
}

/// A pin's pull, in the same formats. It is always given, since their default need not be none.
pub(super) fn pull_mode(pin: &Pin) -> &'static str {
    match pin.pull {
        Pull::Up => "UP",
        Pull::Down => "DOWN",
        Pull::None | Pull::EmulatedDown => "NONE",
    }
}

/// The clocks, in SDC. No other pin is timed: contacts are asynchronous, and lamps are read by eye.
pub(super) fn timing(binding: &Binding) -> Vec<String> {
    let create = |(port, megahertz): (&TopPort, f64)| {
        let (name, period) = (&port.name, 1e3 / megahertz);
        format!("create_clock -name {name} -period {period:.3} [get_ports {name}]")
    };
    let mut lines = Vec::from_iter(clocks(binding).map(create));
    for port in binding.top.ports.iter().filter(|port| port.clock_hertz.is_none()) {
        let is_drained = port.bits.iter().any(|bit| bit.is_drained);
        let ends: &[&str] = match port.direction {
            Direction::InOut if !is_drained => &["-from", "-to"],
            Direction::Output => &["-to"],
            _ => &["-from"],
        };
        let all = if port.indices.is_empty() { "" } else { "[*]" };
        lines.extend(
            ends.iter()
                .map(|end| format!("set_false_path {end} [get_ports {{{}{all}}}]", port.name)),
        );
    }
    lines
}
