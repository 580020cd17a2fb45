//! Finds and runs outside programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Result};

/// An outside program.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    pub name: &'static str,
    /// The Debian package that has it.
    pub package: &'static str,
}

impl Tool {
    pub const IVERILOG: Self = Self { name: "iverilog", package: "iverilog" };
    pub const VVP: Self = Self { name: "vvp", package: "iverilog" };
    pub const VERILATOR: Self = Self { name: "verilator", package: "verilator" };

    /// The program that `GATECADE_<NAME>` names, or else the one on the PATH.
    pub fn find(self) -> Result<PathBuf> {
        let Self { name, package } = self;
        let variable = format!("GATECADE_{}", name.to_uppercase().replace('-', "_"));
        which::which(std::env::var_os(&variable).unwrap_or(name.into())).map_err(|_| {
            Error::Tool(format!("`{name}` was not found\ninstall `{package}`, or set {variable}"))
        })
    }

    /// Runs it in `folder`, and returns its standard output.
    pub fn run(self, folder: &Path, arguments: &[&str]) -> Result<String> {
        let path = self.find()?;
        let output =
            Command::new(&path).args(arguments).current_dir(folder).stdin(Stdio::null()).output();
        let output = output.map_err(Error::file("run", &path))?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(Error::Tool(format!("`{}` failed:\n{}", self.name, errors.trim_end())));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
