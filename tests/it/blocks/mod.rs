//! Users' own blocks: `hdl_gen`, the Verilog that it leads to, rust-hdl's library and the
//! testbench.

mod corners;
mod generator;
mod library;
mod meaning;
mod random;
mod readable;
mod refused;
mod syntax_trees;
mod testbench;

use std::process::Command;

/// All that Verilator's lint has against a file, read as Verilog-2001.
pub fn lint(verilog: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("design.v"), verilog).unwrap();
    let arguments = ["--lint-only", "-Wall", "--default-language", "1364-2001", "design.v"];
    let done = Command::new("verilator").args(arguments).current_dir(&folder).output().unwrap();
    assert!(done.status.success() || !done.stderr.is_empty());
    String::from_utf8_lossy(&done.stderr).into_owned()
}
