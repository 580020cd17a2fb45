//! A design as a module that another host can run, with no netlist at hand.
//!
//! That host writes the inputs into the image, and calls `look()` after that and after each
//! `run(cycles)`. `look()` lets the logic settle, and copies the signals that have been
//! [shown](Standalone::show) into words of their own. Nothing leaps.

use std::ops::Range;

use super::plan::{self, Plan, Step};
use super::wasm;
use crate::engine::{Mark, Wiring};
use crate::netlist::{Net, Netlist, Signal};

pub struct Standalone {
    plan: Plan,
    /// Each word that `look()` fills, and its value.
    shown: Vec<(usize, Net)>,
}

impl Standalone {
    pub fn new(netlist: Netlist, wiring: &Wiring, marks: &[Mark]) -> Self {
        let mut plan = Plan::new(netlist, wiring);
        if let Some((table, _)) = plan.marks {
            let cells = plan.netlist.memories[table].cells.iter_mut();
            cells.zip(marks).for_each(|(cell, mark)| *cell = plan::cell_of(mark));
        }
        // A run ends when a watched signal differs from what the last look saw.
        let shown = plan.watched.iter().map(|&(net, word)| (word, net)).collect();
        Self { plan, shown }
    }

    pub fn signals(&self) -> &[Signal] {
        &self.plan.netlist.signals
    }

    /// The word of each input, and the bits that may be set in it.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, u64)> {
        self.plan.inputs.iter().map(|&word| (word, self.plan.netlist.states[word].possible))
    }

    /// The word of each watched signal.
    pub fn watched(&self) -> impl Iterator<Item = usize> {
        self.plan.watched.iter().map(|watched| watched.1)
    }

    /// The word that holds one more than the value last noted.
    pub fn noted(&self) -> Option<usize> {
        self.plan.marks.map(|marks| marks.1)
    }

    /// Gives the signal at `path` words in the image, and returns the first, which is the lowest.
    pub fn show(&mut self, path: &str) -> Option<usize> {
        let signal = Signal::find(self.signals(), path)?;
        let first = self.plan.netlist.states.len();
        for net in self.plan.netlist.values[signal].clone() {
            self.shown.push((self.plan.add_state().0, net));
        }
        Some(first)
    }

    /// The module, and where each memory lies in its image, by its path.
    pub fn finish(self) -> (Vec<u8>, Vec<(String, Range<usize>)>) {
        let Self { plan, shown } = self;
        let copying = Step { updates: shown, ..Step::default() };
        let look = Vec::from_iter(plan.ripple.iter().cloned().chain([copying]));
        let memories = plan.netlist.memories.iter().enumerate();
        let places = memories.map(|(index, it)| (it.path.clone(), plan.place(index))).collect();
        (wasm::module(&plan, plan.halt, &look), places)
    }
}
