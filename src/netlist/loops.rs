//! Finds logic that feeds itself.

use std::collections::HashMap;
use std::hash::Hash;

use super::graph::{Net, Node};
use super::{Loop, Netlist};

/// `roots` and all that they come from, each after its `sources`; or else the first loop.
pub(super) fn sort<T: Copy + Eq + Hash>(
    roots: Vec<T>,
    sources: impl Fn(T) -> Vec<T>,
) -> Result<Vec<T>, Vec<T>> {
    let (mut order, mut is_done) = (Vec::new(), HashMap::new());
    // Logic can be deeper than the call stack, so the way down is kept here.
    let (mut path, mut waiting) = (Vec::new(), vec![roots]);
    while let Some(siblings) = waiting.last_mut() {
        let Some(item) = siblings.pop() else {
            waiting.pop();
            if let Some(item) = path.pop() {
                is_done.insert(item, true);
                order.push(item);
            }
            continue;
        };
        match is_done.get(&item) {
            Some(true) => {}
            Some(false) => return Err(path.into_iter().skip_while(|step| *step != item).collect()),
            None => {
                is_done.insert(item, false);
                path.push(item);
                waiting.push(sources(item));
            }
        }
    }
    Ok(order)
}

impl Netlist {
    /// The loops in which some bit depends on itself. One bit of a word may well feed another,
    /// as in a chain of carries, and that is no loop on a chip.
    pub fn true_loops(&self) -> impl Iterator<Item = &Loop> {
        let cut = |state: usize| self.loops.iter().find(|found| found.state == state);
        let driver = |found: &Loop, bits| {
            self.states[found.state].level.map_or(Vec::new(), |it| self.bits(it.value, bits))
        };
        let sources = move |(net, bit): (Net, u32)| match self.graph.node(net) {
            Node::State(state) => cut(state).map_or(Vec::new(), |found| driver(found, 1 << bit)),
            _ => (self.graph.sources(net, 1 << bit).into_iter())
                .flat_map(|(source, bits)| self.bits(source, bits))
                .collect(),
        };
        // The first search goes through every cut. The later ones each keep to their own.
        let round =
            sort(self.loops.iter().flat_map(|it| driver(it, u64::MAX)).collect(), sources).err();
        let first = round.into_iter().flatten().find_map(|(net, _)| match self.graph.node(net) {
            Node::State(state) => cut(state),
            _ => None,
        });
        let alone = move |found: &&Loop| {
            let is_other =
                |net| matches!(self.graph.node(net), Node::State(state) if state != found.state);
            sort(
                driver(found, u64::MAX),
                |bit| if is_other(bit.0) { Vec::new() } else { sources(bit) },
            )
            .is_err()
        };
        let others =
            self.loops.iter().filter(move |it| first.is_some_and(|first| first.state != it.state));
        first.into_iter().chain(others.filter(alone))
    }

    /// Those of the `wanted` bits of `net` that can be set.
    fn bits(&self, net: Net, wanted: u64) -> Vec<(Net, u32)> {
        let live = self.graph.possible(net) & wanted;
        (0..64).filter(|bit| live >> bit & 1 == 1).map(|bit| (net, bit)).collect()
    }
}
