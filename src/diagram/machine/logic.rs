//! What is left of a machine's logic once its state, or an input, is known.

use std::collections::HashMap;

use super::{Input, Machine, wires};
use crate::netlist::{Graph, Net, Node, Op, Type};

/// Each pass takes a value through one more latch.
const MOST_PASSES: usize = 64;

/// A small graph of its own, whose states are its `leaves`.
#[derive(Default)]
pub struct Logic {
    pub graph: Graph,
    pub leaves: Vec<Leaf>,
    /// Where each of the machine's nets went.
    moved: HashMap<Net, Net>,
    held: Option<Held>,
}

pub struct Leaf {
    pub input: Input,
    pub net: Net,
    pub origin: Origin,
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// One of the machine's nets.
    Net(Net),
    /// How the value of the leaf's name stands to this one: 0 below, 1 equal, 2 above.
    Order(String),
    /// The parity of another leaf.
    Parity,
    /// The bit of another leaf that a third one chooses.
    Indexed,
}

/// One bit of one of the machine's nets, held at a level.
#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    pub net: Net,
    pub bit: u32,
    pub level: bool,
}

impl Logic {
    /// The net that stands for one of the roots that this was made for.
    pub fn of(&self, root: Net) -> Net {
        self.moved[&root]
    }

    pub fn leaf(&self, net: Net) -> Option<&Leaf> {
        if let Node::State(leaf) = self.graph.node(net) { Some(&self.leaves[leaf]) } else { None }
    }

    pub fn add_leaf(&mut self, input: Input, origin: Origin, possible: u64) -> Net {
        let same = |it: &&Leaf| it.origin == origin && it.input.name == input.name;
        if let Some(leaf) = self.leaves.iter().find(same) {
            return leaf.net;
        }
        let net = self.graph.state(self.leaves.len(), possible);
        self.leaves.push(Leaf { input, net, origin });
        net
    }

    /// The leaves that `roots` read, each with the bits that matter.
    pub fn read_by(&self, roots: &[Net]) -> Vec<(&Leaf, u64)> {
        let needed = wires::needed(&self.graph, roots);
        let leaves = self.leaves.iter().map(|leaf| (leaf, needed[leaf.net.index()]));
        leaves.filter(|leaf| leaf.1 != 0).collect()
    }
}

