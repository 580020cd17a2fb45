//! Leaps over the time in which a design only waits for a counter.
//!
//! A waiting design goes round a short loop of states while a long counter runs towards its
//! next event. We note the state, and run until all but the counters has come back to it. Then
//! [`ranges`](super::ranges) proves how many more laps must go the same way, and we add that
//! many laps' worth to each counter. The result is exact, cycle for cycle.

use super::interpreter::{Cone, Image, Unsettled, word};
use super::plan::Plan;
use super::ranges::{Counter, Prover};
use super::runner::Runner;
use crate::netlist::{Graph, Net, Node, Op};

/// A narrower counter comes round soon enough to be part of the lap.
const NARROWEST_COUNTER: u32 = 10;
const SHORTEST_SEARCH: u64 = 4;
const LONGEST_SEARCH: u64 = 1 << 14;
/// About what a proof costs, in compiled cycles and in interpreted ones.
const COST: [u64; 2] = [2048, 64];
/// What an event sets going has usually come to rest after this many cycles.
const SETTLING: u64 = 16;
/// Events come in clusters, so this many searches may fail before the pauses between them grow.
const EXCUSED: u32 = 3;
/// The most cycles to let pass before looking again, once leaps have not paid.
const LONGEST_REST: u64 = 1 << 19;
/// More cells than this would take too long to compare.
const MOST_CELLS: usize = 1 << 15;

pub struct Leaper {
    counters: Vec<usize>,
    /// Every other state that can change, and the state that holds a copy of it.
    copies: Vec<(usize, usize)>,
    /// The state that asks a run to end when the copies match.
    searching: usize,
    memories: Vec<std::ops::Range<usize>>,
    halt: Cone,
    prover: Prover,
    /// How long the next search for a lap may be.
    search: u64,
    /// The cycles to let pass before the next search.
    rest: u64,
    /// The searches since the last leap that paid.
    failures: u32,
    /// The state that keeps a run from ending early.
    pub unwatched: usize,
    /// The cycles leapt over so far, less the cost of their proofs.
    pub cycles_saved: u64,
}

impl Leaper {
    /// Adds its copies to `plan`, and returns the net that must end a run.
    pub fn new(plan: &mut Plan) -> (Self, Net) {
        let updates: Vec<_> = plan.cycle.iter().flat_map(|step| step.updates.clone()).collect();
        let is_counter = |&&(state, next): &&(usize, Net)| {
            let is_wide = plan.netlist.states[state].possible >> (NARROWEST_COUNTER - 1) != 0;
            is_wide && plan.clocked.contains(&state) && counts(&plan.netlist.graph, state, next)
        };
        let counters: Vec<usize> = updates.iter().filter(is_counter).map(|it| it.0).collect();
        let mut others: Vec<usize> =
            updates.iter().map(|it| it.0).filter(|it| !counters.contains(it)).collect();
        others.sort_unstable();
        others.dedup();

        let (searching, is_searching) = plan.add_state();
        let mut is_back = plan.netlist.graph.constant(1);
        let (zero, mut copies) = (plan.netlist.graph.constant(0), Vec::new());
        let (unwatched, is_unwatched) = plan.add_state();
        plan.halt = plan.netlist.graph.select(is_unwatched, zero, plan.halt);
        // In groups, so that the first difference saves the comparing of the rest.
        for group in others.rchunks(others.len().div_ceil(8).max(1)) {
            let mut differences = zero;
            for &state in group {
                let (index, copy) = plan.add_state();
                let graph = &mut plan.netlist.graph;
                let now = graph.state(state, plan.netlist.states[state].possible);
                let difference = graph.binary(Op::Xor, now, copy);
                differences = graph.binary(Op::Or, differences, difference);
                copies.push((state, index));
            }
            is_back = plan.netlist.graph.select(differences, zero, is_back);
        }
        let graph = &mut plan.netlist.graph;
        let found = graph.select(is_searching, is_back, zero);
        let stop = graph.binary(Op::Or, plan.halt, found);

        let written =
            plan.netlist.memories.iter().enumerate().filter(|(_, it)| !it.writes.is_empty());
        let memories: Vec<_> = written.map(|(index, _)| plan.place(index)).collect();
        let is_too_big = memories.iter().map(ExactSizeIterator::len).sum::<usize>() > MOST_CELLS;
        let leaper = Self {
            counters,
            copies,
            searching,
            memories,
            halt: Cone::of(&plan.netlist.graph, [plan.halt]),
            prover: Prover::new(plan),
            search: SHORTEST_SEARCH,
            rest: if is_too_big { u64::MAX } else { 0 },
            failures: 0,
            unwatched,
            cycles_saved: 0,
        };
        (leaper, stop)
    }

