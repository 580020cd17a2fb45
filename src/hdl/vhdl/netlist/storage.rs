//! Finds the flip-flops and latches.
//!
//! A process gives each signal its next value, in terms of the present ones and of clock edges.
//! Between edges, a signal that always gets a new value is a wire. One that may keep its own is
//! stored: in a flip-flop if an edge changes it, and in a latch if none does. What changes a
//! flip-flop between edges is its asynchronous load.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::circuit::{Circuit, Signal, Write};
use super::logic::{Bit, Bits, Logic, ONE, Op, Substitution, ZERO};
use super::tautology;

/// What gives some bits of a signal their value.
pub enum Drive {
    Wire(Bits),
    Latch(Load),
    FlipFlop {
        edge: Bit,
        next: Bits,
        load: Option<Load>,
    },
    /// It is assigned between edges on every path, and at an edge too.
    Pulse,
    /// It is assigned at more than one edge.
    TwoClocks,
    /// It is assigned at an edge, and between edges from its own value.
    Feedback,
}

/// A value that is taken for as long as a condition holds.
pub struct Load {
    pub enable: Bit,
    pub value: Bits,
}

pub struct Storage {
    /// For each signal, its parts from the lowest bit on.
    pub drives: Vec<Vec<(Range<usize>, Drive)>>,
    /// For each memory, its writes as they are at their edges.
    pub writes: Vec<Vec<(Bit, Write)>>,
}

pub fn infer(circuit: &mut Circuit) -> Storage {
    let Circuit { logic, signals, memories, after_edge, .. } = circuit;
    let clocks = clocks(logic, signals);
    let mut inference =
        Inference { logic, signals, clocks, moments: HashMap::new(), loads: HashMap::new() };
    let mut drives: Vec<_> = signals.iter().map(|signal| inference.parts(signal)).collect();
    let writes = memories.iter().map(|memory| inference.ports(&memory.writes)).collect();

    // In `if rising_edge(clock) then v := x; end if; y <= v;`, the wire `y` follows a flip-flop.
    for (signal, parts) in signals.iter().zip(&drives) {
        for (range, _) in parts.iter().filter(|part| matches!(part.1, Drive::FlipFlop { .. })) {
            after_edge.extend(range.clone().map(|at| (signal.driver[at], signal.bits[at])));
        }
    }
    let mut settled = Substitution::of(std::mem::take(after_edge));
    for (_, drive) in drives.iter_mut().flatten() {
        if let Drive::Wire(value) = drive {
            *value = settled.apply(logic, value);
            if value.iter().any(|&bit| !logic.edges(bit).is_empty()) {
                *drive = Drive::Pulse;
            }
        }
    }
    Storage { drives, writes }
}

/// Groups the edges by their clock, which may reach one process through two ports.
fn clocks(logic: &Logic, signals: &[Signal]) -> HashMap<Bit, Bit> {
    let copied = |&bit: &Bit| match logic.source(bit)? {
        (source, offset) if let Op::Signal(index) = source.op => {
            Some(signals[index].driver[offset]).filter(|&it| it != bit)
        }
        _ => None,
    };
    let mut first = HashMap::new();
    let edges = (0..logic.node_count()).filter_map(|node| {
        let operation = logic.operation(node);
        let Op::Edge { rising } = operation.op else { return None };
        let edge = logic.output(node)[0];
        let origin = std::iter::successors(Some(operation.inputs[0][0]), copied)
            .take(signals.len() + 1)
            .last();
        Some((edge, *first.entry((origin, rising)).or_insert(edge)))
    });
    edges.collect()
}

/// For each bit, whether it gets a new value, and which.
type Loads = Vec<(Bit, Bit)>;

struct Inference<'a> {
    logic: &'a mut Logic,
    signals: &'a [Signal],
    /// For each edge, the one that stands for all the same edges of its clock.
    clocks: HashMap<Bit, Bit>,
    moments: HashMap<Option<Bit>, Substitution>,
    /// By the first bit of a run, the signal's bit that it goes to, and its length.
    loads: HashMap<(Bit, Bit, usize), Loads>,
}

