//! Clock rates, and times as counts of their cycles.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// A clock rate that the panel supports: 25 kHz to 250 MHz.
///
/// ```
/// use gatecade::hardware::Frequency;
///
/// let clock: Frequency = "12.5 MHz".parse()?;
/// assert_eq!(clock.hertz(), 12_500_000);
/// assert!("1kHz".parse::<Frequency>().is_err());
/// # Ok::<(), gatecade::hardware::FrequencyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frequency(u64);

/// Why a clock rate was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrequencyError {
    /// The text is not a number with a unit.
    #[error(
        "`{0}` is not a clock rate; write a number and a unit, from {min} to {max}",
        min = Frequency::MIN, max = Frequency::MAX
    )]
    Malformed(String),
    /// The rate is too slow or too fast.
    #[error(
        "a clock of {0} is out of range; use {min} to {max}",
        min = Frequency::MIN, max = Frequency::MAX
    )]
    OutOfRange(String),
}

const UNITS: [(&str, u64); 4] =
    [("GHz", 1_000_000_000), ("MHz", 1_000_000), ("kHz", 1_000), ("Hz", 1)];

impl Frequency {
    /// The slowest clock, at which whole games simulate quickly.
    pub const MIN: Self = Self(25_000);
    /// The fastest clock.
    pub const MAX: Self = Self(250_000_000);

    /// The rate of `hertz` cycles a second, if it is in range.
    pub fn from_hertz(hertz: u64) -> Result<Self, FrequencyError> {
        let rate = Self(hertz);
        if (Self::MIN..=Self::MAX).contains(&rate) {
            Ok(rate)
        } else {
            Err(FrequencyError::OutOfRange(rate.to_string()))
        }
    }

    /// Cycles a second.
    pub fn hertz(self) -> u64 {
        self.0
    }

    /// The fewest cycles that last `time`.
    pub fn cycles(self, time: Duration) -> u64 {
        let cycles = (time.as_nanos() * u128::from(self.0)).div_ceil(1_000_000_000);
        u64::try_from(cycles).unwrap_or(u64::MAX)
    }

    pub(crate) fn cycles_per_millisecond(self) -> u64 {
        self.cycles(Duration::from_millis(1))
    }

    pub(crate) fn megahertz(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl FromStr for Frequency {
    type Err = FrequencyError;

    fn from_str(text: &str) -> Result<Self, FrequencyError> {
        let lower = text.trim().to_lowercase().replace('_', "");
        let (number, scale) = UNITS
            .iter()
            .find_map(|(unit, scale)| Some((lower.strip_suffix(&unit.to_lowercase())?, *scale)))
            .unwrap_or((&lower, 1));
        match number.trim().parse::<f64>() {
            Ok(value) if value.is_finite() => {
                Self::from_hertz((value * scale as f64).round() as u64)
                    .map_err(|_| FrequencyError::OutOfRange(text.trim().to_owned()))
            }
            _ => Err(FrequencyError::Malformed(text.to_owned())),
        }
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, scale) = UNITS.into_iter().find(|unit| self.0 >= unit.1).unwrap_or(UNITS[3]);
        write!(f, "{} {unit}", self.0 as f64 / scale as f64)
    }
}
