//! What the referee found.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The name of the warning about a design that simulates, but that `build` refuses.
pub(crate) const WILL_NOT_BUILD: &str = "will-not-build";

/// The verdicts on one design. It displays as its broken rules and its warnings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// One for each rule of the game, always in the same order.
    pub rules: Vec<Verdict>,
    /// The finer points that it misses, and the warnings about its source.
    pub warnings: Vec<Warning>,
}

/// How a design did under one rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Such as `fair-die`.
    pub name: String,
    /// Whether the rule was tried, and held every time.
    pub passed: bool,
    /// False if another broken rule kept the game from getting this far.
    pub judged: bool,
    /// The rule, and if it is broken, what was done, wanted and shown.
    pub message: String,
    /// For a broken rule, the text of a [`Script`](crate::sim::Script) that fails on the design.
    pub script: Option<String>,
}

/// A flaw that does not fail a design.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// A finer point's name, `will-not-build` or `source`.
    pub name: String,
    /// What is wrong.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(name: &str, message: String) -> Self {
        Self { name: name.to_owned(), message }
    }
}

impl Report {
    /// Whether every rule held.
    pub fn passed(&self) -> bool {
        !self.rules.is_empty() && self.rules.iter().all(|rule| rule.passed)
    }

    /// Whether it has a latch or a loop with no flip-flop, which `build` refuses.
    pub fn will_not_build(&self) -> bool {
        self.warnings.iter().any(|warning| warning.name == WILL_NOT_BUILD)
    }

    /// The rules that were seen to be broken.
    pub fn broken(&self) -> impl Iterator<Item = &Verdict> {
        self.rules.iter().filter(|rule| rule.judged && !rule.passed)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.broken().try_for_each(|it| writeln!(f, "broken: {}: {}", it.name, it.message))?;
        self.warnings.iter().try_for_each(|it| writeln!(f, "warning: {}: {}", it.name, it.message))
    }
}
