//! Starts a design on an engine, wired by the panel's ports.

use rust_hdl::prelude::ToBits;

use super::devices::{DRIVE, SENSE};
use super::ports::{self, CLOCK, CONTACTS, LAMPS, PanelPort};
use super::{Design, highlights};
use crate::Result;
use crate::engine::{Compiled, Engine, External, Simulator, Stepped, Stepper, Subject, Wiring};
use crate::hardware::Game;
use crate::hardware::cpu::{Computer, set_sense};
use crate::hardware::devices::{Direction, MOST_PINS};
use crate::netlist::rust;
use crate::netlist::rust::hierarchy::{Hierarchy, as_in_rust};
use crate::netlist::{Netlist, Role, Signal, Type};

/// How to find the panel's ports and the highlights among a design's signals.
pub(super) struct Layout<'a> {
    /// The field that holds the ports. Plain Verilog has none.
    pub field: Option<&'a str>,
    pub highlights: Vec<(&'a str, &'a str)>,
}

impl Layout<'_> {
    fn of_computer() -> Self {
        Self { field: Some(ports::FIELD), highlights: highlights::CPU.to_vec() }
    }

    /// It goes by the path in Rust, which is the same on every engine.
    fn port(&self, signals: &[Signal], port: &str) -> Option<usize> {
        let path =
            self.field.map_or(port.to_owned(), |field| as_in_rust(&format!("{field}${port}")));
        Signal::find(signals, &path)
    }

    fn find(&self, signals: &[Signal], ports: &[PanelPort]) -> Vec<usize> {
        ports.iter().filter_map(|port| self.port(signals, port.name)).collect()
    }

    /// The contacts go in, and the lamps are watched, followed by a CPU's further pins and its
    /// fault.
    pub fn wiring(&self, signals: &[Signal]) -> Wiring {
        let highlight = |found: Option<&(&str, &str)>| Signal::find(signals, found?.1);
        let fault = highlight(self.highlights.iter().find(|it| it.0 == "fault"));
        let named = |path: &str| Signal::find(signals, path);
        Wiring {
            clocks: self.find(signals, &[CLOCK]),
            inputs: self.find(signals, &CONTACTS).into_iter().chain(named(SENSE)).collect(),
            watched: self
                .find(signals, &LAMPS)
                .into_iter()
                .chain(named(DRIVE))
                .chain(fault)
                .collect(),
            followed: highlight(self.highlights.first()).filter(|&it| signals[it].kind.width <= 16),
        }
    }

    /// `recorded` names the children whose outputs a replay should compare too.
    pub fn stepped(&self, game: Box<dyn Game>, recorded: Option<&[&str]>) -> Stepped<dyn Game> {
        let type_name = game.type_name();
        let stepper = Stepper::boxed(game, type_name, Some(|game| &mut game.pins().clock));
        let stepper = match recorded {
            Some(children) => stepper.recording_with(children),
            None => stepper,
        };
        Stepped::new(
            stepper,
            |signals| self.wiring(signals),
            |game, inputs| {
                if let (pins, &[reset, buttons, switches, ..]) = (game.pins(), inputs) {
                    (pins.reset.next, pins.buttons.next) = (reset != 0, buttons.to_bits());
                    pins.switches.next = switches.to_bits();
                }
                if let Some(&levels) = inputs.get(CONTACTS.len()) {
                    set_sense(game, levels);
                }
            },
        )
    }

    pub fn compiled(&self, netlist: Netlist) -> Result<Compiled> {
        let wiring = self.wiring(&netlist.signals);
        Compiled::new(netlist, &wiring)
    }
}

