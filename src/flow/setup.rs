//! Installs the open tools for one user, as the YoWASP Python packages.

use std::fs;
use std::path::PathBuf;

use crate::files::{self, Folder};
use crate::tools::{Call, Environment, Kit, Tool};
use crate::{Error, Result};

/// Adds the `wanted` kits to those that are there and work, and returns their folder.
pub(crate) fn install(wanted: &[Kit], mut progress: impl FnMut(&str)) -> Result<PathBuf> {
    let environment = Environment::locate()?;
    let folder = &environment.folder;
    // The log lies beside the environment, which is emptied first.
    let cache = Folder::open(folder.parent().unwrap_or(folder), Environment::NAME, &mut progress)?;
    let is_in_use = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
    if is_in_use && !environment.is_ours() {
        return Err(files::foreign(folder, ""));
    }

    let run =
        |call: Call| cache.produce("log", &[], &[], |file, path| call.log_to(file, path).run());
    let advise = |remedy: &'static str| move |error| Error::Tool(format!("{error}\n{remedy}"));
    // It has no time limit, because a tool's first start compiles it.
    let start = |name: &str| {
        let said = run(Call::new(name, &environment.program(name)).arguments(["-V"]))?;
        said.confirm(said.lines().any(|line| line.contains(char::is_numeric)), "give its version")
            .map_err(advise("YoWASP may not support this machine"))
    };
    // An upgrade of Python breaks its environments, so a receipt alone is not enough.
    let earlier = environment.kits();
    let is_sound =
        !earlier.is_empty() && earlier.iter().all(|kit| start(kit.programs()[1]).is_ok());
    let is_due = |kit: &Kit| match earlier.contains(kit) {
        true => !is_sound,
        false => wanted.contains(kit),
    };
    let due = Vec::from_iter(Kit::ALL.into_iter().filter(is_due));
    if due.is_empty() {
        return Ok(environment.folder);
    }

    if is_sound {
        progress("[1/3] keeping the Python environment");
    } else {
        let python = Tool::PYTHON.find()?;
        environment.write_receipt(&[])?;
        progress("[1/3] making a Python environment");
        let venv = Call::new("venv", &python).arguments(["-m", "venv", "--clear"]);
        let said = run(venv.arguments([folder]))?;
        environment.write_receipt(&[])?;
        let remedy =
            "it needs Python's venv module (Debian, Ubuntu: `sudo apt install python3-venv`)";
        said.confirm(environment.has("python"), "make an environment").map_err(advise(remedy))?;
    }

    let packages = Kit::packages(&due);
    progress(&format!("[2/3] installing {}", packages.join(" ")));
    let pip = Call::new("pip", &environment.program("python"));
    let pip = pip.arguments(["-m", "pip", "install", "--disable-pip-version-check"]);
    let has_all = || due.iter().flat_map(|kit| kit.programs()).all(|name| environment.has(name));
    run(pip.arguments(packages))?
        .confirm(has_all(), "install the tools")
        .map_err(advise("check the network and the free space, and run this again"))?;

    progress("[3/3] compiling the tools for this machine, which can take some minutes");
    // The packers are small, and give no version.
    due.iter().try_for_each(|kit| kit.programs()[..2].iter().try_for_each(|name| start(name)))?;
    environment.write_receipt(&Kit::packages(&[earlier, due].concat()))?;
    Ok(environment.folder)
}
