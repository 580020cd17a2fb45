//! `gatecade flash`: builds, then programs the board.

use super::arguments::TargetArgs;
use super::output::{print, with_progress};
use crate::flow::{self, FlashOptions, Load};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    target: TargetArgs,
    /// Print the programmer's command, and leave the board alone
    #[arg(long)]
    dry_run: bool,
    /// Load the FPGA only, until the power goes (not on the iCE40 boards)
    #[arg(long, conflicts_with = "persistent")]
    volatile: bool,
    /// Write the board's flash memory (the default, except on Terasic's boards)
    #[arg(long)]
    persistent: bool,
    /// iceprog, openFPGALoader or quartus_pgm [default: the board's first that is installed]
    #[arg(long, value_name = "NAME")]
    programmer: Option<String>,
    /// One of several boards: its serial or USB address, or for Quartus its cable's name
    #[arg(long, value_name = "ID")]
    device: Option<String>,
    /// Program a board whose USB product name is not the expected one, or that is not listed
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (design, board, out) = args.target.load(None)?;
    let options = FlashOptions {
        seed: args.target.seed,
        load: args
            .volatile
            .then_some(Load::Volatile)
            .or(args.persistent.then_some(Load::Persistent)),
        programmer: args.programmer,
        device: args.device,
        force: args.force,
        dry_run: args.dry_run,
    };
    let flashed = with_progress(|step| flow::flash(&design, &board, &out, &options, step))?;
    let bitstream = flashed.bitstream.display();
    print(match flashed.load {
        _ if args.dry_run => flashed.command,
        Load::Persistent => format!("wrote {bitstream} to the board's flash"),
        Load::Volatile => format!("loaded {bitstream}; it stays until the power goes"),
    });
    Ok(())
}
