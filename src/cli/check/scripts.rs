//! `check --script`: a rule for each script.

use std::path::Path;

use super::{Args, Row, flags_for_sim};
use crate::cli::bench::{Bench, BenchFlags, BenchSource};
use crate::error::counted;
use crate::referee::{Report, Verdict, Warning};
use crate::sim::{Engine, Script, VirtualPanel};
use crate::{Error, Result};

/// Reads every script. One that every design would pass is refused.
pub fn load(args: &Args) -> Result<Vec<Script>> {
    let load = |path: &String| match Script::load(path)? {
        script if script.expectations() > 0 => Ok(script),
        _ => Err(Error::refused(
            format!("`{path}` has no `expect`, so it checks nothing"),
            "add one",
        )),
    };
    args.scripts.iter().map(load).collect()
}

/// Plays each of `scripts` from power-up, as `sim` would.
pub fn row(args: &Args, name: &str, scripts: &[Script]) -> Result<Row> {
    let source = BenchSource {
        design: name.to_owned(),
        flags: args.flags.clone(),
        bench: BenchFlags::on(args.board.clone()),
        clock: args.clock,
        is_lenient: true,
        is_bare: scripts.iter().all(Script::is_for_bare_ports),
        ..BenchSource::default()
    };
    let bench = source.load()?;
    let mut rules = Vec::new();
    for (script, path) in scripts.iter().zip(&args.scripts) {
        let failure = play(&bench, script, args)?;
        rules.push(Verdict {
            name: rule_name(path, &args.scripts),
            passed: failure.is_none(),
            judged: true,
            script: failure.is_some().then(|| path.clone()),
            message: failure
                .unwrap_or(format!("{} held", counted(script.expectations(), "expectation"))),
        });
    }
    let of_source = bench.design.warnings().iter().map(|it| Warning::new("source", it.to_string()));
    let of_board = bench.warnings.iter().map(|it| Warning::new("board", it.clone()));
    let report = Report { rules, warnings: of_source.chain(of_board).collect() };
    Ok(Row::new(name, report, flags_for_sim(args, &bench.design)))
}

/// Why `script` fails, if it does. An error means that the design cannot be run at all.
fn play(bench: &Bench, script: &Script, args: &Args) -> Result<Option<String>> {
    let clock = args.clock.or(script.clock()).unwrap_or(bench.design.clock());
    let script = script.clone().at_any_clock();
    let design = script.prepare(&bench.design.at(clock)?)?;
    let board = bench.board.as_ref().filter(|_| !script.is_for_bare_ports());
    let panel = VirtualPanel::unpowered(&design, board, Engine::Compiled, 0)?;
    Ok(panel.power_up().and_then(|mut panel| script.play(&mut panel)).err().map(|error| {
        let text = error.to_string();
        text.strip_prefix("error: ").unwrap_or(&text).to_owned()
    }))
}

/// A script's file name without its ending, or its whole path if another of `all` has that name too.
fn rule_name(path: &str, all: &[String]) -> String {
    let stem =
        |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if all.iter().any(|other| other != path && stem(other) == stem(path)) {
        path.to_owned()
    } else {
        stem(path)
    }
}
