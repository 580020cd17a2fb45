//! Hunts by simulation, in 64 runs at once.
//!
//! Each run gives each input a temper of its own: it changes in every frame, or is held for long,
//! or never changes. Its values are random, or come from the designs' own constants.

use std::ops::Range;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Finding, Search, Trace};
use crate::check::aig::Literal;
use crate::check::machine::Simulation;

/// The longest times for which an input is held, in frames.
const HOLDS: [usize; 12] = [1, 1, 1, 1, 2, 3, 8, 24, 100, 1500, 40_000, usize::MAX];
/// The work of drawing one lane's value for one input, in gates.
const DRAW: usize = 8;
/// The inputs of every frame are kept, in at most this many words.
const MOST_WORDS: usize = 1 << 22;

/// How one run drives one input, or 64 bits of a wider one.
struct Driver {
    field: Range<usize>,
    lane: usize,
    /// The longest hold while it is zero, and while it is not.
    holds: [usize; 2],
    next_change: usize,
}

struct Stimulus {
    random: Xoshiro256PlusPlus,
    constants: Vec<u64>,
    drivers: Vec<Driver>,
    inputs: Vec<u64>,
    /// The value that was drawn last. It is often given again, so that two inputs are equal.
    last: u64,
}

pub fn run(search: &Search, targets: &[Literal], work: usize) -> Finding {
    let Search { miter, .. } = search;
    let machine = miter.machine(&[&[miter.is_allowed, miter.is_cycle], targets].concat());
    let (mut stimulus, mut simulation) = (Stimulus::new(search), Simulation::new(&machine));
    let cost = machine.size() + 16 * machine.inputs + DRAW * stimulus.drivers.len();
    let frames = (work / cost).min(MOST_WORDS / machine.inputs.max(1)).max(64);

    let (mut history, mut cycles, mut refused) = (Vec::new(), 0, 0);
    for frame in 0..frames {
        stimulus.draw(frame, refused);
        history.extend(&stimulus.inputs);
        simulation.evaluate(&stimulus.inputs);
        let outputs = Vec::from_iter(simulation.outputs());
        if let Some(target) = outputs[2..].iter().position(|&lanes| lanes != 0) {
            let lane = outputs[2 + target].trailing_zeros();
            let levels = |frame: usize| {
                let inputs: &[u64] = &history[frame * machine.inputs..][..machine.inputs];
                inputs.iter().map(|lanes| lanes >> lane & 1 == 1).collect()
            };
            let frames = (0..=frame).map(levels).collect();
            return Finding::Reached(target, Trace { frames, is_shortest: false });
        }
        refused = !outputs[0];
        cycles += u64::from(outputs[1].count_ones());
        simulation.advance();
    }
    Finding::Open { cycles }
}

impl Stimulus {
    fn new(search: &Search) -> Self {
        let Search { bench, resets, .. } = search;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut drivers = Vec::new();
        let quiet = super::quiet_frame(bench, resets);
        // A clock ticks and a reset rests nearly all the time, or no run would get far.
        let rests =
            bench.clocks.iter().map(|it| it.position).chain(resets.iter().map(|it| it.position));
        let rests = Vec::from_iter(rests);
        for lane in 0..64 {
            let mut hold = || HOLDS[random.random_range(0..HOLDS.len())];
            for input in &bench.inputs {
                let positions = Vec::from_iter(input.field.clone());
                for run in positions.split(|it| rests.contains(it)).flat_map(|it| it.chunks(64)) {
                    let field = run[0]..run[0] + run.len();
                    let holds = if lane < 8 { [1, 1] } else { [hold(), hold()] };
                    drivers.push(Driver { field, lane, holds, next_change: 0 });
                }
            }
            for &position in &rests {
                let mut holds = [2, 2];
                holds[usize::from(quiet[position])] = [usize::MAX, 400, usize::MAX, 20][lane % 4];
                drivers.push(Driver { field: position..position + 1, lane, holds, next_change: 0 });
            }
        }
        let designs = bench.designs.into_iter().chain(bench.assumption);
        let constants =
            designs.flat_map(|it| &it.constants).copied().chain([0, u64::MAX]).collect();
        Self { random, constants, drivers, inputs: vec![0; quiet.len()], last: 0 }
    }

    /// Changes the inputs whose time has come, and those of the lanes whose last were `refused`.
    fn draw(&mut self, frame: usize, refused: u64) {
        let Self { random, constants, drivers, inputs, last } = self;
        for driver in drivers.iter_mut() {
            let is_refused = refused >> driver.lane & 1 == 1 && random.random();
            if frame < driver.next_change && !is_refused {
                continue;
            }
            let (bits, width) = (&mut inputs[driver.field.clone()], driver.field.len());
            let constant = constants[random.random_range(0..constants.len())];
            *last = match random.random_range(0..12) {
                _ if width == 1 && frame > 0 && driver.holds != [1, 1] => !bits[0] >> driver.lane,
                _ if width == 1 => random.random(),
                0..3 => constant,
                3 => constant.wrapping_add(1),
                4 => constant.wrapping_sub(1),
                5 => 1 << random.random_range(0..width),
                6 => !(1 << random.random_range(0..width)),
                7 => *last,
                _ => random.random(),
            };
            for (bit, lanes) in bits.iter_mut().enumerate() {
                *lanes = *lanes & !(1 << driver.lane) | (*last >> bit & 1) << driver.lane;
            }
            let longest = driver.holds[usize::from(*last << (64 - width) != 0)];
            driver.next_change = frame.saturating_add(random.random_range(1..=longest));
        }
    }
}
