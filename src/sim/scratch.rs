//! A place for a Verilog simulator to work in.

use std::path::Path;

use crate::tools::Tool;
use crate::{Error, Result};

/// A folder that is deleted when it is dropped.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        tempfile::tempdir().map(Self).map_err(Error::file("write in", &std::env::temp_dir()))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path().join(name);
        std::fs::write(&path, text).map_err(Error::file("write", &path))
    }

    /// Leaves a file `simulation` for `vvp`.
    pub fn compile_with_icarus(&self, files: &[&str]) -> Result<()> {
        Tool::IVERILOG.run(self.path(), &[&["-o", "simulation"], files].concat()).map(drop)
    }
}