    /// Gets through at least one of `cycles`. Says how many, and whether the run must end there.
    pub fn advance(
        &mut self,
        plan: &Plan,
        runner: &mut Runner,
        cycles: u64,
    ) -> Result<(u64, bool), Unsettled> {
        let cost = COST[usize::from(runner.is_interpreting())];
        if self.rest > 0 || cycles < 2 * cost {
            let ran =
                runner.run(plan, if self.rest > 0 { cycles.min(self.rest) } else { cycles })?;
            self.rest = self.rest.saturating_sub(ran);
            return Ok((ran, self.must_halt(plan, runner)));
        }

        let image = runner.image_mut();
        self.copies.iter().for_each(|&(state, copy)| image[copy] = image[state]);
        let starts: Vec<u64> = self.counters.iter().map(|&state| word(image, state)).collect();
        let cells = self.cells(image);
        image[self.searching] = 1_u64.to_le_bytes();
        let lap = runner.run(plan, cycles.min(self.search));
        runner.image_mut()[self.searching] = [0; 8];
        let (lap, halted) = (lap?, self.must_halt(plan, runner));

        let image = runner.image_mut();
        let is_back =
            !halted && self.copies.iter().all(|&(state, copy)| image[copy] == image[state]);
        if !is_back && !halted && self.search < LONGEST_SEARCH {
            self.search *= 2;
            return Ok((lap, false));
        }
        let mut laps = 0;
        if is_back && self.cells(image) == cells {
            let moved = self.counters.iter().zip(starts).map(|(&state, start)| Counter {
                state,
                start,
                now: word(image, state),
            });
            let moved: Vec<Counter> =
                moved.filter(|counter| counter.start != counter.now).collect();
            laps = self.prover.sure_laps(plan, image, &moved, lap, (cycles - lap) / lap);
            for counter in moved {
                let gain = counter.now.wrapping_sub(counter.start).wrapping_mul(laps);
                image[counter.state] = counter.now.wrapping_add(gain).to_le_bytes();
            }
        }
        // The next lap is likely to be as long as the last.
        self.search = match (is_back, halted) {
            (true, _) => lap.max(SHORTEST_SEARCH),
            (_, true) => self.search,
            _ => SHORTEST_SEARCH,
        };
        self.failures = if laps * lap > cost { 0 } else { self.failures.saturating_add(1) };
        if self.failures == 0 {
            runner.note_leap();
        }
        self.rest = match self.failures {
            // After a leap an event is near, and a search would only run into it.
            0 => lap + SETTLING,
            1..=EXCUSED => SETTLING,
            more => (cost << (more - EXCUSED).min(16)).min(LONGEST_REST),
        };
        self.cycles_saved += (laps * lap).saturating_sub(cost);
        Ok((lap + laps * lap, halted))
    }

    /// Whether two images agree in every register and memory that the design can change.
    pub fn is_same_state(&self, a: &Image, b: &Image) -> bool {
        let mut states = self.counters.iter().chain(self.copies.iter().map(|copy| &copy.0));
        states.all(|&state| a[state] == b[state]) && self.cells(a) == self.cells(b)
    }

    fn must_halt(&self, plan: &Plan, runner: &mut Runner) -> bool {
        runner.evaluate(&self.halt)[plan.halt.index()] != 0
    }

    fn cells(&self, image: &Image) -> Vec<[u8; 8]> {
        self.memories.iter().map(|place| &image[place.clone()]).collect::<Vec<_>>().concat()
    }
}

/// Whether `next` can be `state` plus or minus a constant.
fn counts(graph: &Graph, state: usize, next: Net) -> bool {
    let (mut waiting, mut seen) = (vec![next], std::collections::HashSet::new());
    while let Some(net) = waiting.pop() {
        match (graph.node(net), graph.by_constant(net)) {
            _ if !seen.insert(net) => {}
            (Node::Select(_, a, b), _) => waiting.extend([a, b]),
            (_, Some((Op::And | Op::Rem, inner, _))) => waiting.push(inner),
            (_, Some((Op::Add | Op::Sub, inner, _))) if graph.node(inner) == Node::State(state) => {
                return true;
            }
            _ => {}
        }
    }
    false
}
