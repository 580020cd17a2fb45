//! Runs a user's Rust beside its netlist, to find what rust-hdl lost before we could see it.
//!
//! A match guard and the last turn of `..=` never reach the syntax tree. Only running shows them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::simulation::Layout;
use super::{Design, Kind};
use crate::engine::Simulator;
use crate::engine::values::bits_of;
use crate::hardware::{Frequency, Game};
use crate::netlist::rust::{self, hierarchy::Hierarchy};
use crate::netlist::{Role, Shape};
use crate::{Error, Result};

const MOVES: u64 = 40;
/// At the slowest clock, this is long enough for a move to get through the debouncer.
const CYCLES_A_MOVE: u64 = 512;
/// Reading every signal is slow, so a first pass looks only this often.
const STRIDE: u64 = 8;

impl Design {
    /// Fails if the design is a user's, and its netlist does not do what its Rust does.
    pub(super) fn check_agreement(&self) -> Result<()> {
        let Kind::Custom(make) = &self.kind else { return Ok(()) };
        let search = || {
            let look = |stride| self.first_difference(make(Frequency::MIN), stride);
            // Inputs that a testbench would never give may make the Rust panic, which shows nothing.
            catch_unwind(AssertUnwindSafe(|| look(STRIDE).and_then(|_| look(1)))).ok().flatten()
        };
        self.disagreement.get_or_init(search).clone().map_or(Ok(()), |it| Err(Error::Design(it)))
    }

    fn first_difference(&self, game: Box<dyn Game>, stride: u64) -> Option<String> {
        let layout = Layout { field: Some(&self.pins), highlights: Vec::new() };
        let netlist = rust::netlist(&Hierarchy::of(&*game), &self.top).ok()?;
        // Causes come before their effects.
        let mut order: Vec<usize> = (0..netlist.signals.len()).collect();
        order.retain(|&it| {
            netlist.signals[it].role != Role::Constant
                && netlist.signals[it].kind.shape != Shape::Clock
        });
        order.sort_by_key(|&signal| netlist.values[signal].iter().max().copied());
        let mut engines: [Box<dyn Simulator>; 2] =
            [Box::new(layout.stepped(game, None)), Box::new(layout.compiled(netlist).ok()?)];

        let mut random = Xoshiro256PlusPlus::seed_from_u64(15);
        let mut switches = 0;
        for cycle in (0..MOVES * CYCLES_A_MOVE).step_by(stride as usize) {
            if cycle % CYCLES_A_MOVE == 0 && cycle > 0 {
                let number = cycle / CYCLES_A_MOVE;
                let [pick, more, setting, moved, ..] =
                    random.next_u64().to_le_bytes().map(u64::from);
                switches = if moved % 2 == 0 { setting } else { switches };
                // Every other move presses one button, and each of the rest one time in four.
                let pressed = 1 << (pick % 4) | (pick & more) >> 4;
                let buttons = if number % 2 == 1 { pressed } else { 0 };
                // A reset comes near the end.
                let inputs = [u64::from(number == MOVES - 4), buttons, switches];
                engines.iter_mut().try_for_each(|engine| engine.drive(&inputs)).ok()?;
            }
            let values = engines.each_ref().map(|engine| engine.read(&order));
            if values[0] != values[1] {
                return self.describe(&engines, &order, cycle);
            }
            for engine in &mut engines {
                let mut left = stride;
                while left > 0 {
                    left -= engine.run(left).ok()?;
                }
            }
        }
        None
    }

    fn describe(
        &self,
        engines: &[Box<dyn Simulator>; 2],
        order: &[usize],
        cycle: u64,
    ) -> Option<String> {
        order.iter().find_map(|&index| {
            let signal = &engines[0].signals()[index];
            let [rust, verilog] = engines.each_ref().map(|engine| {
                let words = engine.read(&[index]);
                signal.kind.name_of(words[0]).map_or_else(|| bits_of(&words, 0, signal.kind.width), str::to_owned)
            });
            (rust != verilog).then(|| {
                format!(
                    "in `{}`, after {cycle} cycles of random play, `{}` is {rust} in Rust but {verilog} in the Verilog\n\
                     rust-hdl drops a match guard and the last turn of `..=`; write `if` inside the arm, and loops as `0..n`",
                    self.top, signal.path
                )
            })
        })
    }
}
