//! The compiled engine with every run kept, for a replay of a design that the stepper cannot run.

use super::values::bits_of;
use super::{Compiled, Engine, External, Simulator, Subject};
use crate::netlist::Signal;
use crate::{Difference, Result};

pub struct Recorded {
    compiled: Compiled,
    /// The same design's Verilog, with the same wiring.
    subject: Subject,
    history: Vec<Event>,
}

enum Event {
    Drive(Vec<u64>),
    /// So many cycles, of which only the last may change the watched signals, to these values.
    Run(u64, Vec<u64>),
}

impl Recorded {
    pub fn new(compiled: Compiled, subject: Subject) -> Self {
        Self { compiled, subject, history: Vec::new() }
    }

    /// Fails at the first watched signal that the Verilog has otherwise.
    fn compare(&self, cycle: u64, mut ours: &[u64], mut theirs: &[u64]) -> Result<()> {
        for signal in self.subject.wiring.watched.iter().map(|&it| &self.subject.signals[it]) {
            let [rust, verilog] = [ours, theirs].map(|it| bits_of(it, 0, signal.kind.width));
            if rust != verilog {
                return Err(Difference { cycle, signal: signal.path.clone(), rust, verilog }.into());
            }
            (ours, theirs) = (&ours[signal.kind.words()..], &theirs[signal.kind.words()..]);
        }
        Ok(())
    }
}

impl Simulator for Recorded {
    fn signals(&self) -> &[Signal] {
        self.compiled.signals()
    }

    fn drive(&mut self, inputs: &[u64]) -> Result<()> {
        self.compiled.drive(inputs)?;
        self.history.push(Event::Drive(inputs.to_vec()));
        self.history.push(Event::Run(0, self.watched().to_vec()));
        Ok(())
    }

    fn run(&mut self, cycles: u64) -> Result<u64> {
        let done = self.compiled.run(cycles)?;
        self.history.push(Event::Run(done, self.watched().to_vec()));
        Ok(done)
    }

    fn watched(&self) -> &[u64] {
        self.compiled.watched()
    }

    fn expose(&mut self, signals: &[usize]) -> Result<()> {
        self.compiled.expose(signals)
    }

    fn read(&self, signals: &[usize]) -> Vec<u64> {
        self.compiled.read(signals)
    }

    fn replay(&self) -> Result<()> {
        let mut icarus = External::new(Engine::Icarus, self.subject.clone())?;
        let (mut cycle, mut before) = (0, None::<&[u64]>);
        for event in &self.history {
            match event {
                Event::Drive(inputs) => icarus.drive(inputs)?,
                Event::Run(cycles, after) => {
                    let end = cycle + cycles;
                    while cycle < end {
                        cycle += icarus.run(end - cycle)?;
                        if let Some(before) = before.filter(|_| cycle < end) {
                            self.compare(cycle, before, icarus.watched())?;
                        }
                    }
                    // Icarus knows no value before the first edge.
                    if cycle > 0 {
                        self.compare(cycle, after, icarus.watched())?;
                    }
                    before = Some(after);
                }
            }
        }
        Ok(())
    }
}
