//! A graph of operations on bits, in which equal operations on equal inputs are one node.
//!
//! Slices and concatenations are only lists of bits. A signal is a node without inputs, so the
//! graph has no cycles. A clock edge is a value like any other, until `storage` has made
//! flip-flops of what depends on one.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// A constant, or one bit of a node's output.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

/// The lowest bit first.
pub type Bits = Vec<Bit>;

pub const ZERO: Bit = Bit(0);
pub const ONE: Bit = Bit(1);
/// High impedance.
pub const FLOATING: Bit = Bit(2);
/// `U`, `X`, `W` or `-`, which in hardware is zero.
pub const UNKNOWN: Bit = Bit(3);
const CONSTANTS: usize = 4;

impl Bit {
    pub fn is_constant(self) -> bool {
        (self.0 as usize) < CONSTANTS
    }

    /// Whether it is a constant other than zero and one.
    pub fn is_metavalue(self) -> bool {
        self == FLOATING || self == UNKNOWN
    }
}

/// `value` in two's complement.
pub fn number(value: i64, width: usize) -> Bits {
    (0..width).map(|at| if value >> at.min(63) & 1 == 1 { ONE } else { ZERO }).collect()
}

/// The value of `bits`, if they are a constant below 2^63.
pub fn value(bits: &[Bit]) -> Option<i64> {
    bits.iter().try_rfold(0_i64, |high, &bit| {
        high.checked_mul(2).filter(|_| bit == ZERO || bit == ONE).map(|it| it + i64::from(bit.0))
    })
}

/// `bits` cut or extended to `width`.
pub fn resize(bits: &[Bit], width: usize, signed: bool) -> Bits {
    let fill = bits.last().copied().filter(|_| signed).unwrap_or(ZERO);
    bits.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    /// The value of the signal with this index.
    Signal(usize),
    /// True at the moment when its input changes so.
    Edge {
        rising: bool,
    },
    /// The word at an address, in the memory with this index.
    Read(usize),
    /// Its inputs are one-hot selectors, the value if none is set, and a value for each.
    Select,
    Not,
    And,
    Or,
    Xor,
    /// Whether any bit of its input is set.
    Any,
    Equal,
    Less {
        signed: bool,
    },
    /// One of yosys's cells with the inputs `A` and perhaps `B`, whose meaning does not matter here.
    Other {
        cell: &'static str,
        signed: bool,
    },
}

#[derive(PartialEq, Eq, Hash)]
pub struct Operation {
    pub op: Op,
    pub inputs: Vec<Bits>,
    pub width: usize,
}

struct Node {
    operation: Rc<Operation>,
    first: u32,
    /// The clock edges that it depends on, in order.
    edges: Bits,
    depth: usize,
}

/// Bounds on the memory that the graph takes, and on the stack that a walk of it takes.
const MOST_BITS: usize = 1 << 26;
const MOST_NODES: usize = 500_000;
pub const DEEPEST: usize = 20_000;

#[derive(Default)]
pub struct Logic {
    nodes: Vec<Node>,
    /// The node of each bit that is no constant.
    owners: Vec<u32>,
    known: HashMap<Rc<Operation>, usize>,
    bits: usize,
    depth: usize,
}

