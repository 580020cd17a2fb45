//! `gatecade build`: a bitstream, and its size and speed.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::generate::{default_folder, load_board, stem};
use crate::board::Fpga;
use crate::flow::{self, folder::Folder};
use crate::hardware::Frequency;
use crate::{Board, Design, verilog};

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

/// The arguments of every command that builds.
#[derive(clap::Args)]
pub(super) struct TargetArgs {
    /// A built-in design, or the path of a WHYP program
    design: String,
    /// A built-in board, or the path of a board file
    #[arg(long)]
    board: String,
    /// The folder to build in [default: one under build/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The placer's seed
    #[arg(long, value_name = "N", default_value_t = flow::DEFAULT_SEED)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(i32::MAX)))]
    pub seed: u32,
}

impl TargetArgs {
    /// The design, the board, and the folder to build in.
    pub fn load(&self, clock: Option<Frequency>) -> anyhow::Result<(Design, Board, PathBuf)> {
        let out = self.out.clone().unwrap_or_else(|| default_folder(&[&self.design, &self.board]));
        let load = || {
            let board = load_board(&self.board, clock)?;
            anyhow::Ok((super::load_design(&self.design, board.clock())?, board))
        };
        // A program that no longer compiles must not leave its last bitstream looking current.
        let (design, board) = load().or_else(|error| {
            Folder::new(&out, &verilog::identifier(&stem(&self.design))).discard_bitstreams()?;
            Err(error)
        })?;
        if self.seed != flow::DEFAULT_SEED && matches!(board.fpga, Fpga::Vivado { .. }) {
            super::note("note: Vivado has no seed, so --seed changes nothing");
        }
        Ok((design, board, out))
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (design, board, out) = args.target.load(args.clock)?;
    let report = with_progress(|step| flow::build(&design, &board, &out, args.target.seed, step))?;
    let bitstream = report.bitstream.to_string_lossy();
    if args.json {
        let json = serde_json::json!({
            "logic_cells": report.logic_cells,
            "block_rams": report.block_rams,
            "fmax_mhz": report.fmax_mhz,
            "bitstream": bitstream,
        });
        super::print(json.to_string());
        return Ok(());
    }
    let speed = |fmax| format!("{fmax} MHz (the clock is {})", board.clock());
    for (name, figure) in [
        ("logic cells", report.logic_cells.map(|count| count.to_string())),
        ("block RAMs", report.block_rams.map(|count| count.to_string())),
        ("fmax", report.fmax_mhz.map(speed)),
        ("bitstream", Some(bitstream.into_owned())),
    ] {
        super::print(format!("{name:<13}{}", figure.as_deref().unwrap_or("not reported")));
    }
    Ok(())
}

/// Lists the steps of `work` on standard error, above a running clock if that is a terminal.
pub(super) fn with_progress<T>(work: impl FnOnce(&dyn Fn(&str)) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&|step| super::note(step));
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed}").expect("a valid template");
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(Duration::from_millis(120));
    let result = work(&|step| spinner.suspend(|| super::note(step)));
    spinner.finish_and_clear();
    result
}
