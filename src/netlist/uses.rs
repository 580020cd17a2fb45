//! Finds, bit by bit, what a value depends on.
//!
//! It errs only one way: a bit that it calls unused is unused.

use super::Netlist;
use super::graph::{Graph, Net, Node, Op, smear};

const ALL: u64 = u64::MAX;

impl Graph {
    /// The bits of its operands on which the `wanted` bits of `net` depend.
    pub(super) fn sources(&self, net: Net, wanted: u64) -> Vec<(Net, u64)> {
        match self.node(net) {
            Node::Constant(_) | Node::Wire(_) | Node::State(_) => Vec::new(),
            Node::Binary(op, a, b) => match (op, self.value(b)) {
                (Op::Or, Some(ones)) => vec![(a, wanted & !ones)],
                (Op::And | Op::Or | Op::Xor, _) => vec![(a, wanted), (b, wanted)],
                // A carry only ever moves up.
                (Op::Add | Op::Sub | Op::Mul, _) => vec![(a, smear(wanted)), (b, smear(wanted))],
                (Op::Shl, Some(places)) => vec![(a, Op::Shr.apply(wanted, places))],
                (Op::Shr, Some(places)) => vec![(a, Op::Shl.apply(wanted, places))],
                _ => vec![(a, ALL), (b, ALL)],
            },
            Node::Select(test, a, b) => vec![(test, ALL), (a, wanted), (b, wanted)],
            Node::Read(_, address) => vec![(address, ALL)],
        }
    }
}

impl Netlist {
    /// For each net, the bits that can ever change one of `outputs`. One that is never set cannot.
    pub fn heeded(&self, outputs: impl Iterator<Item = Net>) -> Vec<u64> {
        let mut heeded = vec![0; self.graph.len()];
        let mut waiting = Vec::from_iter(outputs.map(|net| (net, ALL)));
        while let Some((net, bits)) = waiting.pop() {
            let new = bits & self.graph.possible(net) & !heeded[net.index()];
            if new != 0 {
                heeded[net.index()] |= new;
                waiting.extend(self.graph.sources(net, new));
                waiting.extend(self.earlier_sources(net, new));
            }
        }
        heeded
    }

    /// If `net` is a register or a memory's cell, what has put the `wanted` bits there.
    fn earlier_sources(&self, net: Net, wanted: u64) -> Vec<(Net, u64)> {
        match self.graph.node(net) {
            Node::State(index) => {
                let updates = self.states[index].edge.iter().chain(&self.states[index].level);
                updates.flat_map(|it| [(it.trigger, ALL), (it.value, wanted)]).collect()
            }
            Node::Read(index, _) => {
                let writes = self.memories[index].writes.iter().flat_map(|it| {
                    [(it.clock, ALL), (it.enable, ALL), (it.address, ALL), (it.data, wanted)]
                });
                writes.collect()
            }
            _ => Vec::new(),
        }
    }
}
