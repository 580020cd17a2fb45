//! `gatecade build`: a bitstream, and its size and speed.

use super::arguments::{self, TargetArgs};
use super::output::{print, with_progress};
use crate::flow;
use crate::hardware::Frequency;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// A rate that replaces the board's own, to simulate its pins at a slow clock
    #[arg(long, value_name = "RATE")]
    clock: Option<Frequency>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (design, board, out) = args.target.load(args.clock)?;
    let folder = arguments::folder(&out, design.top())?;
    let seed = args.target.seed;
    let report =
        with_progress(|mut step| flow::build_in(&folder, &design, &board, seed, &mut step))?;
    let bitstream = report.bitstream.to_string_lossy();
    if args.json {
        let json = serde_json::json!({
            "logic_cells": report.logic_cells,
            "block_rams": report.block_rams,
            "fmax_mhz": report.fmax_mhz,
            "seed": report.seed,
            "bitstream": bitstream,
        });
        print(json.to_string());
        return Ok(());
    }
    let speed = |fmax| format!("{fmax} MHz (the clock is {})", board.clock());
    for (name, figure) in [
        ("logic cells", report.logic_cells.map(|count| count.to_string())),
        ("block RAMs", report.block_rams.map(|count| count.to_string())),
        ("fmax", report.fmax_mhz.map(speed)),
        ("seed", Some(report.seed.map_or("none".to_owned(), |seed| seed.to_string()))),
        ("bitstream", Some(bitstream.into_owned())),
    ] {
        print(format!("{name:<13}{}", figure.as_deref().unwrap_or("not reported")));
    }
    Ok(())
}
