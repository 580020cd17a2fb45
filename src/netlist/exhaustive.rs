//! Shows that a signal is constant by trying every value of what it depends on.

use std::collections::HashMap;

use super::{Net, Netlist, Node, mask};

/// The operations that one search may evaluate.
const MOST_STEPS: u64 = 1 << 22;

impl Netlist {
    /// Whether every bit of `signal` is high, whatever the inputs and registers hold.
    /// The answer is no if it depends on too many of them to try.
    pub fn is_always_all_ones(&self, signal: usize) -> bool {
        let (graph, width) = (&self.graph, self.signals[signal].kind.width);
        let cone = graph.cone(self.values[signal].iter().copied());
        let mut wanted = vec![0; graph.len()];
        self.values[signal].iter().for_each(|net| wanted[net.index()] = u64::MAX);
        let mut free: Vec<(Net, u32)> = Vec::new();
        for &net in cone.iter().rev() {
            let bits = wanted[net.index()] & graph.possible(net);
            if matches!(graph.node(net), Node::State(_) | Node::Read(..)) {
                free.extend((0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| (net, bit)));
            } else if bits != 0 {
                graph.sources(net, bits).into_iter().for_each(|it| wanted[it.0.index()] |= it.1);
            }
        }
        if free.len() > 22 || (cone.len() as u64) << free.len() > MOST_STEPS {
            return false;
        }
        let mut values = vec![0; graph.len()];
        (0..1_u64 << free.len()).all(|choice| {
            let mut leaves = HashMap::<Net, u64>::new();
            for (place, &(net, bit)) in free.iter().enumerate() {
                *leaves.entry(net).or_default() |= (choice >> place & 1) << bit;
            }
            for &net in &cone {
                let of = |net: Net| values[net.index()];
                values[net.index()] = match graph.node(net) {
                    Node::Constant(value) => value,
                    Node::Binary(op, a, b) => op.apply(of(a), of(b)),
                    Node::Select(test, a, b) => of(if of(test) != 0 { a } else { b }),
                    _ => leaves.get(&net).copied().unwrap_or(0),
                };
            }
            let mut words = self.values[signal].iter().zip((0..width).step_by(64));
            words.all(|(net, first)| values[net.index()] == mask(width - first))
        })
    }
}
