//! `gatecade compile`

use super::arguments::ProgramArgs;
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
    /// Print the operations that the instructions are chosen for instead
    #[arg(long, conflicts_with = "hex")]
    ir: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let program = args.program.load()?;
    if args.hex {
        program.rom(args.clock)?.iter().for_each(|word| print(format!("{word:013x}")));
    } else if args.ir {
        print(program.ir(args.clock)?);
    } else {
        print(program.listing(args.clock)?);
    }
    Ok(())
}
