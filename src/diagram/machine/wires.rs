//! Looks through slices, joins and inversions, to the bits that a net is wired to.

use crate::netlist::{Graph, Net, Node, Op, mask};
pub use crate::netlist::{Source, source};

/// Neighbouring bits of a net that are neighbouring bits of `base`.
#[derive(Clone, Copy)]
pub struct Run {
    pub base: Net,
    /// The lowest bit in `base`.
    pub from: u32,
    /// The lowest bit in the net.
    pub to: u32,
    pub width: u32,
    /// Its highest bit is copied into those above it.
    pub is_extended: bool,
}

impl Run {
    /// Its bits in `base`.
    pub fn bits(self) -> u64 {
        mask(self.width) << self.from
    }
}

/// What `net` is made of, and which of its bits are [flipped](Source::flipped).
pub fn runs(graph: &Graph, net: Net) -> (Vec<Run>, u64) {
    let (mut runs, mut flips) = (Vec::<Run>::new(), 0);
    for to in 0..width(graph.possible(net)) {
        let source = source(graph, net, to);
        flips |= u64::from(source.flipped) << to;
        let Some((base, from)) = source.bit else { continue };
        match runs.last_mut().filter(|run| run.base == base) {
            Some(run) if (run.from + run.width, run.to + run.width) == (from, to) => run.width += 1,
            Some(run) if run.from + run.width == from + 1 => run.is_extended = true,
            _ => runs.push(Run { base, from, to, width: 1, is_extended: false }),
        }
    }
    (runs, flips)
}

/// How many bits it takes to hold `bits`.
pub fn width(bits: u64) -> u32 {
    u64::BITS - bits.leading_zeros()
}

/// For each net, the bits that make a difference to `roots`.
pub fn needed(graph: &Graph, roots: &[Net]) -> Vec<u64> {
    let mut needed = vec![0; graph.len()];
    roots.iter().for_each(|root| needed[root.index()] = graph.possible(*root));
    for net in graph.nets().rev() {
        let (node, bits) = (graph.node(net), needed[net.index()]);
        for operand in node.operands().filter(|_| bits != 0) {
            let wanted = match (node, graph.by_constant(net)) {
                (_, Some((Op::Shl, _, places))) => Op::Shr.apply(bits, places),
                (_, Some((Op::Shr, _, places))) => Op::Shl.apply(bits, places),
                (Node::Binary(Op::And | Op::Or | Op::Xor, ..), _) => bits,
                (Node::Binary(Op::Add | Op::Sub | Op::Mul, ..), _) => mask(width(bits)),
                (Node::Select(test, ..), _) if test != operand => bits,
                _ => u64::MAX,
            };
            needed[operand.index()] |= wanted & graph.possible(operand);
        }
    }
    needed
}
