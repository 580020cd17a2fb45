//! The miter: both designs as one synchronous circuit, whose outputs rise where they differ.

use super::aig::{Aig, Literal};
use super::bench::Bench;
use super::machine::{Frame, Latch, Machine, Simulation, in_all_lanes};
use super::ports;
use super::ternary::{Expansion, Ternary};
use super::unroll::Unrolling;

/// The engine's own limit on the rounds after one change.
const MOST_ROUNDS_AT_POWER_UP: usize = 1000;

/// The bits of each pair of ports at one moment: the reference's, and then the design's.
pub type Snapshot<Bit> = Vec<[Vec<Bit>; 2]>;

#[derive(Clone)]
pub struct Miter {
    aig: Aig,
    inputs: Vec<Literal>,
    /// The reference's stored bits come first. They change in every frame, allowed or not.
    pub latches: Vec<Latch>,
    /// The next value of each latch, which is its present one if the frame is not allowed.
    next_if_allowed: Vec<Literal>,
    /// The assumption holds in this frame. Any other frame is as if it had not been.
    pub is_allowed: Literal,
    /// The frame is allowed, and a clock rises in it, or there is no clock.
    pub is_cycle: Literal,
    /// Some change in this frame needs more rounds than it was given.
    pub is_unsettled: Literal,
    /// When the outputs are compared, and after the clocks have ticked.
    pub snapshots: [Snapshot<Ternary>; 2],
    pub checks: Vec<Check>,
}

/// One way for one output to be wrong.
#[derive(Clone, Copy)]
pub struct Check {
    pub pair: usize,
    pub fault: Fault,
    pub fails: Literal,
}

/// What the design does with a bit that the reference gives a value, the more telling first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Fault {
    /// It gives the other value.
    Differs,
    /// It says `x`.
    Unknown,
}

impl Miter {
    /// The miter at power-up. Each change of an input gets this many `rounds` to settle.
    pub fn new(bench: &Bench, rounds: usize) -> Self {
        let mut frame = FrameBuilder::new(bench, rounds);
        frame.set_inputs();
        let compared = frame.snapshot();
        let is_allowed = frame.is_allowed(&compared);
        let (rises, ticked) = frame.tick();
        let latches = frame.latches();

        let mut expansion = Expansion::new(&frame.aig, &latches, frame.unknown);
        let expand = |bits: &Vec<Literal>| Vec::from_iter(bits.iter().map(|&it| expansion.of(it)));
        let snapshots: [Snapshot<Ternary>; 2] = [compared, ticked]
            .map(|it| it.iter().map(|pair| pair.each_ref().map(expand)).collect());
        let [is_allowed, rises, is_unsettled] =
            [is_allowed, rises, frame.is_unsettled].map(|it| expansion.of(it).value);
        let inputs = frame.inputs.iter().map(|&it| expansion.of(it).value).collect();

        let aig = &mut expansion.aig;
        let mut checks = Vec::new();
        for (pair, [wanted, given]) in snapshots[0].iter().enumerate() {
            for fault in [Fault::Differs, Fault::Unknown] {
                let bits = Vec::from_iter(wanted.iter().zip(given).map(|(wanted, given)| {
                    let is_wrong = match fault {
                        Fault::Differs => aig.xor(wanted.value, given.value),
                        Fault::Unknown => given.is_unknown,
                    };
                    aig.and(is_wrong, !wanted.is_unknown)
                }));
                let fails = aig.any(&bits);
                checks.push(Check { pair, fault, fails: aig.and(fails, is_allowed) });
            }
        }
        checks.retain(|check| check.fails != Literal::FALSE);
        Self {
            inputs,
            next_if_allowed: expansion
                .latches
                .iter()
                .map(|it| aig.select(is_allowed, it.next, it.now))
                .collect(),
            is_allowed,
            is_cycle: aig.and(is_allowed, rises),
            is_unsettled: aig.and(is_allowed, is_unsettled),
            snapshots,
            checks,
            latches: expansion.latches,
            aig: expansion.aig,
        }
    }

    /// The part that `outputs` depend on.
    pub fn machine(&self, outputs: &[Literal]) -> Machine {
        let latches = self.latches.iter().zip(&self.next_if_allowed);
        let latches = Vec::from_iter(latches.map(|(&latch, &next)| Latch { next, ..latch }));
        Machine::new(&self.aig, &self.inputs, &latches, outputs)
    }

    /// The same with no heed to the assumption, and with every latch.
    pub fn whole_machine(&self, outputs: &[Literal]) -> Machine {
        let latches = self.latches.iter().map(|latch| latch.now);
        let outputs = Vec::from_iter(outputs.iter().copied().chain(latches));
        let mut machine = Machine::new(&self.aig, &self.inputs, &self.latches, &outputs);
        machine.outputs.truncate(outputs.len() - self.latches.len());
        machine
    }

    /// Plays `frames`, and starts from there from now on. Says whether that changed anything.
    pub fn start_after(&mut self, frames: &[Frame]) -> bool {
        let machine = self.whole_machine(&[]);
        let mut simulation = Simulation::new(&machine);
        for frame in frames {
            simulation.evaluate(&Vec::from_iter(frame.iter().copied().map(in_all_lanes)));
            simulation.advance();
        }
        let mut has_changed = false;
        for (latch, lanes) in self.latches.iter_mut().zip(simulation.state) {
            has_changed |= std::mem::replace(&mut latch.initial, lanes != 0) != latch.initial;
        }
        has_changed
    }
}

