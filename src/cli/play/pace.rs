//! Holds the design's clock to the wall clock, and notices when it cannot.

use std::time::Duration;

use super::CLOCK;

/// The most design time that is simulated between two frames. Time beyond it is given up,
/// so a slow computer plays slowly but still answers its keys.
const LONGEST_STRIDE: Duration = Duration::from_millis(100);
/// The speed is judged over this long.
const WINDOW: Duration = Duration::from_secs(1);
const SLOWEST_UNREMARKED_PERCENT: u128 = 90;

#[derive(Default)]
pub struct Pace {
    /// All the design time so far. Cycles are counted from it, so that rounding never adds up.
    simulated: Duration,
    window_wall: Duration,
    window_simulated: Duration,
    shortfall: Option<u128>,
}

impl Pace {
    /// The cycles to run now that `elapsed` more has passed.
    pub fn cycles_for(&mut self, elapsed: Duration) -> u64 {
        let stride = elapsed.min(LONGEST_STRIDE);
        self.window_wall += elapsed;
        self.window_simulated += stride;
        if self.window_wall >= WINDOW {
            let percent = 100 * self.window_simulated.as_nanos() / self.window_wall.as_nanos();
            self.shortfall = (percent < SLOWEST_UNREMARKED_PERCENT).then_some(percent);
            (self.window_wall, self.window_simulated) = Default::default();
        }
        let before = CLOCK.cycles(self.simulated);
        self.simulated += stride;
        CLOCK.cycles(self.simulated) - before
    }

    /// The speed as a percentage of real time, if it has lately fallen behind.
    pub fn shortfall(&self) -> Option<u128> {
        self.shortfall
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_of_any_length_add_up_to_the_clock_rate() {
        let mut pace = Pace::default();
        let cycles: u64 = (0..100_000).map(|_| pace.cycles_for(Duration::from_micros(30))).sum();
        assert_eq!((cycles, pace.shortfall()), (3 * CLOCK.hertz(), None));
    }

    #[test]
    fn falling_behind_is_reported_and_not_made_up_for() {
        let mut pace = Pace::default();
        let cycles: u64 = (0..4).map(|_| pace.cycles_for(Duration::from_millis(250))).sum();
        assert_eq!((cycles, pace.shortfall()), (CLOCK.hertz() * 4 / 10, Some(40)));
        let cycles: u64 = (0..40).map(|_| pace.cycles_for(Duration::from_millis(25))).sum();
        assert_eq!((cycles, pace.shortfall()), (CLOCK.hertz(), None));
    }
}
