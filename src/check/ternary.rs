//! Follows unknown values through a circuit, as a Verilog simulator follows `x`.

use super::aig::{Aig, Literal};
use super::machine::Latch;

/// A bit of three-valued logic.
#[derive(Clone, Copy)]
pub struct Ternary {
    /// Its value if every `x` is zero, as it is in the engine.
    pub value: Literal,
    pub is_unknown: Literal,
}

/// A circuit in which each node has become a [`Ternary`].
pub struct Expansion {
    pub aig: Aig,
    /// The circuit's own in their order, and then one for each of them that can be unknown.
    pub latches: Vec<Latch>,
    nodes: Vec<Ternary>,
}

impl Expansion {
    /// The leaf `unknown` of `circuit` is `x`.
    pub fn new(circuit: &Aig, latches: &[Latch], unknown: Literal) -> Self {
        let can_be_unknown = reached_from(unknown, circuit, latches);
        let known = |value| Ternary { value, is_unknown: Literal::FALSE };
        let (aig, nodes) = (Aig::default(), vec![known(Literal::FALSE)]);
        let mut new = Self { aig, latches: Vec::new(), nodes };
        for (node, &can_be_unknown) in can_be_unknown.iter().enumerate().skip(1) {
            let bit = match circuit.gate(node) {
                Some([a, b]) => new.and(new.of(a), new.of(b)),
                None if node == unknown.node() => {
                    Ternary { value: Literal::FALSE, is_unknown: Literal::TRUE }
                }
                None if can_be_unknown => {
                    Ternary { value: new.aig.leaf(), is_unknown: new.aig.leaf() }
                }
                None => known(new.aig.leaf()),
            };
            new.nodes.push(bit);
        }
        let pairs = latches.iter().map(|it| (new.of(it.now), new.of(it.next), it.initial));
        let values = pairs.clone().map(|(now, next, initial)| Latch {
            now: now.value,
            next: next.value,
            initial,
        });
        let flags = pairs.map(|(now, next, _)| Latch {
            now: now.is_unknown,
            next: next.is_unknown,
            initial: false,
        });
        new.latches = values.chain(flags.filter(|flag| !flag.now.is_constant())).collect();
        new
    }

    /// What a literal of the circuit has become.
    pub fn of(&self, literal: Literal) -> Ternary {
        let bit = self.nodes[literal.node()];
        Ternary { value: bit.value.inverted_if(literal.is_inverted()), ..bit }
    }

    /// It is unknown if an operand is, and neither is known to be zero.
    fn and(&mut self, a: Ternary, b: Ternary) -> Ternary {
        let value = self.aig.and(a.value, b.value);
        let either = self.aig.or(a.is_unknown, b.is_unknown);
        let is_unknown = [a, b].into_iter().fold(either, |so_far, operand| {
            let can_be_one = self.aig.or(operand.value, operand.is_unknown);
            self.aig.and(so_far, can_be_one)
        });
        Ternary { value, is_unknown }
    }
}

/// For each node, whether it depends on `leaf`, at once or through latches.
fn reached_from(leaf: Literal, circuit: &Aig, latches: &[Latch]) -> Vec<bool> {
    let mut readers = vec![Vec::new(); circuit.len()];
    for (node, gate) in (0..circuit.len()).filter_map(|node| Some((node, circuit.gate(node)?))) {
        gate.iter().for_each(|operand| readers[operand.node()].push(node));
    }
    latches.iter().for_each(|latch| readers[latch.next.node()].push(latch.now.node()));
    let (mut is_reached, mut waiting) = (vec![false; circuit.len()], vec![leaf.node()]);
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            waiting.extend(&readers[node]);
        }
    }
    is_reached
}
