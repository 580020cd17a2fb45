//! Finds and runs outside programs.

mod yowasp;

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

pub use yowasp::{Environment, YOWASP};

use crate::{Error, Result};

/// An outside program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tool {
    pub name: &'static str,
    pub purpose: &'static str,
    origin: Origin,
    /// The option that makes it print its version, if it has one.
    version_option: Option<&'static str>,
}

/// Where a tool comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    /// This Debian package.
    Debian(&'static str),
    /// This Debian package, or YoWASP.
    DebianOrYowasp(&'static str),
    /// This product.
    Vendor(&'static str),
}

use Origin::{Debian, DebianOrYowasp, Vendor};

impl Tool {
    pub const YOSYS: Self = Self::new("yosys", "iCE40 synthesis", DebianOrYowasp("yosys"), "-V");
    pub const NEXTPNR: Self =
        Self::new("nextpnr-ice40", "iCE40 place and route", DebianOrYowasp("nextpnr-ice40"), "-V");
    pub const ICEPACK: Self =
        Self::new("icepack", "iCE40 bitstreams", DebianOrYowasp("fpga-icestorm"), "");
    pub const VIVADO: Self =
        Self::new("vivado", "Au and Basys 3 bitstreams", Vendor("AMD Vivado"), "-version");
    pub const QUARTUS: Self =
        Self::new("quartus_sh", "DE2 bitstreams", Vendor("Quartus"), "--version");
    pub const ICEPROG: Self = Self::new("iceprog", "flashing a Cu", Debian("fpga-icestorm"), "");
    pub const OPENFPGALOADER: Self =
        Self::new("openFPGALoader", "flashing a Cu, Au or Basys 3", Debian("openfpgaloader"), "-V");
    pub const QUARTUS_PGM: Self =
        Self::new("quartus_pgm", "flashing a DE2", Vendor("Quartus"), "--version");
    pub const IVERILOG: Self =
        Self::new("iverilog", "compiling for Icarus", Debian("iverilog"), "-V");
    pub const VVP: Self = Self::new("vvp", "simulating on Icarus", Debian("iverilog"), "-V");
    pub const VERILATOR: Self =
        Self::new("verilator", "simulating on Verilator", Debian("verilator"), "--version");
    pub const PYTHON: Self = Self::new(
        if cfg!(windows) { "python" } else { "python3" },
        "`gatecade setup`",
        Debian("python3-venv"),
        "--version",
    );

    pub const ALL: [Self; 12] = [
        Self::YOSYS,
        Self::NEXTPNR,
        Self::ICEPACK,
        Self::VIVADO,
        Self::QUARTUS,
        Self::ICEPROG,
        Self::OPENFPGALOADER,
        Self::QUARTUS_PGM,
        Self::IVERILOG,
        Self::VVP,
        Self::VERILATOR,
        Self::PYTHON,
    ];

    const fn new(
        name: &'static str,
        purpose: &'static str,
        origin: Origin,
        version_option: &'static str,
    ) -> Self {
        let version_option = if version_option.is_empty() { None } else { Some(version_option) };
        Self { name, purpose, origin, version_option }
    }

    /// The environment variable that overrides the search.
    pub fn variable(self) -> String {
        format!("GATECADE_{}", self.name.to_uppercase().replace('-', "_"))
    }

    /// The program that the variable names, or else the one on the PATH, or else YoWASP's.
    pub fn find(self) -> Result<PathBuf> {
        let (name, variable) = (self.name, self.variable());
        let found = match setting(&variable) {
            Some(chosen) => which::which(&chosen).map_err(|_| {
                format!(
                    "{variable} is `{}`, which is not a program\ncorrect it, or unset it",
                    chosen.display()
                )
            }),
            None => which::which(name)
                .ok()
                .or_else(|| self.find_yowasp())
                .ok_or_else(|| format!("`{name}` was not found\n{}", self.remedy())),
        };
        // Tools are run in other folders.
        let found = found.map_err(Error::Tool)?;
        path::absolute(&found).map_err(Error::file("find", &found))
    }

    fn find_yowasp(self) -> Option<PathBuf> {
        let DebianOrYowasp(_) = self.origin else { return None };
        which::which(self.yowasp_name()).ok().or_else(|| {
            let environment = Environment::locate().ok().filter(Environment::is_complete)?;
            which::which(environment.program(&self.yowasp_name())).ok()
        })
    }

    pub fn yowasp_name(self) -> String {
        format!("yowasp-{}", self.name)
    }

    fn remedy(self) -> String {
        let install =
            |package| format!("install it (Debian, Ubuntu: `sudo apt install {package}`)");
        let how = match self.origin {
            Debian(package) => install(package),
            DebianOrYowasp(package) => format!("run `gatecade setup`, {}", install(package)),
            Vendor(product) => format!("install {product} and put its `bin` folder on the PATH"),
        };
        format!("{how}, or set {}", self.variable())
    }

    /// The line in which it gives its version, or `None` if it has no way to.
    pub fn version(self) -> Result<Option<String>> {
        let path = self.find()?;
        let Some(option) = self.version_option else { return Ok(None) };
        let output = Command::new(&path).arg(option).stdin(Stdio::null()).output();
        let output = output.map_err(Error::file("run", &path))?;
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        if !output.status.success() {
            let (path, said) = (path.display(), said.trim_end());
            return Err(Error::Tool(format!("`{path}` does not run: {said}\n{}", self.remedy())));
        }
        let has_number = |line: &&str| {
            line.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.')
        };
        Ok(said.lines().find(has_number).map(|line| line.trim().to_owned()))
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

/// An environment variable. An empty one counts as unset.
pub fn setting(variable: &str) -> Option<OsString> {
    env::var_os(variable).filter(|value| !value.is_empty())
}
