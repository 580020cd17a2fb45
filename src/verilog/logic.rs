//! Writes the inside of a module from a body: its registers, wires, instances and clocked blocks.

use std::collections::{BTreeMap, BTreeSet};

use rust_hdl::prelude::AtomKind;

use super::expression::Printer;
use super::layout::{LINE, comment, commented, enclosed, instance, wrapped};
use super::module::{Module, Written};
use super::names::plain;
use super::nets::{Net, number};
use super::statement::{Target, under};
use super::wires::{self, Root};
use crate::netlist::rust::expr::{Expr, Kind};
use crate::netlist::rust::hierarchy::Scope;
use crate::netlist::rust::tristate::Nets as TristateNets;
use crate::netlist::rust::value::Ty;
use crate::netlist::rust::widgets::Widget;
use crate::netlist::rust::{Behaviour, Body};

/// A `DFF` of the block, as its three signals.
struct Register {
    clock: usize,
    d: usize,
    q: usize,
}

/// The lines of a module, by where they go.
#[derive(Default)]
struct Sections {
    declarations: Vec<String>,
    wires: Vec<String>,
    instances: Vec<String>,
    clocked: Vec<String>,
}

impl Module<'_> {
    /// The sections of a module with this `body`. `children` are those that are modules themselves.
    pub fn logic(&mut self, body: &Body, children: &BTreeMap<usize, Written>) -> Vec<Vec<String>> {
        let mut sections = Sections::default();
        let registers = self.declare_registers(&mut sections);
        let mut drivers = body.drivers.clone();
        let docs = Vec::from_iter(
            children.keys().map(|&it| self.doc_of_first(&self.hierarchy.scopes[it].name)),
        );
        self.declare_ports_of(children, body, &mut drivers, &mut sections);

        // A signal that has a net is driven by an `assign`, and any other where it is connected.
        let (assigned, connected): (Vec<_>, Vec<_>) = drivers
            .iter()
            .map(|it| (*it.0, *it.1))
            .partition(|it| self.signals.contains_key(&it.0));
        let is_d = |signal: usize| registers.iter().any(|register| register.d == signal);
        let buffered = body.buffers.iter().flat_map(|buffer| [buffer.enable, buffer.value]);
        let mut roots = Vec::from_iter(
            assigned.iter().map(|it| Root::Statement(it.1)).chain(buffered.map(Root::Expression)),
        );
        roots.extend(connected.iter().map(|&(signal, it)| {
            if is_d(signal) { Root::Statement(it) } else { Root::Expression(it) }
        }));

        let (exprs, signals) = (&body.exprs, self.signals.clone());
        let mut printer =
            Printer { exprs, nets: &mut self.nets, signals: &signals, named: BTreeMap::new() };
        let mut owners = BTreeMap::new();
        for &(signal, value) in assigned.iter().filter(|it| !exprs[it.1].kind.operands().is_empty())
        {
            owners.entry(value).or_insert(signal);
            printer.named.entry(value).or_insert(signals[&signal].clone());
        }
        let is_port = |signal: &usize| self.ports.contains(signal);
        for value in wires::choose(&mut printer, &roots) {
            let owner = owners.get(&value).copied();
            let is_declared =
                owner.is_some_and(|it| is_port(&it) || self.declared_ahead.contains(&it));
            let own_doc = exprs.names.get(&value).map_or("", |name| &name.doc);
            let local_doc = owner
                .filter(|_| !is_declared)
                .map(|it| self.scope.origin.doc_of(&self.hierarchy.declared[it].name));
            sections
                .wires
                .extend(comment(local_doc.filter(|doc| !doc.is_empty()).unwrap_or(own_doc)));
            let (lines, is_procedural) = define(&mut printer, value, is_declared);
            sections.wires.extend(lines);
            self.procedural.extend(owner.filter(|_| is_procedural));
        }
        for &(signal, value) in assigned.iter().filter(|it| owners.get(&it.1) != Some(&it.0)) {
            let net = &signals[&signal];
            let is_declared = is_port(&signal) || self.declared_ahead.contains(&signal);
            let head = if is_declared {
                format!("assign {}", net.name)
            } else {
                format!("wire {}", net.declared())
            };
            sections.wires.extend(wrapped(&format!("{head} = {};", printer.text(value))));
        }
        for buffer in &body.buffers {
            let (net, enable, value) =
                (&signals[&buffer.signal], printer.text(buffer.enable), printer.text(buffer.value));
            sections
                .wires
                .push(format!("assign {} = {enable} ? {value} : {}'bz;", net.name, net.width));
        }

        let source = |printer: &mut Printer, signal: usize| match signals.get(&signal) {
            Some(net) if drivers.contains_key(&signal) => printer.nets.read(net, 0, net.width),
            Some(net) => net.name.clone(),
            None => printer.text(drivers[&signal]),
        };
        for ((index, child), doc) in children.iter().zip(docs) {
            let wiring = Vec::from_iter(
                child
                    .ports
                    .iter()
                    .map(|(signal, port)| (port.clone(), source(&mut printer, *signal))),
            );
            sections.instances.extend(comment(doc));
            sections.instances.extend(instance(&child.name, &self.instances[index], wiring));
        }
        let mut by_edge = BTreeMap::<String, Vec<Vec<String>>>::new();
        for &Register { clock, d, q } in &registers {
            let assignment = format!("{} <=", signals[&q].name);
            let statement = printer
                .statement(Target { assignment: &assignment, register: Some(q) }, drivers[&d]);
            let edge = match exprs[drivers[&clock]].kind {
                _ if statement.is_empty() || exprs.value(drivers[&clock]).is_some() => continue,
                Kind::Invert(inner) if printer.net(drivers[&clock]).is_none() => {
                    format!("negedge {}", printer.text(inner))
                }
                _ => format!("posedge {}", enclosing(printer.text(drivers[&clock]))),
            };
            by_edge.entry(edge).or_default().push(statement);
        }
        for (edge, statements) in by_edge {
            let head = format!("always @({edge})");
            sections.clocked.extend(match &statements[..] {
                [only] => under(&head, only.clone()),
                _ => enclosed(&format!("{head} begin"), statements.concat(), "end"),
            });
        }
        let probes = if self.has_probes { self.probes(body, &registers) } else { Vec::new() };
        let Sections { mut declarations, wires, instances, clocked } = sections;
        for signal in &self.declared_ahead {
            let kind = if self.procedural.contains(signal) { "reg" } else { "wire" };
            declarations.push(format!("{kind} {};", self.signals[signal].declared()));
        }
        vec![declarations, wires, instances, clocked, probes]
    }

    fn declare_registers(&mut self, sections: &mut Sections) -> Vec<Register> {
        let mut registers = Vec::new();
        for &index in &self.scope.children {
            let child = &self.hierarchy.scopes[index];
            let Behaviour::Widget(Widget::FlipFlop { initial, clock }) = &self.behaviours[index]
            else {
                continue;
            };
            let [Some(clock), Some(d), Some(q)] =
                [clock, "d", "q"].map(|it| self.hierarchy.own(child, it))
            else {
                continue;
            };
            let net = self.add_net(&plain(&child.name), q);
            let initial = match self.hierarchy.declared[q].ty.label(initial) {
                Some(label) => self.nets.parameter(&label, initial, net.width),
                None => number(initial, net.width, false),
            };
            let declaration = format!("reg {} = {initial};", net.declared());
            sections.declarations.extend(commented(declaration, self.doc_of_first(&child.name)));
            registers.push(Register { clock, d, q });
        }
        registers
    }

    /// Gives a net to each of the children's ports that needs one, and declares those that are new.
    /// An output that only goes out through one of the block's own takes that, which leaves
    /// `drivers`.
    fn declare_ports_of(
        &mut self,
        children: &BTreeMap<usize, Written>,
        body: &Body,
        drivers: &mut BTreeMap<usize, Expr>,
        sections: &mut Sections,
    ) {
        let (hierarchy, mut joined) = (self.hierarchy, TristateNets::default());
        body.joined.iter().for_each(|&(one, other)| joined.join(one, other));
        let cone = body.exprs.cone(drivers.values().copied(), |_| false).into_iter();
        let read: BTreeSet<usize> = cone
            .filter_map(|it| {
                if let Kind::Signal(signal) = body.exprs[it].kind { Some(signal) } else { None }
            })
            .collect();
        let mut wires = BTreeMap::<(u32, bool), Vec<String>>::new();
        for &index in &self.scope.children {
            let child: &Scope = &hierarchy.scopes[index];
            let is_module = children.contains_key(&index);
            children.get(&index).into_iter().for_each(|child| self.name_instance(index, child));
            for &signal in &child.signals {
                let name = plain(&format!("{}${}", child.name, hierarchy.declared[signal].name));
                let shared = match hierarchy.declared[signal].kind {
                    AtomKind::InputParameter if read.contains(&signal) => {
                        self.add_net(&name, signal);
                        self.declared_ahead.push(signal);
                        continue;
                    }
                    AtomKind::OutputParameter if is_module => {
                        let is_source = |own: &usize| {
                            drivers
                                .get(own)
                                .is_some_and(|&it| body.exprs[it].kind == Kind::Signal(signal))
                        };
                        self.ports
                            .iter()
                            .copied()
                            .find(is_source)
                            .inspect(|own| _ = drivers.remove(own))
                    }
                    AtomKind::InOutParameter => self
                        .signals
                        .keys()
                        .copied()
                        .find(|&other| joined.first(other) == joined.first(signal)),
                    _ => continue,
                };
                match shared {
                    Some(own) => _ = self.signals.insert(signal, self.signals[&own].clone()),
                    None => {
                        let net = self.add_net(&name, signal);
                        wires.entry((net.width, net.is_signed)).or_default().push(net.name.clone());
                    }
                }
                if hierarchy.declared[signal].kind == AtomKind::InOutParameter {
                    self.nets.read(&self.signals[&signal], 0, self.signals[&signal].width);
                }
            }
        }
        for ((width, is_signed), names) in wires {
            let all = Net { name: names.join(", "), width, is_signed };
            sections.declarations.extend(wrapped(&format!("wire {};", all.declared())));
        }
    }

    /// Further wires, for the signals that a waveform may ask for but the module has no net for.
    fn probes(&mut self, body: &Body, registers: &[Register]) -> Vec<String> {
        let inputs = registers.iter().flat_map(|register| [register.clock, register.d]);
        let inputs = Vec::from_iter(inputs.filter(|signal| !self.signals.contains_key(signal)));
        let mut printer = Printer {
            exprs: &body.exprs,
            nets: &mut self.nets,
            signals: &self.signals,
            named: BTreeMap::new(),
        };
        let roots =
            Vec::from_iter(inputs.iter().map(|signal| Root::Expression(body.drivers[signal])));
        let wires = wires::choose(&mut printer, &roots).into_iter();
        let mut lines =
            Vec::from_iter(wires.flat_map(|value| define(&mut printer, value, false).0));
        let mut values = Vec::from_iter(
            inputs.iter().map(|signal| (*signal, printer.text(body.drivers[signal]))),
        );
        for &signal in &self.scope.signals {
            let declared = &self.hierarchy.declared[signal];
            if declared.kind == AtomKind::Constant && declared.ty.width() > 0 {
                values.push((signal, number(&declared.value, declared.ty.width(), false)));
            }
        }
        for (signal, value) in values {
            lines.push(format!("wire {} = {value};", self.add_net("probe", signal).declared()));
        }
        lines
    }

    pub fn add_net(&mut self, wanted: &str, signal: usize) -> Net {
        let ty = &self.hierarchy.declared[signal].ty;
        let net = self.nets.add(wanted, ty.width(), matches!(ty, Ty::Signed(_)));
        self.signals.insert(signal, net.clone());
        net
    }
}

/// The lines that drive the net of `value`, and whether they need it to be a `reg`.
fn define(printer: &mut Printer, value: Expr, is_declared: bool) -> (Vec<String>, bool) {
    let net = printer.named[&value].clone();
    if !wires::has_case(printer, value) {
        let head = if is_declared {
            format!("assign {}", net.name)
        } else {
            format!("wire {}", net.declared())
        };
        let line = format!("{head} = {};", printer.definition(value));
        let is_chain =
            matches!(printer.exprs[value].kind, Kind::If(..)) && line.matches(" ? ").count() > 1;
        if line.len() <= LINE || !is_chain {
            return (wrapped(&line), false);
        }
    }
    let assignment = format!("{} =", net.name);
    let statement =
        printer.defining_statement(Target { assignment: &assignment, register: None }, value);
    let declaration = (!is_declared).then(|| format!("reg {};", net.declared()));
    (declaration.into_iter().chain(under("always @*", statement)).collect(), true)
}

/// `text` in parentheses, unless it is one name.
fn enclosing(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}
