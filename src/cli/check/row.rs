//! One design's result.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::referee::Report;

/// Once its files are saved, each rule holds its script's path, and the rest is what `--json` prints.
#[derive(Default, Serialize, Deserialize)]
pub struct Row {
    pub design: String,
    pub passed: bool,
    /// It is equal to the reference for all time.
    pub proved: bool,
    pub error: Option<String>,
    #[serde(flatten)]
    pub report: Report,
    /// The path of its page for the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    /// The cycles for which it agreed with the reference, if there is no proof.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycles: Option<u64>,
    /// The flags that `sim` needs for this design. It would refuse any others. Saving takes them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    /// The timing diagram of each broken rule that has one. Saving takes them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub diagrams: BTreeMap<String, String>,
}

impl Row {
    pub fn new(design: &str, report: Report, flags: Vec<String>) -> Self {
        Self {
            design: design.to_owned(),
            passed: report.passed(),
            report,
            flags,
            ..Self::default()
        }
    }

    pub fn unread(design: &OsStr, error: &Error) -> Self {
        let design = design.to_string_lossy().into_owned();
        Self { design, error: Some(error.to_string()), ..Self::default() }
    }

    pub fn verdict(&self) -> String {
        let verdict = match self.cycles {
            _ if self.error.is_some() => "error".to_owned(),
            _ if !self.passed && self.is_compared() => "differs".to_owned(),
            _ if !self.passed => "failed".to_owned(),
            _ if self.proved => "proved".to_owned(),
            Some(cycles) => format!("agreed for {cycles} cycles, not proved"),
            None => "passed".to_owned(),
        };
        if self.passed && self.report.will_not_build() {
            verdict + ", but will not build"
        } else {
            verdict
        }
    }

    fn is_compared(&self) -> bool {
        !self.diagrams.is_empty() || self.feedback.is_some()
    }

    pub fn warning_names(&self) -> String {
        let mut names = Vec::from_iter(self.report.warnings.iter().map(|it| it.name.as_str()));
        names.dedup();
        names.join(" ")
    }

    pub fn rules_passed(&self) -> usize {
        self.report.rules.iter().filter(|rule| rule.passed).count()
    }
}
