//! `gatecade setup`: the open toolchains, without root.

use anyhow::Context;

use super::output::{note, print, with_progress};
use super::{ambiguity, arguments};
use crate::flow::setup::install;
use crate::tools::Kit;
use crate::{Error, board};

#[derive(clap::Args)]
pub struct Args {
    /// icestorm (iCE40), trellis (ECP5), apicula (Gowin), or a board that needs one of them
    #[arg(value_name = "TOOLCHAIN", default_value = Kit::ALL[0].name)]
    toolchains: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let kits = args.toolchains.iter().map(|name| kit(name)).collect::<anyhow::Result<Vec<_>>>()?;
    let folder = with_progress(|step| install(&kits, step))?;
    print(format!("YoWASP is installed in {}", folder.display()));
    for tool in kits.iter().flat_map(|kit| kit.tools) {
        print(format!("{}, for {}, will be {}", tool.name, tool.purpose, tool.find()?.display()));
    }
    note("note: YoWASP has no programmer; `gatecade doctor` says how to get one");
    Ok(())
}

fn kit(name: &str) -> anyhow::Result<Kit> {
    let named = |name: &str| Kit::ALL.into_iter().find(|kit| kit.name.eq_ignore_ascii_case(name));
    if let Some(kit) = named(name) {
        ambiguity::refuse_if(std::path::Path::new(name).is_file(), "toolchain", name)?;
        return Ok(kit);
    }
    if board::built_in(name).is_none() && !std::path::Path::new(name).is_file() {
        let names = Kit::ALL.map(|kit| kit.name);
        return Err(Error::unknown("open toolchain", name, &names, ", or a board").into());
    }
    let toolchain = arguments::board(name, None)?.fpga.toolchain.name;
    named(toolchain).with_context(|| {
        format!(
            "`{name}` needs {toolchain}, which only its maker supplies\n\
             install that, and check it with `gatecade doctor`"
        )
    })
}
