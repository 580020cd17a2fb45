//! The names that one block's `update` can use.

use std::collections::{BTreeMap, BTreeSet};

use evalexpr::{ContextWithMutableVariables, HashMapContext};
use rust_hdl::prelude::{AtomKind, TypeDescriptor, TypeKind, clog2};

use super::Flaw;
use super::hierarchy::{Hierarchy, Scope, as_in_rust};
use super::tree::{Expr, Kind, Name};
use crate::netlist::Shape;

pub(super) const USE_A_FIELD: &str =
    "the Verilog cannot see a Rust `const`; keep the value in a `Constant` field";

/// The counter of each `for` loop around a statement, outermost first.
pub(super) type Counters = [(String, i64)];

pub(super) struct Names {
    signals: BTreeMap<String, Name>,
    /// Each of `signals` that this block must drive, with whether it is a child's input.
    pub driven: BTreeMap<usize, (Name, bool)>,
    pub two_way: BTreeSet<usize>,
    /// By their names in the Verilog, such as `State$Ready`.
    variants: BTreeMap<String, Expr>,
}

impl Names {
    pub fn of(hierarchy: &Hierarchy, scope: &Scope) -> Self {
        let (signals, driven, two_way, variants) = Default::default();
        let mut names = Self { signals, driven, two_way, variants };
        let children = scope.children.iter().map(|&child| &hierarchy.scopes[child]);
        let of_children =
            children.flat_map(|child| child.signals.iter().map(move |&it| (Some(child), it)));
        for (child, signal) in scope.signals.iter().map(|&it| (None, it)).chain(of_children) {
            let (declared, kind) = (&hierarchy.declared[signal], &hierarchy.signals[signal].kind);
            names.add_variants(&declared.descriptor);
            let text = match child {
                None => declared.name.clone(),
                Some(child) if declared.kind.is_parameter() => {
                    format!("{}${}", child.name, declared.name)
                }
                Some(_) => continue,
            };
            let name =
                Name { signal, text, width: kind.width, signed: kind.shape == Shape::Signed };
            match (declared.kind, child) {
                (AtomKind::OutputParameter | AtomKind::LocalSignal, None)
                | (AtomKind::InputParameter, Some(_)) => {
                    names.driven.insert(signal, (name.clone(), child.is_some()));
                }
                (AtomKind::InOutParameter, _) => _ = names.two_way.insert(signal),
                _ => {}
            }
            names.signals.insert(name.text.clone(), name);
        }
        names
    }

    fn add_variants(&mut self, descriptor: &TypeDescriptor) {
        match &descriptor.kind {
            TypeKind::Enum(labels) => {
                let width = clog2(labels.len()) as u32;
                for (value, label) in (0..).zip(labels) {
                    let text = label.replace("::", "$");
                    self.variants
                        .insert(text.clone(), Expr::new(Kind::Variant(value, text), width));
                }
            }
            TypeKind::Composite(fields) => fields.iter().for_each(|it| self.add_variants(&it.kind)),
            _ => {}
        }
    }

    /// The signal that rust-hdl writes as `text`, such as `cells[i+1]$d$next`.
    pub fn signal(&self, text: &str, counters: &Counters) -> Result<Name, Flaw> {
        let spelt = spell(text, counters)?;
        self.signals.get(&spelt).cloned().ok_or_else(|| {
            let (what, remedy) = match text.contains('[') {
                true => ("is beyond the end of its array", "keep the index inside it"),
                false => ("is not a signal of the block", USE_A_FIELD),
            };
            let shown =
                if text.contains('[') { as_in_rust(&spelt) } else { spelt.replace('$', "::") };
            Flaw::new(format!("`{shown}` {what}"), remedy)
        })
    }

    /// The variant that `text` names, with or without the path to its enum.
    pub fn variant(&self, text: &str) -> Option<Expr> {
        let ends_with =
            |whole: &str, end: &str| whole == end || whole.ends_with(&format!("${end}"));
        let mut matches =
            self.variants.iter().filter(|(name, _)| ends_with(text, name) || ends_with(name, text));
        let only = matches.next().filter(|_| matches.next().is_none());
        only.map(|(_, variant)| variant.clone())
    }
}

/// `cells[i+1].d.next` as the Verilog's `cells$3$d`.
pub(super) fn spell(text: &str, counters: &Counters) -> Result<String, Flaw> {
    let text = text.trim_start_matches('.').replace('.', "$");
    let mut parts = text.trim_end_matches("$next").split(['[', ']']);
    let mut spelt = parts.next().unwrap_or_default().to_owned();
    while let Some(index) = parts.next() {
        let mut context = HashMapContext::new();
        let value = (counters.iter())
            .try_for_each(|(name, value)| context.set_value(name.clone(), (*value).into()))
            .and_then(|()| evalexpr::eval_int_with_context(index, &context))
            .map_err(|_| {
                let what = format!("the index of `{}[{index}]` is not known", as_in_rust(&spelt));
                Flaw::new(
                    what,
                    "make it from numbers and the counters of `for` loops, with no `const`",
                )
            })?;
        spelt += &format!("${value}{}", parts.next().unwrap_or_default());
    }
    Ok(spelt)
}
