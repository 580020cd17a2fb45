//! Writes the inside of a module whose block brings its own Verilog text.
//!
//! That text counts on what rust-hdl would declare around it, under names such as `child$port`.

use std::collections::BTreeMap;

use rust_hdl::prelude::{AtomKind, Verilog};

use super::layout::instance;
use super::module::{Module, Written};
use super::names::plain;
use super::nets::number;
use crate::netlist::rust::expr::Label;
use crate::netlist::rust::value::Ty;

impl Module<'_> {
    /// The sections of the module. `children` are the blocks inside it that the text leaves to us.
    pub fn text(&mut self, children: &BTreeMap<usize, Written>) -> Vec<Vec<String>> {
        let hierarchy = self.hierarchy;
        let (code, has_regs) = match &self.scope.source {
            Verilog::Custom(code) => {
                (code.clone(), code.contains("always") || code.contains("initial"))
            }
            Verilog::Wrapper(wrapper) => (wrapper.code.clone(), false),
            Verilog::Blackbox(black_box) => {
                let names = self.ports.iter().map(|&it| [&hierarchy.declared[it].name; 2].into());
                (instance::<&String>(&black_box.name, "black_box", names).join("\n"), false)
            }
            _ => Default::default(),
        };
        let (mut declarations, mut instances) = (Vec::new(), Vec::new());
        let mut names = BTreeMap::new();
        for &signal in &self.scope.signals {
            names.insert(hierarchy.declared[signal].name.clone(), signal);
            match hierarchy.declared[signal].kind {
                AtomKind::OutputParameter if has_regs => _ = self.procedural.insert(signal),
                AtomKind::LocalSignal => {
                    declarations.push(format!("reg {};", self.signals[&signal].declared()))
                }
                _ => {}
            }
        }
        // A black box with no ports is only there to bring the declaration of a vendor's primitive.
        for (&index, child) in children.iter().filter(|child| !child.1.ports.is_empty()) {
            let (field, mut wiring) = (&hierarchy.scopes[index].name, Vec::new());
            for (signal, port) in &child.ports {
                let name = format!("{field}${}", hierarchy.declared[*signal].name);
                let net = self.add_net(&plain(&name), *signal);
                let kind = if hierarchy.declared[*signal].kind == AtomKind::InputParameter {
                    "reg"
                } else {
                    "wire"
                };
                declarations.push(format!("{kind} {};", net.declared()));
                wiring.push((port.clone(), net.name));
                names.insert(name, *signal);
            }
            self.name_instance(index, child);
            instances.extend(instance(&child.name, &self.instances[&index], wiring));
        }
        // What the text reads is its own affair.
        self.nets.forget_unread();
        let lines = code.trim().lines().map(|line| self.renamed(line, &names)).collect();
        vec![declarations, instances, lines]
    }

    /// `line` with our name for each of rust-hdl's. `signals` are by rust-hdl's names.
    fn renamed(&mut self, line: &str, signals: &BTreeMap<String, usize>) -> String {
        let is_in_word = |c: char| c.is_alphanumeric() || "_$'".contains(c);
        let characters: Vec<char> = line.chars().collect();
        let (mut text, mut in_string) = (String::new(), false);
        for run in characters.chunk_by(|&a, &b| is_in_word(a) && is_in_word(b)) {
            let word = String::from_iter(run);
            in_string ^= word == "\"";
            // After a dot stands a port of another module.
            let ours = (!in_string && !text.ends_with('.'))
                .then(|| self.name_of(&word, signals))
                .flatten();
            text += &ours.unwrap_or(word);
        }
        text
    }

    fn name_of(&mut self, word: &str, signals: &BTreeMap<String, usize>) -> Option<String> {
        let declared = |signal: &usize| &self.hierarchy.declared[*signal];
        if let Some(signal) = signals.get(word) {
            let (value, width) = (&declared(signal).value, declared(signal).ty.width());
            return Some(match self.signals.get(signal) {
                Some(net) => net.name.clone(),
                None => {
                    self.nets.parameter(&Label { owner: None, name: word.to_owned() }, value, width)
                }
            });
        }
        let (owner, variant) = word.split_once('$')?;
        signals.values().find_map(|signal| match &declared(signal).ty {
            ty @ Ty::Enum(it) if it.0 == owner => Some(number(
                &it.1.iter().position(|name| name == variant)?.into(),
                ty.width(),
                false,
            )),
            _ => None,
        })
    }
}
