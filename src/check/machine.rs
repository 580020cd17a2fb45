//! A synchronous circuit of AND gates and latches: what is simulated, and what ABC is given.

use super::aig::{Aig, Literal};

/// One bit of state, which takes `next` after each frame. AIGER calls that a latch.
#[derive(Clone, Copy)]
pub struct Latch {
    pub now: Literal,
    pub next: Literal,
    pub initial: bool,
}

/// The level of each input in one step of a machine.
pub type Frame = Vec<bool>;

/// Its nodes are in AIGER's order: the constant, the inputs, the latches, and the gates.
pub struct Machine {
    pub inputs: usize,
    /// The inputs that an output depends on.
    pub used_inputs: Vec<usize>,
    pub latches: Vec<Latch>,
    gates: Vec<[Literal; 2]>,
    pub outputs: Vec<Literal>,
}

impl Machine {
    /// The part of `aig` that `outputs` depend on. The inputs all keep their places.
    pub fn new(aig: &Aig, inputs: &[Literal], latches: &[Latch], outputs: &[Literal]) -> Self {
        let mut next = vec![None; aig.len()];
        latches.iter().for_each(|latch| next[latch.now.node()] = Some(latch.next));
        let is_needed = aig.cone(outputs.iter().copied(), |leaf| next[leaf]);
        let latches = Vec::from_iter(latches.iter().filter(|it| is_needed[it.now.node()]));
        let gates = (0..aig.len()).filter(|&node| is_needed[node] && aig.gate(node).is_some());

        let leaves = inputs.iter().chain(latches.iter().map(|it| &it.now)).map(|it| it.node());
        let mut places = vec![0; aig.len()];
        leaves.chain(gates.clone()).zip(1..).for_each(|(node, place)| places[node] = place);
        let moved = |it: Literal| Literal::of_node(places[it.node()]).inverted_if(it.is_inverted());
        let latch = |it: &Latch| Latch { now: moved(it.now), next: moved(it.next), ..*it };
        Self {
            inputs: inputs.len(),
            used_inputs: (0..inputs.len()).filter(|&it| is_needed[inputs[it].node()]).collect(),
            latches: latches.into_iter().map(latch).collect(),
            gates: gates.filter_map(|node| Some(aig.gate(node)?.map(moved))).collect(),
            outputs: outputs.iter().copied().map(moved).collect(),
        }
    }

    /// The number of nodes, which is the work of simulating one frame.
    pub fn size(&self) -> usize {
        1 + self.inputs + self.latches.len() + self.gates.len()
    }

    /// The levels of the outputs in each of `frames`.
    pub fn play<'a>(&'a self, frames: &'a [Frame]) -> impl Iterator<Item = Vec<bool>> + 'a {
        let mut simulation = Simulation::new(self);
        frames.iter().map(move |frame| {
            simulation.evaluate(&Vec::from_iter(frame.iter().copied().map(in_all_lanes)));
            let outputs = simulation.outputs().map(|lanes| lanes != 0).collect();
            simulation.advance();
            outputs
        })
    }

    /// The machine in binary AIGER. There every latch starts low, so the others are inverted.
    pub fn aiger(&self) -> Vec<u8> {
        let first_latch = 1 + self.inputs;
        let code = |literal: Literal| {
            let latch = literal.node().checked_sub(first_latch).and_then(|it| self.latches.get(it));
            literal.inverted_if(latch.is_some_and(|it| it.initial)).code()
        };
        let (latches, outputs, gates) = (self.latches.len(), self.outputs.len(), self.gates.len());
        let mut text =
            format!("aig {} {} {latches} {outputs} {gates}\n", self.size() - 1, self.inputs);
        let nexts = self.latches.iter().map(|it| it.next.inverted_if(it.initial));
        text.extend(nexts.chain(self.outputs.clone()).map(|it| format!("{}\n", code(it))));
        let mut bytes = text.into_bytes();
        for (gate, node) in self.gates.iter().zip(first_latch + latches..) {
            let [a, b] = gate.map(code);
            for mut delta in [Literal::of_node(node).code() - a.max(b), a.abs_diff(b)] {
                while delta >= 0x80 {
                    bytes.push(delta as u8 | 0x80);
                    delta >>= 7;
                }
                bytes.push(delta as u8);
            }
        }
        bytes
    }
}

pub fn in_all_lanes(level: bool) -> u64 {
    if level { u64::MAX } else { 0 }
}

/// Runs 64 copies of a machine at once. Each has one bit of every word, its *lane*.
pub struct Simulation<'a> {
    machine: &'a Machine,
    /// The value of each latch.
    pub state: Vec<u64>,
    values: Vec<u64>,
}

impl<'a> Simulation<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let state = machine.latches.iter().map(|it| in_all_lanes(it.initial)).collect();
        Self { machine, state, values: vec![0; machine.size()] }
    }

    fn value(&self, literal: Literal) -> u64 {
        self.values[literal.node()] ^ in_all_lanes(literal.is_inverted())
    }

    /// Works out the gates from `inputs` and the state.
    pub fn evaluate(&mut self, inputs: &[u64]) {
        let (first_latch, first_gate) = (1 + inputs.len(), 1 + inputs.len() + self.state.len());
        self.values[1..first_latch].copy_from_slice(inputs);
        self.values[first_latch..first_gate].copy_from_slice(&self.state);
        for (&[a, b], node) in self.machine.gates.iter().zip(first_gate..) {
            self.values[node] = self.value(a) & self.value(b);
        }
    }

    pub fn outputs(&self) -> impl Iterator<Item = u64> {
        self.machine.outputs.iter().map(|&it| self.value(it))
    }

    /// Gives each latch the value that has been worked out for it.
    pub fn advance(&mut self) {
        for (index, latch) in self.machine.latches.iter().enumerate() {
            self.state[index] = self.value(latch.next);
        }
    }
}
