//! One design, bit by bit: its netlist as gates and flip-flops.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::aig::{Aig, Copier, Literal};
use super::ports::Port;
use super::words::{self, Word};
use crate::netlist::{Memory, Net, Netlist, Node, Op, Update};
use crate::{Error, Result};

/// `docs/check.md` states this limit. A bit of RAM takes about eight.
const MOST_GATES: usize = 1_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Gates {
    pub aig: Aig,
    pub ports: Vec<Port>,
    /// The bits of each port, lowest first. Those of an input are leaves.
    pub bits: Vec<Vec<Literal>>,
    pub storage: Vec<StoredBit>,
    /// The leaf that stands for each `x` of the source.
    pub unknown: Literal,
    /// The numbers that its logic mentions.
    pub constants: BTreeSet<u64>,
}

/// A flip-flop, a latch, or one bit of a RAM.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredBit {
    pub now: Literal,
    pub initial: bool,
    /// A later one outranks an earlier one.
    pub writes: Vec<EdgeWrite>,
    /// It outranks every edge.
    pub load: Option<LevelLoad>,
}

/// The bit takes `value` when `clock` rises, if `enable` is high.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct EdgeWrite {
    pub clock: Literal,
    pub enable: Literal,
    pub value: Literal,
}

/// The bit follows `value` while `enable` is high: an asynchronous reset, or an open latch.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LevelLoad {
    pub enable: Literal,
    pub value: Literal,
}

impl Gates {
    /// Each of `ports` comes with the index of its signal.
    pub fn new(netlist: &Netlist, ports: Vec<(Port, usize)>) -> Result<Self> {
        let mut by_name = Vec::from_iter(ports.iter().filter(|(port, _)| port.is_input));
        by_name.sort_by_key(|(port, _)| port.name.to_lowercase());
        let inputs = by_name.iter().flat_map(|(_, signal)| &netlist.values[*signal]);
        let mut lowering = Lowering::new(netlist, &Vec::from_iter(inputs.copied()))?;
        let mut storage = lowering.registers();
        for (index, memory) in netlist.memories.iter().enumerate() {
            storage.extend(lowering.memory_bits(index, memory)?);
        }
        let bits_of = |signal: usize| {
            let words = netlist.values[signal].iter().flat_map(|&net| lowering.word(net));
            Vec::from_iter(words.take(netlist.signals[signal].kind.width as usize))
        };
        let bits = ports.iter().map(|(_, signal)| bits_of(*signal)).collect();
        let unknown = crate::hdl::unknown_signal(netlist).map(|signal| bits_of(signal)[0]);
        let mut gates = Self {
            unknown: unknown.unwrap_or_else(|| lowering.aig.leaf()),
            aig: lowering.aig,
            ports: ports.into_iter().map(|(port, _)| port).collect(),
            bits,
            storage,
            constants: netlist.graph.nets().filter_map(|net| netlist.graph.value(net)).collect(),
        };
        gates.remove_false_loops();
        Ok(gates)
    }

    /// The netlist cuts a word that feeds itself, such as a chain of carries, with a latch that
    /// is always open. Where no single bit feeds itself, that latch is only a wire.
    fn remove_false_loops(&mut self) {
        let wire =
            |bit: &StoredBit| bit.load.filter(|it| it.enable == Literal::TRUE).map(|it| it.value);
        let mut cuts =
            Vec::from_iter(self.storage.iter().filter_map(|it| Some((it.now, wire(it)?))));
        if cuts.is_empty() {
            return;
        }
        let old = std::mem::take(&mut self.aig);
        let mut wires = Vec::new();
        loop {
            let mut is_behind_cut = vec![false; old.len()];
            cuts.iter().for_each(|(leaf, _)| is_behind_cut[leaf.node()] = true);
            for (node, [a, b]) in (0..old.len()).filter_map(|node| Some((node, old.gate(node)?))) {
                is_behind_cut[node] = is_behind_cut[a.node()] || is_behind_cut[b.node()];
            }
            let before = wires.len();
            wires.extend(cuts.extract_if(.., |(_, value)| !is_behind_cut[value.node()]));
            if wires.len() == before {
                break;
            }
        }
        let mut copier = Copier::new(&old);
        for node in (1..old.len()).filter(|&node| old.gate(node).is_none()) {
            copier.set(Literal::of_node(node), self.aig.leaf());
        }
        for &(leaf, value) in &wires {
            let value = copier.copy(value, &mut self.aig);
            copier.set(leaf, value);
        }
        let removed = BTreeSet::from_iter(wires.iter().map(|(leaf, _)| *leaf));
        self.storage.retain(|bit| !removed.contains(&bit.now));
        let stored = self.storage.iter_mut().flat_map(|bit| {
            let writes =
                bit.writes.iter_mut().flat_map(|it| [&mut it.clock, &mut it.enable, &mut it.value]);
            let load = bit.load.iter_mut().flat_map(|it| [&mut it.enable, &mut it.value]);
            writes.chain(load).chain([&mut bit.now])
        });
        for literal in stored.chain(self.bits.iter_mut().flatten()).chain([&mut self.unknown]) {
            *literal = copier.copy(*literal, &mut self.aig);
        }
    }
}

struct Lowering<'a> {
    netlist: &'a Netlist,
    aig: Aig,
    states: Vec<Word>,
    /// The cells of each memory that is written. A ROM has none.
    cells: Vec<Vec<Word>>,
    nets: Vec<Word>,
}