impl Inference<'_> {
    /// The value of `bits` at `edge`, or between edges.
    fn at(&mut self, edge: Option<Bit>, bits: &[Bit]) -> Bits {
        let of_clock = self.clocks.iter().filter(|it| Some(*it.1) == edge).map(|it| *it.0);
        self.moments
            .entry(edge)
            .or_insert_with(|| Substitution::at(of_clock))
            .apply(self.logic, bits)
    }

    /// The edges that `bits` depend on, each clock's only once.
    fn edges(&self, bits: &[Bit]) -> Bits {
        let edges = bits.iter().flat_map(|&bit| self.logic.edges(bit));
        BTreeSet::from_iter(edges.map(|edge| self.clocks[edge])).into_iter().collect()
    }

    fn parts(&mut self, signal: &Signal) -> Vec<(Range<usize>, Drive)> {
        let between_edges = self.at(None, &signal.driver);
        let loads = self.loads(&between_edges, &signal.bits);
        self.loads.clear();
        let key = |at: usize| (loads[at].0, self.logic.edges(signal.driver[at]));
        let ranges = ranges(loads.len(), |a, b| key(a) == key(b));
        let part = |range: Range<usize>| {
            let (enable, driver) = (loads[range.start].0, &signal.driver[range.clone()]);
            let value: Bits = loads[range.clone()].iter().map(|load| load.1).collect();
            if enable == ONE {
                return (range, Drive::Wire(driver.to_vec()));
            }
            // What is read at one edge may depend on another, which alone changes nothing.
            let mut edges = self.edges(driver);
            edges.retain(|&edge| self.at(Some(edge), driver) != between_edges[range.clone()]);
            let drive = match edges[..] {
                [] if enable == ZERO => Drive::Wire(signal.initial[range.clone()].to_vec()),
                [] if tautology::always(self.logic, self.signals, enable) => Drive::Wire(value),
                [] => Drive::Latch(Load { enable, value }),
                [_] if enable != ZERO && self.logic.reads(&value, &signal.bits[range.clone()]) => {
                    Drive::Feedback
                }
                [edge] => {
                    let next = self.at(Some(edge), driver);
                    let load = (enable != ZERO).then_some(Load { enable, value });
                    Drive::FlipFlop { edge, next: self.unless(enable, next), load }
                }
                _ => Drive::TwoClocks,
            };
            (range, drive)
        };
        ranges.into_iter().map(part).collect()
    }

    /// When `driver` differs in form from `own`, which is the value that it drives.
    fn loads(&mut self, driver: &[Bit], own: &[Bit]) -> Loads {
        let mut loads = Loads::new();
        for run in self.logic.runs(driver) {
            let own = &own[loads.len()..][..run.len()];
            match self.logic.source(run[0]).filter(|source| source.0.op == Op::Select) {
                Some((selection, offset)) => {
                    let key = (run[0], own[0], run.len());
                    if !self.loads.contains_key(&key) {
                        let branches = selection.inputs[1..].iter();
                        let branches =
                            branches.map(|it| self.loads(&it[offset..][..run.len()], own));
                        let branches: Vec<Loads> = branches.collect();
                        let merged = self.merge(&selection.inputs[0], &branches, run);
                        self.loads.insert(key, merged);
                    }
                    loads.extend(&self.loads[&key]);
                }
                None => loads.extend(
                    run.iter()
                        .zip(own)
                        .map(|(&bit, &own)| (if bit == own { ZERO } else { ONE }, bit)),
                ),
            }
        }
        loads
    }

    /// The loads of the selection `whole`, from those of its default and of its cases.
    fn merge(&mut self, selectors: &[Bit], branches: &[Loads], whole: &[Bit]) -> Loads {
        let mut loads = Loads::new();
        for range in ranges(whole.len(), |a, b| branches.iter().all(|it| it[a].0 == it[b].0)) {
            let enables: Bits = branches.iter().map(|branch| branch[range.start].0).collect();
            let enable = self.select_condition(selectors, &enables);
            let mut value = whole[range.clone()].to_vec();
            if !enable.is_constant() {
                // The value matters only in the branches that load one. The first is the default.
                let mut inputs = vec![Bits::new()];
                for branch in (0..branches.len()).filter(|&branch| enables[branch] != ZERO) {
                    if inputs.len() > 1 {
                        inputs[0].push(selectors[branch - 1]);
                    }
                    inputs.push(branches[branch][range.clone()].iter().map(|it| it.1).collect());
                }
                value = self.logic.add(Op::Select, inputs, range.len());
            }
            loads.extend(value.into_iter().map(|bit| (enable, bit)));
        }
        loads
    }

    /// A selection among single bits, as gates where it is plain enough.
    fn select_condition(&mut self, selectors: &[Bit], branches: &[Bit]) -> Bit {
        let logic = &mut *self.logic;
        match (selectors, branches) {
            (&[selector], &[otherwise, ONE]) => logic.or(selector, otherwise),
            (&[selector], &[ZERO, then]) => logic.and(selector, then),
            (&[selector], &[ONE, then]) => {
                let opposite = logic.not(selector);
                logic.or(opposite, then)
            }
            _ => {
                let inputs =
                    [selectors.to_vec()].into_iter().chain(branches.iter().map(|&it| vec![it]));
                logic.add(Op::Select, inputs.collect(), 1)[0]
            }
        }
    }

    /// `next` without the outer selections that matter only while `load` holds.
    fn unless(&mut self, load: Bit, mut next: Bits) -> Bits {
        let mut causes = vec![load];
        while let Some((gate, at)) = self.logic.source(causes[0]).filter(|it| it.0.op == Op::Or) {
            causes[0] = gate.inputs[1][at];
            causes.push(gate.inputs[0][at]);
        }
        let opposites: Bits = causes.iter().map(|&cause| self.logic.not(cause)).collect();
        for bit in &mut next {
            while let Some((selection, at)) =
                self.logic.source(*bit).filter(|it| it.0.op == Op::Select)
            {
                *bit = match selection.inputs[0][..] {
                    [selector] if causes.contains(&selector) => selection.inputs[1][at],
                    [selector] if opposites.contains(&selector) => selection.inputs[2][at],
                    _ => break,
                };
            }
        }
        next
    }

    /// Each write once for every edge at which it can happen.
    fn ports(&mut self, writes: &[Write]) -> Vec<(Bit, Write)> {
        let mut ports = Vec::new();
        for Write { address, data, enables } in writes {
            for edge in self.edges(enables) {
                let [address, data, enables] =
                    [address, data, enables].map(|it| self.at(Some(edge), it));
                if enables.iter().any(|&enable| enable != ZERO) {
                    ports.push((edge, Write { address, data, enables }));
                }
            }
        }
        ports
    }
}

/// `0..length` in the longest ranges whose neighbours are alike.
pub fn ranges(length: usize, are_alike: impl Fn(usize, usize) -> bool) -> Vec<Range<usize>> {
    let cuts = (0..=length).filter(|&at| at == 0 || at == length || !are_alike(at - 1, at));
    Vec::from_iter(cuts).windows(2).map(|pair| pair[0]..pair[1]).collect()
}
