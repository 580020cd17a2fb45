//! An LED, which looks as bright as the share of the time for which it is lit.

use super::{PERSISTENCE, part};
use crate::hardware::Frequency;

/// The brightness of an LED that is lit all the time.
pub const FULL_BRIGHTNESS: u64 = 255;

part! {
    /// Averages an LED's level over the time that an eye does.
    pub struct Led {
        pub now,
        /// 1 while current flows.
        pub level,
        /// The result, up to [`FULL_BRIGHTNESS`]. It is 0 only if the LED was never lit.
        pub brightness,
        /// The least cycles to average over.
        window,
        window_start,
        /// The cycles of this window for which it was lit, up to `changed_at`.
        lit_for,
        last_level,
        changed_at,
    }
    fn step() {
        let is_steady = now - changed_at >= window;
        let is_due = now - window_start >= window;
        let lit_so_far =
            lit_for + if last_level != 0 { now - changed_at.max(window_start) } else { 0 };
        if is_steady {
            brightness = last_level * FULL_BRIGHTNESS;
        } else if is_due {
            brightness = (lit_so_far * FULL_BRIGHTNESS / (now - window_start)).max(lit_so_far.min(1));
        }
        if is_steady || is_due {
            (window_start, lit_for) = (now, 0);
        } else if level != last_level {
            lit_for = lit_so_far;
        }
        if level != last_level {
            (last_level, changed_at) = (level, now);
        }
    }
}

impl Led {
    pub fn new(clock: Frequency) -> Self {
        Self { window: clock.cycles(2 * PERSISTENCE), ..Self::default() }
    }
}
