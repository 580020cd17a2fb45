//! The table of ports, in each toolchain's constraint format.

use super::model::{Pin, Port, Pull, Role};
use super::text::{header, tcl};
use super::{Board, Fpga};

/// Each file's extension and text.
pub(super) fn files(board: &Board, top: &str) -> Vec<(&'static str, String)> {
    let files = match &board.fpga {
        Fpga::Icestorm { .. } => vec![("pcf", pcf(board))],
        Fpga::Vivado { io_standard, .. } => vec![("xdc", xdc(board, io_standard))],
        Fpga::Quartus { family, device, io_standard } => {
            vec![("qsf", qsf(board, top, family, device, io_standard)), ("sdc", timing(board))]
        }
    };
    let header = header(top, &board.description);
    let file = |(extension, lines): (_, Vec<String>)| {
        (extension, format!("{header}\n\n{}\n", lines.join("\n")))
    };
    files.into_iter().map(file).collect()
}

fn pins(board: &Board) -> impl Iterator<Item = (&Port, String, &Pin)> {
    board.ports.iter().flat_map(|port| port.bits().map(move |(name, pin)| (port, name, pin)))
}

fn pcf(board: &Board) -> Vec<String> {
    let set_io = |(port, name, pin): (&Port, String, &Pin)| {
        // nextpnr ignores an option that follows the port's name.
        let pull = if port.pull == Pull::Up { "-pullup yes " } else { "" };
        format!("set_io {pull}{name} {}", pin.location)
    };
    let frequency = format!("set_frequency clock {}", board.clock.megahertz());
    pins(board).map(set_io).chain([frequency]).collect()
}

fn xdc(board: &Board, io_standard: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for (port, name, pin) in pins(board) {
        let mut set = |property: &str, value: &str| {
            lines.push(format!("set_property {property} {} [get_ports {{{name}}}]", tcl(value)));
        };
        set("PACKAGE_PIN", &pin.location);
        set("IOSTANDARD", io_standard);
        match port.pull {
            Pull::Up => set("PULLUP", "true"),
            Pull::Down => set("PULLDOWN", "true"),
            Pull::None | Pull::EmulatedDown => {}
        }
    }
    lines.push(String::new());
    lines.extend(timing(board));
    for (name, value) in &board.settings {
        lines.push(format!("set_property {name} {} [current_design]", tcl(value)));
    }
    lines
}

fn qsf(board: &Board, top: &str, family: &str, device: &str, io_standard: &str) -> Vec<String> {
    let (verilog, sdc) = (format!("{top}.v"), format!("{top}.sdc"));
    let project = [
        ("FAMILY", family),
        ("DEVICE", device),
        ("TOP_LEVEL_ENTITY", top),
        ("VERILOG_FILE", &verilog),
        ("SDC_FILE", &sdc),
        // Some families would otherwise ground them, against the board's other chips.
        ("RESERVE_ALL_UNUSED_PINS", "AS INPUT TRI-STATED"),
    ];
    let settings = board.settings.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let assign = |(name, value)| format!("set_global_assignment -name {name} {}", tcl(value));
    let mut lines: Vec<_> = project.into_iter().chain(settings).map(assign).collect();
    lines.push(String::new());
    for (port, name, pin) in pins(board) {
        lines.push(format!("set_location_assignment PIN_{} -to {name}", pin.location));
        let mut set = |setting: &str, value: &str| {
            lines
                .push(format!("set_instance_assignment -name {setting} {} -to {name}", tcl(value)));
        };
        set("IO_STANDARD", io_standard);
        if port.pull == Pull::Up {
            set("WEAK_PULL_UP_RESISTOR", "ON");
        }
    }
    lines
}

/// The clock, in SDC. Contacts are asynchronous and lamps are read by eye, so neither is timed.
fn timing(board: &Board) -> Vec<String> {
    let period = 1e3 / board.clock.megahertz();
    let mut lines = vec![format!("create_clock -name clock -period {period:.3} [get_ports clock]")];
    for port in board.ports.iter().filter(|port| port.role != Role::Clock) {
        let end = if port.role.is_contact() { "-from" } else { "-to" };
        let all = if port.pins.len() == 1 { "" } else { "[*]" };
        lines.push(format!("set_false_path {end} [get_ports {{{}{all}}}]", port.role.name()));
    }
    lines
}
