//! `gatecade setup`: the open iCE40 tools, without root.

use super::output::{note, print, with_progress};
use crate::flow::setup::install;
use crate::tools::Tool;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<()> {
    let folder = with_progress(|step| install(step))?;
    print(format!("YoWASP is installed in {}", folder.display()));
    for tool in [Tool::YOSYS, Tool::NEXTPNR, Tool::ICEPACK] {
        print(format!("{} will be {}", tool.name, tool.find()?.display()));
    }
    note("note: YoWASP has no programmer; `gatecade doctor` says how to get one");
    Ok(())
}
