//! `check --against`: a rule for each output of a reference.

use std::fs;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;

use super::{Args, Row, flags_for_sim};
use crate::check::{Circuit, Options, Outcome, Reference, ResetChoice};
use crate::cli::arguments;
use crate::cli::bench::BenchSource;
use crate::cli::output::{note, warn};
use crate::referee::{Report, Verdict, Warning};
use crate::{Design, Error, LoadOptions, Result};

const OTHER_TASKS: [&str; 2] = ["rules", "scripts"];
const HEADING: &str = "With --against";

#[derive(clap::Args)]
pub struct Flags {
    /// Try only inputs for which this Verilog expression of the ports is true, such as 'digit <= 9'
    #[arg(long, value_name = "CONDITION", conflicts_with_all = OTHER_TASKS, allow_hyphen_values = true, help_heading = HEADING)]
    assume: Vec<String>,
    /// The input that resets the designs, where the reference does not show it
    #[arg(long, value_name = "INPUT", conflicts_with_all = OTHER_TASKS, help_heading = HEADING)]
    reset: Option<String>,
    /// Compare from power-up, with no reset first
    #[arg(long, conflicts_with_all = OTHER_TASKS, conflicts_with = "reset", help_heading = HEADING)]
    no_reset: bool,
    /// The reference's top module or entity, where that is not plain
    #[arg(long, value_name = "NAME", conflicts_with_all = OTHER_TASKS, help_heading = HEADING)]
    reference_top: Option<String>,
    /// Give up a proof after this much processor time [default: 10]
    #[arg(long, value_name = "SECONDS", conflicts_with_all = OTHER_TASKS, help_heading = HEADING)]
    proof_time: Option<NonZeroU32>,
}

/// Reads the reference once, and gives it as JSON for the processes that compare. They could not
/// read it themselves, as each may read only its own submission.
pub fn prepare(args: &Args, name: &str) -> anyhow::Result<String> {
    let flags = &args.comparison;
    let design =
        load(args, name, LoadOptions { top: flags.reference_top.clone(), ..args.options() })?;
    let circuit = Circuit::of_design(&design)?;
    warn(circuit.warnings());
    let reset = match &flags.reset {
        Some(input) => ResetChoice::Named(input.clone()),
        None if flags.no_reset => ResetChoice::None,
        None => ResetChoice::Find,
    };
    let mut options = flags
        .assume
        .iter()
        .fold(Options::default().with_reset(reset), |it, condition| it.assuming(condition));
    if let Some(seconds) = flags.proof_time {
        options = options.with_proof_time(Duration::from_secs(seconds.get().into()));
    }
    let reference = Reference::new(circuit, &options)?;
    note(format_args!("the reference has {}", reference.summary()));
    serde_json::to_string(&reference).context("cannot hand the reference on")
}

/// A Rust block is built for the clock that `sim` would give it.
fn load(args: &Args, name: &str, options: LoadOptions) -> Result<Design> {
    let clock = args.clock.map_or_else(|| BenchSource::likely_clock(name, None), Ok)?;
    arguments::design(name, clock, &LoadOptions { keeps_unknown: true, ..options })
}

/// Compares the design `name` with the reference that has been [prepared](prepare) in a file.
pub fn row(args: &Args, name: &str, prepared: &Path) -> Result<Row> {
    let text = fs::read(prepared).map_err(Error::file("read", prepared))?;
    let reference: Reference = serde_json::from_slice(&text)
        .map_err(|cause| Error::file("read", prepared)(cause.into()))?;
    let design = load(args, name, args.options())?;
    let circuit = Circuit::of_design(&design)?;
    let warnings =
        circuit.warnings().iter().map(|it| Warning::new("source", it.to_string())).collect();
    let comparison = reference.compare(circuit)?;

    let mut row = Row { proved: comparison.proved(), ..Row::default() };
    let rules = comparison.outputs.into_iter().map(|(name, outcome)| {
        let (message, mut passed, mut script) = (outcome.to_string(), true, None);
        match outcome {
            Outcome::Proved => {}
            Outcome::Agreed { cycles } => row.cycles = Some(cycles),
            Outcome::Differs(counterexample) => {
                row.diagrams.insert(name.clone(), counterexample.timing_diagram);
                (passed, script) = (false, counterexample.script);
            }
        }
        Verdict { name, passed, judged: true, message, script }
    });
    let report = Report { rules: rules.collect(), warnings };
    let Row { proved, cycles, diagrams, .. } = row;
    Ok(Row { proved, cycles, diagrams, ..Row::new(name, report, flags_for_sim(args, &design)) })
}
