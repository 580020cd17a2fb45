//! An and-inverter graph: logic as two-input AND gates, whose inputs may be inverted.

use std::collections::HashMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// A node or its inverse, numbered as in the AIGER format: twice the node, plus one if inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal(u32);

impl Literal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of_node(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub fn constant(level: bool) -> Self {
        Self(level.into())
    }

    pub fn code(self) -> u32 {
        self.0
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_constant(self) -> bool {
        self.node() == 0
    }

    pub fn inverted_if(self, inverts: bool) -> Self {
        Self(self.0 ^ u32::from(inverts))
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

/// Node 0 is the constant. Any other is a leaf, or a gate that comes after both of its operands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Aig {
    gates: Vec<Option<[Literal; 2]>>,
    /// Finds a gate that is there already.
    #[serde(skip)]
    known: HashMap<[Literal; 2], Literal>,
}

impl Default for Aig {
    fn default() -> Self {
        Self { gates: vec![None], known: HashMap::new() }
    }
}

impl Aig {
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    /// The operands of `node`, if it is a gate.
    pub fn gate(&self, node: usize) -> Option<[Literal; 2]> {
        self.gates[node]
    }

    /// A new input, or the output of a new flip-flop.
    pub fn leaf(&mut self) -> Literal {
        self.gates.push(None);
        Literal::of_node(self.len() - 1)
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        let (a, b) = (a.min(b), a.max(b));
        let inner = self.gate(b.node()).unwrap_or([Literal::TRUE; 2]);
        if a == Literal::FALSE || a == !b {
            Literal::FALSE
        } else if a == Literal::TRUE || a == b || !b.is_inverted() && inner.contains(&a) {
            b
        } else if inner.contains(&!a) {
            // `a` makes the gate of `b` false.
            if b.is_inverted() { a } else { Literal::FALSE }
        } else {
            *self.known.entry([a, b]).or_insert_with(|| {
                self.gates.push(Some([a, b]));
                Literal::of_node(self.gates.len() - 1)
            })
        }
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        self.select(a.min(b), !a.max(b), a.max(b))
    }

    /// `a` if `test`, or else `b`.
    pub fn select(&mut self, test: Literal, a: Literal, b: Literal) -> Literal {
        if a == b {
            return a;
        }
        let (a, b) = (self.and(test, a), self.and(!test, b));
        self.or(a, b)
    }

    pub fn any(&mut self, literals: &[Literal]) -> Literal {
        literals.iter().fold(Literal::FALSE, |so_far, &it| self.or(so_far, it))
    }

    /// For each node, whether one of `roots` depends on it. `behind` leads on from a leaf.
    pub fn cone(
        &self,
        roots: impl IntoIterator<Item = Literal>,
        behind: impl Fn(usize) -> Option<Literal>,
    ) -> Vec<bool> {
        let (mut is_needed, mut waiting) = (vec![false; self.len()], Vec::from_iter(roots));
        while let Some(node) = waiting.pop().map(Literal::node) {
            if !std::mem::replace(&mut is_needed[node], true) {
                match self.gate(node) {
                    Some(operands) => waiting.extend(operands),
                    None => waiting.extend(behind(node)),
                }
            }
        }
        is_needed
    }
}

/// Copies logic from one graph into another, as far as it is asked for.
pub struct Copier<'a> {
    from: &'a Aig,
    /// What each node has become.
    moved: Vec<Option<Literal>>,
}

impl<'a> Copier<'a> {
    /// A leaf that is not [`set`](Self::set) is false.
    pub fn new(from: &'a Aig) -> Self {
        Self { from, moved: vec![None; from.len()] }
    }

    pub fn set(&mut self, leaf: Literal, value: Literal) {
        self.moved[leaf.node()] = Some(value);
    }

    fn get(&self, literal: Literal) -> Option<Literal> {
        Some(self.moved[literal.node()]?.inverted_if(literal.is_inverted()))
    }

    pub fn copy(&mut self, root: Literal, into: &mut Aig) -> Literal {
        // Logic can be deeper than the call stack.
        let mut waiting = Vec::new();
        loop {
            if let Some(copy) = self.get(root) {
                return copy;
            }
            let node = waiting.pop().unwrap_or(root.node());
            let [a, b] = self.from.gate(node).unwrap_or([Literal::FALSE; 2]);
            match (self.get(a), self.get(b)) {
                _ if a.is_constant() => self.moved[node] = Some(Literal::FALSE),
                (Some(a), Some(b)) => self.moved[node] = Some(into.and(a, b)),
                (None, _) => waiting.extend([node, a.node()]),
                (_, None) => waiting.extend([node, b.node()]),
            }
        }
    }
}
