//! From a design and a board to files, a bitstream and a programmed FPGA.
//!
//! ```
//! use gatecade::{Board, Design, flow};
//!
//! let board = Board::load("alchitry-cu")?;
//! let design = Design::load("fifteen", board.clock())?;
//! let folder = tempfile::tempdir()?;
//! let files = flow::generate(&design, &board, folder.path())?;
//! assert!(files.contains(&folder.path().join("fifteen.pcf")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod flash;
mod idcode;
mod programmer;
pub(crate) mod setup;
mod sources;
pub(crate) mod usb;
mod verdict;

use std::path::{Path, PathBuf};

pub(crate) use build::build_in;
pub use build::{Report, build};
pub use flash::{FlashOptions, Flashed, flash};
pub(crate) use sources::write_sources;

pub use crate::board::Load;
use crate::files::Folder;
use crate::{Board, Design, Result};

/// The placer's first seed, unless another is asked for.
pub const DEFAULT_SEED: u32 = 1;

/// Writes the Verilog, the constraints and a script that builds them without Gatecade.
///
/// It needs no FPGA tools, and returns the files' paths. Every file's name begins
/// with [`Design::top`]. A file of such a name that Gatecade did not write, or that has changed
/// since, is an error. If another run is writing in `folder`, this waits for it.
pub fn generate(design: &Design, board: &Board, folder: &Path) -> Result<Vec<PathBuf>> {
    let folder = Folder::open(folder, design.top(), &mut |_| {})?;
    write_sources(&folder, design, board, DEFAULT_SEED)
}
