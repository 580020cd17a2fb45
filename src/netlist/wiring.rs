//! Looks through slices, joins and inversions, to the bit that a net's bit is wired to.

use super::graph::{Graph, Net, Node, Op};

/// Where one bit of a net comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// A net and one of its bits, or nothing for a constant.
    pub bit: Option<(Net, u32)>,
    /// The bit is inverted, or the constant is one.
    pub flipped: bool,
}

/// Where `bit` of `net` comes from.
pub fn source(graph: &Graph, mut net: Net, mut bit: u32) -> Source {
    let mut flipped = false;
    loop {
        let has = |net: Net| graph.possible(net).unbounded_shr(bit) & 1 == 1;
        (net, bit) = match (graph.node(net), graph.by_constant(net)) {
            _ if !has(net) => return Source { bit: None, flipped },
            (Node::Constant(_), _) => return Source { bit: None, flipped: !flipped },
            (_, Some((Op::And, inner, _))) => (inner, bit),
            (_, Some((Op::Shl, inner, places))) => (inner, bit - places as u32),
            (_, Some((Op::Shr, inner, places))) => (inner, bit + places as u32),
            (_, Some((Op::Xor, inner, flips))) => {
                flipped ^= flips >> bit & 1 == 1;
                (inner, bit)
            }
            (Node::Binary(Op::Or, a, b), _) if !has(a) => (b, bit),
            (Node::Binary(Op::Or, a, b), _) if !has(b) => (a, bit),
            _ => return Source { bit: Some((net, bit)), flipped },
        }
    }
}
