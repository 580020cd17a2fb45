//! A speaker on one pin, which gives the pitch of the wave on it.

use std::time::Duration;

use super::part;
use crate::hardware::Frequency;

/// A pitch is the mean over at least this long, since a divider's periods need not be equal.
const WINDOW: Duration = Duration::from_millis(15);
/// The period of the lowest note that anybody hears.
const LONGEST_PERIOD: Duration = Duration::from_millis(50);

part! {
    /// Measures the rate of a pin's rising edges.
    pub struct Speaker {
        pub now,
        pub level,
        /// The result in hertz, or 0 for silence.
        pub pitch,
        clock_hertz,
        window,
        longest_period,
        last_level,
        /// The rising edge that began this window, and how many have followed it.
        window_start,
        periods,
        /// With no rising edge by then, the note is over.
        silent_from,
    }
    fn step() {
        let is_silent = now >= silent_from;
        if is_silent {
            pitch = 0;
        }
        if level > last_level {
            periods = if is_silent { 0 } else { periods + 1 };
            let lasted = now - window_start;
            silent_from = now + longest_period;
            if is_silent {
                window_start = now;
            } else {
                silent_from = silent_from.min(now + window + 2 * lasted / periods);
                if lasted >= window {
                    pitch = (periods * clock_hertz + lasted / 2) / lasted;
                    (window_start, periods) = (now, 0);
                }
            }
        }
        last_level = level;
    }
}

impl Speaker {
    pub fn new(clock: Frequency) -> Self {
        Self {
            clock_hertz: clock.hertz(),
            window: clock.cycles(WINDOW),
            longest_period: clock.cycles(LONGEST_PERIOD),
            ..Self::default()
        }
    }
}