/// Builds the logic of one frame, in which `x` is still a leaf.
struct FrameBuilder<'a> {
    bench: &'a Bench<'a>,
    rounds: usize,
    aig: Aig,
    inputs: Vec<Literal>,
    unknown: Literal,
    designs: [Unrolling<'a>; 2],
    /// The present level of each pair of inputs.
    levels: Vec<Vec<Literal>>,
    /// Each stored bit and then each of `levels`, as the frame began, and its value at power-up.
    before: Vec<(Literal, bool)>,
    is_unsettled: Literal,
}

impl<'a> FrameBuilder<'a> {
    fn new(bench: &'a Bench<'a>, rounds: usize) -> Self {
        let mut aig = Aig::default();
        let inputs = bench.idle_frame().iter().map(|_| aig.leaf()).collect();
        let (unknown, mut before, mut is_unsettled) = (aig.leaf(), Vec::new(), Literal::FALSE);
        let mut designs = bench.designs.map(|gates| {
            let mut first = Unrolling::new(gates, Literal::FALSE);
            is_unsettled =
                is_unsettled.max(first.settle(&mut aig, MOST_ROUNDS_AT_POWER_UP, |_| {}));
            let mut design = Unrolling::new(gates, unknown);
            design.state.fill_with(|| aig.leaf());
            before.extend(
                design.state.iter().zip(first.state).map(|(&now, it)| (now, it == Literal::TRUE)),
            );
            design
        });
        let mut levels = vec![Vec::new(); bench.pairs.len()];
        for input in &bench.inputs {
            levels[input.pair] = input.field.clone().map(|_| aig.leaf()).collect();
        }
        before.extend(levels.iter().flatten().map(|&now| (now, false)));
        for clock in bench.clocks.iter().filter(|_| bench.ticks_are_pulses) {
            levels[clock.pair][clock.bit] = Literal::FALSE;
        }
        for (side, design) in designs.iter_mut().enumerate() {
            copy_levels(bench, side, &levels, &mut design.inputs);
        }
        Self { bench, rounds, aig, inputs, unknown, designs, levels, before, is_unsettled }
    }

    /// Gives both designs the present levels, and lets them follow.
    fn settle(&mut self) {
        for (side, design) in self.designs.iter_mut().enumerate() {
            let change = |inputs: &mut _| copy_levels(self.bench, side, &self.levels, inputs);
            let is_pending = design.settle(&mut self.aig, self.rounds, change);
            self.is_unsettled = self.aig.or(self.is_unsettled, is_pending);
        }
    }

    fn set_inputs(&mut self) {
        for input in &self.bench.inputs {
            for bit in self.bench.data_bits(input) {
                self.levels[bit.pair][bit.bit] = self.inputs[bit.position];
            }
            if input.is_asynchronous {
                self.settle();
            }
        }
        for (side, design) in self.designs.iter_mut().enumerate() {
            copy_levels(self.bench, side, &self.levels, &mut design.inputs);
        }
    }

    /// Returns whether a clock rises, and the ports before a pulse ends.
    fn tick(&mut self) -> (Literal, Snapshot<Literal>) {
        let mut rises = Literal::constant(self.bench.clocks.is_empty());
        for clock in &self.bench.clocks {
            let tick =
                if self.bench.always_ticks { Literal::TRUE } else { self.inputs[clock.position] };
            let level = &mut self.levels[clock.pair][clock.bit];
            let rise = self.aig.and(tick, !*level);
            (*level, rises) = (self.aig.xor(*level, tick), self.aig.or(rises, rise));
            self.settle();
        }
        (rises, self.snapshot())
    }

    fn snapshot(&mut self) -> Snapshot<Literal> {
        let ports = self.designs.each_ref().map(|design| design.ports(&mut self.aig));
        let pairs = self.bench.pairs.iter().zip(&self.levels).map(|(pair, level)| {
            let output = |side: usize| pair.places[side].filter(|_| !pair.port.is_input);
            [0, 1].map(|side| output(side).map_or(level, |place| &ports[side][place]).clone())
        });
        pairs.collect()
    }

    fn is_allowed(&mut self, snapshot: &Snapshot<Literal>) -> Literal {
        let Some(gates) = self.bench.assumption else { return Literal::TRUE };
        let mut logic = Unrolling::new(gates, Literal::FALSE);
        for (port, bits) in gates.ports.iter().zip(&mut logic.inputs) {
            if let Some(pair) = ports::find(&self.bench.designs[0].ports, &port.name) {
                bits.clone_from(&snapshot[pair][0]);
            }
        }
        let output = gates.ports.iter().position(|port| !port.is_input);
        output.map_or(Literal::TRUE, |output| logic.ports(&mut self.aig)[output][0])
    }

    fn latches(&self) -> Vec<Latch> {
        let stored = self.designs.iter().flat_map(|design| &design.state);
        let latches = self.before.iter().zip(stored.chain(self.levels.iter().flatten()));
        latches.map(|(&(now, initial), &next)| Latch { now, next, initial }).collect()
    }
}

/// Gives each of the `inputs` of one side the level of its pair.
fn copy_levels(bench: &Bench, side: usize, levels: &[Vec<Literal>], inputs: &mut [Vec<Literal>]) {
    for input in &bench.inputs {
        if let Some(place) = bench.pairs[input.pair].places[side] {
            inputs[place].clone_from(&levels[input.pair]);
        }
    }
}
