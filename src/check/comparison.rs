//! What a comparison has found.

use std::fmt;

use super::Counterexample;

/// The outcome for each output of the reference. It displays as a line for each, with the scripts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Each output's name and outcome, in the reference's order.
    pub outputs: Vec<(String, Outcome)>,
}

/// How one output of a design compares with the reference's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// They are equal for all inputs and all time.
    Proved,
    /// No difference was found, and no proof.
    Agreed {
        /// The cycles that were simulated, over all runs.
        cycles: u64,
    },
    /// They are not equal.
    Differs(Counterexample),
}

impl Comparison {
    /// Whether every output is proved.
    pub fn proved(&self) -> bool {
        self.outputs.iter().all(|(_, outcome)| matches!(outcome, Outcome::Proved))
    }

    /// The differences.
    pub fn counterexamples(&self) -> impl Iterator<Item = &Counterexample> {
        self.outputs.iter().filter_map(|(_, outcome)| match outcome {
            Outcome::Differs(counterexample) => Some(counterexample),
            _ => None,
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved => f.write_str("proved"),
            Self::Agreed { cycles } => write!(f, "agreed for {cycles} cycles, not proved"),
            Self::Differs(counterexample) => write!(f, "differs {counterexample}"),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, outcome) in &self.outputs {
            writeln!(f, "{name}: {outcome}")?;
            if let Outcome::Differs(Counterexample { script: Some(script), .. }) = outcome {
                script.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
            }
        }
        Ok(())
    }
}
