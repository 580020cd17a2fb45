//! A testbench for any block, on the compiled engine.

mod clocks;
mod history;
mod ports;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use rust_hdl::prelude::{Block, In, Signal};

use self::clocks::Clock;
pub use self::history::Snapshot;
use self::history::{Event, History};
use super::traces;
use super::waveform::Waveform;
use crate::engine::{Compiled, Harness, Simulator, Wiring};
use crate::hardware::Frequency;
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::rust::tristate::CONFLICT;
use crate::netlist::{self, Net, Netlist, Op, Role, Shape, State, Type, rust};
use crate::{Error, Result, verilog};

/// Runs any block on the compiled engine, at tens of millions of cycles a second.
///
/// Signals go by their fields, as in `|b| &b.busy`, or by their paths, as in `"timer.q"`. An input
/// takes effect at once. A cycle is a rising edge and then a falling one, and all inputs start low.
///
/// ```
/// use gatecade::hardware::{Frequency, UartTransmitter};
/// use gatecade::sim::Testbench;
///
/// let mut bench = Testbench::new(UartTransmitter::new("1MHz".parse()?, 10_000))?;
/// bench.set(|b| &b.data, 0x55.into());
/// bench.set(|b| &b.send, true);
/// bench.tick(1)?;
/// bench.set(|b| &b.send, false);
/// bench.expect(|b| &b.busy, true)?;
/// assert_eq!(bench.wait_for(|b| &b.busy, false, 2000)?, 1000, "ten bits of 100 cycles");
/// bench.replay()?; // The Verilog does the same, cycle for cycle.
/// # Ok::<(), gatecade::Error>(())
/// ```
///
/// # Panics
///
/// As a failed assertion would, if a closure gives a signal that is not the block's, or one to be
/// set that is not a port of the block itself.
pub struct Testbench<B> {
    /// Only for the addresses of its fields: its Rust is never stepped.
    block: Box<B>,
    name: String,
    /// The index of the signal at each address.
    addresses: HashMap<usize, usize>,
    netlist: Netlist,
    harness: Harness,
    engine: Compiled,
    /// The words of the engine's inputs. The last picks the output that ends a run when it changes.
    inputs: Vec<u64>,
    /// Where each input lies in those, by its signal.
    places: HashMap<usize, Range<usize>>,
    /// The outputs that the last input can pick, counting from 1.
    watchable: Vec<usize>,
    /// A single clock is the engine's to drive. Several are inputs, which change edge by edge.
    clocks: Vec<Clock>,
    cycle: u64,
    history: History,
    /// With the time in it that stands for power-up, which moves when a snapshot is restored.
    waveform: Option<(Waveform, u128)>,
    /// What went wrong in a call that returns nothing.
    fault: Option<String>,
}

impl<B: Block> Testbench<B> {
    /// `block` just after power-up. Its clocks are its inputs of the type `Clock`.
    pub fn new(block: B) -> Result<Self> {
        let block = Box::new(block);
        let hierarchy = Hierarchy::of(&*block);
        let name = hierarchy.scopes.first().map_or("", |top| top.origin.short_name().0);
        let name = verilog::identifier(name);
        let netlist = rust::netlist(&hierarchy, &name)?;
        let ports = |keep: fn(&netlist::Signal) -> bool| {
            Vec::from_iter((0..netlist.signals.len()).filter(|&it| keep(&netlist.signals[it])))
        };
        let clocks = ports(|it| it.role == Role::Input && it.kind.shape == Shape::Clock);
        let watchable = ports(|it| it.role == Role::Output && it.kind.words() == 1);
        let harness =
            Harness::new(&hierarchy, clocks.first().copied().filter(|_| clocks.len() == 1), &[]);

        let (mut wiring, mut watched) = (harness.wiring(&netlist), netlist.clone());
        add_watch(&mut watched, &mut wiring, &watchable);
        let (mut places, mut words) = (HashMap::new(), 0);
        for &input in &wiring.inputs {
            let start = words;
            words += watched.signals[input].kind.words();
            places.insert(input, start..words);
        }
        Ok(Self {
            block,
            name,
            addresses: hierarchy
                .declared
                .iter()
                .enumerate()
                .map(|(signal, it)| (it.address, signal))
                .collect(),
            netlist,
            harness,
            engine: Compiled::new(watched, &wiring)?,
            inputs: vec![0; words],
            places,
            watchable,
            clocks: clocks.into_iter().map(Clock::new).collect(),
            cycle: 0,
            history: History::default(),
            waveform: None,
            fault: None,
        })
    }

