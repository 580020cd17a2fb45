//! Writes one module for each kind of block, and the ports of each.

use std::collections::{BTreeMap, BTreeSet};

use rust_hdl::prelude::{AtomKind, Verilog};

use super::layout::{comment, commented, indented};
use super::names::{Namespace, plain, snake_case};
use super::nets::{Net, Nets};
use super::{Modules, Style};
use crate::netlist::rust::Behaviour;
use crate::netlist::rust::hierarchy::{Hierarchy, Scope};
use crate::netlist::rust::value::Ty;
use crate::netlist::rust::widgets::Widget;

/// The ends of the names of the modules that a top module may have beside a design's own.
const BESIDE: [&str; 3] = ["core", "pull_down", "static_display"];

/// The module of one block, while it is being written.
pub struct Module<'a> {
    pub hierarchy: &'a Hierarchy,
    pub behaviours: &'a [Behaviour],
    pub scope: &'a Scope,
    pub has_probes: bool,
    pub nets: Nets,
    /// The net of each signal that has one here.
    pub signals: BTreeMap<usize, Net>,
    pub ports: Vec<usize>,
    /// The signals that are read before the line that drives them.
    pub declared_ahead: Vec<usize>,
    /// The signals that an `always` block drives.
    pub procedural: BTreeSet<usize>,
    /// The name of each child that is a module, by its index in the hierarchy.
    pub instances: BTreeMap<usize, String>,
}

/// What the module around a block needs to know of it.
pub struct Written {
    pub name: String,
    /// Each port's signal and name.
    pub ports: Vec<(usize, String)>,
    /// All the names that it declares.
    pub names: Namespace,
    /// The path in the Verilog of each signal in and under it.
    paths: BTreeMap<usize, String>,
}

struct Writer<'a> {
    hierarchy: &'a Hierarchy,
    behaviours: &'a [Behaviour],
    style: Style<'a>,
    names: Namespace,
    /// The name of each module so far, by its kind and by its text after that name.
    known: BTreeMap<(String, String), String>,
    /// Their texts, by the index of the first block of each.
    texts: BTreeMap<usize, String>,
    /// Whole modules that blocks of Verilog text bring with them.
    brought: Vec<String>,
}

pub fn write(hierarchy: &Hierarchy, behaviours: &[Behaviour], style: Style) -> Modules {
    let (mut names, known, texts, brought) = <(Namespace, _, _, _)>::default();
    for end in BESIDE {
        names.take(&format!("{}_{end}", style.prefix));
    }
    let mut writer = Writer { hierarchy, behaviours, style, names, known, texts, brought };
    let paths = if hierarchy.scopes.is_empty() { BTreeMap::new() } else { writer.block(0).paths };
    Modules {
        text: Vec::from_iter(writer.texts.into_values().chain(writer.brought)).join("\n"),
        paths,
    }
}

impl Writer<'_> {
    fn block(&mut self, index: usize) -> Written {
        let (scope, behaviour) = (&self.hierarchy.scopes[index], &self.behaviours[index]);
        let is_module = |child: &usize| match (behaviour, &scope.source) {
            (Behaviour::Logic(_), _) => {
                !matches!(self.behaviours[*child], Behaviour::Widget(Widget::FlipFlop { .. }))
            }
            (_, source) => matches!(source, Verilog::Custom(_)),
        };
        let children = Vec::from_iter(scope.children.iter().copied().filter(is_module));
        let children =
            BTreeMap::from_iter(children.into_iter().map(|child| (child, self.block(child))));
        let is_top = index == 0 && self.style.is_top;
        let keeps_names = is_top || matches!(scope.source, Verilog::Blackbox(_));
        let mut module = Module::new(self.hierarchy, self.behaviours, scope, keeps_names);
        module.has_probes = self.style.has_probes;
        let mut sections = match behaviour {
            Behaviour::Logic(body) => module.logic(body, &children),
            Behaviour::Widget(widget) => module.widget(widget),
            Behaviour::Text => module.text(&children),
        };
        sections[0].splice(..0, module.nets.parameters());
        sections.retain(|section| !section.is_empty());
        let (ports, body) = (
            module.port_list(is_top),
            indented([sections.join(&String::new()), module.nets.sink("unused")].concat()),
        );
        let text = [vec![" (".to_owned()], indented(ports), vec![");".to_owned()], body]
            .concat()
            .join("\n");

        let brought = match (behaviour, &scope.source) {
            (Behaviour::Text, Verilog::Wrapper(wrapper)) => wrapper.cores.trim(),
            (Behaviour::Text, Verilog::Blackbox(black_box)) => black_box.code.trim(),
            _ => "",
        };
        let brought = format!("{brought}\n");
        if brought.len() > 1 && !self.brought.contains(&brought) {
            self.brought.push(brought);
        }
        let name = match &scope.source {
            Verilog::Blackbox(black_box) if index > 0 => black_box.name.clone(),
            _ => self.name(index, text),
        };

        // A port goes by its name inside, since the module around it may have no net for it.
        let mut paths = BTreeMap::from_iter(
            module.signals.iter().map(|(signal, net)| (*signal, net.name.clone())),
        );
        for (child, instance) in &module.instances {
            paths.extend(
                children[child]
                    .paths
                    .iter()
                    .map(|(signal, path)| (*signal, format!("{instance}.{path}"))),
            );
        }
        let ports =
            module.ports.iter().map(|signal| (*signal, module.signals[signal].name.clone()));
        Written { name, ports: ports.collect(), names: module.nets.names, paths }
    }

    /// The name of the module of a block, whose `text` follows that name. It is written if it is
    /// new.
    fn name(&mut self, index: usize, text: String) -> String {
        let scope = &self.hierarchy.scopes[index];
        let field = plain(scope.name.split('$').next().unwrap_or_default());
        let kind = match scope.origin.short_name() {
            ("", _) => field.clone(),
            (name, sizes) if sizes.chars().all(|c| c.is_ascii_digit() || ", ".contains(c)) => {
                snake_case(&format!("{name} {sizes}"))
            }
            (name, _) => snake_case(name),
        };
        let key = (kind, text);
        if let Some(name) = self.known.get(&key).filter(|_| index > 0) {
            return name.clone();
        }
        let name = match format!("{}_{}", self.style.prefix, key.0) {
            _ if index == 0 => self.style.name.to_owned(),
            name if self.names.has(&name) => self.names.take(&format!("{name}_{field}")),
            name => self.names.take(&name),
        };
        let module = format!("module {name}{}\nendmodule\n", key.1);
        let module =
            if index == 0 && self.style.is_top { super::top_module(&name, module) } else { module };
        self.texts.insert(index, [comment(scope.origin.doc()), vec![module]].concat().join("\n"));
        self.known.entry(key).or_insert(name).clone()
    }
}