impl Design {
    fn layout(&self) -> Layout<'_> {
        Layout { field: Some(&self.pins), highlights: self.highlights() }
    }

    /// The design just after power-up.
    pub(crate) fn simulate(&self, engine: Engine) -> Result<Box<dyn Simulator>> {
        let layout = self.layout();
        Ok(match engine {
            // Verilog and VHDL have no Rust to step.
            Engine::Compiled | Engine::Rust if self.is_hdl() => {
                Box::new(layout.compiled(self.netlist()?)?)
            }
            Engine::Compiled => match self.netlist() {
                Ok(netlist) => Box::new(layout.compiled(netlist)?),
                Err(reason) => {
                    eprintln!("note: `{}` runs on the slower `rust` engine: {reason}", self.name);
                    return self.simulate(Engine::Rust);
                }
            },
            Engine::Rust => Box::new(layout.stepped(self.instantiate(), None)),
            _ => Box::new(External::new(engine, self.subject()?)?),
        })
    }

    /// The emitted Verilog, with each signal's path from its top module.
    fn subject(&self) -> Result<Subject> {
        let (mut signals, core) = (self.hierarchy().signals, self.core_modules(true)?);
        let wiring = self.layout().wiring(&signals);
        for (&signal, path) in &core.paths {
            let port = ports::all().find(|it| self.core_port(it.1.name) == *path);
            let inside = || format!("{}.{path}", self.core_instance());
            signals[signal].verilog_path = port.map_or_else(inside, |port| port.1.name.to_owned());
        }
        let verilog = self.verilog_around(&core);
        let subject = Subject { verilog, top: self.top.clone(), signals, wiring };
        Ok(if self.has_devices() { self.with_sense(subject) } else { subject })
    }

    /// Puts a module around the top one, which takes all further inputs as one, as the core does.
    fn with_sense(&self, mut subject: Subject) -> Subject {
        let (mut ports, mut links) =
            (vec![ports::declaration(Role::Input, MOST_PINS, "sense")], Vec::new());
        for (role, PanelPort { name, width }) in ports::all() {
            ports.push(ports::declaration(role, width, name));
            links.push(format!(".{name}({name})"));
        }
        for pins in self.device_pins().iter().filter(|it| it.group.direction == Direction::Input) {
            let port = self.device_port(&pins.group);
            let not = if pins.group.rests_high { "~" } else { "" };
            links.push(format!(".{port}({not}sense[{} +: {}])", pins.offset, pins.group.width));
        }
        let inner = std::mem::replace(&mut subject.top, "_sensing".to_owned());
        let (ports, links) = (ports.join(", "), links.join(", "));
        subject.verilog +=
            &format!("module _sensing({ports});\n{inner} _top({links});\nendmodule\n");
        for signal in subject.signals.iter_mut().filter(|it| it.verilog_path.contains('.')) {
            signal.verilog_path = match signal.path == SENSE {
                true => "sense".to_owned(),
                false => format!("_top.{}", signal.verilog_path),
            };
        }
        subject
    }

    /// How an engine is to drive and watch the design, given its signals.
    pub(crate) fn wiring(&self, signals: &[Signal]) -> Wiring {
        self.layout().wiring(signals)
    }

    /// The design on the stepper, with every cycle kept for a replay.
    pub(crate) fn record(&self) -> Box<dyn Simulator> {
        Box::new(self.layout().stepped(self.instantiate(), Some(&[])))
    }

    /// The index of one of the panel's ports among the design's signals.
    pub(crate) fn port_among(&self, signals: &[Signal], port: &str) -> Option<usize> {
        self.layout().port(signals, port)
    }

    /// The design's netlist, if it does all that the design does.
    pub(crate) fn netlist(&self) -> Result<Netlist> {
        if let Some(netlist) = self.netlist.get() {
            return Ok(netlist.clone());
        }
        let guest = self.guest.as_ref().map(|guest| guest.netlist());
        let netlist = rust::netlist_around(&self.hierarchy(), &self.top, guest)?;
        Ok(self.netlist.get_or_init(|| netlist).clone())
    }
}

/// Any Verilog whose module `top` has the plain panel ports.
pub(crate) fn of_verilog(engine: Engine, verilog: &str, top: &str) -> Result<External> {
    let signal = |(role, PanelPort { name, width })| Signal {
        path: name.to_owned(),
        verilog_path: name.to_owned(),
        kind: Type::bits(width as u32),
        role,
    };
    let signals: Vec<Signal> = ports::all().map(signal).collect();
    let wiring = Layout { field: None, highlights: Vec::new() }.wiring(&signals);
    External::new(
        engine,
        Subject { verilog: verilog.to_owned(), top: top.to_owned(), signals, wiring },
    )
}

/// The inputs of a design: its contacts, and the levels of its further pins if it has any.
pub(crate) fn inputs_with(contacts: [u64; 3], sense: Option<u32>) -> Vec<u64> {
    contacts.into_iter().chain(sense.map(u64::from)).collect()
}

/// The levels of the further output pins, of a design that has some.
pub(crate) fn drive_of(simulator: &dyn Simulator) -> u32 {
    simulator.watched()[LAMPS.len()] as u32
}

pub(crate) fn compiled_computer(computer: &Computer) -> Result<Compiled> {
    Layout::of_computer().compiled(rust::netlist(&Hierarchy::of(computer), "computer")?)
}

/// A recording keeps the CPU's outputs too.
pub(crate) fn stepped_computer(computer: Computer, recording: bool) -> Stepped<dyn Game> {
    Layout::of_computer().stepped(Box::new(computer), recording.then_some(&["cpu"]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::Frequency;

    #[test]
    fn a_netlist_is_read_once_and_never_serves_other_hardware() {
        let design = Design::load("live", Frequency::MIN).unwrap();
        let words = |design: &Design| {
            design.netlist().unwrap().memories.iter().map(|it| it.cells.len()).sum::<usize>()
        };
        let whole = words(&design);
        assert!(design.clone().netlist.get().is_some());
        assert!(words(&design.for_board(9600, 512)) < whole);
        assert!(design.at(Frequency::MAX).unwrap().netlist.get().is_none());
    }
}
