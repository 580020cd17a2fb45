//! The files that a build reads, and the names of its logs.

use std::path::PathBuf;

use crate::files::Folder;
use crate::toolchain::{self, BITSTREAMS};
use crate::tools::Tool;
use crate::{Board, Design, Result};

/// The extension of a tool's log.
pub(super) fn log_of(tool: Tool) -> String {
    format!("{}.log", tool.name)
}

/// Writes all that a build reads. If that changes anything, the bitstream is stale and goes.
pub(crate) fn write_sources(
    folder: &Folder,
    design: &Design,
    board: &Board,
    seed: u32,
) -> Result<Vec<PathBuf>> {
    let (binding, verilog) = board.top_module(design)?;
    let mut files = vec![("v", verilog)];
    files.extend(toolchain::files(board, &binding, design.top(), seed));
    let written = folder.write(&files, &BITSTREAMS)?;
    let steps = toolchain::of(board, design.top()).steps(seed);
    steps.iter().try_for_each(|step| folder.record(step.edits))?;
    Ok(written)
}
