//! A design as a comparison takes it, and what one can be made from.

use std::path::Path;

use super::gates::Gates;
use super::ports::Port;
use crate::hdl::{Module, ReadOptions};
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Direction, Shape, Signal};
use crate::{Diagnostic, LoadOptions, Result};

/// A design as gates, in which an `x` of the source is still told from a zero.
#[derive(Clone)]
pub struct Circuit {
    pub(super) gates: Gates,
    warnings: Vec<Diagnostic>,
}

impl Circuit {
    /// Reads a file or a folder of Verilog or VHDL.
    pub fn load(path: &str, options: &LoadOptions) -> Result<Self> {
        let options = ReadOptions { keeps_unknown: true, ..options.for_reading() };
        let Module { ports: declared, netlist, warnings, .. } =
            Module::read_with(Path::new(path), &options)?;
        let mut ports = Vec::new();
        for it in declared {
            let kind = &netlist.signals[it.signal].kind;
            let port = Port {
                name: it.name,
                width: kind.width as usize,
                is_input: it.direction == Direction::Input,
                is_clock: it.is_clock,
                is_signed: kind.shape == Shape::Signed,
                indices: it.indices,
            };
            let pull = format!("{}{PULL}", netlist.signals[it.signal].path);
            let pull =
                Signal::find(&netlist.signals, &pull).filter(|_| it.direction == Direction::InOut);
            let name = format!("{}{PULL}", port.name);
            ports
                .extend(pull.map(|signal| (Port { name, is_input: true, ..port.clone() }, signal)));
            ports.push((port, it.signal));
        }
        Ok(Self { gates: Gates::new(&netlist, ports)?, warnings })
    }

    /// The warnings about its source.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// A block, the path of some Verilog or VHDL, or a [`Circuit`]. `Kind` is inferred, and only
/// keeps those apart.
pub trait IntoCircuit<Kind> {
    /// Reads it.
    fn into_circuit(self) -> Result<Circuit>;
}

impl IntoCircuit<Circuit> for Circuit {
    fn into_circuit(self) -> Result<Circuit> {
        Ok(self)
    }
}

impl IntoCircuit<String> for &str {
    fn into_circuit(self) -> Result<Circuit> {
        Circuit::load(self, &LoadOptions::default())
    }
}

impl IntoCircuit<String> for &Path {
    fn into_circuit(self) -> Result<Circuit> {
        self.to_string_lossy().as_ref().into_circuit()
    }
}
