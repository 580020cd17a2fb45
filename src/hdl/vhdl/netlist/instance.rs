//! Works out the value of each net in one instance of a module.

use std::collections::{HashMap, HashSet};

use super::circuit::Role;
use super::dump::{Cell, Module, Net, identifiers};
use super::hierarchy::{Flattening, Ports};
use super::indexing::{Access, Dimension};
use super::logic::{Bit, Bits, DEEPEST, FLOATING, ONE, UNKNOWN};
use super::memories::Placement;
use super::storage::ranges;
use super::{arrays, operators};
use crate::hdl::vhdl::source::{ALWAYS, Place};
use crate::{Error, Result};

/// That of the largest memory.
const WIDEST: usize = 1 << 24;

pub struct Instance<'a, 'b> {
    pub design: &'b mut Flattening<'a>,
    pub module: &'a Module<'a>,
    /// Empty for the top, and otherwise with a dot at its end.
    pub path: String,
    pub values: HashMap<Net, Bits>,
    /// The memory that each version of an array belongs to.
    pub memories: HashMap<Net, Placement>,
    /// The signals whose drivers are still to be found, each with its cell.
    pub waiting: Vec<(usize, &'a Cell<'a>)>,
    /// The same, for signals that only pass a net on.
    pub connections: Vec<(usize, Net)>,
    /// The `inout` ports that have other drivers outside.
    pub shared: HashSet<Net>,
    /// The declaration of each output that is a record.
    pub records: HashMap<Net, Place>,
}

impl<'a, 'b> Instance<'a, 'b> {
    pub fn new(design: &'b mut Flattening<'a>, module: &'a Module<'a>, path: String) -> Self {
        let (values, memories, waiting, connections, shared, records) = Default::default();
        Self { design, module, path, values, memories, waiting, connections, shared, records }
    }

    /// Adds all that its outputs depend on. `shared` has those that have other drivers outside.
    pub fn lower(mut self, shared: &HashSet<usize>) -> Result<Ports> {
        let module = self.module;
        if let Some(cell) =
            module.cells.iter().find(|it| it.outputs.iter().any(|net| net.width > WIDEST))
        {
            let help = "make it smaller; no small FPGA holds so much";
            return Err(self
                .design
                .source
                .error(self.place_of(cell), "this is larger than 2 MiB", help)
                .into());
        }
        let ports = self.declare_ports(shared)?;
        for cell in module.cells[1..].iter().filter(|cell| cell.is_instance()) {
            self.instantiate(cell)?;
        }
        let arrays = arrays::find(module);
        arrays.iter().try_for_each(|array| self.declare_memory(array))?;
        arrays.iter().try_for_each(|array| self.write_memory(array))?;
        loop {
            if let Some((signal, cell)) = self.waiting.pop() {
                self.drive(signal, cell)?;
            } else if let Some((signal, net)) = self.connections.pop() {
                if net.width != self.design.circuit.signals[signal].bits.len() {
                    return Err(self.unknown(module.cell(net)));
                }
                self.design.circuit.signals[signal].driver = self.value(net)?;
            } else {
                return Ok(ports);
            }
        }
    }

    pub fn signal(
        &mut self,
        name: Option<String>,
        place: Place,
        role: Role,
        width: usize,
    ) -> Result<usize> {
        match self.design.circuit.logic.is_too_large() {
            true => Err(self.too_large(&self.module.cells[0])),
            false => Ok(self.design.circuit.signal(name, place, role, width)),
        }
    }

    /// Gives `signal` the driver and the start value that its `cell` has.
    fn drive(&mut self, signal: usize, cell: &Cell) -> Result<()> {
        let width = cell.width();
        let own = self.design.circuit.signals[signal].bits.clone();
        if let Some(driver) = cell.input(0).filter(|_| self.design.is_inferred) {
            self.undo_inference(driver, &own, 0)?;
        }
        let (mut driver, initial) = (self.input(cell, 0, width)?, self.input(cell, 1, width)?);
        let Flattening { source, circuit, unassigned, is_inferred, .. } = &mut *self.design;
        let signal = &mut circuit.signals[signal];
        if unassigned.contains(&signal.place) {
            // What nothing assigns keeps its start value, but GHDL makes it `Z`. Only an `inout` is.
            let is_inout = cell.kind == "$inout";
            for (bit, &start) in
                driver.iter_mut().zip(&initial).filter(|it| *it.0 == FLOATING && !is_inout)
            {
                *bit = start;
            }
        } else if *is_inferred && driver.contains(&UNKNOWN) && cell.kind.ends_with("signal") {
            let message =
                format!("this GHDL may have lost a latch for `{}`", source.spelling(signal.place));
            let help = "it does so beside a tri-state bus or a shared variable, and GHDL 6 does not; or assign the signal on every path";
            return Err(source.error(signal.place, &message, help).into());
        }
        (signal.driver, signal.initial) = (driver, initial);
        Ok(())
    }