impl Machine<'_> {
    /// The logic behind `roots`, in the state `code` if there is one.
    pub fn logic(&self, roots: &[Net], code: Option<u64>, held: Option<Held>) -> Logic {
        let cone = self.cone(roots);
        let mut logic = Logic { held, ..Logic::default() };
        let has_latch = cone.iter().any(|&net| self.latch(net).is_some());
        for _ in 0..if has_latch { MOST_PASSES } else { 1 } {
            let mut changed = false;
            for &net in &cone {
                let new = self.copy(net, &mut logic, code);
                changed |= logic.moved.insert(net, new) != Some(new);
            }
            if !changed {
                break;
            }
        }
        logic
    }

    fn copy(&self, net: Net, logic: &mut Logic, code: Option<u64>) -> Net {
        if let Some(&input) = self.opposites.get(&net) {
            let input = self.input(input, logic);
            return logic.graph.not(input);
        }
        match self.graph.node(net) {
            Node::State(_) => self.stored(net, logic, code),
            _ if self.inputs.contains_key(&net) => self.input(net, logic),
            Node::Binary(op, a, b) => {
                let (a, b) = (logic.of(a), logic.of(b));
                let new = logic.graph.binary(op, a, b);
                code.and_then(|_| logic.in_one_word(new)).unwrap_or(new)
            }
            Node::Select(test, a, b) => {
                let [test, a, b] = [test, a, b].map(|net| logic.of(net));
                logic.graph.select(test, a, b)
            }
            Node::Read(index, address) => {
                let (memory, address) = (&self.netlist.memories[index], logic.of(address));
                match logic.graph.value(address) {
                    _ if !memory.writes.is_empty() => self.input(net, logic),
                    Some(address) => logic.graph.constant(memory.cells[address as usize]),
                    None => logic.graph.read(index, memory, address),
                }
            }
            _ => logic.graph.constant(self.graph.possible(net)),
        }
    }

    /// An input, a flip-flop or a latch.
    fn stored(&self, net: Net, logic: &mut Logic, code: Option<u64>) -> Net {
        let mut value = self.input(net, logic);
        if let Some(latch) = self.latch(net) {
            if let Some(code) = code.filter(|_| self.latches_next_state(net)) {
                value = logic.graph.constant(code & self.graph.possible(net));
            }
            let [open, new] = [latch.trigger, latch.value].map(|it| logic.moved.get(&it).copied());
            // Until a later pass knows better, as a loop needs something to start from.
            let zero = logic.graph.constant(0);
            return open.zip(new).map_or(zero, |(open, new)| logic.graph.select(open, new, value));
        }
        let Some(code) = code else { return value };
        let (mut bits, mut levels) = (0, 0);
        for (place, source) in self.register.bits.iter().enumerate() {
            if let Some((_, bit)) = source.bit.filter(|it| it.0 == net) {
                bits |= 1 << bit;
                levels |= (code >> place & 1) << bit;
            }
        }
        overwrite(&mut logic.graph, value, bits, levels)
    }

    /// Whether `net` is a `next_state` that some branch forgets. It holds the present state then,
    /// since that is what it last gave the register.
    pub fn latches_next_state(&self, net: Net) -> bool {
        let mut arms = vec![self.next];
        while let Some(arm) = arms.pop() {
            match self.graph.node(arm) {
                _ if arm == net => return self.latch(net).is_some(),
                Node::Select(_, a, b) if arm > net => arms.extend([a, b]),
                _ => {}
            }
        }
        false
    }

    /// The leaf for one of the machine's nets.
    fn input(&self, net: Net, logic: &mut Logic) -> Net {
        let possible = self.graph.possible(net);
        let input = self.inputs.get(&net).cloned().unwrap_or_else(|| Input {
            name: self.name_of_part(net),
            kind: Type::bits(wires::width(possible)),
            is_port: self.reads.get(net.index()).is_some_and(|it| it.port),
            place: usize::MAX,
        });
        let leaf = logic.add_leaf(input, Origin::Net(net), possible);
        logic.held.filter(|held| held.net == net).map_or(leaf, |Held { bit, level, .. }| {
            overwrite(&mut logic.graph, leaf, 1 << bit, u64::from(level) << bit)
        })
    }

    /// A name for a memory's cell, or for flip-flops that are only a part of some signal.
    fn name_of_part(&self, net: Net) -> String {
        if let Node::Read(memory, address) = self.graph.node(net) {
            let address = match (self.graph.value(address), self.inputs.get(&address)) {
                (Some(address), _) => address.to_string(),
                (_, input) => input.map_or("…", |it| &it.name).to_owned(),
            };
            return format!("{}[{address}]", self.netlist.memories[memory].path);
        }
        let mut signals = self.netlist.signals.iter().zip(&self.netlist.values);
        let found = signals.find_map(|(signal, words)| {
            let (word, run) = words.iter().zip(0..).find_map(|(&part, word)| {
                Some((
                    word,
                    wires::runs(&self.graph, part).0.into_iter().find(|it| it.base == net)?,
                ))
            })?;
            Some(super::phrase::slice(&signal.path, 64 * word + run.to, run.width))
        });
        found.unwrap_or_else(|| format!("register_{}", net.index()))
    }
}

/// `net` with its `bits` replaced by `levels`.
fn overwrite(graph: &mut Graph, net: Net, bits: u64, levels: u64) -> Net {
    let rest = graph.with(Op::And, net, !bits);
    graph.with(Op::Or, rest, levels)
}
