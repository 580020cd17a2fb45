//! Copies a finished netlist into one that is being built.

use super::{Builder, Bus, Loop, Net, Netlist, Role, Signal};

impl Builder {
    /// Copies `part`, whose signals go under `prefix`. `input` gives the value of each of its
    /// inputs by its index. Returns the value of each of its signals.
    pub fn import(
        &mut self,
        part: &Netlist,
        prefix: &str,
        input: impl Fn(usize) -> Option<Bus>,
    ) -> Vec<Bus> {
        let (first_state, first_memory) = (self.netlist.states.len(), self.netlist.memories.len());
        let mut new: Vec<Option<Net>> = vec![None; part.graph.len()];
        for (index, nets) in part.values.iter().enumerate() {
            let words = input(index).map(|bus| self.graph.words(&bus, 64)).unwrap_or_default();
            nets.iter().zip(words).for_each(|(net, word)| new[net.index()] = Some(word));
        }
        let zero = self.graph.constant(0);
        for net in part.graph.nets() {
            let moved = |net: Net| new[net.index()].unwrap_or(zero);
            let copy = part.copy(net, &mut self.graph, (first_state, first_memory), moved);
            new[net.index()].get_or_insert(copy);
        }
        let mut copy = Netlist { graph: super::Graph::default(), ..part.clone() };
        copy.roots().for_each(|net| *net = new[net.index()].unwrap_or(zero));

        let under = |path: &String| format!("{prefix}{path}");
        copy.memories.iter_mut().for_each(|memory| memory.path = under(&memory.path));
        copy.plls.iter_mut().for_each(|pll| pll.path = under(&pll.path));
        self.netlist.plls.extend(copy.plls);
        self.netlist.states.extend(copy.states);
        self.netlist.memories.extend(copy.memories);
        let moved = |it: &Loop| Loop {
            state: first_state + it.state,
            names: it.names.iter().map(under).collect(),
        };
        self.netlist.loops.extend(copy.loops.iter().map(moved));
        self.netlist.block_outputs.extend(copy.block_outputs.iter().map(under));
        let mut values = Vec::new();
        for (signal, nets) in copy.signals.into_iter().zip(copy.values) {
            let (path, value) =
                (under(&signal.path), Bus::of_words(signal.kind.width, |word, _| nets[word]));
            // The host has a signal of its own for each port that it connects.
            if signal.role == Role::Inner || self.netlist.signals.iter().all(|it| it.path != path) {
                let role = if signal.role == Role::Constant { Role::Constant } else { Role::Inner };
                self.name(Signal { path, role, ..signal }, &value);
            }
            values.push(value);
        }
        values
    }
}