    /// Sets the rate of a clock, before the first cycle. Each starts at 100 MHz.
    ///
    /// With one clock, the rate only sets the times in a waveform.
    #[track_caller]
    pub fn set_rate(
        &mut self,
        clock: impl FnOnce(&B) -> &Signal<In, rust_hdl::prelude::Clock>,
        rate: Frequency,
    ) -> Result<()> {
        let clock = self.clock(self.signal(clock))?;
        if self.history.has_run {
            return Err(Error::Request(
                "set the rate of each clock before the first cycle".to_owned(),
            ));
        }
        self.clocks[clock].set_rate(rate);
        Ok(())
    }

    /// Runs `cycles` of the clock. Of several that is the first field, and the others keep pace.
    pub fn tick(&mut self, cycles: u64) -> Result<()> {
        self.run(0, cycles, false).map(drop)
    }

    /// Runs `cycles` of one of several clocks, while the others keep pace.
    #[track_caller]
    pub fn tick_on(
        &mut self,
        clock: impl FnOnce(&B) -> &Signal<In, rust_hdl::prelude::Clock>,
        cycles: u64,
    ) -> Result<()> {
        self.run(self.clock(self.signal(clock))?, cycles, false).map(drop)
    }

    /// Runs until `condition` holds, and returns how many cycles that took. It fails after `limit`.
    pub fn run_until(
        &mut self,
        mut condition: impl FnMut(&Self) -> bool,
        limit: u64,
    ) -> Result<u64> {
        for waited in 0..=limit {
            if condition(self) {
                return self.check().map(|()| waited);
            }
            self.tick((limit - waited).min(1))?;
        }
        Err(Error::Expectation(format!(
            "in cycle {}, the condition has not held for {limit} cycles",
            self.cycle
        )))
    }

    /// The cycles since power-up, of the first clock.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Writes every signal to a VCD file from now on, which makes each cycle far slower.
    pub fn write_waveform(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (signals, values) =
            (&self.netlist.signals[..self.addresses.len()], &self.netlist.values);
        let is_clock = |signal: usize| {
            self.clocks.len() == 1 && values[signal] == values[self.clocks[0].signal]
        };
        // An earlier waveform may be in the same file, which takes one writer.
        self.waveform = None;
        let waveform =
            Waveform::of_block(path.as_ref(), &self.name, traces::all(signals, is_clock))?;
        self.waveform = Some((waveform, 0));
        self.draw()
    }

    fn clock(&self, signal: usize) -> Result<usize> {
        self.clocks.iter().position(|clock| clock.signal == signal).ok_or_else(|| {
            Error::Request(format!(
                "`{}` is not a clock input of the block itself",
                self.netlist.signals[signal].path
            ))
        })
    }

    /// Runs up to `cycles` of a clock, and says how many. If it `stops`, a watched change ends it.
    fn run(&mut self, clock: usize, cycles: u64, stops: bool) -> Result<u64> {
        let mut done = 0;
        self.check()?;
        while done < cycles && !(stops && done > 0) {
            let ran = match self.clocks.len() {
                0 | 1 => self.run_alone(cycles - done)?,
                _ => self.run_together(clock)?,
            };
            done += ran;
            self.history.record(Event::Run { clock, cycles: ran });
            self.check()?;
        }
        self.waveform.as_mut().map_or(Ok(()), |it| it.0.flush()).map(|()| done)
    }

    fn run_alone(&mut self, cycles: u64) -> Result<u64> {
        let ran = self.engine.run(if self.waveform.is_some() { 1 } else { cycles })?;
        self.cycle += ran;
        for edges in [2 * self.cycle - 1, 2 * self.cycle] {
            self.clocks.iter_mut().for_each(|clock| clock.edges = edges);
            self.draw()?;
        }
        Ok(ran)
    }

