//! A design as a comparison takes it, and what one can be made from.

use std::path::Path;

use rust_hdl::prelude::Block;

use super::gates::Gates;
use super::ports::Port;
use crate::design::ports_of_hierarchy;
use crate::hardware::Frequency;
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Direction, Netlist, Shape, Signal, rust};
use crate::{Design, Diagnostic, Error, LoadOptions, Result, design};

/// A design as gates, in which an `x` of the source is still told from a zero.
#[derive(Clone)]
pub struct Circuit {
    pub(super) gates: Gates,
    warnings: Vec<Diagnostic>,
}

impl Circuit {
    /// Reads a file or a folder of Verilog or VHDL.
    pub fn load(path: &str, options: &LoadOptions) -> Result<Self> {
        let options = LoadOptions { keeps_unknown: true, ..options.clone() };
        Self::of_design(&Design::load_with(path, Frequency::MIN, &options)?)
    }

    /// `design` must have been loaded so as to keep its unknown values.
    pub(crate) fn of_design(design: &Design) -> Result<Self> {
        if design.device_set().is_some() {
            let what =
                format!("`{}` is a program, and only hardware can be compared", design.name());
            return Err(Error::refused(what, "check it with `--script` or `--rules`"));
        }
        let design = design.bare();
        let circuit = Self::new(&design.netlist()?, design.ports())?;
        Ok(Self { warnings: design.warnings().to_vec(), ..circuit })
    }

    fn new(netlist: &Netlist, declared: &[design::Port]) -> Result<Self> {
        if let Some(pll) = netlist.plls.first() {
            let what =
                format!("`{}` makes a clock of its own, which a comparison cannot drive", pll.path);
            return Err(Error::refused(
                what,
                "compare the module that takes that clock, with `--top`",
            ));
        }
        let mut ports = Vec::new();
        for it in declared {
            let pull = it.input_path().filter(|_| it.direction == Direction::InOut);
            for (path, suffix) in pull.iter().map(|path| (path, PULL)).chain([(&it.path, "")]) {
                let signal =
                    Signal::find(&netlist.signals, path).expect("every port has its signals");
                let port = Port {
                    name: format!("{}{suffix}", it.name),
                    width: it.width as usize,
                    is_input: it.direction == Direction::Input || suffix == PULL,
                    is_clock: it.is_clock,
                    is_signed: netlist.signals[signal].kind.shape == Shape::Signed,
                    indices: it.indices.clone(),
                };
                ports.push((port, signal));
            }
        }
        Ok(Self { gates: Gates::new(netlist, ports)?, warnings: Vec::new() })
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

impl<B: Block> IntoCircuit<Box<dyn Block>> for B {
    fn into_circuit(mut self) -> Result<Circuit> {
        self.connect_all();
        let hierarchy = Hierarchy::of(&self);
        let name =
            std::any::type_name::<B>().split('<').next().and_then(|it| it.rsplit("::").next());
        let netlist = rust::netlist(&hierarchy, name.unwrap_or_default())?;
        Circuit::new(&netlist, &ports_of_hierarchy(&hierarchy))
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
