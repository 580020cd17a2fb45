//! Compiles Verilog for Icarus.

use std::time::Duration;

use crate::Result;
use crate::tools::{Call, Scratch, Tool};

/// A constant function that never returns would hold the compiler for ever.
const PROCESSOR_TIME: Duration = Duration::from_secs(120);
const MEMORY_MIB: u64 = 4096;
const OUTPUT_MIB: u64 = 1024;

/// Compiles files in `scratch`, and returns the call that simulates them.
pub fn compile(scratch: &Scratch, arguments: &[&str]) -> Result<Call> {
    let compiler = Tool::IVERILOG.call()?.within(PROCESSOR_TIME, MEMORY_MIB, OUTPUT_MIB);
    let compiler = compiler.arguments(["-o", "simulation"]).arguments(arguments);
    let compiled = compiler.in_scratch(scratch).run()?;
    compiled.confirm_file(&scratch.path().join("simulation"))?;
    Ok(Tool::VVP.call()?.arguments(["-n", "simulation"]).in_scratch(scratch))
}
