//! How compile time and memory grow with the source.

use std::time::Instant;

use gatecade::hardware::Frequency;
use gatecade::whyp::Program;

use crate::{Outcome, median};

const LARGEST: &str = include_str!("../../programs/crack_the_code.whyp");

pub fn report() -> Outcome {
    println!("| copies of Crack the Code | bytes | milliseconds | process peak, MiB |");
    println!("|---|---|---|---|");
    for copies in [1, 10, 100] {
        // Each `MAIN` may call the one before, so that no copy is dropped as unused.
        let later = LARGEST.replace(": MAIN ( -- )", ": MAIN ( -- ) SW@ IF MAIN THEN");
        let source = LARGEST.to_owned() + &later.repeat(copies - 1);
        let program = Program::parse("copies", &source)?;
        let fits = program.rom(Frequency::MIN).is_ok();
        let times = (0..9).map(|_| {
            let start = Instant::now();
            drop(Program::parse("copies", &source).and_then(|program| program.rom(Frequency::MIN)));
            start.elapsed().as_secs_f64() * 1e3
        });
        let (time, peak) = (median(times.collect()), peak_mebibytes());
        let note = if fits { "" } else { " (laid out, then refused as too big)" };
        println!("| {copies}{note} | {} | {time:.1} | {peak} |", source.len());
    }
    Ok(())
}

/// Only Linux tells.
fn peak_mebibytes() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok()
    });
    kibibytes.map_or("unknown".to_owned(), |kibibytes| format!("{:.1}", kibibytes / 1024.0))
}
