//! `gatecade compile`

use super::load::ProgramArgs;
use super::output::print;
use crate::hardware::Frequency;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// The clock that MS is timed for
    #[arg(long, default_value = "100MHz")]
    clock: Frequency,
    /// Print the ROM for $readmemh instead, to go with `generate --block cpu`
    #[arg(long)]
    hex: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let program = args.program.load()?;
    if args.hex {
        program.rom(args.clock)?.iter().for_each(|word| print(format!("{word:013x}")));
    } else {
        print(program.listing(args.clock)?);
    }
    Ok(())
}
