//! Finds the reference's resets, and the level at which each acts.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Deserialize, Serialize};

use super::bench::{Bench, InputBit};
use super::machine::{Machine, Simulation, in_all_lanes};
use super::miter::Miter;
use crate::{Error, Result};

/// A reset acts within this many cycles, even through a synchroniser.
pub const MOST_CYCLES: usize = 4;
/// A wider input is data, and not a row of switches of which one may be the reset.
const WIDEST_PORT: usize = 18;

/// Which input resets the designs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResetChoice {
    /// Those that the reference shows to be resets.
    #[default]
    Find,
    /// This one, such as `start` or `KEY[0]`. Its level is found.
    Named(String),
    /// None: the designs are compared from power-up.
    None,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reset {
    pub name: String,
    /// Its place in a frame.
    pub position: usize,
    /// The level at which it acts.
    pub level: bool,
}

/// One bit of an input, and what it does to the reference.
struct Candidate {
    reset: Reset,
    /// The stored bits that it gives a fixed value at once.
    forced: usize,
    /// At its other level, what is stored goes on mattering.
    can_remember: bool,
    is_asynchronous: bool,
}

/// `bench` has the reference on both sides.
pub fn find(bench: &Bench, choice: &ResetChoice) -> Result<Vec<Reset>> {
    let stored = bench.designs[0].storage.len();
    let machine = Miter::new(bench, 2).whole_machine(&[]);
    let narrow = bench.inputs.iter().filter(|input| input.field.len() <= WIDEST_PORT);
    let bits = Vec::from_iter(narrow.flat_map(|input| bench.data_bits(input)));
    let name = |bit: &InputBit| bench.pairs[bit.pair].port.name_of_bit(bit.bit);
    let try_bit = |bit: &InputBit| Candidate::new(bench, &machine, *bit, name(bit));
    match choice {
        ResetChoice::Named(wanted) => {
            let bit = bits.iter().find(|it| name(it).eq_ignore_ascii_case(wanted));
            let names = Vec::from_iter(bits.iter().map(name));
            let names = Vec::from_iter(names.iter().map(String::as_str));
            let unknown = || Error::unknown("input", wanted, &names, ", or --no-reset");
            return Ok(vec![try_bit(bit.ok_or_else(unknown)?).reset]);
        }
        ResetChoice::Find if stored > 0 => {}
        _ => return Ok(Vec::new()),
    }
    let is_called = |bit: &InputBit, parts: &[&str]| {
        let port = &bench.pairs[bit.pair].port;
        let unrelated = ["first", "burst", "worst", "preset"].iter();
        let name = unrelated.fold(port.name.to_lowercase(), |name, word| name.replace(word, ""));
        port.width == 1 && parts.iter().any(|part| name.contains(part))
    };
    let named = bits.iter().filter(|it| is_called(it, &["reset", "rst"]));
    let named = Vec::from_iter(named.map(|it| try_bit(it).reset));
    if !named.is_empty() {
        return Ok(named);
    }
    let ranked = bits.iter().filter_map(|bit| {
        let it = try_bit(bit);
        let is_clear = it.forced > 0 && is_called(bit, &["clear", "clr", "init", "restart"]);
        let signs = [it.is_asynchronous, is_clear, it.forced == stored && it.can_remember];
        signs.contains(&true).then_some(((signs, it.forced), it.reset))
    });
    Ok(ranked.max_by_key(|it| it.0).map(|it| it.1).into_iter().collect())
}

impl Candidate {
    fn new(bench: &Bench, machine: &Machine, bit: InputBit, name: String) -> Self {
        let reference = bench.designs[0];
        let [low, high] = [false, true].map(|level| fixed_bits(bench, machine, bit, level, false));
        let level = match high.iter().sum::<usize>().cmp(&low.iter().sum()) {
            std::cmp::Ordering::Equal => !sounds_active_low(&name.to_lowercase()),
            order => order.is_gt(),
        };
        let active = reference.bits[bit.pair][bit.bit].inverted_if(!level);
        let mut loads =
            reference.storage.iter().filter(|it| !it.writes.is_empty()).flat_map(|it| it.load);
        Self {
            reset: Reset { name, position: bit.position, level },
            forced: if level { high[0] } else { low[0] },
            can_remember: fixed_bits(bench, machine, bit, !level, true)[0]
                < reference.storage.len(),
            is_asynchronous: loads.any(|load| load.enable == active && load.value.is_constant()),
        }
    }
}

fn sounds_active_low(name: &str) -> bool {
    name.starts_with('n')
        || ["_n", "tn", "rn", "_ni", "_n_i", "_b", "_l"].iter().any(|it| name.ends_with(it))
}

/// Starts 64 copies of the reference in random states, and holds `bit` at `level`. Gives the
/// number of stored bits on which all agree after each cycle.
fn fixed_bits(
    bench: &Bench,
    machine: &Machine,
    bit: InputBit,
    level: bool,
    share_inputs: bool,
) -> [usize; MOST_CYCLES] {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut simulation = Simulation::new(machine);
    let stored = bench.designs[0].storage.len();
    simulation.state[..stored].fill_with(|| random.random());
    std::array::from_fn(|_| {
        let mut draw =
            || if share_inputs { in_all_lanes(random.random()) } else { random.random() };
        let mut inputs = Vec::from_iter((0..machine.inputs).map(|_| draw()));
        bench.clocks.iter().for_each(|clock| inputs[clock.position] = u64::MAX);
        inputs[bit.position] = in_all_lanes(level);
        for _ in 0..bench.frames_per_cycle() {
            simulation.evaluate(&inputs);
            simulation.advance();
        }
        simulation.state[..stored].iter().filter(|&&lanes| lanes == 0 || lanes == u64::MAX).count()
    })
}
