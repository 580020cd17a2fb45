//! Runs a design that has several clocks, each at its true rate, on the engine's one clock.
//!
//! The *base* is the fastest clock that anything uses. Each slower clock gets a phase accumulator
//! on the base, and its flip-flops become flip-flops on the base with a clock enable. An edge so
//! comes at the first edge of the base that is not before its true time, and never drifts.

mod accumulator;
mod rates;

use std::collections::{HashMap, HashSet};

use self::accumulator::Clock;
pub use self::rates::Ratio;
use super::{Graph, Net, Netlist, Node, Op, Role, Shape, Signal, State, Type, Update, source};
use crate::hardware::Frequency;
use crate::{Error, Result};

/// The rate at which time is counted in a design that has no running clock.
const IDLE_HERTZ: u64 = 1_000_000;
/// The cycles of the base that a PLL takes to lock. A real one takes thousands.
const LOCK_CYCLES: u64 = 16;

/// A PLL, a clock manager or an oscillator. Its outputs are inputs to the rest of the netlist.
#[derive(Clone)]
pub struct Pll {
    /// The path of its instance.
    pub path: String,
    /// The clock that it multiplies. An oscillator has none.
    pub reference: Option<Net>,
    /// The rate of the reference in hertz that its settings state, or the oscillator's own.
    pub nominal: Option<Ratio>,
    /// While this is high, the outputs stand still and `locked` is low.
    pub reset: Net,
    pub locked: Option<Net>,
    pub outputs: Vec<PllOutput>,
}

/// One clock that a [`Pll`] makes.
#[derive(Clone, Copy)]
pub struct PllOutput {
    pub net: Net,
    /// Its rate over that of the reference.
    pub ratio: Ratio,
    /// How far it lags, in degrees of its own period, below 360.
    pub phase: u32,
}

/// A netlist with one clock.
pub struct Retimed {
    /// The signals keep their indices. A clock that had a rate is no longer an input.
    pub netlist: Netlist,
    /// The one signal for the engine to raise and lower.
    pub clock: usize,
    /// Its rate, to the nearest hertz.
    pub hertz: u64,
}

/// A clock whose rate is known.
#[derive(Clone, Copy)]
struct Running {
    net: Net,
    hertz: Ratio,
    phase: u32,
    /// It stands still while this is high.
    stop: Net,
}

impl Pll {
    pub(super) fn nets(&mut self) -> impl Iterator<Item = &mut Net> {
        let outputs = self.outputs.iter_mut().map(|it| &mut it.net);
        self.reference.iter_mut().chain([&mut self.reset]).chain(&mut self.locked).chain(outputs)
    }
}

/// Puts every clock of `netlist` on one. `rates` has the signal and the hertz of each clock input
/// that runs; any other stays a plain input. If none runs, `clock` is a new signal that does nothing.
pub fn retime(netlist: &Netlist, rates: &[(usize, u64)]) -> Result<Retimed> {
    let mut netlist = netlist.clone();
    if let (&[(clock, hertz @ 1..)], []) = (rates, &netlist.plls[..]) {
        return Ok(Retimed { netlist, clock, hertz });
    }
    let clocks = rates::running(&mut netlist, rates)?;
    let mut base_hertz = netlist.base_rate(&clocks);
    if rates.is_empty() {
        // An oscillator may be slower than the slowest rate at which a design is run.
        let steps = Frequency::MIN.hertz().div_ceil(base_hertz.rounded().max(1));
        base_hertz = base_hertz * Ratio::whole(steps);
    }
    let given = rates.iter().find(|it| Ratio::whole(it.1) == base_hertz);
    let clock = given.map_or_else(|| netlist.add_base(), |it| it.0);
    let base = netlist.values[clock][0];

    let mut replacements = HashMap::new();
    for pll in std::mem::take(&mut netlist.plls) {
        replacements.extend(pll.locked.map(|it| (it, netlist.lock_detector(base, pll.reset))));
    }
    // Clocks that are alike share an accumulator.
    let key = |it: &Running| (it.hertz, it.phase, it.stop);
    let mut made = Vec::<(_, Clock)>::new();
    for running in clocks.iter().filter(|it| it.net != base) {
        if made.iter().all(|it| it.0 != key(running)) {
            made.push((key(running), Clock::new(&mut netlist, base, base_hertz, running)));
        }
    }
    for (own, clock) in made {
        let alike = clocks.iter().filter(|it| key(it) == own && it.net != base);
        let alike = Vec::from_iter(alike.map(|it| it.net));
        alike.iter().for_each(|&net| netlist.move_to_base(net, base, &clock));
        let read = netlist.graph.cone(netlist.read_by_storage());
        let level = clock.level(&mut netlist, base, alike.iter().any(|it| read.contains(it)));
        replacements.extend(alike.into_iter().map(|net| (net, level)));
    }
    netlist.replace(&replacements);
    Ok(Retimed { netlist, clock, hertz: base_hertz.rounded().max(1) })
}

