//! Builds the netlist from yosys's cells.

use std::collections::{HashMap, HashSet};

use num_bigint::BigUint;

use super::cells::{self, Ports};
use super::json::{Bit, Cell, Module};
use super::names::Names;
use crate::netlist::{Builder, Bus, Netlist, Role};
use crate::{Error, Result};

/// What drives each bit.
pub struct Drivers<'a> {
    pub cells: Vec<&'a Cell>,
    /// The index of a cell, or beyond those of an input port, and the bit of its output.
    pub of_bit: HashMap<Bit, Vec<(usize, u32)>>,
    inputs: Vec<&'a [Bit]>,
}

impl<'a> Drivers<'a> {
    pub fn of(module: &'a Module) -> Self {
        let cells: Vec<&Cell> = module.cells.values().collect();
        let inputs = module.ports.values().filter(|port| port.direction == "input");
        let inputs: Vec<&[Bit]> = inputs.map(|port| &port.bits[..]).collect();
        let mut of_bit: HashMap<_, Vec<_>> = HashMap::new();
        for (index, bits) in
            cells.iter().map(|cell| cell.output()).chain(inputs.iter().copied()).enumerate()
        {
            for (&bit, offset) in bits.iter().zip(0..).filter(|it| matches!(it.0, Bit::Net(_))) {
                of_bit.entry(bit).or_default().push((index, offset));
            }
        }
        Self { cells, of_bit, inputs }
    }

    /// The bit that `bit` is a copy of.
    pub fn origin(&self, mut bit: Bit) -> Bit {
        let mut seen = HashSet::new();
        while let Some(buffer) = self.cell(bit).filter(|cell| cell.is_buffer()) {
            bit = buffer.inputs().next().filter(|_| seen.insert(bit)).unwrap_or(Bit::Constant('x'));
        }
        bit
    }

    pub fn cell(&self, bit: Bit) -> Option<&'a Cell> {
        self.cells.get(self.of_bit.get(&bit)?[0].0).copied()
    }
}

struct Lowering<'a> {
    drivers: &'a Drivers<'a>,
    /// The output of each cell, and then each input port.
    outputs: Vec<Bus>,
    /// The bits that are set at power-up.
    initial: HashSet<Bit>,
}

impl Ports for Lowering<'_> {
    fn bus(&self, builder: &mut Builder, bits: &[Bit]) -> Bus {
        Bus::join(bits.iter().map(|&bit| {
            let bit = self.drivers.origin(bit);
            match self.drivers.of_bit.get(&bit) {
                Some(drivers) => self.outputs[drivers[0].0].slice(drivers[0].1, 1),
                None => Bus::of(builder.graph.constant((bit == Bit::Constant('1')).into()), 1),
            }
        }))
    }

    fn initial(&self, bits: &[Bit]) -> BigUint {
        bits.iter()
            .rev()
            .fold(BigUint::ZERO, |value, bit| value * 2_u8 + u8::from(self.initial.contains(bit)))
    }
}

/// The netlist, and the paths of its flip-flops.
pub fn netlist(
    module: &Module,
    drivers: &Drivers,
    names: &Names,
) -> Result<(Netlist, Vec<String>)> {
    if let Some((name, _)) = module.ports.iter().find(|(_, port)| port.direction == "inout") {
        return Err(Error::Design(format!(
            "the port `{}` is `inout`\nmake it an input or an output",
            crate::tools::harmless(name)
        )));
    }
    let mut builder = Builder::default();
    let first_bits = names
        .signals
        .iter()
        .filter_map(|(signal, net)| Some((drivers.origin(*net.bits.first()?), &*signal.path)));
    let called: HashMap<Bit, &str> = first_bits.rev().collect();
    let mut outputs: Vec<Bus> = Vec::new();
    for cell in &drivers.cells {
        let name = cell.output().first().and_then(|bit| called.get(bit)).unwrap_or(&"");
        outputs.push(
            builder.wire(name, if cell.is_buffer() { 0 } else { cell.output().len() as u32 }),
        );
    }
    outputs.extend(drivers.inputs.iter().map(|bits| builder.input(bits.len() as u32)));
    let initial = module
        .netnames
        .values()
        .filter_map(|net| Some(net.bits.iter().zip(net.attributes.get("init")?.bytes().rev())));
    let initial =
        initial.flatten().filter(|it| it.1 == b'1').map(|it| drivers.origin(*it.0)).collect();

    let lowering = Lowering { drivers, outputs, initial };
    for (cell, wire) in drivers.cells.iter().zip(&lowering.outputs).filter(|it| !it.0.is_buffer()) {
        let value = cells::lower(&mut builder, cell, &lowering)?;
        builder.drive(wire, &value);
    }
    let mut registers = Vec::new();
    for (signal, net) in &names.signals {
        let value = lowering.bus(&mut builder, &net.bits);
        builder.name(signal.clone(), &value);
        // GHDL's signals are copies of flip-flops that have no names.
        let source = |&bit: &Bit| {
            drivers.cell(if net.attributes.contains_key("vhdl") {
                drivers.origin(bit)
            } else {
                bit
            })
        };
        if signal.role != Role::Constant
            && net.bits.first().and_then(source).is_some_and(|cell| cell.kind.contains("dff"))
        {
            registers.push(signal.path.clone());
        }
    }
    registers.sort_by_key(|path| path.matches('.').count());
    Ok((builder.finish(), registers))
}
