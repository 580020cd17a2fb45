//! One design's result as the `results.json` of a Gradescope autograder.

use serde::Serialize;

use super::{Row, lines};
use crate::files::{Checksum, Kind};

pub const RESULTS: Kind = Kind {
    noun: "a result for Gradescope",
    header: r#"\{\s+"score": [\d.]+,\s+"output": "Gatecade: "#,
    checksum: Checksum::Receipt,
};
/// A student gets no files there, so a script stands in the text, unless it is longer than this.
const LONGEST_SCRIPT: usize = 200;

#[derive(Serialize)]
struct Results {
    score: f64,
    output: String,
    output_format: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: f64,
    max_score: f64,
    status: &'static str,
    output: String,
    output_format: &'static str,
}

/// The rules share the `points` equally, or are worth one each. With `has_scripts`, each broken one
/// still holds the text of its script.
pub fn results(row: &Row, points: Option<f64>, has_scripts: bool) -> anyhow::Result<String> {
    let rules = row.report.rules.len().max(1) as f64;
    let worth = |count: usize| points.unwrap_or(rules) * count as f64 / rules;
    let tests = row.report.rules.iter().map(|rule| {
        let script =
            rule.script.iter().filter(|it| has_scripts && it.lines().count() <= LONGEST_SCRIPT);
        let script = String::from_iter(
            script.map(|it| format!("\n\nThis script shows it in `gatecade sim`:\n{it}")),
        );
        Test {
            name: rule.name.clone(),
            score: worth(rule.passed.into()),
            max_score: worth(1),
            status: if rule.passed { "passed" } else { "failed" },
            output: lines(&(rule.message.clone() + &script)),
            output_format: "text",
        }
    });
    let notes = row.error.iter().chain(row.report.warnings.iter().map(|it| &it.message));
    let notes = String::from_iter(notes.map(|it| format!("\n\n{}", lines(it))));
    let results = Results {
        score: worth(row.rules_passed()),
        output: format!("Gatecade: {}{notes}", row.verdict()),
        output_format: "text",
        tests: tests.collect(),
    };
    Ok(serde_json::to_string_pretty(&results)? + "\n")
}
