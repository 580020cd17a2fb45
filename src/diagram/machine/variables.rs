//! Sorts the values of each input into the ranges that the logic can tell apart.
//!
//! A 26-bit timer that is only compared with one number has three: below, at and above it.

use std::collections::BTreeSet;

use super::logic::{Leaf, Logic, Origin};
use super::{phrase, wires};
use crate::netlist::{Net, Node, Op, Shape, Type, mask};

/// Some neighbouring bits of a leaf.
pub struct Variable {
    pub name: String,
    pub kind: Type,
    /// The other side, if this is the outcome of a comparison.
    pub against: Option<String>,
    /// The numbers that the author compared it with.
    pub written: Vec<i128>,
    /// The first and last value of each range, from the lowest up. None if there are too many.
    pub ranges: Vec<(i128, i128)>,
    pub leaf: Net,
    pub offset: u32,
}

/// Some bits of a leaf, and the constant that they are compared with if that is all.
struct Use {
    bits: u64,
    compared: Option<u64>,
    is_signed: bool,
}

/// No variable with more is tried value by value.
const MOST_BITS: u32 = super::explore::MOST_INPUT_BITS;

impl Logic {
    /// What `roots` depend on, in the order in which the author tests it.
    pub fn variables(&self, roots: &[Net]) -> Vec<Variable> {
        let (mut seen, mut uses) = (BTreeSet::new(), Vec::<(Net, Use)>::new());
        let mut waiting = Vec::from_iter(roots.iter().rev().map(|&root| (root, None)));
        while let Some((net, compared)) = waiting.pop() {
            let (runs, flips) = wires::runs(&self.graph, net);
            let mut deeper = Vec::new();
            for run in runs {
                if self.leaf(run.base).is_some() {
                    let own = |word: u64| word >> run.to & mask(run.width);
                    // Flipping all of the bits, or the top one, keeps a range in one or two parts.
                    let below_top = own(flips) & mask(run.width - 1);
                    let is_orderly = below_top == 0 || own(flips) == mask(run.width);
                    let compared = compared.filter(|_| is_orderly);
                    let compared = compared.map(|it: u64| own(it ^ flips) << run.from);
                    let is_signed = run.is_extended || own(flips) != 0;
                    uses.push((run.base, Use { bits: run.bits(), compared, is_signed }));
                } else if seen.insert(run.base) {
                    deeper.extend(self.operands(run.base));
                    uses.extend(self.bitwise_uses(run.base));
                }
            }
            waiting.extend(deeper.into_iter().rev());
        }

        let mut read = self.read_by(roots);
        read.sort_by_key(|(leaf, _)| uses.iter().position(|it| it.0 == leaf.net));
        let split = |(leaf, needed): (&Leaf, u64)| {
            let uses = Vec::from_iter(uses.iter().filter(|it| it.0 == leaf.net).map(|it| &it.1));
            // Bits stay together if every use takes all of them or none.
            let together = |a: &u32, b: &u32| {
                a + 1 == *b && uses.iter().all(|it| it.bits >> a & 1 == it.bits >> b & 1)
            };
            let bits = Vec::from_iter((0..64).filter(|bit| needed >> bit & 1 == 1));
            let parts = bits.chunk_by(together).rev();
            Vec::from_iter(parts.map(|part| self.variable(leaf, part[0], part.len() as u32, &uses)))
        };
        read.into_iter().flat_map(split).collect()
    }

    /// In `buttons & ~held` each bit is a signal of its own, and no part of a number.
    fn bitwise_uses(&self, net: Net) -> Vec<(Net, Use)> {
        let Node::Binary(Op::And, a, b) = self.graph.node(net) else { return Vec::new() };
        let runs = [a, b].into_iter().flat_map(|side| wires::runs(&self.graph, side).0);
        let words = runs.filter(|run| run.width > 1 && self.leaf(run.base).is_some());
        let lone = |bit: u32| Use { bits: 1 << bit, compared: None, is_signed: false };
        let each_bit = |run: wires::Run| {
            (run.from..run.from + run.width).map(move |bit| (run.base, lone(bit)))
        };
        words.flat_map(each_bit).collect()
    }

    /// Each with the constant that it is compared with.
    fn operands(&self, net: Net) -> Vec<(Net, Option<u64>)> {
        match self.graph.node(net) {
            Node::Binary(op, a, b) => {
                let compares = matches!(op, Op::Eq | Op::Ne | Op::Lt);
                let other = |net| self.graph.value(net).filter(|_| compares);
                let mut both = vec![(a, other(b)), (b, other(a))];
                // The graph has forgotten which was written first, so go by their declarations.
                both.sort_by_key(|&(net, _)| {
                    let (base, _) = wires::source(&self.graph, net, 0).bit?;
                    Some(self.leaf(base)?.input.place)
                });
                both
            }
            Node::Select(test, a, b) => vec![(test, Some(0)), (a, None), (b, None)],
            node => node.operands().map(|net| (net, None)).collect(),
        }
    }

    fn variable(&self, leaf: &Leaf, offset: u32, width: u32, uses: &[&Use]) -> Variable {
        let is_whole = offset == 0 && self.graph.possible(leaf.net) & !mask(width) == 0;
        let (name, kind) = match is_whole {
            true => (leaf.input.name.clone(), leaf.input.kind.clone()),
            false => (phrase::slice(&leaf.input.name, offset, width), Type::bits(width)),
        };
        let half = 1_i128 << (width - 1);
        let lowest = if kind.shape == Shape::Signed && kind.width == width { -half } else { 0 };
        let end = lowest + 2 * half;
        let number =
            |bits: u64| (i128::from(bits >> offset) - lowest).rem_euclid(2 * half) + lowest;

        let uses = Vec::from_iter(uses.iter().filter(|it| it.bits >> offset & 1 == 1));
        let written = Vec::from_iter(uses.iter().filter_map(|it| it.compared).map(number));
        let mut starts = BTreeSet::from([lowest, 0, end]);
        starts.extend(written.iter().flat_map(|&it| [it, it + 1]));
        starts.extend(uses.iter().any(|it| it.is_signed).then_some(lowest + half));
        let against = if let Origin::Order(it) = &leaf.origin { Some(it.clone()) } else { None };
        if against.is_some() {
            starts = (0..=3).collect();
        } else if written.len() < uses.len() {
            starts = if width <= MOST_BITS { (lowest..=end).collect() } else { BTreeSet::new() };
        }
        let ranges = starts.iter().zip(starts.iter().skip(1)).map(|(&a, &b)| (a, b - 1)).collect();
        Variable { name, kind, against, written, ranges, leaf: leaf.net, offset }
    }
}

impl Variable {
    /// A value in the range `index`, as bits of the leaf.
    pub fn sample(&self, index: usize) -> u64 {
        (self.ranges[index].0 as u64 & mask(self.kind.width)) << self.offset
    }
}
