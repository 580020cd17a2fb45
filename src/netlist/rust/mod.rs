//! Reads rust-hdl blocks, with the meaning that they have in Rust.
//!
//! Each block's `update` becomes a [`Body`]: from Gatecade's `hdl_gen` through the [`recorder`],
//! and from the syntax trees of rust-hdl's own [`library`]. Both the netlist and the Verilog come
//! from the bodies, so those two cannot disagree.

pub mod derived;
pub mod expr;
pub mod hierarchy;
mod library;
mod lower;
pub mod origin;
#[doc(hidden)]
pub mod recorder;
pub mod trace;
pub mod tristate;
pub mod value;
pub mod widgets;

use std::collections::BTreeMap;
use std::panic::Location;
use std::rc::Rc;

use rust_hdl::prelude::{AtomKind, Verilog};

use self::expr::{Expr, Exprs};
use self::hierarchy::{Hierarchy, Scope};
use self::value::OWN_EQUALITY;
use self::widgets::Widget;
use super::{Builder, Bus, Netlist, Role};
use crate::{Error, Result};

/// A file, line and column of the user's Rust.
type Place = &'static Location<'static>;

/// The logic of one block. Signals go by their indices in the hierarchy.
#[derive(Default, PartialEq)]
pub struct Body {
    pub exprs: Exprs,
    /// The value of each output, `Local` and child's input.
    pub drivers: BTreeMap<usize, Expr>,
    /// Tri-state signals that are one net.
    pub joined: Vec<(usize, usize)>,
    pub buffers: Vec<Buffer>,
    /// Where each of `drivers` is first assigned.
    places: BTreeMap<usize, Option<Place>>,
}

/// Drives a tri-state signal while `enable` is high.
#[derive(PartialEq)]
pub struct Buffer {
    pub signal: usize,
    pub enable: Expr,
    pub value: Expr,
}

impl Body {
    fn place(&self, signal: usize) -> Option<Place> {
        self.places.get(&signal).copied().flatten()
    }
}

/// What a block does.
pub enum Behaviour {
    Logic(Rc<Body>),
    Widget(Widget),
    /// Verilog text that is none of rust-hdl's flip-flops, memories and buffers.
    Text,
}

/// A block and all those inside it, understood.
pub struct Reading {
    /// For each of the hierarchy's blocks.
    pub behaviours: Vec<Behaviour>,
    /// In it, the outputs of a block of text are inputs.
    pub netlist: Netlist,
}

/// A netlist that stands in for the logic of one block.
#[derive(Clone, Copy)]
pub struct Imported<'a> {
    pub path: &'a str,
    pub netlist: &'a Netlist,
    /// Each port of the block, and the netlist's signal for it.
    pub ports: &'a [(String, usize)],
}

/// Why a block has no hardware that does what its Rust does.
#[derive(Clone, PartialEq)]
pub struct Flaw {
    what: String,
    remedy: &'static str,
    at: Option<Place>,
    /// The signals that nothing drives, if that is the flaw.
    open: Vec<usize>,
}

impl Flaw {
    fn new(what: impl Into<String>, remedy: &'static str) -> Self {
        Self { what: what.into(), remedy, at: None, open: Vec::new() }
    }

    /// Nothing drives these signals, which have these names.
    fn undriven<'a>(signals: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let (open, names): (_, Vec<_>) =
            signals.map(|(signal, name)| (signal, format!("`{name}`"))).unzip();
        let remedy = "assign every output and every child's input in an `update` that is \
                      marked `#[hdl_gen]`";
        Self { open, ..Self::new(format!("nothing drives {}", names.join(", ")), remedy) }
    }

    fn in_block(self, design: &str, path: &str) -> Error {
        let dot = if path.is_empty() { "" } else { "." };
        let at = self.at.map(|at| format!("{at}: ")).unwrap_or_default();
        Error::Design(format!("{at}in `{design}{dot}{path}`, {}\n{}", self.what, self.remedy))
    }
}

/// Reads `hierarchy`, which messages call `name`.
pub fn read(hierarchy: &Hierarchy, name: &str) -> Result<Reading> {
    read_around(hierarchy, name, None)
}