    /// Runs to the next falling edge of one of several clocks.
    fn run_together(&mut self, clock: usize) -> Result<u64> {
        let end = (self.clocks[clock].edges | 1) + 1;
        while self.clocks[clock].edges < end {
            clocks::advance(&mut self.clocks);
            show_levels(&self.clocks, &self.places, &mut self.inputs);
            self.engine.drive(&self.inputs)?;
            self.cycle = self.clocks[0].edges / 2;
            self.draw()?;
            self.check()?;
        }
        Ok(1)
    }

    /// The time since power-up, in picoseconds. With no clock, a cycle counts as one at the usual
    /// rate.
    fn time(&self) -> u128 {
        let unclocked = || Clock::new(0).after(2 * self.cycle).time();
        self.clocks.iter().map(Clock::time).max().unwrap_or_else(unclocked)
    }

    fn draw(&mut self) -> Result<()> {
        if self.waveform.is_none() {
            return Ok(());
        }
        let (time, is_high) = (self.time(), self.clocks.first().is_some_and(Clock::is_high));
        self.waveform.iter_mut().try_for_each(|(waveform, start)| {
            waveform.sample(start.wrapping_add(time) as u64, is_high, &self.engine)
        })
    }

    /// Fails if an earlier call has, or if two drivers of a tri-state net disagree.
    fn check(&self) -> Result<()> {
        if let Some(fault) = &self.fault {
            return Err(Error::Design(fault.clone()));
        }
        if self.engine.watched()[1] == 0 {
            return Ok(());
        }
        let nets = conflicts(&self.netlist).filter(|&signal| self.engine.read(&[signal]) != [0]);
        let nets =
            Vec::from_iter(nets.map(|it| {
                format!("`{}`", self.netlist.signals[it].path.trim_end_matches(CONFLICT))
            }));
        Err(Error::Expectation(format!(
            "in cycle {}, two drivers of {} disagree\n\
             let one release the net before the other drives it",
            self.cycle,
            nets.join(", ")
        )))
    }
}

/// Puts the level of each of several `clocks` among the `inputs`.
fn show_levels(clocks: &[Clock], places: &HashMap<usize, Range<usize>>, inputs: &mut [u64]) {
    for clock in clocks {
        inputs[places[&clock.signal].start] = clock.is_high().into();
    }
}

/// The signal of each tri-state net that is high while its drivers disagree.
fn conflicts(netlist: &Netlist) -> impl Iterator<Item = usize> {
    let is_flag = |it: &netlist::Signal| {
        it.path
            .strip_suffix(CONFLICT)
            .is_some_and(|net| netlist::Signal::find(&netlist.signals, net).is_some())
    };
    (0..netlist.signals.len()).filter(move |&signal| is_flag(&netlist.signals[signal]))
}

/// Adds an input that picks one of `outputs`, counting from 1. Watches that output and all
/// conflicts.
fn add_watch(netlist: &mut Netlist, wiring: &mut Wiring, outputs: &[usize]) {
    let flags: Vec<Net> = conflicts(netlist).map(|signal| netlist.values[signal][0]).collect();
    let Netlist { graph, states, values, .. } = netlist;
    let (zero, choice) = (graph.constant(0), graph.state(states.len(), u64::MAX));
    states.push(State { possible: u64::MAX, ..State::default() });
    let picked = outputs.iter().zip(1..).fold(zero, |others, (&output, number)| {
        let is_it = graph.with(Op::Eq, choice, number);
        graph.select(is_it, values[output][0], others)
    });
    let picked = graph.select(choice, picked, zero);
    let conflict = flags.into_iter().fold(zero, |others, flag| graph.binary(Op::Or, others, flag));
    let [choice, picked, conflict] = [choice, picked, conflict].map(|net| {
        let (path, verilog_path) = Default::default();
        netlist.signals.push(netlist::Signal {
            path,
            verilog_path,
            kind: Type::bits(u64::BITS),
            role: Role::Inner,
        });
        netlist.values.push(vec![net]);
        netlist.signals.len() - 1
    });
    wiring.inputs.push(choice);
    wiring.watched = vec![picked, conflict];
}