impl Netlist {
    /// The states whose level reaches the clock of a flip-flop, a memory or a PLL through logic alone.
    pub fn clock_sources(&self) -> HashSet<Net> {
        let clocks = self.triggers().chain(self.plls.iter().filter_map(|it| it.reference));
        let mut waiting = Vec::from_iter(clocks.map(|net| (net, 1)));
        let mut reached = vec![0; self.graph.len()];
        while let Some((net, bits)) = waiting.pop() {
            let new = bits & self.graph.possible(net) & !reached[net.index()];
            reached[net.index()] |= new;
            match self.graph.node(net) {
                _ if new == 0 => {}
                Node::State(state) if self.loops.iter().any(|it| it.state == state) => {
                    waiting.extend(self.states[state].level.map(|it| (it.value, new)));
                }
                _ => waiting.extend(self.graph.sources(net, new)),
            }
        }
        let is_state = |net: &Net| matches!(self.graph.node(*net), Node::State(_));
        self.graph.nets().filter(|net| reached[net.index()] != 0).filter(is_state).collect()
    }

    /// Removes what would cost time and can do nothing: the outputs of PLLs that nothing uses, and
    /// the clock of each flip-flop and write port that never changes anything.
    pub fn drop_unused_clocks(&mut self) {
        let graph = &self.graph;
        for state in &mut self.states {
            state.edge =
                state.edge.filter(|it| state.possible != 0 && graph.value(it.trigger).is_none());
        }
        for memory in &mut self.memories {
            memory
                .writes
                .retain(|it| graph.value(it.clock).is_none() && graph.value(it.enable) != Some(0));
        }
        let of_plls = self.plls.iter().flat_map(|it| it.reference.into_iter().chain([it.reset]));
        let used = graph.cone(self.read_by_storage().chain(self.outputs()).chain(of_plls));
        let is_used = |net: &Net| used.binary_search(net).is_ok();
        for pll in &mut self.plls {
            pll.outputs.retain(|it| is_used(&it.net));
            pll.locked = pll.locked.filter(is_used);
        }
        self.plls.retain(|it| !it.outputs.is_empty() || it.locked.is_some());
    }

    /// The nets of the design's outputs.
    fn outputs(&self) -> impl Iterator<Item = Net> {
        let outputs = self.signals.iter().zip(&self.values).filter(|it| it.0.role == Role::Output);
        outputs.flat_map(|it| it.1.iter().copied())
    }

    /// The clock of each flip-flop and each write port.
    fn triggers(&self) -> impl Iterator<Item = Net> {
        let writes = self.memories.iter().flat_map(|memory| &memory.writes).map(|it| it.clock);
        self.states.iter().filter_map(|state| Some(state.edge?.trigger)).chain(writes)
    }

    /// Every net that a flip-flop, a latch or a memory reads.
    fn read_by_storage(&self) -> impl Iterator<Item = Net> {
        let updates = self.states.iter().flat_map(|it| it.edge.iter().chain(&it.level));
        let writes = self.memories.iter().flat_map(|memory| &memory.writes);
        (updates.flat_map(|it| [it.trigger, it.value]))
            .chain(writes.flat_map(|it| [it.clock, it.enable, it.address, it.data]))
    }