impl<'a> Module<'a> {
    /// If it `keeps_names`, its ports are called as rust-hdl calls them: `bus$data`.
    fn new(
        hierarchy: &'a Hierarchy,
        behaviours: &'a [Behaviour],
        scope: &'a Scope,
        keeps_names: bool,
    ) -> Self {
        let (nets, signals, ports, declared_ahead, procedural, instances) = Default::default();
        let has_probes = false;
        let mut module = Self {
            hierarchy,
            behaviours,
            scope,
            has_probes,
            nets,
            signals,
            ports,
            declared_ahead,
            procedural,
            instances,
        };
        let declared = |signal: &usize| &hierarchy.declared[*signal];
        let mut own = Vec::from_iter(
            scope.signals.iter().copied().filter(|it| declared(it).kind != AtomKind::Constant),
        );
        module.ports.extend(own.iter().filter(|signal| declared(signal).kind.is_parameter()));
        // The ports of an interface go first, since a top module counts on their names.
        own.sort_by_key(|signal| !declared(signal).name.contains('$'));
        for signal in own {
            let (name, kind, ty) =
                (&declared(&signal).name, declared(&signal).kind, &declared(&signal).ty);
            let is_kept = keeps_names && kind.is_parameter() && name.is_ascii();
            let name = module.nets.names.take(&if is_kept { name.clone() } else { plain(name) });
            let net = Net { name, width: ty.width(), is_signed: matches!(ty, Ty::Signed(_)) };
            if kind != AtomKind::OutputParameter {
                module.nets.watch(&net);
            }
            module.signals.insert(signal, net);
        }
        module
    }

    /// Names the instance of a child. Lint objects to a name that the child's module has inside
    /// too.
    pub fn name_instance(&mut self, index: usize, child: &Written) {
        let name = plain(&self.hierarchy.scopes[index].name);
        let name = if child.names.has(&name) { format!("u_{name}") } else { name };
        self.instances.insert(index, self.nets.names.take(&name));
    }

    /// The doc comment of a field, for the first of the signals or blocks that it holds.
    pub fn doc_of_first(&self, name: &str) -> &'static str {
        let field = name.split('$').next();
        let signals = self.scope.signals.iter().map(|&it| &self.hierarchy.declared[it].name);
        let mut names =
            signals.chain(self.scope.children.iter().map(|&it| &self.hierarchy.scopes[it].name));
        let is_first =
            names.find(|other| other.split('$').next() == field).is_some_and(|first| first == name);
        if is_first { self.scope.origin.doc_of(name) } else { "" }
    }

    /// A top module's comments stand above its ports, which leaves each a line to itself.
    fn port_list(&self, is_top: bool) -> Vec<String> {
        let declare = |(index, signal): (usize, &usize)| {
            let declared = &self.hierarchy.declared[*signal];
            let direction = match declared.kind {
                AtomKind::InputParameter => "input wire",
                AtomKind::InOutParameter => "inout wire",
                _ if self.procedural.contains(signal) => "output reg",
                _ => "output wire",
            };
            let comma = if index + 1 < self.ports.len() { "," } else { "" };
            let (line, doc) = (
                format!("{direction} {}{comma}", self.signals[signal].declared()),
                self.doc_of_first(&declared.name),
            );
            if is_top { [comment(doc), vec![line]].concat() } else { commented(line, doc) }
        };
        self.ports.iter().enumerate().flat_map(declare).collect()
    }
}