impl<'a> Lowering<'a> {
    /// The leaves of `inputs` come first, so that two designs that compute alike get the same gates.
    fn new(netlist: &'a Netlist, inputs: &[Net]) -> Result<Self> {
        let (aig, cells, nets) = Default::default();
        let states = vec![words::ZERO; netlist.states.len()];
        let mut lowering = Self { netlist, aig, states, cells, nets };
        let state_of = |&net: &Net| match netlist.graph.node(net) {
            Node::State(state) => Some(state),
            _ => None,
        };
        for state in inputs.iter().filter_map(state_of).chain(0..netlist.states.len()) {
            if lowering.states[state] == words::ZERO {
                lowering.states[state] = lowering.leaves(netlist.states[state].possible)?;
            }
        }
        for memory in &netlist.memories {
            let depth = if memory.writes.is_empty() { 0 } else { memory.cells.len() };
            let cells =
                (0..depth).map(|_| lowering.leaves(memory.possible)).collect::<Result<_>>()?;
            lowering.cells.push(cells);
        }
        for net in netlist.graph.nets() {
            let (word, possible) = (lowering.lower(net)?, netlist.graph.possible(net));
            let word = lowering.aig.apply(Op::And, &word, &words::constant(possible));
            lowering.nets.push(word);
            lowering.check_size()?;
        }
        Ok(lowering)
    }

    fn check_size(&self) -> Result<()> {
        if self.aig.len() <= MOST_GATES {
            return Ok(());
        }
        Err(Error::Design(format!(
            "the design has over {MOST_GATES} gates, which is too many to compare\n\
             shrink its memories with `--param`, or check it with `--script`"
        )))
    }

    fn leaves(&mut self, possible: u64) -> Result<Word> {
        self.check_size()?;
        Ok(words::constant(possible)
            .map(|bit| if bit == Literal::TRUE { self.aig.leaf() } else { bit }))
    }

    fn word(&self, net: Net) -> Word {
        self.nets[net.index()]
    }

    fn is_set(&mut self, net: Net) -> Literal {
        self.aig.any(&self.nets[net.index()])
    }

    fn lower(&mut self, net: Net) -> Result<Word> {
        Ok(match self.netlist.graph.node(net) {
            Node::Constant(value) => words::constant(value),
            Node::State(state) => self.states[state],
            Node::Wire(_) => words::ZERO,
            Node::Binary(op, a, b) => {
                self.aig.apply(op, &self.nets[a.index()], &self.nets[b.index()])
            }
            Node::Select(test, a, b) => {
                let test = self.is_set(test);
                self.aig.choose(test, &self.nets[a.index()], &self.nets[b.index()])
            }
            Node::Read(memory, address) => {
                let address_bits = self.netlist.memories[memory].cells.len().ilog2() as usize;
                self.read(memory, 0, &self.word(address)[..address_bits])?
            }
        })
    }

    /// The cell that `address` picks among those from `first` on.
    fn read(&mut self, memory: usize, first: usize, address: &[Literal]) -> Result<Word> {
        let Some((&top, rest)) = address.split_last() else {
            let fixed = || words::constant(self.netlist.memories[memory].cells[first]);
            return Ok(self.cells[memory].get(first).copied().unwrap_or_else(fixed));
        };
        let upper = first + (1 << rest.len());
        if top.is_constant() {
            return self.read(memory, if top == Literal::TRUE { upper } else { first }, rest);
        }
        let (high, low) = (self.read(memory, upper, rest)?, self.read(memory, first, rest)?);
        self.check_size()?;
        Ok(self.aig.choose(top, &high, &low))
    }

    fn registers(&mut self) -> Vec<StoredBit> {
        let mut bits = Vec::new();
        for (index, state) in self.netlist.states.iter().enumerate() {
            let mut lower = |it: Update| (self.is_set(it.trigger), self.word(it.value));
            let (edge, level) = (state.edge.map(&mut lower), state.level.map(&mut lower));
            let is_input = edge.is_none() && level.is_none();
            for bit in (0..64).filter(|bit| !is_input && state.possible >> bit & 1 == 1) {
                let write = |(clock, word): (_, Word)| EdgeWrite {
                    clock,
                    enable: Literal::TRUE,
                    value: word[bit],
                };
                bits.push(StoredBit {
                    now: self.states[index][bit],
                    initial: state.initial >> bit & 1 == 1,
                    writes: edge.map(write).into_iter().collect(),
                    load: level.map(|(enable, word)| LevelLoad { enable, value: word[bit] }),
                });
            }
        }
        bits
    }

    fn memory_bits(&mut self, index: usize, memory: &Memory) -> Result<Vec<StoredBit>> {
        let mut bits = Vec::new();
        for address in 0..self.cells[index].len() {
            let ports = Vec::from_iter(memory.writes.iter().map(|port| {
                let here = words::constant(address as u64);
                let is_here = self.aig.apply(Op::Eq, &self.nets[port.address.index()], &here)[0];
                let (clock, enable) = (self.is_set(port.clock), self.is_set(port.enable));
                (clock, self.aig.and(enable, is_here), self.word(port.data))
            }));
            for bit in (0..64).filter(|bit| memory.possible >> bit & 1 == 1) {
                let write = |&(clock, enable, data): &(_, _, Word)| EdgeWrite {
                    clock,
                    enable,
                    value: data[bit],
                };
                bits.push(StoredBit {
                    now: self.cells[index][address][bit],
                    initial: memory.cells[address] >> bit & 1 == 1,
                    writes: ports.iter().map(write).collect(),
                    load: None,
                });
            }
            self.check_size()?;
        }
        Ok(bits)
    }
}
