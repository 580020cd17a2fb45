//! The top module for a board. It holds only wires, inverters and tri-state drivers:
//! whatever has state is a rust-hdl block.

use rust_hdl::prelude::Block;

use super::Board;
use super::text::comment;
use super::{Port, Pull, Role};
use crate::design::ports::{BUTTONS, RESET, SWITCHES};
use crate::hardware::devices::{Direction, MOST_PINS};
use crate::hardware::{PullDown, StaticDisplay};
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::verilog::layout::instance;
use crate::verilog::nets::{Net, Nets};
use crate::verilog::{self, Style, range};
use crate::{Design, Result};

const CONTACTS: [Role; 3] = [Role::Reset, Role::Buttons, Role::Switches];
const LAMPS: [Role; 3] = [Role::Leds, Role::Segments, Role::Digits];
/// One lane for each contact. Synthesis drops those that are tied off or never read.
const LANES: usize = RESET.width + BUTTONS.width + SWITCHES.width;
const ALL_LANES: usize = LANES + MOST_PINS;
/// The wire that has a lane for each pin with an emulated pull-down.
const SAMPLED: &str = "sampled";

pub(super) fn file(board: &Board, design: &Design) -> Result<String> {
    let top = design.top();
    let mut modules = design.core_modules(false)?.text;
    let (mut sections, mut nets) = (Vec::new(), Nets::default());
    let pulled: Vec<_> = board.ports.iter().filter(|port| is_drained(port)).collect();
    if !pulled.is_empty() {
        let name = format!("{top}_pull_down");
        let (module, lanes) = match pulled.iter().map(|port| port.pins.len()).sum() {
            ..=LANES => (modules_of(PullDown::<LANES>::new(board.clock), &name)?, LANES),
            _ => (modules_of(PullDown::<ALL_LANES>::new(board.clock), &name)?, ALL_LANES),
        };
        modules += &module;
        sections.push(pull_down(&name, &pulled, lanes, &mut nets));
    }
    sections.push(core(design, board, &mut nets));
    if board.ports.iter().any(|port| matches!(port.role, Role::Hex(_))) {
        let name = format!("{top}_static_display");
        modules += &modules_of(StaticDisplay::default(), &name)?;
        sections.push(static_display(&name, &mut nets));
    }
    let outputs = Vec::from_iter(board.ports.iter().filter_map(|port| output(port, &mut nets)));
    sections.push([outputs, nets.sink("panel_unused")].concat());

    let ports: Vec<_> = board.ports.iter().map(declaration).collect();
    let indent = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    let sections: Vec<_> = sections.iter().map(|lines| lines.join("\n")).collect();
    let body: String = sections.join("\n\n").lines().map(indent).collect();
    let wrapper = format!("module {top} (\n    {}\n);\n{body}endmodule\n", ports.join(",\n    "));
    let wrapper = verilog::top_module(top, wrapper);
    let what =
        format!("{top} for the board \"{}\" at {}", comment(&board.description), board.clock);
    Ok(verilog::file(&what, &format!("{wrapper}\n{modules}")))
}

/// The module `name` of one of the top module's own blocks, after an empty line.
fn modules_of(block: impl Block, name: &str) -> Result<String> {
    Ok(format!("\n{}", verilog::modules(&Hierarchy::of(&block), Style::new(name, name))?.text))
}

fn is_drained(port: &Port) -> bool {
    port.pull == Pull::EmulatedDown
}

fn declaration(port: &Port) -> String {
    let direction = match port.role {
        _ if is_drained(port) => "inout",
        role if role == Role::Clock || role.is_contact() => "input",
        _ => "output",
    };
    format!("{direction} wire {}{}", range(port.pins.len()), port.name)
}

fn pull_down(module: &str, ports: &[&Port], all_lanes: usize, nets: &mut Nets) -> Vec<String> {
    let mut lines = vec![
        "// These pins float while their contacts are open. They are never driven high.".to_owned(),
        "wire drain;".to_owned(),
        format!("{};", wire(SAMPLED, all_lanes, nets)),
    ];
    let mut lanes = Vec::new();
    for port in ports {
        let (name, width) = (&port.name, port.pins.len());
        lines.push(format!("assign {name} = drain ? {width}'b0 : {width}'bz;"));
        lanes.push(name.to_owned());
    }
    let spare = all_lanes - ports.iter().map(|port| port.pins.len()).sum::<usize>();
    lanes.extend((spare > 0).then(|| format!("{spare}'b0")));
    let pins = concatenation(lanes);
    let wiring = [("clock", "clock"), ("pins", &pins), ("drain", "drain"), ("sampled", SAMPLED)];
    lines.extend(instance(module, "pull_down", wiring));
    lines
}