    /// The rate of the fastest clock in use, or the multiple of it that keeps shifted phases apart.
    fn base_rate(&self, clocks: &[Running]) -> Ratio {
        let shown = self.graph.cone(self.outputs());
        let stored = self.graph.cone(self.read_by_storage());
        let among = |nets: &[Net]| {
            Vec::from_iter(clocks.iter().filter(|it| nets.binary_search(&it.net).is_ok()))
        };
        let (shown, stored) = (among(&shown), among(&stored));
        let steps = match stored.iter().map(|it| it.phase) {
            phases if phases.clone().all(|it| it == stored[0].phase) => 1,
            phases if phases.clone().all(|it| it % 180 == 0) => 2,
            _ => 4,
        };
        let stored = stored.iter().map(|it| it.hertz * Ratio::whole(steps));
        (stored.chain(shown.iter().map(|it| it.hertz)).max())
            .or(clocks.iter().map(|it| it.hertz).min())
            .unwrap_or(Ratio::whole(IDLE_HERTZ))
    }

    /// A state that nothing updates yet, and its net.
    fn add_state(&mut self, possible: u64, initial: u64) -> (usize, Net) {
        let index = self.states.len();
        self.states.push(State { possible, initial, ..State::default() });
        (index, self.graph.state(index, possible))
    }

    /// Adds an input for the base, and returns its signal.
    fn add_base(&mut self) -> usize {
        let net = self.add_state(1, 0).1;
        let (path, kind) = ("base.clock".to_owned(), Type { width: 1, shape: Shape::Clock });
        self.signals.push(Signal { path, verilog_path: String::new(), kind, role: Role::Inner });
        self.values.push(vec![net]);
        self.signals.len() - 1
    }

    /// A net that rises [`LOCK_CYCLES`] after `reset` has fallen, and falls with its rise.
    fn lock_detector(&mut self, base: Net, reset: Net) -> Net {
        let (state, count) = self.add_state(2 * LOCK_CYCLES - 1, 0);
        let graph = &mut self.graph;
        let is_waiting = graph.with(Op::Lt, count, LOCK_CYCLES);
        let more = graph.binary(Op::Add, count, is_waiting);
        let (more, zero) = (graph.with(Op::And, more, 2 * LOCK_CYCLES - 1), graph.constant(0));
        self.states[state].edge = Some(Update { trigger: base, value: more });
        if graph.value(reset) != Some(0) {
            self.states[state].level = Some(Update { trigger: reset, value: zero });
        }
        graph.not(is_waiting)
    }

    /// Gives all that `net` clocks directly the base as its clock, and an enable from `clock`.
    fn move_to_base(&mut self, net: Net, base: Net, clock: &Clock) {
        let graph = &mut self.graph;
        let enable_for = |graph: &Graph, trigger: Net| {
            let from = source(graph, trigger, 0);
            let enable = if from.flipped { clock.falls } else { Some(clock.rises) };
            enable.filter(|_| from.bit == Some((net, 0)))
        };
        for (index, state) in self.states.iter_mut().enumerate() {
            if let Some(edge) = &mut state.edge
                && let Some(enable) = enable_for(graph, edge.trigger)
            {
                let now = graph.state(index, state.possible);
                *edge = Update { trigger: base, value: graph.select(enable, edge.value, now) };
            }
        }
        for write in self.memories.iter_mut().flat_map(|memory| &mut memory.writes) {
            if let Some(enable) = enable_for(graph, write.clock) {
                (write.clock, write.enable) = (base, graph.binary(Op::And, enable, write.enable));
            }
        }
    }

    /// Puts each value in the place of its key. No value may depend on a key through logic alone.
    fn replace(&mut self, replacements: &HashMap<Net, Net>) {
        let mut graph = Graph::default();
        let mut new = vec![graph.constant(0); self.graph.len()];
        let first = self.graph.cone(replacements.values().copied());
        for net in first.into_iter().chain(self.graph.nets()) {
            new[net.index()] = match replacements.get(&net) {
                Some(other) => new[other.index()],
                None => self.copy(net, &mut graph, (0, 0), |net| new[net.index()]),
            };
        }
        self.graph = graph;
        self.roots().for_each(|net| *net = new[net.index()]);
    }
}

fn refusal(message: String, help: &str) -> Error {
    Error::Design(format!("{message}\n{help}"))
}
