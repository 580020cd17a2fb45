//! `gatecade load`

use std::time::Duration;

use super::arguments::ProgramArgs;
use super::output::{note, print, report_failure};
use super::port::PortArgs;
use super::watch::Watch;
use crate::hardware::Frequency;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    port: PortArgs,
    /// Load it again whenever one of its files is saved
    #[arg(long)]
    watch: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if !args.watch {
        return load(&args);
    }
    // The files are known once they have been read, and a save during the transfer must count.
    let _ = crate::games::find_program(&args.program.program);
    let mut watch = Watch::new();
    loop {
        if let Err(error) = load(&args) {
            report_failure(&error);
        }
        watch.loaded();
        note("waiting for a save; Ctrl-C ends");
        while !watch.is_due() {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// The port is open only meanwhile, so that a board may be unplugged between two saves.
fn load(args: &Args) -> anyhow::Result<()> {
    let program = args.program.load()?;
    // A program that cannot be linked must not stop the one that is running.
    program.image(Frequency::MIN)?;
    let mut link = args.port.open()?;
    let board = link.greet()?;
    let image = program.image(board.clock)?;
    link.load(&image)?;
    print(format!(
        "started on `live` version {} at {}: {} of {} instructions, {} of {} cells",
        board.version,
        board.clock,
        image.rom_words(),
        board.rom_words,
        image.memory_cells,
        board.memory_cells
    ));
    Ok(())
}