fn core(design: &Design, board: &Board, nets: &mut Nets) -> Vec<String> {
    let mut lines = vec!["// The design's side of the panel is active high.".to_owned()];
    let mut next_lane = 0;
    let mut levels = |port: Option<&Port>, width: usize, nets: &mut Nets| {
        let Some(port) = port else { return format!("{width}'b0") };
        let mut bits = vec![None; width];
        let (name, first) = if is_drained(port) { (SAMPLED, next_lane) } else { (&*port.name, 0) };
        next_lane += if is_drained(port) { port.pins.len() } else { 0 };
        for (bit, pin) in port.pins.iter().enumerate() {
            bits[pin.carries] = Some((first + bit, pin.active_low));
        }
        gather(&nets.watched(name, port.pins.len() as u32), &bits, nets)
    };
    for role in CONTACTS {
        let port = board.ports.iter().find(|port| port.role == role);
        let (width, name) = (role.width(), panel_name(role));
        lines.push(format!("wire {}{name} = {};", range(width), levels(port, width, nets)));
    }
    for group in design.device_pins().into_iter().map(|pins| pins.group) {
        let name = design.device_port(&group);
        let port = board.ports.iter().find(|port| port.name == name);
        lines.push(match group.direction {
            Direction::Input => format!(
                "wire {}{} = {};",
                range(group.width),
                group_name(&name),
                levels(port, group.width, nets)
            ),
            Direction::Output => format!("{};", wire(&group_name(&name), group.width, nets)),
        });
    }
    let (joints, devices) = design.device_wiring(|group| group_name(&design.device_port(group)));
    lines.extend(joints);
    lines.extend(LAMPS.map(|role| format!("{};", wire(&panel_name(role), role.width(), nets))));
    let panel = CONTACTS.into_iter().chain(LAMPS);
    let wiring = panel.map(|role| (design.core_port(role.name()), panel_name(role)));
    let clock = (design.core_port("clock"), "clock".to_owned());
    lines.extend(instance(
        &design.core_module(),
        design.core_instance(),
        [clock].into_iter().chain(wiring).chain(devices),
    ));
    lines
}

fn static_display(module: &str, nets: &mut Nets) -> Vec<String> {
    let digits = [0, 1, 2, 3].map(Role::Hex);
    let mut lines =
        Vec::from(digits.map(|role| format!("{};", wire(&panel_name(role), role.width(), nets))));
    let mut wiring = vec![("clock".to_owned(), "clock".to_owned())];
    wiring.extend([Role::Segments, Role::Digits].map(|role| {
        let net = nets.watched(&panel_name(role), role.width() as u32);
        (role.name().into(), nets.read(&net, 0, net.width))
    }));
    wiring.extend((0..4).map(|digit| (format!("hex_{digit}"), panel_name(Role::Hex(digit)))));
    lines.extend(instance(module, "static_display", wiring));
    lines
}

/// The assignment that drives a port, if it is an output.
fn output(port: &Port, nets: &mut Nets) -> Option<String> {
    let width = port.pins.len();
    let value = match port.role {
        role if role == Role::Clock || role.is_contact() => return None,
        Role::HeldLow => format!("{width}'b0"),
        Role::HeldHigh => format!("~{width}'b0"),
        role => {
            let name = if matches!(role, Role::Group(_)) {
                group_name(&port.name)
            } else {
                panel_name(role)
            };
            let bits =
                Vec::from_iter(port.pins.iter().map(|pin| Some((pin.carries, pin.active_low))));
            gather(&nets.watched(&name, width as u32), &bits, nets)
        }
    };
    Some(format!("assign {} = {value};", port.name))
}

/// A value with these `bits`, lowest first. Each is a bit of `net` and whether to invert it, or
/// zero.
fn gather(net: &Net, bits: &[Option<(usize, bool)>], nets: &mut Nets) -> String {
    let runs = bits.chunk_by(|low, high| low.map(|(bit, inverts)| (bit + 1, inverts)) == *high);
    let text = |run: &[Option<(usize, bool)>]| match run[0] {
        Some((first, inverts)) => {
            format!(
                "{}{}",
                if inverts { "~" } else { "" },
                nets.read(net, first as u32, run.len() as u32)
            )
        }
        None => format!("{}'b0", run.len()),
    };
    concatenation(runs.map(text).collect())
}

fn panel_name(role: Role) -> String {
    format!("panel_{}", role.name())
}

fn group_name(port: &str) -> String {
    format!("panel_pins_{port}")
}

/// The declaration of a wire, whose bits go to the sink unless something reads them.
fn wire(name: &str, width: usize, nets: &mut Nets) -> String {
    let net = Net { name: name.to_owned(), width: width as u32, is_signed: false };
    nets.watch(&net);
    format!("wire {}", net.declared())
}

/// Joins parts that are given lowest first.
fn concatenation(mut parts: Vec<String>) -> String {
    parts.reverse();
    if parts.len() == 1 { parts.remove(0) } else { format!("{{{}}}", parts.join(", ")) }
}
