//! What each family of FPGAs needs of its tools. A new family is one more file here.

mod apicula;
mod constraints;
mod icestorm;
mod nextpnr;
mod quartus;
mod script;
mod step;
mod tcl;
mod trellis;
mod vivado;

use std::path::Path;

pub use step::{Step, shell_words};

use crate::board::{Binding, Kind, Load};
use crate::files::Folder;
use crate::tools::Transcript;
use crate::{Board, Result};

/// Every family's bitstreams, since a folder may last have been built for another.
pub const BITSTREAMS: [&str; 5] = ["bin", "bit", "fs", "sof", "pof"];

/// A family's tools, set up for one board and one top module. Files are named by extension.
pub trait Toolchain {
    /// The constraints, and the scripts that the tools read.
    fn files(&self, binding: &Binding, seed: u32) -> Vec<(&'static str, String)>;

    /// What `build` and `TOP.sh` both run.
    fn steps(&self, seed: u32) -> Vec<Step>;

    /// The file that a programmer needs.
    fn bitstream(&self, load: Load) -> &'static str;

    /// How that file gets there.
    fn loading(&self, load: Load) -> Loading;

    fn seeding(&self) -> Seeding;

    /// What a failed step found wrong with the design, if that is why it failed.
    fn flaw(&self, said: &Transcript, folder: &Folder) -> Option<Flaw>;

    /// Reads the report, once every step has succeeded.
    fn figures(&self, folder: &Folder) -> Result<Result<Figures, Flaw>>;
}

/// The toolchain of `board`, for the module `top`.
pub fn of<'a>(board: &'a Board, top: &'a str) -> Box<dyn Toolchain + 'a> {
    let target = Target { board, top };
    match board.fpga.toolchain.kind {
        Kind::Icestorm => Box::new(icestorm::Icestorm(target)),
        Kind::Trellis => Box::new(trellis::Trellis(target)),
        Kind::Apicula => Box::new(apicula::Apicula(target)),
        Kind::Vivado => Box::new(vivado::Vivado(target)),
        Kind::Quartus => Box::new(quartus::Quartus(target)),
    }
}

/// The toolchain's files, and `TOP.sh`, which builds them without Gatecade.
pub fn files(
    board: &Board,
    binding: &Binding,
    top: &str,
    seed: u32,
) -> Vec<(&'static str, String)> {
    let toolchain = of(board, top);
    let mut files = toolchain.files(binding, seed);
    files.push(("sh", script::shell(Target { board, top }, &toolchain.steps(seed))));
    files
}

/// What is being built.
#[derive(Clone, Copy)]
struct Target<'a> {
    board: &'a Board,
    top: &'a str,
}

impl Target<'_> {
    fn file(self, extension: &str) -> String {
        format!("{}.{extension}", self.top)
    }
}

/// What a seed does.
#[derive(Clone, Copy, PartialEq)]
pub enum Seeding {
    /// Nothing.
    None,
    /// Another seed takes a whole new build.
    WholeBuild,
    /// Another seed takes only the steps from this one on.
    FromStep(usize),
}

/// A figure is `None` if the tools did not give it.
pub struct Figures {
    pub logic_cells: Option<u32>,
    pub block_rams: Option<u32>,
    pub fmax_mhz: Option<f64>,
}

/// A rule of the hardware that the design breaks. Each text ends a message, in the tool's words.
pub enum Flaw {
    Latch(String),
    /// A signal that is not declared, or that nothing drives.
    LooseNet(String),
    /// With the speed that it does reach, if that is known.
    Slow(String, Option<f64>),
    /// With each thing that the part has too few of.
    TooBig(Vec<Shortage>),
}

pub struct Shortage {
    /// In the plural.
    pub of: String,
    pub needed: u32,
    pub available: u32,
}

/// What a programmer must know of a family.
#[derive(Clone, Copy)]
pub struct Loading {
    pub route: Route,
    /// A pattern for openFPGALoader's word that the whole bitstream is there.
    pub loader_evidence: &'static str,
    /// Set where openFPGALoader may report success for another part: the bytes in the bitstream
    /// that come just before the IDCODE of the part that it is for.
    pub idcode_follows: Option<[u8; 4]>,
}

/// The wires that a bitstream takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Jtag,
    Spi,
    /// Altera's own port to a flash chip.
    ActiveSerial,
}

impl Loading {
    /// For a family whose flash is a chip beside it, which can be read back.
    fn usual(route: Route, load: Load) -> Self {
        let loader_evidence = match load {
            // Erasing and writing end with a `Done` too, even when they have failed.
            Load::Persistent => r"Verifying write(?s:.*)\bDone\b",
            Load::Volatile => r"[SC]RAM(?s:.*)\bDone\b",
        };
        Self { route, loader_evidence, idcode_follows: None }
    }
}

/// To the two decimals that the tools' own logs show.
fn rounded(megahertz: f64) -> f64 {
    (megahertz * 100.0).round() / 100.0
}

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(crate::Error::file("read", path))
}
