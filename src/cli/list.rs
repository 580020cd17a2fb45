//! `gatecade list`: the built-in designs, blocks and boards.

use super::output::print;
use super::{arguments, own};
use crate::board::Binding;
use crate::hardware::Frequency;
use crate::{Board, Error, LoadOptions, Shortfall, board, verilog};

#[derive(clap::Args)]
pub struct Args {
    /// Print a built-in board's file, or `template` for a commented one to start from
    #[arg(long, value_name = "BOARD")]
    show: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(name) = args.show {
        let template = (name == "template").then_some(Board::TEMPLATE);
        let file = template.or(board::built_in(&name).map(|(_, file)| file));
        let names = board::BUILT_IN.map(|(name, _)| name);
        print(file.ok_or_else(|| Error::unknown("board", &name, &names, ", or template"))?);
        return Ok(());
    }
    let row = |(name, summary): (&str, &str)| format!("  {name:<15} {summary}\n");
    // What a design needs does not depend on its clock. One that has an error suits no board.
    let clock = Frequency::from_hertz(12_000_000)?;
    let load =
        |(name, _)| arguments::design_by_name_first(name, clock, &LoadOptions::default()).ok();
    let designs = Vec::from_iter(own::designs().into_iter().filter_map(load));
    let (mut boards, mut playable) = (String::new(), String::new());
    for (name, _) in board::BUILT_IN {
        let board = Board::load(name)?;
        boards += &row((name, &format!("{} ({})", board.description(), board.fpga.toolchain.name)));
        let suited = designs.iter().filter_map(|design| {
            let shortfalls = Binding::for_build(design, &board).ok()?.shortfalls(design);
            (!shortfalls.iter().any(Shortfall::is_essential)).then_some(design.name())
        });
        playable += &row((name, &Vec::from_iter(suited).join(", ")));
    }
    print(format!(
        "Designs, or the path of a WHYP program, or of Verilog or VHDL:\n{}\n\
         Blocks, for `generate --block`:\n{}\n\
         Boards, or the path of a board file (`gatecade list --show template`):\n{boards}\n\
         Playable on each board (`generate` says what a board lacks):\n{playable}",
        own::designs().into_iter().map(row).collect::<String>(),
        verilog::COMPONENTS.map(row).concat(),
    ));
    Ok(())
}
