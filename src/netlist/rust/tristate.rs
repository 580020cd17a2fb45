//! Resolves tri-state nets: each takes the value of whichever buffer drives it.
//!
//! The netlist gets further signals for them, after the hierarchy's own. Those of a port of the
//! whole design are named by its path and one of the suffixes below.

use std::collections::BTreeMap;

use rust_hdl::prelude::AtomKind;

use super::hierarchy::Hierarchy;
use crate::netlist::{Builder, Bus, Net, Op, Role, Signal, Type};

/// An input: what the outside drives.
pub const DRIVE: &str = ".drive";
/// An input: whether the outside drives.
pub const IS_DRIVEN: &str = ".is_driven";
/// An input: the level at which a resistor holds it while nothing drives.
pub const PULL: &str = ".pull";
/// High while two drivers disagree. Every net has this one, under the path of its outermost signal.
pub const CONFLICT: &str = ".conflict";

#[derive(Default)]
pub struct Nets {
    /// For a signal that is joined to an earlier one, that one.
    parents: BTreeMap<usize, usize>,
    /// Each buffer's signal, its enable and its value.
    buffers: Vec<(usize, Net, Bus)>,
}

impl Nets {
    /// The first signal of the net of `signal`.
    pub fn first(&self, signal: usize) -> usize {
        self.parents.get(&signal).map_or(signal, |&parent| self.first(parent))
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        if one != other {
            self.parents.insert(one.max(other), one.min(other));
        }
    }

    pub(super) fn drive(&mut self, signal: usize, enable: Net, value: Bus) {
        self.buffers.push((signal, enable, value));
    }

    /// Drives the `wires` of all tri-state signals.
    pub(super) fn resolve(&self, hierarchy: &Hierarchy, builder: &mut Builder, wires: &[Bus]) {
        let mut nets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for signal in
            (0..wires.len()).filter(|&it| hierarchy.declared[it].kind == AtomKind::InOutParameter)
        {
            nets.entry(self.first(signal)).or_default().push(signal);
        }
        for (first, signals) in nets {
            let width = wires[first].width();
            let name = |builder: &mut Builder, signal: usize, suffix: &str, value: &Bus| {
                let (path, kind) =
                    (hierarchy.signals[signal].path.clone() + suffix, Type::bits(value.width()));
                builder.name(
                    Signal { path, verilog_path: String::new(), kind, role: Role::Inner },
                    value,
                );
            };
            let own = self.buffers.iter().filter(|buffer| signals.contains(&buffer.0));
            let mut drivers: Vec<(Net, Bus)> = own.map(|it| (it.1, it.2.clone())).collect();
            let (mut level, mut shown) = (builder.graph.zeros(width), first);
            for &port in signals.iter().filter(|&&it| hierarchy.signals[it].role == Role::Output) {
                let [value, enable, pull] =
                    [(DRIVE, width), (IS_DRIVEN, 1), (PULL, width)].map(|(suffix, width)| {
                        let input = builder.input(width);
                        name(builder, port, suffix, &input);
                        input
                    });
                drivers.push((builder.graph.word(&enable), value));
                (level, shown) = (builder.graph.bitwise(Op::Or, &level, &pull), port);
            }
            let graph = &mut builder.graph;
            let level = drivers
                .iter()
                .fold(level, |level, (enable, value)| graph.choose(*enable, value, &level));
            let conflict = drivers.iter().fold(graph.constant(0), |conflict, (enable, value)| {
                let agrees = graph.equal(value, &level);
                let differs = graph.binary(Op::Lt, agrees, *enable);
                graph.binary(Op::Or, conflict, differs)
            });
            name(builder, shown, CONFLICT, &Bus::of(conflict, 1));
            signals.iter().for_each(|&signal| builder.drive(&wires[signal], &level));
        }
    }
}
