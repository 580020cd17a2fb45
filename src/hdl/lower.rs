//! Builds the netlist from yosys's cells.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::cells::{self, Ports};
use super::drivers::Drivers;
use super::json::{Bit, Module};
use super::names::Names;
use super::places::error_at;
use super::sources::Sources;
use super::unknown;
use crate::Result;
use crate::netlist::{Builder, Bus, Net, Netlist, Op};

/// How many multiplexers deep a write enable is followed.
const DEEPEST_ENABLE: usize = 256;

pub struct Lowered {
    pub netlist: Netlist,
    /// The paths of its flip-flops, the outermost first.
    pub registers: Vec<String>,
    /// The words of each memory, by its path. The netlist rounds that up to a power of two.
    pub depths: HashMap<String, usize>,
}

struct Lowering<'a> {
    drivers: &'a Drivers<'a>,
    /// The output of each cell, and then each input port.
    outputs: Vec<Bus>,
    /// What stands for `x`, unless that is zero.
    unknown: Option<Bus>,
}

impl Lowering<'_> {
    fn bit(&self, builder: &mut Builder, bit: Bit) -> Bus {
        let bit = self.drivers.origin(bit);
        if let (Bit::Constant('x'), Some(unknown)) = (bit, &self.unknown) {
            return unknown.clone();
        }
        let output = |&(cell, offset): &(usize, u32)| self.outputs[cell].slice(offset, 1);
        // Of a bus's drivers all but one give `z`, which is zero here.
        let driven = self.drivers.of(bit).iter().map(output);
        driven.reduce(|a, b| builder.graph.bitwise(Op::Or, &a, &b)).unwrap_or_else(|| {
            let is_set = bit == Bit::Constant('1') || self.drivers.initial(bit) == Some(true);
            Bus::of(builder.graph.constant(is_set.into()), 1)
        })
    }

    fn through_choices(
        &self,
        builder: &mut Builder,
        bit: Bit,
        depth: usize,
        known: &mut HashMap<Bit, Net>,
    ) -> Net {
        let bit = self.drivers.origin(bit);
        if let Some(&net) = known.get(&bit) {
            return net;
        }
        let net = match self.drivers.choices(bit).filter(|_| depth < DEEPEST_ENABLE) {
            Some((otherwise, cases)) => {
                let otherwise = self.through_choices(builder, otherwise, depth + 1, known);
                cases.into_iter().rev().fold(otherwise, |otherwise, (test, value)| {
                    let value = self.through_choices(builder, value, depth + 1, known);
                    let test = self.bit(builder, test);
                    let test = builder.graph.word(&test);
                    builder.graph.select(test, value, otherwise)
                })
            }
            None => {
                let value = self.bit(builder, bit);
                builder.graph.word(&value)
            }
        };
        known.insert(bit, net);
        net
    }
}

impl Ports for Lowering<'_> {
    fn bus(&self, builder: &mut Builder, bits: &[Bit]) -> Bus {
        Bus::join(bits.iter().map(|&bit| self.bit(builder, bit)))
    }

    fn when_known(&self, builder: &mut Builder, bits: &[Bit]) -> Bus {
        Bus::join(bits.iter().map(|&bit| self.bit(builder, self.drivers.when_known(bit))))
    }

    fn enables(&self, builder: &mut Builder, bits: &[Bit]) -> Vec<Net> {
        let mut known = HashMap::new();
        bits.iter().map(|&bit| self.through_choices(builder, bit, 0, &mut known)).collect()
    }

    fn initial(&self, bits: &[Bit]) -> BigUint {
        let is_set = |bit: &Bit| u8::from(self.drivers.initial(*bit) == Some(true));
        BigUint::from_radix_le(&Vec::from_iter(bits.iter().map(is_set)), 2).unwrap_or_default()
    }
}

pub fn netlist(
    sources: &Sources,
    module: &Module,
    drivers: &Drivers,
    names: &Names,
    keeps_unknown: bool,
) -> Result<Lowered> {
    let mut builder = Builder::default();
    let first_bits = names
        .signals
        .iter()
        .filter_map(|(signal, net)| Some((drivers.origin(*net.bits.first()?), &*signal.path)));
    let called: HashMap<Bit, &str> = first_bits.rev().collect();
    let mut outputs: Vec<Bus> = Vec::new();
    for cell in &drivers.cells {
        let name = cell.output().first().and_then(|bit| called.get(bit)).unwrap_or(&"");
        let width = if drivers.is_looked_through(cell) { 0 } else { cell.output().len() };
        outputs.push(builder.wire(name, width as u32));
    }
    outputs.extend(drivers.inputs.iter().map(|bits| builder.input(bits.len() as u32)));

    let lowering = Lowering { drivers, outputs, unknown: keeps_unknown.then(|| builder.input(1)) };
    for (cell, wire) in drivers.cells.iter().zip(&lowering.outputs) {
        if let Some(answer) = unknown::test_for_unknown(cell, drivers) {
            let answer = Bus::of(builder.graph.constant(answer.into()), 1);
            builder.drive(wire, &answer);
        } else if !drivers.is_looked_through(cell) {
            let value = cells::lower(&mut builder, cell, &lowering).map_err(|refusal| {
                let name = cell.memory_name().rsplit('.').next().unwrap_or_default();
                error_at(sources.place_of(name, cell.source()), &refusal.message, refusal.help)
            })?;
            let value =
                unknown::with_gaps(&mut builder, cell, &lowering, value, lowering.unknown.as_ref());
            builder.drive(wire, &value);
        }
    }
    let mut registers = Vec::new();
    for (signal, net) in &names.signals {
        let value = lowering.bus(&mut builder, &net.bits);
        builder.name(signal.clone(), &value);
        if net
            .bits
            .first()
            .and_then(|&bit| drivers.cell(bit))
            .is_some_and(|cell| cell.kind.contains("dff"))
        {
            registers.push(signal.path.clone());
        }
    }
    lowering.unknown.iter().for_each(|input| unknown::name(&mut builder, input));
    registers.sort_by_key(|path| path.matches('.').count());
    let memories = module.cells.values().filter(|cell| cell.kind == "$mem_v2");
    let depths =
        memories.map(|it| (it.memory_name().to_owned(), it.number("SIZE") as usize)).collect();
    let mut netlist = builder.finish();
    let inner = names.signals.iter().filter(|it| it.1.attributes.contains_key("is_output"));
    netlist.block_outputs = inner.map(|it| it.0.path.clone()).collect();
    Ok(Lowered { netlist, registers, depths })
}
