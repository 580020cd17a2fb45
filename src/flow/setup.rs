//! Installs the open iCE40 tools for one user, as the YoWASP Python packages.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::step::Log;
use crate::tools::{Environment, Tool, YOWASP};
use crate::{Error, Result};

/// Installs the pinned packages unless they are there and work, and returns their folder.
pub(crate) fn install(mut progress: impl FnMut(&str)) -> Result<PathBuf> {
    let environment = Environment::locate()?;
    let folder = &environment.folder;
    // Beside the environment, which is emptied first.
    let log_path = folder.with_extension("log");
    let run = |name: &str, command: &mut Command, remedy: &str| {
        let log = Log::capture(command, log_path.clone())?;
        let failure = || Error::Tool(format!("{}\n{remedy}", log.failure(name)));
        log.status.success().then_some(()).ok_or_else(failure)
    };
    let start = |tool: Tool| {
        let mut command = Command::new(environment.program(&tool.yowasp_name()));
        run(&tool.yowasp_name(), command.arg("-V"), "YoWASP may not support this machine")
    };
    // An upgrade of Python breaks its environments, so a receipt alone is not enough.
    if environment.is_complete() && start(Tool::NEXTPNR).is_ok() {
        return Ok(environment.folder);
    }

    let python = Tool::PYTHON.find()?;
    let receipt = environment.receipt();
    fs::create_dir_all(folder).map_err(Error::file("create the folder", folder))?;
    fs::write(&receipt, "").map_err(Error::file("write", &receipt))?;
    progress("[1/3] making a Python environment");
    let remedy = "it needs Python's venv module (Debian, Ubuntu: `sudo apt install python3-venv`)";
    run("venv", Command::new(python).args(["-m", "venv", "--clear"]).arg(folder), remedy)?;

    progress(&format!("[2/3] installing {}", YOWASP.join(" ")));
    let mut pip = Command::new(environment.program("python"));
    pip.args(["-m", "pip", "install", "--disable-pip-version-check"]).args(YOWASP);
    run("pip", &mut pip, "check the network and the free space, and run this again")?;

    progress("[3/3] compiling the tools for this machine, which can take some minutes");
    start(Tool::YOSYS)?;
    start(Tool::NEXTPNR)?;
    fs::write(&receipt, YOWASP.join("\n")).map_err(Error::file("write", &receipt))?;
    Ok(environment.folder)
}
