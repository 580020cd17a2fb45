//! Reads users' Verilog, SystemVerilog and VHDL into a netlist, through yosys and GHDL.
//!
//! The sources may be a stranger's. So the tools see only copies, with names of our own, from
//! which all that could reach outside has been refused; and they run under limits.

mod cells;
mod flaws;
mod json;
mod lower;
mod names;
mod sources;
mod text;
mod top;
mod verilog;
mod vhdl;
mod yosys;

use std::path::Path;
use std::time::Duration;

pub use sources::is_hdl;

use self::sources::Sources;
use crate::netlist::Netlist;
use crate::tools::{Call, Scratch, Tool};
use crate::{Diagnostic, Result};

/// The limits on each run of a tool. `docs/hdl.md` states them.
const TIME_LIMIT: Duration = Duration::from_secs(30);
const MEMORY_MIB: u64 = 2048;
const OUTPUT_MIB: u64 = 128;

/// A top module or entity, with all that it contains.
pub struct Module {
    /// As its author named it.
    pub top: String,
    /// Its ports have the roles of input and output.
    pub netlist: Netlist,
    /// The paths of its flip-flops, the outermost first.
    pub registers: Vec<String>,
    /// Latches, loops and nets that nothing drives.
    pub warnings: Vec<Diagnostic>,
    /// One flat module named [`yosys::FLAT`].
    verilog: String,
}

impl Module {
    /// Reads a file or a folder. Without `top`, it looks for a game, a controller or the only root.
    pub fn read(path: &Path, top: Option<&str>) -> Result<Self> {
        let mut sources = Sources::find(path)?;
        let scratch = Scratch::new()?;
        let in_verilog = verilog::prepare(&mut sources, &scratch)?;
        let in_vhdl = vhdl::prepare(&sources)?;
        let top = top::choose(path, in_verilog.units.iter().chain(&in_vhdl.units), top)?;
        let mut warnings = Vec::new();
        let (files, module) = if top.is_vhdl {
            vhdl::translate(&mut sources, &scratch, &in_vhdl.files, &top.name, &mut warnings)?
        } else {
            (yosys::preprocess(&sources, &scratch, &in_verilog.files)?, top.name.clone())
        };
        let (module, verilog) = yosys::read(&sources, &scratch, &files, &module)?;
        let names = names::Names::new(&sources, &in_verilog.files, &module);
        let drivers = lower::Drivers::of(&module);
        warnings.extend(flaws::find(&sources, &module, &drivers, &names)?);
        let (netlist, registers) = lower::netlist(&module, &drivers, &names)?;
        warnings.extend(flaws::of_loops(&sources, &netlist));
        Ok(Self { top: top.name.clone(), netlist, registers, warnings, verilog })
    }

    /// Plain Verilog-2001 that does what the netlist does, as one module called `name`.
    pub fn verilog(&self, name: &str) -> String {
        self.verilog.replacen(&format!("module {}(", yosys::FLAT), &format!("module {name}("), 1)
    }
}

/// A call of `tool` in `scratch`, under the limits.
fn bounded(tool: Tool, scratch: &Scratch) -> Result<Call> {
    let call = tool.call()?.within(MEMORY_MIB, OUTPUT_MIB);
    Ok(call.in_scratch(scratch).time_limit(TIME_LIMIT))
}
