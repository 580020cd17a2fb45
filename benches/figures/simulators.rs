//! Cycles a second on Crack the Code, waiting for a press, in each simulator.

use std::time::Instant;

use gatecade::Design;
use gatecade::hardware::{Frequency, Game};
use gatecade::prelude::*;
use gatecade::sim::{Engine, VirtualPanel};

use crate::{Outcome, median};

const RUNS: usize = 5;

/// rust-hdl's `Simulation` wants a block of known size.
struct Boxed(Box<dyn Game>);

impl Logic for Boxed {
    fn update(&mut self) {}
}

impl Block for Boxed {
    fn connect_all(&mut self) {
        self.0.connect_all();
    }

    fn update_all(&mut self) {
        self.0.update_all();
    }

    fn has_changed(&self) -> bool {
        self.0.has_changed()
    }

    fn accept(&self, name: &str, probe: &mut dyn Probe) {
        self.0.accept(name, probe);
    }
}

/// Runs a clock thread and a testbench that only waits, and returns the seconds taken.
fn threaded(design: &Design, cycles: u64) -> Outcome<f64> {
    let mut simulation = Simulation::new();
    simulation.add_clock(5, |game: &mut Box<Boxed>| {
        let clock = &mut game.0.pins().clock;
        clock.next = !clock.val();
    });
    simulation.add_testbench(move |mut sim: Sim<Boxed>| {
        let game = sim.init()?;
        let game = sim.wait(10 * cycles, game)?;
        sim.done(game)
    });
    let (game, start) = (Box::new(Boxed(design.instantiate().unwrap())), Instant::now());
    simulation.run(game, 10 * cycles + 100).map_err(|error| format!("{error:?}"))?;
    Ok(start.elapsed().as_secs_f64())
}

fn threaded_rate(design: &Design) -> Outcome<f64> {
    // The difference of two runs leaves out the checks that it makes before it starts.
    Ok(10_000.0 / (threaded(design, 11_000)? - threaded(design, 1_000)?))
}

fn panel_rate(panel: &mut VirtualPanel, cycles: u64) -> Outcome<f64> {
    let start = Instant::now();
    panel.run(cycles)?;
    Ok(cycles as f64 / start.elapsed().as_secs_f64())
}

pub fn report() -> Outcome {
    let design = Design::load("crack-the-code", Frequency::MIN)?;
    let mut panels = [
        (VirtualPanel::on(&design, Engine::Compiled, 0)?, 2_000_000),
        (VirtualPanel::on(&design, Engine::Rust, 0)?, 30_000),
        (VirtualPanel::on(&design, Engine::Icarus, 0)?, 3_000),
        (VirtualPanel::on(&design, Engine::Verilator, 0)?, 2_000_000),
    ];
    // The simulators take turns, so that a slow spell of the machine falls on all alike.
    let mut rates: [Vec<f64>; 5] = Default::default();
    for _ in 0..RUNS {
        rates[0].push(threaded_rate(&design)?);
        for (rates, (panel, cycles)) in rates[1..].iter_mut().zip(&mut panels) {
            rates.push(panel_rate(panel, *cycles)?);
        }
    }
    let rates = rates.map(median);
    println!("| simulator | cycles a second | over threaded | over real time |");
    println!("|---|---|---|---|");
    let names = [
        "rust-hdl's threaded `Simulation`",
        "`compiled`",
        "`rust`, the stepper",
        "`icarus`",
        "`verilator`",
    ];
    for (name, rate) in names.into_iter().zip(rates) {
        let spare = rate / design.clock().hertz() as f64;
        println!("| {name} | {rate:.0} | {:.1} | {spare:.1} |", rate / rates[0]);
    }
    Ok(())
}
