//! The clocks of a testbench, and the order of their edges.

use crate::hardware::Frequency;

/// A clock has this rate unless it is given another.
const USUAL_HERTZ: u64 = 100_000_000;
const PICOSECONDS: u128 = 1_000_000_000_000;

#[derive(Clone)]
pub struct Clock {
    /// Its index among the block's signals.
    pub signal: usize,
    hertz: u64,
    /// Its edges so far, rising and falling. It starts low, and first rises after half a period.
    pub edges: u64,
}

impl Clock {
    pub fn new(signal: usize) -> Self {
        Self { signal, hertz: USUAL_HERTZ, edges: 0 }
    }

    pub fn set_rate(&mut self, rate: Frequency) {
        self.hertz = rate.hertz();
    }

    /// The same clock after that many `edges`.
    pub fn after(&self, edges: u64) -> Self {
        Self { edges, ..*self }
    }

    pub fn is_high(&self) -> bool {
        self.edges % 2 == 1
    }

    /// The time of its latest edge, in picoseconds.
    pub fn time(&self) -> u128 {
        u128::from(self.edges) * PICOSECONDS / (2 * u128::from(self.hertz))
    }

    /// How its next edge lies in time against that of `other`. It is exact, so rates never drift.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let scaled = |clock: &Self, by: &Self| u128::from(clock.edges + 1) * u128::from(by.hertz);
        scaled(self, other).cmp(&scaled(other, self))
    }
}

/// Gives the next edge to each of `clocks` whose turn it is.
pub fn advance(clocks: &mut [Clock]) {
    let Some(first) = clocks.iter().min_by(|a, b| a.order(b)).cloned() else { return };
    clocks
        .iter_mut()
        .filter(|clock| clock.order(&first).is_eq())
        .for_each(|clock| clock.edges += 1);
}
