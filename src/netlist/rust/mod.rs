//! Reads rust-hdl blocks, with the meaning that they have in Rust.
//!
//! rust-hdl keeps each `update` as a syntax tree with no types. Here it becomes a typed
//! [`tree`], from which come both the netlist and the Verilog, so those two cannot disagree.

mod expressions;
pub mod hierarchy;
mod lower;
mod names;
mod statements;
pub mod tree;
pub mod widgets;
mod widths;

use rust_hdl::prelude::{AtomKind, Verilog};

use self::hierarchy::Hierarchy;
use self::tree::Body;
use self::widgets::Widget;
use super::{Builder, Bus, Netlist, Role};
use crate::{Error, Result};

/// What a block does.
pub enum Behaviour {
    Logic(Body),
    Widget(Widget),
    /// Verilog text that is none of rust-hdl's flip-flops and memories.
    Unknown,
}

/// A block and all those inside it, understood.
pub struct Reading {
    /// For each of the hierarchy's blocks.
    pub behaviours: Vec<Behaviour>,
    /// In it, the outputs of an unknown block are inputs.
    pub netlist: Netlist,
}

/// A netlist that stands in for the logic of one block.
#[derive(Clone, Copy)]
pub struct Guest<'a> {
    pub path: &'a str,
    pub netlist: &'a Netlist,
    /// Each port of the block, and the netlist's signal for it.
    pub ports: &'a [(String, usize)],
}

/// Why a block has no Verilog that means what its Rust says.
struct Flaw {
    what: String,
    remedy: &'static str,
}

impl Flaw {
    fn new(what: impl Into<String>, remedy: &'static str) -> Self {
        Self { what: what.into(), remedy }
    }

    fn in_block(self, design: &str, path: &str) -> Error {
        let dot = if path.is_empty() { "" } else { "." };
        Error::Design(format!("in `{design}{dot}{path}`, {}\n{}", self.what, self.remedy))
    }
}

/// Reads `hierarchy`, which messages call `name`.
pub fn read(hierarchy: &Hierarchy, name: &str) -> Result<Reading> {
    read_around(hierarchy, name, None)
}

fn read_around(hierarchy: &Hierarchy, name: &str, guest: Option<Guest>) -> Result<Reading> {
    let mut builder = Builder::default();
    let mut wires: Vec<Bus> = Vec::new();
    for (signal, declared) in hierarchy.signals.iter().zip(&hierarchy.declared) {
        let width = signal.kind.width;
        let value = match signal.role {
            Role::Input => builder.input(width),
            Role::Constant => builder.graph.number(&declared.value, width),
            _ => builder.wire(&signal.path, width),
        };
        builder.name(signal.clone(), &value);
        wires.push(value);
    }

    let mut behaviours = Vec::new();
    for scope in &hierarchy.scopes {
        if let Some(guest) = guest.filter(|guest| guest.path == scope.path) {
            guest.join(hierarchy, scope, &mut builder, &wires);
            behaviours.push(Behaviour::Logic(Body::default()));
            continue;
        }
        let behaviour = read_block(hierarchy, scope, &mut builder, &wires);
        behaviours.push(behaviour.map_err(|flaw| flaw.in_block(name, &scope.path))?);
    }
    let netlist = builder.finish();
    // A guest's reader has warned of its loops, which may be latches.
    if let Some(found) = netlist.true_loops().next().filter(|_| guest.is_none()) {
        let names: Vec<String> = found.names.iter().map(|name| format!("`{name}`")).collect();
        let what = format!("a combinational loop runs through {}", names.join(", "));
        return Err(Flaw::new(what, "break it with a `DFF`").in_block(name, ""));
    }
    Ok(Reading { behaviours, netlist })
}

impl Guest<'_> {
    /// Copies the netlist in, between the `wires` of the ports of `scope`.
    fn join(
        self,
        hierarchy: &Hierarchy,
        scope: &hierarchy::Scope,
        builder: &mut Builder,
        wires: &[Bus],
    ) {
        let wire = |signal: usize, role: Role| {
            let (name, _) = self
                .ports
                .iter()
                .find(|it| it.1 == signal && self.netlist.signals[signal].role == role)?;
            scope
                .signals
                .iter()
                .find(|&&own| hierarchy.declared[own].name == *name)
                .map(|&own| &wires[own])
        };
        let prefix = if self.path.is_empty() { String::new() } else { format!("{}.", self.path) };
        let values =
            builder.import(self.netlist, &prefix, |signal| wire(signal, Role::Input).cloned());
        for (signal, value) in values.iter().enumerate() {
            wire(signal, Role::Output).into_iter().for_each(|wire| builder.drive(wire, value));
        }
    }
}

fn read_block(
    hierarchy: &Hierarchy,
    scope: &hierarchy::Scope,
    builder: &mut Builder,
    wires: &[Bus],
) -> Result<Behaviour, Flaw> {
    let statements = match &scope.source {
        Verilog::Combinatorial(statements) => statements.as_slice(),
        Verilog::Empty => &[],
        source => {
            let port = |name: &str| {
                let mut own = scope.signals.iter();
                own.find(|&&it| hierarchy.declared[it].name == name).map(|&it| &wires[it])
            };
            let widget = Widget::recognise(source);
            let known = widget.filter(|it| it.lower(builder, &scope.path, port).is_some());
            if known.is_none() {
                let is_output =
                    |it: &&usize| hierarchy.declared[**it].kind == AtomKind::OutputParameter;
                for &output in scope.signals.iter().filter(is_output) {
                    let value = builder.input(wires[output].width());
                    builder.drive(&wires[output], &value);
                }
            }
            return Ok(known.map_or(Behaviour::Unknown, Behaviour::Widget));
        }
    };
    let names = names::Names::of(hierarchy, scope);
    let mut body = statements::read(&names, statements)?;
    lower::lower(&mut body, &names, builder, wires)?;
    Ok(Behaviour::Logic(body))
}

/// The netlist of `hierarchy`, if that tells the whole of what it does.
pub fn netlist(hierarchy: &Hierarchy, name: &str) -> Result<Netlist> {
    netlist_around(hierarchy, name, None)
}

/// The same, with the signals of `guest` after the hierarchy's own.
pub fn netlist_around(hierarchy: &Hierarchy, name: &str, guest: Option<Guest>) -> Result<Netlist> {
    let Reading { behaviours, netlist } = read_around(hierarchy, name, guest)?;
    let is_two_way = |&signal: &usize| hierarchy.declared[signal].kind == AtomKind::InOutParameter;
    for (scope, behaviour) in hierarchy.scopes.iter().zip(behaviours).rev() {
        let what = match behaviour {
            Behaviour::Unknown => "the logic is Verilog text that Gatecade does not know",
            _ if scope.signals.iter().any(is_two_way) => "a port is tri-state",
            _ => continue,
        };
        return Err(Flaw::new(
            what,
            "build it from `#[hdl_gen]` blocks, `DFF`s and rust-hdl's memories",
        )
        .in_block(name, &scope.path));
    }
    Ok(netlist)
}
