//! Leaves a design alone for a long time, to see that what must stay does stay.
//!
//! The panel is read again and again. A design can also forget where it is with no sign on the
//! panel, so each time the wait has doubled, the game is played on from there too.

use super::{Play, Stop, Tester};
use crate::referee::log::Log;
use crate::sim::{Action, Moment};

/// By then a design has finished with the last move. Its state is noted, to see if it comes again.
const SETTLED_MS: u64 = 1000;
/// For this long, no change of the lights is skipped.
const WATCHED_MS: u64 = 6000;
/// The time between two readings meanwhile, which is out of step with any likely scan or blink.
const GLANCE_MS: u64 = 7;
/// After that, the panel is read this many times in as long as the wait has lasted.
const READINGS: u64 = 64;
/// A design whose state does not repeat is held for this long, whatever that costs.
const SHORTEST_MS: u64 = 60_000;
/// And for this long, if the engine's leaps keep the cost within [`MOST_WORK`].
const LONGEST_MS: u64 = 3_600_000;
/// In cycles that the engine computes. It is a count, so a busy machine changes no verdict.
const MOST_WORK: u64 = 1 << 24;

impl Tester {
    /// Touches nothing, until the design's state repeats or the time is up. `go_on` plays on.
    pub fn hold(&mut self, go_on: impl Fn(&mut Self) -> Play) -> Play {
        let before = self.log.clone();
        let (mut waited, mut work, mut next_try) = (0, 0, self.millis(2 * SETTLED_MS));
        let (mut settled, mut has_repeated) = (None, false);
        loop {
            if waited >= self.millis(WATCHED_MS) {
                let stride = (waited / READINGS).min(self.millis(LONGEST_MS) - waited);
                work += self.panel.fast_forward(stride)?;
                waited += stride;
            } else if settled.is_none() && waited >= self.millis(SETTLED_MS) {
                // States are compared as the lights change, which keeps in step with the scan.
                waited += self.panel.run_to_next_change(self.millis(GLANCE_MS))?;
                settled = Some(self.panel.moment()?);
            } else {
                let cycles;
                (cycles, has_repeated) = self.glance(settled.as_ref())?;
                waited += cycles;
            }
            let is_spent = work >= MOST_WORK && waited >= self.millis(SHORTEST_MS);
            let is_over = has_repeated || is_spent || waited == self.millis(LONGEST_MS);
            if is_over || waited >= next_try || self.compare().is_err() {
                self.log_wait(&before, waited);
                self.look()?;
                let position = self.position()?;
                go_on(self)?;
                self.resume(&position);
                next_try = 2 * waited;
            }
            if is_over {
                return Ok(());
            }
        }
    }

    /// Waits for the next reading, or until the design is as at `earlier`. Says how long and which.
    fn glance(&mut self, earlier: Option<&Moment>) -> Result<(u64, bool), Stop> {
        let (whole, mut cycles) = (self.millis(GLANCE_MS), 0);
        while cycles < whole {
            cycles += self.panel.run_to_next_change(whole - cycles)?;
            if earlier.is_some_and(|it| self.panel.is_back_at(it)) {
                return Ok((cycles, true));
            }
        }
        Ok((cycles, false))
    }

    /// Makes the log what it was `before`, and then one wait of `cycles`.
    fn log_wait(&mut self, before: &Log, cycles: u64) {
        self.log = before.clone();
        self.log.act(Action::Wait(cycles));
        self.log.say(&format!("waited {:.1} s", cycles as f64 / self.clock.hertz() as f64));
    }
}