impl Logic {
    /// The index of the node that drives `bit`, and which of its bits it is.
    pub fn owner(&self, bit: Bit) -> Option<(usize, usize)> {
        let node = self.owners[(bit.0 as usize).checked_sub(CONSTANTS)?] as usize;
        Some((node, (bit.0 - self.nodes[node].first) as usize))
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn operation(&self, node: usize) -> Rc<Operation> {
        self.nodes[node].operation.clone()
    }

    /// The operation that drives `bit`, and which of its bits it is.
    pub fn source(&self, bit: Bit) -> Option<(Rc<Operation>, usize)> {
        self.owner(bit).map(|(node, offset)| (self.operation(node), offset))
    }

    pub fn output(&self, node: usize) -> Bits {
        let Node { operation, first, .. } = &self.nodes[node];
        (*first..).take(operation.width).map(Bit).collect()
    }

    /// The clock edges that `bit` depends on.
    pub fn edges(&self, bit: Bit) -> &[Bit] {
        self.owner(bit).map_or(&[], |(node, _)| &self.nodes[node].edges)
    }

    /// Whether `bits` depend on any of `wanted`, which are in order.
    pub fn reads(&self, bits: &[Bit], wanted: &[Bit]) -> bool {
        let (mut waiting, mut seen) = (bits.to_vec(), HashSet::new());
        while let Some(bit) = waiting.pop() {
            if wanted.binary_search(&bit).is_ok() {
                return true;
            }
            if let Some((node, _)) = self.owner(bit).filter(|it| seen.insert(it.0)) {
                waiting.extend(self.nodes[node].operation.inputs.iter().flatten());
            }
        }
        false
    }

    /// Whether the graph has outgrown any design that Gatecade takes.
    pub fn is_too_large(&self) -> bool {
        self.bits > MOST_BITS || self.nodes.len() > MOST_NODES || self.depth > DEEPEST
    }

    /// `bits` in the longest runs that each are constants, or neighbours in one node's output.
    pub fn runs<'a>(&self, bits: &'a [Bit]) -> impl Iterator<Item = &'a [Bit]> + use<'a> {
        let node = |bit| self.owner(bit).map(|it| it.0);
        let runs =
            bits.chunk_by(|&a, &b| node(a) == node(b) && (a.is_constant() || a.0 + 1 == b.0));
        Vec::from_iter(runs).into_iter()
    }

    /// The result of an operation, which is a new node only if nothing simpler gives it.
    pub fn add(&mut self, op: Op, inputs: Vec<Bits>, width: usize) -> Bits {
        let mut operation = Operation { op, inputs, width };
        if let Some(result) = self.simplify(&mut operation) {
            return result;
        }
        if let Some(&node) = self.known.get(&operation) {
            return self.output(node);
        }
        let (index, first) = (self.nodes.len(), (self.owners.len() + CONSTANTS) as u32);
        let (mut edges, mut depth) = (Bits::new(), 0);
        for run in operation.inputs.iter().flat_map(|input| self.runs(input)) {
            if let Some((node, _)) = self.owner(run[0]) {
                edges.extend(&self.nodes[node].edges);
                depth = depth.max(self.nodes[node].depth + 1);
            }
        }
        edges.extend(matches!(op, Op::Edge { .. }).then_some(Bit(first)));
        edges.sort();
        edges.dedup();
        self.bits += width + operation.inputs.iter().map(Vec::len).sum::<usize>();
        self.depth = self.depth.max(depth);
        self.owners.extend(std::iter::repeat_n(index as u32, width));
        let operation = Rc::new(operation);
        self.known.insert(operation.clone(), index);
        self.nodes.push(Node { operation, first, edges, depth });
        self.output(index)
    }

    fn simplify(&self, Operation { op, inputs, width }: &mut Operation) -> Option<Bits> {
        let all = |bits: &Bits, constant: Bit| bits.iter().all(|&bit| bit == constant);
        let (weak, strong) = if *op == Op::And { (ONE, ZERO) } else { (ZERO, ONE) };
        match (*op, &inputs[..]) {
            _ if *width == 0 => Some(Bits::new()),
            (Op::Select, _) => self.simplify_selection(inputs),
            (Op::Not, [a]) if all(a, ZERO) => Some(vec![ONE; *width]),
            (Op::Not, [a]) if all(a, ONE) => Some(vec![ZERO; *width]),
            (Op::Not, [a]) => (a.iter())
                .map(|&bit| self.source(bit).filter(|it| it.0.op == Op::Not))
                .map(|source| source.map(|(inverter, offset)| inverter.inputs[0][offset]))
                .collect(),
            (Op::And | Op::Or, [a, b]) if all(a, strong) || all(b, weak) || a == b => {
                Some(a.clone())
            }
            (Op::And | Op::Or, [a, b]) if all(b, strong) || all(a, weak) => Some(b.clone()),
            (Op::Any, [a]) if a.len() == 1 => Some(a.clone()),
            (Op::Any | Op::Less { .. }, [a, ..]) if a.is_empty() => Some(vec![ZERO]),
            (Op::Equal, [a, b]) if a == b => Some(vec![ONE]),
            // No signal in hardware equals a metavalue.
            (Op::Equal, [a, b]) => {
                let differ = |(a, b): (&Bit, &Bit)| {
                    a != b
                        && (a.is_constant() && b.is_constant()
                            || a.is_metavalue()
                            || b.is_metavalue())
                };
                a.iter().zip(b).any(differ).then(|| vec![ZERO])
            }
            _ => None,
        }
    }