fn read_around(hierarchy: &Hierarchy, name: &str, imported: Option<Imported>) -> Result<Reading> {
    let mut builder = Builder::default();
    let mut wires: Vec<Bus> = Vec::new();
    for (signal, declared) in hierarchy.signals.iter().zip(&hierarchy.declared) {
        let width = signal.kind.width;
        let value = match signal.role {
            Role::Constant => builder.graph.number(&declared.value, width),
            _ if width == 0 => {
                let what = format!("`{}` has no bits", signal.path);
                return Err(
                    Flaw::new(what, "give it a type with two values or more").in_block(name, "")
                );
            }
            // rust-hdl passes a value on only if `==` says that it has changed.
            _ if let Some(ty) = declared.ty.name().filter(|it| it.ends_with(OWN_EQUALITY)) => {
                let what = format!("`{}` carries a {ty}", signal.path);
                return Err(Flaw::new(what, "derive `PartialEq` for it").in_block(name, ""));
            }
            Role::Input => builder.input(width),
            _ => builder.wire(&signal.path, width),
        };
        builder.name(signal.clone(), &value);
        wires.push(value);
    }

    let (mut behaviours, mut nets) = (Vec::new(), tristate::Nets::default());
    for scope in &hierarchy.scopes {
        if let Some(imported) = imported.filter(|imported| imported.path == scope.path) {
            imported.join(hierarchy, scope, &mut builder, &wires);
            behaviours.push(Behaviour::Logic(Rc::default()));
            continue;
        }
        let behaviour =
            behaviour_of(hierarchy, scope).map_err(|flaw| flaw.in_block(name, &scope.path))?;
        let port = |name: &str| hierarchy.own(scope, name).map(|signal| &wires[signal]);
        match &behaviour {
            Behaviour::Logic(body) => lower::lower(body, &mut builder, &wires, &mut nets),
            Behaviour::Widget(widget) => _ = widget.lower(&mut builder, &scope.path, port),
            Behaviour::Text => {
                let is_output =
                    |it: &&usize| hierarchy.declared[**it].kind == AtomKind::OutputParameter;
                for &output in scope.signals.iter().filter(is_output) {
                    let value = builder.input(wires[output].width());
                    builder.drive(&wires[output], &value);
                }
            }
        }
        behaviours.push(behaviour);
    }
    nets.resolve(hierarchy, &mut builder, &wires);
    let reading = Reading { behaviours, netlist: builder.finish() };
    // An imported's reader has warned of its loops, which may be latches.
    match reading.first_loop(hierarchy).filter(|_| imported.is_none()) {
        Some(flaw) => Err(flaw.in_block(name, "")),
        None => Ok(reading),
    }
}

impl Reading {
    fn first_loop(&self, hierarchy: &Hierarchy) -> Option<Flaw> {
        let found = self.netlist.true_loops().next()?;
        let at = self.behaviours.iter().find_map(|behaviour| {
            let Behaviour::Logic(body) = behaviour else { return None };
            let mut on_it = body
                .places
                .iter()
                .filter(|it| found.names.contains(&hierarchy.signals[*it.0].path));
            on_it.find_map(|it| *it.1)
        });
        let names: Vec<String> = found.names.iter().map(|name| format!("`{name}`")).collect();
        let what = format!("a combinational loop runs through {}", names.join(", "));
        Some(Flaw { at, ..Flaw::new(what, "break it with a `DFF`") })
    }
}

impl Imported<'_> {
    /// Copies the netlist in, between the `wires` of the ports of `scope`.
    fn join(self, hierarchy: &Hierarchy, scope: &Scope, builder: &mut Builder, wires: &[Bus]) {
        let wire = |signal: usize, role: Role| {
            let (name, _) = self
                .ports
                .iter()
                .find(|it| it.1 == signal && self.netlist.signals[signal].role == role)?;
            hierarchy.own(scope, name).map(|own| &wires[own])
        };
        let prefix = if self.path.is_empty() { String::new() } else { format!("{}.", self.path) };
        let values =
            builder.import(self.netlist, &prefix, |signal| wire(signal, Role::Input).cloned());
        for (signal, value) in values.iter().enumerate() {
            wire(signal, Role::Output).into_iter().for_each(|wire| builder.drive(wire, value));
        }
    }
}

fn behaviour_of(hierarchy: &Hierarchy, scope: &Scope) -> Result<Behaviour, Flaw> {
    if let Some(traced) = &scope.traced {
        return traced.clone().map(Behaviour::Logic);
    }
    let body = match &scope.source {
        Verilog::Combinatorial(_) if !scope.origin.is_trusted => {
            return Err(scope.origin.refusal());
        }
        Verilog::Combinatorial(statements) => Some(library::read(hierarchy, scope, statements)),
        Verilog::Empty => Some(recorder::Recorder::new(hierarchy.ports(scope)).finish(Ok(()))),
        source => library::read_text(hierarchy, scope, source),
    };
    let widget = || Widget::recognise(&scope.source).filter(|it| it.fits(hierarchy, scope));
    match body {
        Some(body) => Ok(Behaviour::Logic(Rc::new(body?))),
        None => Ok(widget().map_or(Behaviour::Text, Behaviour::Widget)),
    }
}

/// The netlist of `hierarchy`, if that tells the whole of what it does.
pub fn netlist(hierarchy: &Hierarchy, name: &str) -> Result<Netlist> {
    netlist_around(hierarchy, name, None)
}

/// The same, with the signals of `imported` after the hierarchy's own.
pub fn netlist_around(
    hierarchy: &Hierarchy,
    name: &str,
    imported: Option<Imported>,
) -> Result<Netlist> {
    let Reading { behaviours, netlist } = read_around(hierarchy, name, imported)?;
    let Some(index) = behaviours.iter().position(|it| matches!(it, Behaviour::Text)) else {
        return Ok(netlist);
    };
    let what = "the logic is Verilog text that Gatecade does not know";
    let remedy = "build it from `#[hdl_gen]` blocks, `DFF`s and rust-hdl's memories";
    Err(Flaw::new(what, remedy).in_block(name, &hierarchy.scopes[index].path))
}
