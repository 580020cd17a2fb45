//! `gatecade generate`: Verilog for a board, with a design's own ports, or of one block.

use std::path::PathBuf;

use clap::ArgGroup;

use super::arguments::{self, default_folder};
use super::output::{misuse, print};
use crate::board::Binding;
use crate::flow::{DEFAULT_SEED, write_sources};
use crate::hardware::Frequency;
use crate::toolchain::BITSTREAMS;
use crate::verilog;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("timing").args(["board", "clock"]).multiple(true))]
pub struct Args {
    /// A design from `gatecade list`, a WHYP file, or a file or folder of Verilog or VHDL
    #[arg(required_unless_present = "block")]
    design: Option<String>,
    #[command(flatten)]
    flags: arguments::DesignFlags,
    /// A built-in board, or the path of a board file [default: the one that the design's pins are for]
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
        (_, Some(name), None, Some(clock)) if args.flags.pins.is_none() => {
            let design = args.flags.load(name, clock)?;
            design.check_outputs_are_driven()?;
            let file = ("v", design.verilog()?);
            arguments::folder(&out(&[name]), design.top())?.write(&[file], &BITSTREAMS)?
        }
        (_, Some(name), named, clock) => {
            let Some((design, board)) = args.flags.load_on_board(name, named.as_deref(), clock)?
            else {
                misuse("give `--board` or `--clock`")
            };
            // Nothing is created for a design that cannot go on the board.
            Binding::for_build(&design, &board)?;
            let folder = out(&[name, named.as_deref().unwrap_or(board.name())]);
            write_sources(
                &arguments::folder(&folder, design.top())?,
                &design,
                &board,
                DEFAULT_SEED,
            )?
        }
        _ => misuse("name a design, or give `--block`"),
    };
    files.iter().for_each(|file| print(file.to_string_lossy()));
    Ok(())
}
