//! Joins each instance of a module into one circuit, through its ports.

use std::collections::{HashMap, HashSet};

use super::circuit::{Circuit, Role};
use super::dump::{Cell, Module, Net, identifiers};
use super::instance::Instance;
use super::logic::Bits;
use crate::Result;
use crate::hdl::vhdl::source::{Design, Place};

const DEEPEST_INSTANCE: usize = 200;

/// What all instances share.
pub struct Flattening<'a> {
    pub source: &'a Design<'a>,
    pub modules: &'a [Module<'a>],
    /// The declarations of the signals and ports that nothing assigns, wholly or in part.
    pub unassigned: &'a HashSet<Place>,
    /// Whether GHDL has made the flip-flops and latches itself.
    pub is_inferred: bool,
    pub circuit: Circuit,
    /// How many cells wait for the value that is being worked out.
    pub depth: usize,
}

/// The signals at the ports of an instance.
pub struct Ports {
    pub inputs: Vec<usize>,
    pub outputs: Vec<Bits>,
    /// By its index among the outputs, each `inout` that reads what others drive too.
    pub shared: HashMap<usize, usize>,
}

impl Flattening<'_> {
    /// The circuit of the top module.
    pub fn run(mut self) -> Result<Circuit> {
        let top = &self.modules[0];
        Instance::new(&mut self, top, String::new()).lower(&HashSet::new())?;
        Ok(self.circuit)
    }
}

impl<'a> Instance<'a, '_> {
    /// Makes signals of the ports. `shared` has the outputs that have other drivers outside.
    pub(super) fn declare_ports(&mut self, shared: &HashSet<usize>) -> Result<Ports> {
        let (module, is_top) = (self.module, self.path.is_empty());
        let inside = &module.cells[0];
        let role = |of_top| if is_top { of_top } else { Role::InnerPort };
        let mut ports = Ports { inputs: Vec::new(), outputs: Vec::new(), shared: HashMap::new() };
        for (name, &net) in module.inputs.iter().zip(&inside.outputs) {
            let signal = self.port(name, role(Role::Input), net.width)?;
            self.values.insert(net, self.design.circuit.signals[signal].bits.clone());
            ports.inputs.push(signal);
        }
        for (index, (name, net)) in module.outputs.iter().zip(&inside.inputs).enumerate() {
            let net = net.ok_or_else(|| self.unknown(inside))?;
            let cell = module.cell(net);
            let is_inout = matches!(cell.kind, "$inout" | "$iinout");
            let signal = self.port(
                name,
                role(if is_inout { Role::Inout } else { Role::Output }),
                net.width,
            )?;
            let (bits, place) = (
                self.design.circuit.signals[signal].bits.clone(),
                self.design.circuit.signals[signal].place,
            );
            let mut driven = signal;
            if is_inout && shared.contains(&index) {
                driven = self.design.circuit.signal(None, place, Role::Inner, net.width);
                ports.shared.insert(index, signal);
                self.shared.insert(cell.outputs[0]);
            } else if is_inout && !is_top {
                self.design.circuit.signals[signal].role = Role::InnerInout;
            }
            if is_inout || matches!(cell.kind, "$output" | "$ioutput") {
                self.values.insert(cell.outputs[0], bits);
                self.waiting.push((driven, cell));
            } else {
                // It is a field of a record, all of which is one signal.
                if let Some(record) = cell.input(0).filter(|_| cell.kind == "$extract") {
                    self.records.insert(record, place);
                }
                self.connections.push((signal, net));
            }
            ports.outputs.push(self.design.circuit.signals[driven].bits.clone());
        }
        Ok(ports)
    }

    fn port(&mut self, name: &str, role: Role, width: usize) -> Result<usize> {
        let (source, parts) = (self.design.source, identifiers(name));
        let entity =
            if self.path.is_empty() { source.top } else { self.place_of(&self.module.cells[0]) };
        let declared = parts.first().and_then(|name| source.port(entity, name));
        let name = format!("{}{}", self.path, parts.join("_"));
        let signal = self.signal(Some(name), declared.unwrap_or(entity), role, width)?;
        if let (Some(declared), 1) = (declared, parts.len()) {
            self.design.circuit.signals[signal].values = source.enumeration(declared);
        }
        Ok(signal)
    }

    /// Adds all that is inside the instance `cell`, and gives its outputs their values.
    pub(super) fn instantiate(&mut self, cell: &Cell) -> Result<()> {
        let module = self.module_of(cell)?;
        if module.cells.is_empty() {
            return self.keep_foreign(cell, module);
        }
        if self.path.matches('.').count() > DEEPEST_INSTANCE {
            return Err(self.too_large(cell));
        }
        let resolved: HashMap<usize, Net> = cell
            .outputs
            .iter()
            .enumerate()
            .filter_map(|(index, &net)| Some((index, self.resolved(net)?)))
            .collect();
        let path = self.path_of(cell.name).unwrap_or_else(|| self.path.clone() + "instance") + ".";
        let ports =
            Instance::new(self.design, module, path).lower(&resolved.keys().copied().collect())?;
        if !cell.outputs.iter().map(|net| net.width).eq(ports.outputs.iter().map(Vec::len)) {
            return Err(self.unknown(cell));
        }
        self.values.extend(cell.outputs.iter().copied().zip(ports.outputs));
        let inputs = ports.inputs.into_iter().zip(&cell.inputs);
        self.connections.extend(inputs.filter_map(|(signal, net)| Some((signal, (*net)?))));
        let mut shared = Vec::from_iter(ports.shared);
        shared.sort();
        self.connections
            .extend(shared.into_iter().map(|(index, signal)| (signal, resolved[&index])));
        Ok(())
    }

    fn module_of(&self, cell: &Cell) -> Result<&'a Module<'a>> {
        let (source, place) = (self.design.source, self.place_of(cell));
        let unit = source.files[place.file].instantiated(place.token);
        let name = source.spelling(Place { token: unit.unwrap_or(place.token), ..place });
        let mut modules = self.design.modules.iter().filter(|module| module.name == cell.kind);
        match (modules.next(), modules.next()) {
            (Some(first), second) if second.is_none() || first.cells.is_empty() => Ok(first),
            (Some(_), _) => {
                let message =
                    format!("this GHDL does not tell the architectures of `{name}` apart");
                let help = "GHDL 6 does; or give each architecture an entity of its own";
                Err(source.error(place, &message, help).into())
            }
            (None, _) => Err(self.unknown(cell)),
        }
    }

    /// What all the drivers of a bus put on it together, if `net` is one of several.
    pub(super) fn resolved(&self, mut net: Net) -> Option<Net> {
        let (module, mut resolved) = (self.module, None);
        for _ in 0..module.cells.len() {
            let mut readers = module.readers(net).iter().map(|&it| &module.cells[it]);
            let Some(next) =
                readers.find(|it| matches!(it.kind, "$port" | "$resolver" | "$inout" | "$iinout"))
            else {
                break;
            };
            net = *next.outputs.first()?;
            match next.kind {
                "$port" => {}
                "$resolver" => resolved = Some(net),
                _ => return if self.shared.contains(&net) { Some(net) } else { resolved },
            }
        }
        resolved
    }
}