    fn simplify_selection(&self, inputs: &mut Vec<Bits>) -> Option<Bits> {
        // Inside one branch, a selection by the same selectors can only take that branch too.
        let selectors = inputs[0].clone();
        for (branch, value) in inputs.iter_mut().enumerate().skip(1) {
            for bit in value {
                if let Some((node, offset)) = self.owner(*bit)
                    && let inner = &self.nodes[node].operation
                    && inner.op == Op::Select
                    && inner.inputs[0] == selectors
                {
                    *bit = inner.inputs[branch][offset];
                }
            }
        }
        if let Some(case) = selectors.iter().position(|&selector| selector == ONE) {
            return Some(inputs.swap_remove(case + 2));
        }
        let cases = selectors.into_iter().zip(inputs.split_off(2));
        let (selectors, values): (Bits, Vec<Bits>) = cases
            .filter(|(selector, value)| !selector.is_constant() && *value != inputs[1])
            .unzip();
        inputs[0] = selectors;
        inputs.extend(values);
        inputs[0].is_empty().then(|| inputs[1].clone())
    }

    pub fn not(&mut self, a: Bit) -> Bit {
        self.add(Op::Not, vec![vec![a]], 1)[0]
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.add(Op::And, vec![vec![a], vec![b]], 1)[0]
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        self.add(Op::Or, vec![vec![a], vec![b]], 1)[0]
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        self.add(Op::Equal, vec![a.to_vec(), b.to_vec()], 1)[0]
    }

    pub fn less(&mut self, a: &[Bit], b: &[Bit], signed: bool) -> Bit {
        self.add(Op::Less { signed }, vec![a.to_vec(), b.to_vec()], 1)[0]
    }

    pub fn choose(&mut self, condition: Bit, then: &[Bit], otherwise: &[Bit]) -> Bits {
        self.add(Op::Select, vec![vec![condition], otherwise.to_vec(), then.to_vec()], then.len())
    }

    /// One of yosys's cells, with a result as wide as `a`.
    pub fn cell(&mut self, cell: &'static str, signed: bool, a: &[Bit], b: &[Bit]) -> Bits {
        self.add(Op::Other { cell, signed }, vec![a.to_vec(), b.to_vec()], a.len())
    }
}

/// Rebuilds logic with other bits in place of some that depend on a clock edge.
pub struct Substitution {
    bits: HashMap<Bit, Bit>,
    /// What becomes of every edge that is not among `bits`.
    other_edges: Option<Bit>,
    rebuilt: HashMap<usize, Bits>,
}

impl Substitution {
    pub fn of(bits: HashMap<Bit, Bit>) -> Self {
        Self { bits, other_edges: None, rebuilt: HashMap::new() }
    }

    /// Gives values at the moment of `edges`, or with none, at any time between edges.
    pub fn at(edges: impl Iterator<Item = Bit>) -> Self {
        Self { other_edges: Some(ZERO), ..Self::of(edges.map(|it| (it, ONE)).collect()) }
    }

    pub fn apply(&mut self, logic: &mut Logic, bits: &[Bit]) -> Bits {
        bits.iter().map(|&bit| self.bit(logic, bit)).collect()
    }

    fn bit(&mut self, logic: &mut Logic, bit: Bit) -> Bit {
        let Some((node, offset)) = logic.owner(bit).filter(|_| !logic.edges(bit).is_empty()) else {
            return bit;
        };
        if let Some(&known) = self.bits.get(&bit).or(self.rebuilt.get(&node).map(|it| &it[offset]))
        {
            return known;
        }
        let old = logic.operation(node);
        if let Op::Edge { .. } = old.op {
            return self.other_edges.unwrap_or(bit);
        }
        let inputs = old.inputs.iter().map(|input| self.apply(logic, input)).collect();
        self.rebuilt.entry(node).or_insert(logic.add(old.op, inputs, old.width))[offset]
    }
}
