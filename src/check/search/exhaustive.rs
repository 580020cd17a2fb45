//! Simulates every input in every state that can be reached, breadth first.
//!
//! Where that ends, it has found the shortest trace or shown that there is none, with no tool run.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Finding, Trace};
use crate::check::machine::{Frame, Machine, Simulation};

/// The work of looking a state up, in gates.
const LOOKUP: usize = 30;

/// A state that has been reached.
struct Visit {
    /// Its latches, 64 to a word.
    state: Rc<[u64]>,
    /// The visit before it, and the inputs that led here, as a number.
    from: Option<(usize, usize)>,
}

/// Nothing, if it would take more than `work`.
pub fn explore(machine: &Machine, mut work: usize) -> Option<Finding> {
    let (used, latches) = (&machine.used_inputs, machine.latches.len());
    let lookups = if latches == 0 { 0 } else { LOOKUP };
    let cost = |steps: usize| machine.size() + steps * (used.len() + 2 * latches + lookups);
    let choices = 1_usize.checked_shl(used.len() as u32).filter(|it| it / 64 < work / cost(64))?;

    let mut simulation = Simulation::new(machine);
    let mut state = vec![0; latches.div_ceil(64)];
    gather(&simulation.state, 0, &mut state);
    let mut visits = vec![Visit { state: state[..].into(), from: None }];
    let mut seen = HashSet::from([visits[0].state.clone()]);
    // Each step is one visit with one choice of inputs, and has a lane.
    let (mut done, mut inputs) = (0, vec![0; machine.inputs]);
    while done < visits.len() * choices {
        let steps = (done..visits.len() * choices).take(64);
        let steps = Vec::from_iter(steps.map(|step| (step / choices, step % choices)));
        work = work.checked_sub(cost(steps.len()))?;
        let lanes = |bit: &dyn Fn(usize, usize) -> u64| {
            steps.iter().rfold(0, |lanes, &(visit, choice)| lanes << 1 | bit(visit, choice) & 1)
        };
        for (place, &input) in used.iter().enumerate() {
            inputs[input] = lanes(&|_, choice| (choice >> place) as u64);
        }
        for (latch, value) in simulation.state.iter_mut().enumerate() {
            *value = lanes(&|visit, _| visits[visit].state[latch / 64] >> (latch % 64));
        }
        simulation.evaluate(&inputs);
        let first_lanes = simulation.outputs().map(|lanes| lanes.trailing_zeros() as usize);
        if let Some((lane, target)) = first_lanes.zip(0..).min().filter(|it| it.0 < steps.len()) {
            return Some(Finding::Reached(target, trace(machine, &visits, steps[lane])));
        }
        simulation.advance();
        for (lane, &step) in steps.iter().enumerate().filter(|_| latches > 0) {
            gather(&simulation.state, lane, &mut state);
            if !seen.contains(&state[..]) {
                visits.push(Visit { state: state[..].into(), from: Some(step) });
                seen.extend(visits.last().map(|visit| visit.state.clone()));
            }
        }
        done += steps.len();
    }
    Some(Finding::Proved)
}

/// Packs one lane of `latches` into `words`.
fn gather(latches: &[u64], lane: usize, words: &mut [u64]) {
    for (word, latches) in words.iter_mut().zip(latches.chunks(64)) {
        *word = latches.iter().rfold(0, |word, lanes| word << 1 | lanes >> lane & 1);
    }
}

fn trace(machine: &Machine, visits: &[Visit], last: (usize, usize)) -> Trace {
    let frame = |(_, choice): (usize, usize)| {
        let mut frame: Frame = vec![false; machine.inputs];
        for (place, &input) in machine.used_inputs.iter().enumerate() {
            frame[input] = choice >> place & 1 == 1;
        }
        frame
    };
    let steps = std::iter::successors(Some(last), |&(visit, _)| visits[visit].from);
    let mut frames = Vec::from_iter(steps.map(frame));
    frames.reverse();
    Trace { frames, is_shortest: true }
}
