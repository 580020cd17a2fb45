//! Works out, bit by bit, what a flip-flop's asynchronous input makes of it.

use std::collections::HashMap;

use crate::netlist::{Graph, Net, Node, Op, source};

/// How many multiplexers deep a value is followed.
const DEEPEST: usize = 64;

/// When one bit is set and when it is cleared. At other times it keeps its value.
#[derive(Clone, Copy, PartialEq)]
pub struct Forcing {
    pub set: Net,
    pub clear: Net,
}

/// Follows the multiplexers before one flip-flop's asynchronous input.
pub struct Search<'a> {
    graph: &'a mut Graph,
    /// The flip-flop's word and its bit.
    own: (Net, u32),
    known: HashMap<(Net, u32), Forcing>,
    /// The nets at which it ended that are neither constants nor the flip-flop itself.
    pub loaded: Vec<Net>,
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a mut Graph, own: (Net, u32)) -> Self {
        Self { graph, own, known: HashMap::new(), loaded: Vec::new() }
    }

    /// What the flip-flop does while it follows `value`.
    pub fn forcing(&mut self, value: Net) -> Forcing {
        self.follow(value, self.own.1, 0)
    }

    fn follow(&mut self, net: Net, bit: u32, depth: usize) -> Forcing {
        let from = source(self.graph, net, bit);
        let [zero, one] = [0, 1].map(|it| self.graph.constant(it));
        let plain = match from.bit {
            None => Forcing { set: zero, clear: one },
            Some(place) if place == self.own && !from.flipped => Forcing { set: zero, clear: zero },
            Some(place) if self.known.contains_key(&place) => self.known[&place],
            Some((base, bit)) => {
                let forcing = match self.graph.node(base) {
                    Node::Select(test, a, b) if depth < DEEPEST && !from.flipped => {
                        let [a, b] = [a, b].map(|arm| self.follow(arm, bit, depth + 1));
                        let set = self.graph.select(test, a.set, b.set);
                        Forcing { set, clear: self.graph.select(test, a.clear, b.clear) }
                    }
                    _ => {
                        self.loaded.push(base);
                        let lowered = self.graph.with(Op::Shr, base, bit.into());
                        let set = self.graph.with(Op::And, lowered, 1);
                        Forcing { set, clear: self.graph.not(set) }
                    }
                };
                *self.known.entry((base, bit)).or_insert(forcing)
            }
        };
        if from.flipped { Forcing { set: plain.clear, clear: plain.set } } else { plain }
    }
}