    /// Writes each flip-flop or latch that GHDL has made for the bits `own` as a process has it.
    fn undo_inference(&mut self, net: Net, own: &[Bit], depth: usize) -> Result<()> {
        let cell = self.module.cell(net);
        if own.len() != net.width || depth > DEEPEST {
            return Err(self.unknown(cell));
        }
        // Each is a condition and the value that it brings, the weakest first.
        let (mut value, loads): (_, &[_]) = match cell.kind {
            "$dff" | "$idff" => (own.to_vec(), &[(0, 1)]),
            "$adff" | "$iadff" => (own.to_vec(), &[(0, 1), (2, 3)]),
            "$dlatch" => (own.to_vec(), &[(1, 0)]),
            "$mdff" | "$midff" => {
                self.undo_inference(cell.input(2).unwrap_or(net), own, depth + 1)?;
                (self.input(cell, 2, own.len())?, &[(0, 1)])
            }
            "$nop" | "$concat2" | "$concat3" | "$concat4" | "$concatn" => {
                let mut rest = own;
                for &part in cell.inputs.iter().flatten().rev() {
                    let low = rest.split_off(..part.width).ok_or_else(|| self.unknown(cell))?;
                    self.undo_inference(part, low, depth + 1)?;
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        for &(condition, data) in loads {
            let (condition, data) =
                (self.input(cell, condition, 1)?, self.input(cell, data, own.len())?);
            value = self.design.circuit.logic.choose(condition[0], &data, &value);
        }
        self.values.insert(net, value);
        Ok(())
    }

    /// The input of `cell` at `index`, which must have `width` bits. An open one is unknown.
    pub fn input(&mut self, cell: &Cell, index: usize, width: usize) -> Result<Bits> {
        match cell.input(index) {
            Some(net) if net.width == width => self.value(net),
            Some(_) => Err(self.unknown(cell)),
            None => Ok(vec![UNKNOWN; width]),
        }
    }

    pub fn value(&mut self, net: Net) -> Result<Bits> {
        if let Some(known) = self.values.get(&net) {
            return Ok(known.clone());
        }
        let cell = self.module.cell(net);
        if self.design.depth > DEEPEST || self.design.circuit.logic.is_too_large() {
            return Err(self.too_large(cell));
        }
        self.design.depth += 1;
        let value = if net.width == 0 { Bits::new() } else { self.output(cell, net)? };
        self.design.depth -= 1;
        self.values.insert(net, value.clone());
        Ok(value)
    }

    fn output(&mut self, cell: &'a Cell<'a>, net: Net) -> Result<Bits> {
        let width = net.width;
        if let Some(constant) = operators::constant(cell) {
            return Ok(constant);
        }
        match (cell.kind, cell.input(0)) {
            ("$signal", _) if cell.name.ends_with(ALWAYS) => Ok(vec![ONE; width]),
            (
                "$signal" | "$isignal" | "$output" | "$ioutput" | "$inout" | "$iinout" | "$enable",
                _,
            ) => self.declare(cell, net),
            ("$extract" | "$dyn_extract", Some(array)) if self.memories.contains_key(&array) => {
                self.read_memory(cell, array)
            }
            ("$dyn_extract", Some(array)) => {
                let (access, whole) = (self.access(cell)?, self.value(array)?);
                Ok(access.read(&mut self.design.circuit.logic, &whole))
            }
            ("$dyn_insert" | "$dyn_insert_en", _) => {
                let access = self.access(cell)?;
                let (mut whole, data) =
                    (self.input(cell, 0, width)?, self.input(cell, 1, access.width)?);
                let enable = if cell.input(3).is_some() { self.input(cell, 3, 1)?[0] } else { ONE };
                access.write(&mut self.design.circuit.logic, &mut whole, enable, &data);
                Ok(whole)
            }
            ("$resolver", _) => {
                let (a, b) = (self.input(cell, 0, width)?, self.input(cell, 1, width)?);
                let (circuit, mut seen) = (&mut self.design.circuit, HashMap::new());
                let driven: Bits = a.iter().map(|&bit| circuit.is_driven(bit, &mut seen)).collect();
                let parts = ranges(width, |x, y| driven[x] == driven[y]).into_iter();
                Ok(parts
                    .flat_map(|it| circuit.logic.choose(driven[it.start], &a[it.clone()], &b[it]))
                    .collect())
            }
            // GHDL has put a flip-flop's output where a process reads its variable afterwards.
            ("$dff" | "$idff" | "$adff" | "$iadff" | "$dlatch", _) if self.design.is_inferred => {
                let holder = self.holder(net).ok_or_else(|| self.unknown(cell))?;
                Ok(self.value(holder.0)?[holder.1..][..width].to_vec())
            }
            _ => self.operator(cell),
        }
    }

    /// The signal that `net` drives, and at which offset.
    fn holder(&self, net: Net) -> Option<(Net, usize)> {
        self.module.readers(net).iter().map(|&it| &self.module.cells[it]).find_map(
            |cell| match cell.kind {
                "$signal" | "$isignal" if cell.width() == net.width => Some((cell.outputs[0], 0)),
                "$concat2" | "$concat3" | "$concat4" | "$concatn" if cell.width() > net.width => {
                    let below = cell.inputs.iter().flatten().rev().take_while(|&&it| it != net);
                    let (signal, offset) = self.holder(cell.outputs[0])?;
                    Some((signal, offset + below.map(|it| it.width).sum::<usize>()))
                }
                _ => None,
            },
        )
    }

    /// Makes a signal of `cell`, whose driver is found later.
    fn declare(&mut self, cell: &'a Cell<'a>, net: Net) -> Result<Bits> {
        let (name, source) = (self.path_of(cell.name), self.design.source);
        let place = self.records.get(&net).copied().unwrap_or(self.place_of(cell));
        let values = if name.is_some() { source.enumeration(place) } else { Vec::new() };
        let signal = self.signal(name, place, Role::Inner, cell.width())?;
        self.design.circuit.signals[signal].values = values;
        self.waiting.push((signal, cell));
        Ok(self.design.circuit.signals[signal].bits.clone())
    }

    fn operator(&mut self, cell: &Cell) -> Result<Bits> {
        let mut inputs = Vec::new();
        for net in &cell.inputs {
            inputs.push(self.value(net.ok_or_else(|| self.unknown(cell))?)?);
        }
        // In `?=`, a `-` matches anything.
        if let ("$eq" | "$ne", Some(place), [a, b]) = (cell.kind, cell.place, &mut inputs[..])
            && self.design.source.text(place) == "?"
        {
            (*a, *b) = a.iter().zip(&*b).filter(|(a, b)| ![**a, **b].contains(&UNKNOWN)).unzip();
        }
        if let Some(holds) = self.compare_whole(cell, &inputs)? {
            return Ok(vec![holds]);
        }
        let result = operators::apply(&mut self.design.circuit.logic, cell, &inputs);
        let mut result = result.ok_or_else(|| self.unknown(cell))?;
        let (place, circuit) = (self.place_of(cell), &mut self.design.circuit);
        circuit.places.resize(circuit.logic.node_count(), place);
        // One cell stands for every cut of a signed number, but only these keep the sign.
        if cell.kind == "$strunc"
            && cell
                .place
                .is_some_and(|place| ["resize", "mod"].contains(&self.design.source.callee(place)))
            && let (Some(top), Some(&sign)) = (result.last_mut(), inputs[0].last())
        {
            *top = sign;
        }
        Ok(result)
    }

    /// What `cell` reads or writes, with the values of its indices.
    pub fn access(&mut self, cell: &Cell) -> Result<Access<Bits>> {
        let Access { offset, width, dimensions } =
            Access::of(self.module, cell).ok_or_else(|| self.unknown(cell))?;
        let dimension = |Dimension { index, step, last }| {
            Ok(Dimension { index: self.value(index)?, step, last })
        };
        Ok(Access {
            offset,
            width,
            dimensions: dimensions.into_iter().map(dimension).collect::<Result<_>>()?,
        })
    }

    /// The path from the top to what GHDL calls `name`, unless that is only a number.
    pub fn path_of(&self, name: &str) -> Option<String> {
        let parts = identifiers(name);
        (!parts.is_empty()).then(|| format!("{}{}", self.path, parts.join(".")))
    }

    /// The place of `cell`, or else that of its entity.
    pub fn place_of(&self, cell: &Cell) -> Place {
        cell.place.or(self.module.cells[0].place).unwrap_or(self.design.source.top)
    }

    pub fn unknown(&self, cell: &Cell) -> Error {
        let kind = crate::tools::harmless(cell.kind);
        let message = format!("GHDL makes a cell of this that Gatecade does not know: `{kind}`");
        let help = "write it in a plainer way, or use one of the versions of GHDL in docs/vhdl.md";
        self.design.source.error(self.place_of(cell), &message, help).into()
    }

    pub fn too_large(&self, cell: &Cell) -> Error {
        let help = "look for a loop with a large bound, or a large array that is used as a whole";
        self.design
            .source
            .error(self.place_of(cell), "the design is too large to read", help)
            .into()
    }
}
