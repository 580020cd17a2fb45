//! `gatecade generate`: Verilog for a board, for the plain panel, or of one block.

use std::path::PathBuf;

use clap::ArgGroup;

use super::arguments::{self, default_folder};
use super::output::{misuse, print};
use crate::flow::{DEFAULT_SEED, write_sources};
use crate::hardware::Frequency;
use crate::toolchain::BITSTREAMS;
use crate::verilog;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("timing").args(["board", "clock"]).multiple(true))]
pub struct Args {
    /// A design from `gatecade list`, a WHYP file, or a file or folder of Verilog or VHDL
    #[arg(required_unless_present = "block", requires = "timing")]
    design: Option<String>,
    #[command(flatten)]
    flags: arguments::DesignFlags,
    /// A built-in board, or the path of a board file
    #[arg(long)]
    board: Option<String>,
    /// The clock's rate, such as 25kHz; with a board, it replaces the board's own
    #[arg(long, value_name = "RATE")]
    clock: Option<Frequency>,
    /// Write one component alone, for use in another project
    #[arg(long, value_name = "NAME", conflicts_with_all = ["design", "timing", "DesignFlags"])]
    block: Option<String>,
    /// The folder to write to [default: one under build/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let out = |names: &[&str]| args.out.clone().unwrap_or_else(|| default_folder(names));
    let files = match (&args.block, &args.design, &args.board, args.clock) {
        (Some(block), ..) => {
            let file = ("v", verilog::component(block)?);
            arguments::folder(&out(&[block]), &verilog::identifier(block))?
                .write(&[file], &BITSTREAMS)?
        }
        (_, Some(name), Some(board_name), clock) => {
            let board = arguments::board(board_name, clock)?;
            let design = args.flags.load(name, board.clock())?;
            arguments::warn_of_shortfalls(&design, &board);
            let folder = arguments::folder(&out(&[name, board_name]), design.top())?;
            write_sources(&folder, &design, &board, DEFAULT_SEED)?
        }
        (_, Some(name), None, Some(clock)) => {
            let design = args.flags.load(name, clock)?;
            design.check_outputs_are_driven()?;
            let file = ("v", design.verilog()?);
            arguments::folder(&out(&[name]), design.top())?.write(&[file], &BITSTREAMS)?
        }
        // Clap asks for these only where the design's name was typed.
        _ => misuse("give `--board` or `--clock`"),
    };
    files.iter().for_each(|file| print(file.to_string_lossy()));
    Ok(())
}
