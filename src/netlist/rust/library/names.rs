//! The names that one block's syntax tree can use.

use std::collections::BTreeMap;

use evalexpr::{ContextWithMutableVariables, HashMapContext};

use crate::netlist::rust::Flaw;
use crate::netlist::rust::expr::Expr;
use crate::netlist::rust::hierarchy::as_in_rust;
use crate::netlist::rust::recorder::Recorder;
use crate::netlist::rust::value::Ty;

pub(super) const USE_A_FIELD: &str =
    "rust-hdl's `hdl_gen` cannot see a Rust `const`; keep the value in a `Constant` field";

/// The counter of each `for` loop around a statement, outermost first.
pub(super) type Counters = [(String, i64)];

pub(super) struct Names<'a> {
    pub recorder: &'a Recorder,
    /// By their paths from the block.
    signals: BTreeMap<&'a str, usize>,
    /// Each one's number and type, by its name in the tree, such as `State$Ready`.
    variants: BTreeMap<String, (usize, Ty)>,
}

pub(super) struct Operand {
    pub expr: Expr,
    pub is_signed: bool,
}

impl<'a> Names<'a> {
    pub fn of(recorder: &'a Recorder) -> Self {
        let signals = recorder.ports.iter().map(|(signal, port)| (&*port.name, *signal)).collect();
        let mut names = Self { recorder, signals, variants: BTreeMap::new() };
        // The block's own enum goes last, and so outranks a child's of the same name.
        let (own, others): (Vec<_>, Vec<_>) =
            recorder.ports.values().partition(|it| !it.name.contains('.'));
        others.into_iter().chain(own).for_each(|port| names.add_variants(&port.ty));
        names
    }

    fn add_variants(&mut self, ty: &Ty) {
        match ty {
            Ty::Enum(it) => self.variants.extend(
                it.1.iter()
                    .enumerate()
                    .map(|(code, name)| (format!("{}${name}", it.0), (code, ty.clone()))),
            ),
            Ty::Struct(it) => it.1.iter().for_each(|field| self.add_variants(&field.1)),
            _ => {}
        }
    }

    pub fn read(&self, signal: usize) -> Operand {
        let (expr, ty) = self.recorder.read_bus(signal);
        Operand { expr, is_signed: ty.is_signed() }
    }

    /// The signal that rust-hdl writes as `text`, such as `cells[i+1]$d$next`.
    pub fn signal(&self, text: &str, counters: &Counters) -> Result<usize, Flaw> {
        let spelt = spell(text, counters)?;
        self.signals.get(&*as_in_rust(&spelt)).copied().ok_or_else(|| {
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
    pub fn variant(&self, text: &str) -> Option<(Expr, Ty)> {
        let ends_with =
            |whole: &str, end: &str| whole == end || whole.ends_with(&format!("${end}"));
        let mut matches =
            self.variants.iter().filter(|(name, _)| ends_with(text, name) || ends_with(name, text));
        let only = matches.next().filter(|_| matches.next().is_none());
        only.map(|(_, (code, ty))| {
            (ty.number(&mut self.recorder.exprs(), (*code).into(), None), ty.clone())
        })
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
