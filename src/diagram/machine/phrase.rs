//! Writes a little logic as its author would, where a list of its values would be too long.

use std::collections::BTreeSet;

use super::logic::{Logic, Origin};
use super::{Input, wires};
use crate::netlist::{Net, Node, Op, Type};

/// Logic on so few bits is better listed value by value.
pub const FEW_BITS: u32 = 4;
/// The operators that a phrase may have inside one another.
const DEPTH: u32 = 2;

/// `name[3]`, or `name[7:4]`.
pub fn slice(name: &str, from: u32, width: u32) -> String {
    if width == 1 {
        format!("{name}[{from}]")
    } else {
        format!("{name}[{}:{from}]", from + width - 1)
    }
}

impl Logic {
    /// `net` as a short expression, if it is one.
    pub fn phrase(&self, net: Net) -> Option<String> {
        self.operand(net, DEPTH).filter(|it| it.1 == 0).map(|it| it.0)
    }

    /// The text, and the bits in which `net` is its opposite.
    fn operand(&self, net: Net, depth: u32) -> Option<(String, u64)> {
        if let Some(value) = self.graph.value(net) {
            return Some((value.to_string(), 0));
        }
        let (runs, flips) = wires::runs(&self.graph, net);
        let [run @ wires::Run { to: 0, .. }] = runs[..] else { return None };
        let is_whole = run.from == 0 && self.graph.possible(run.base) & !run.bits() == 0;
        if let Some(leaf) =
            self.leaf(run.base).filter(|it| matches!(it.origin, Origin::Net(_) | Origin::Indexed))
        {
            let name = &leaf.input.name;
            return Some((
                if is_whole { name.clone() } else { slice(name, run.from, run.width) },
                flips,
            ));
        }
        let Node::Binary(op, a, b) = self.graph.node(run.base) else { return None };
        let inner = |net| {
            let (text, _) = self.operand(net, depth.checked_sub(1)?).filter(|it| it.1 == 0)?;
            Some(if text.contains(' ') { format!("({text})") } else { text })
        };
        let sign = match op {
            _ if run.from != 0 => return None,
            Op::Shr if run.width == 1 => {
                return Some((format!("{}[{}]", inner(a)?, inner(b)?), flips));
            }
            _ if run.width == 1 => return None,
            Op::Add => "+",
            Op::Sub => "-",
            Op::Mul => "*",
            Op::Div if is_whole => "/",
            Op::Rem if is_whole => "%",
            Op::Shl => "<<",
            Op::Shr if is_whole => ">>",
            Op::Xor if is_whole => "^",
            _ => return None,
        };
        Some((format!("{} {sign} {}", inner(a)?, inner(b)?), flips))
    }

    /// Makes one leaf of `count == limit`, `^data` or `data[n]`, and returns what then stands for `net`.
    pub fn in_one_word(&mut self, net: Net) -> Option<Net> {
        match self.graph.node(net) {
            Node::Binary(op @ (Op::Eq | Op::Ne | Op::Lt), a, b) => self.order(op, a, b),
            Node::Binary(Op::Xor, ..) if self.graph.possible(net) == 1 => self.parity(net),
            Node::Binary(Op::And, ..) if self.graph.possible(net) == 1 => self.indexed(net),
            _ => None,
        }
    }

    fn indexed(&mut self, net: Net) -> Option<Net> {
        let (Op::And, shifted, 1) = self.graph.by_constant(net)? else { return None };
        let Node::Binary(Op::Shr, word, index) = self.graph.node(shifted) else { return None };
        let (name, read) = (self.phrase(net)?, self.read_by(&[word]));
        if self.graph.value(index).is_some()
            || read.iter().map(|it| it.1.count_ones()).sum::<u32>() < FEW_BITS
        {
            return None;
        }
        let is_port = self.read_by(&[net]).iter().any(|it| it.0.input.is_port);
        let input = Input { name, kind: Type::bits(1), is_port, place: usize::MAX };
        Some(self.add_leaf(input, Origin::Indexed, 1))
    }

    fn order(&mut self, op: Op, a: Net, b: Net) -> Option<Net> {
        // One leaf serves both `a < b` and `b < a`. A constant or a formula goes on the right.
        let rank = |net: Net| (self.graph.value(net).is_some(), self.leaf(net).is_none(), net);
        let is_swapped = rank(a) > rank(b);
        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
        let (left, flips) = self.operand(a, DEPTH)?;
        // A signed comparison flips the top bit of both sides, and nothing else.
        let is_signed = flips.is_power_of_two() && flips > self.graph.possible(a) >> 1;
        let right = match (self.graph.value(b), self.operand(b, DEPTH)?) {
            _ if flips != 0 && !is_signed => return None,
            (Some(_), _) if self.leaf(wires::runs(&self.graph, a).0[0].base).is_some() => {
                return None;
            }
            (Some(value), _) => (i128::from(value) - i128::from(flips)).to_string(),
            (None, (right, same)) => Some(right).filter(|_| same == flips)?,
        };
        let read = self.read_by(&[a, b]);
        if read.iter().map(|it| it.1.count_ones()).sum::<u32>() <= FEW_BITS {
            return None;
        }
        let is_port = read.iter().any(|it| it.0.input.is_port);
        let input = Input { name: left, kind: Type::bits(2), is_port, place: usize::MAX };
        let leaf = self.add_leaf(input, Origin::Order(right), 3);
        Some(match op {
            Op::Lt => self.graph.with(Op::Eq, leaf, if is_swapped { 2 } else { 0 }),
            _ => self.graph.with(op, leaf, 1),
        })
    }

    fn parity(&mut self, net: Net) -> Option<Net> {
        let (mut waiting, mut bits, mut flipped) = (vec![(net, 0)], BTreeSet::new(), false);
        // The parity of 64 bits takes 127 steps.
        for _ in 0..=2 * u64::BITS {
            let Some((net, bit)) = waiting.pop() else { break };
            let source = wires::source(&self.graph, net, bit);
            flipped ^= source.flipped;
            let Some((base, bit)) = source.bit else { continue };
            match self.graph.node(base) {
                Node::Binary(Op::Xor, a, b) => waiting.extend([(a, bit), (b, bit)]),
                _ if bits.insert((base, bit)) => {}
                _ => return None,
            }
        }
        let base = bits.first().filter(|_| waiting.is_empty())?.0;
        let (input, width) = (&self.leaf(base)?.input, self.graph.possible(base).count_ones());
        if width < FEW_BITS || bits.len() != width as usize || bits.last()?.0 != base {
            return None;
        }
        let input = Input { name: format!("^{}", input.name), kind: Type::bits(1), ..*input };
        let leaf = self.add_leaf(input, Origin::Parity, 1);
        Some(self.graph.with(Op::Xor, leaf, flipped.into()))
    }
}
