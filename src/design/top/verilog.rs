//! Writes a top module as Verilog, followed by the modules inside it.

use std::collections::BTreeMap;

use super::structure::{Bit, Connection, Driver, Instance, NetId, Structure};
use super::{TopModule, TopPort};
use crate::Result;
use crate::design::Design;
use crate::design::circuit::Core;
use crate::netlist::{Direction, Signal};
use crate::verilog::layout::{indented, instance, wrapped};
use crate::verilog::nets::{Net, Nets};
use crate::verilog::{self, Style, plain};

const DRAIN_REMARK: &str =
    "// These pins float while their contacts are open. They are never driven high.";

impl TopModule {
    pub(in crate::design) fn verilog(&self, design: &Design, core: &Core) -> Result<String> {
        let Structure { nets, instances, drivers, names } =
            self.structure(design, &core.signals)?;
        let net = |(name, width)| Net { name, width, is_signed: false };
        let mut writer = Writer {
            ports: &self.ports,
            nets: nets.into_iter().map(net).collect(),
            reads: Nets::default(),
        };
        writer.reads.names = names;

        let wires = &writer.nets[self.ports.len()..];
        wires.iter().for_each(|wire| writer.reads.watch(wire));
        let mut sections =
            vec![Vec::from_iter(wires.iter().map(|it| format!("wire {};", it.declared())))];
        let mut adapters = BTreeMap::new();
        for it in &instances {
            sections.push(writer.instance(it, core));
            if let Some((hierarchy, module)) = &it.adapter {
                adapters
                    .insert(module, verilog::modules(hierarchy, Style::new(module, module))?.text);
            }
        }
        let mut assignments = Vec::new();
        for (port, drivers) in drivers.iter().enumerate() {
            assignments.extend(writer.assignments(NetId(port), drivers));
        }
        if let Some(first) = assignments.iter().position(|line| line.ends_with("'bz;")) {
            assignments.insert(first, DRAIN_REMARK.to_owned());
        }
        sections.push([assignments, writer.reads.sink("unused")].concat());
        sections.retain(|lines| !lines.is_empty());

        let ports = Vec::from_iter(self.ports.iter().map(declaration)).join(",\n    ");
        let body = indented(sections.join(&String::new())).join("\n");
        let top = design.top();
        let text = verilog::top_module(
            top,
            format!("module {top} (\n    {ports}\n);\n{body}\nendmodule\n"),
        );
        Ok([text, core.text.clone()]
            .into_iter()
            .chain(adapters.into_values())
            .collect::<Vec<_>>()
            .join("\n"))
    }
}

/// As in `input wire [3:0] buttons`.
fn declaration(port: &TopPort) -> String {
    let direction = match port.direction {
        Direction::Input => "input",
        Direction::Output => "output",
        Direction::InOut => "inout",
    };
    let ends = port.indices.last().zip(port.indices.first());
    let range = ends.map(|(left, right)| format!("[{left}:{right}] ")).unwrap_or_default();
    format!("{direction} wire {range}{}", port.name)
}

struct Writer<'a> {
    ports: &'a [TopPort],
    nets: Vec<Net>,
    /// Knows which bits of the wires nothing has read.
    reads: Nets,
}

impl Writer<'_> {
    fn instance(&mut self, it: &Instance, core: &Core) -> Vec<String> {
        let mut links = Vec::new();
        for (path, connection) in &it.connections {
            let own = Signal::find(&core.signals, path).filter(|_| it.adapter.is_none());
            let port =
                own.map_or_else(|| plain(path), |own| core.signals[own].verilog_path.clone());
            links.push(match connection {
                Connection::Input(bits) | Connection::InOut(bits) => (port, self.value(bits)),
                Connection::Output(net) => (port, self.nets[net.0].name.clone()),
            });
        }
        instance(it.adapter.as_ref().map_or(&core.module, |adapter| &adapter.1), &it.name, links)
    }

    /// One for each run of bits that are driven in the same way.
    fn assignments(&mut self, port: NetId, drivers: &[Option<Driver>]) -> Vec<String> {
        let is_value = |it: &Option<Driver>| matches!(it, Some(Driver::Value(_)));
        let (mut lines, mut offset) = (Vec::new(), 0);
        for run in drivers.chunk_by(|low, high| low == high || is_value(low) && is_value(high)) {
            let width = run.len() as u32;
            let value = |it: &Option<Driver>| {
                if let Some(Driver::Value(bit)) = it { Some(*bit) } else { None }
            };
            let value = match run[0] {
                Some(Driver::Drain(drain)) => {
                    Some(format!("{} ? {width}'b0 : {width}'bz", self.bits(drain, 0, 1)))
                }
                Some(Driver::Value(_)) => {
                    Some(self.value(&Vec::from_iter(run.iter().filter_map(value))))
                }
                None => None,
            };
            if let Some(value) = value {
                lines.extend(wrapped(&format!(
                    "assign {} = {value};",
                    self.bits(port, offset, width)
                )));
            }
            offset += width;
        }
        lines
    }

    /// An expression of `bits`, which are given lowest first.
    fn value(&mut self, bits: &[Bit]) -> String {
        let next = |bit: &Bit| Bit { source: bit.source.map(|(net, at)| (net, at + 1)), ..*bit };
        let mut parts = Vec::new();
        for run in bits.chunk_by(|low, high| next(low) == *high).rev() {
            let width = run.len() as u32;
            let value = run[0]
                .source
                .map_or_else(|| format!("{width}'b0"), |(net, at)| self.bits(net, at, width));
            parts.push(if run[0].is_inverted { format!("~{value}") } else { value });
        }
        if parts.len() == 1 { parts.remove(0) } else { format!("{{{}}}", parts.join(", ")) }
    }

    /// Some bits of a net, by the indices that it is declared with.
    fn bits(&mut self, id: NetId, offset: u32, width: u32) -> String {
        let (net, [low, high]) =
            (&self.nets[id.0], [offset, offset + width - 1].map(|it| it as usize));
        match self.ports.get(id.0) {
            Some(port) if width == 1 => port.bit_name(low),
            Some(port) if width < net.width => {
                format!("{}[{}:{}]", port.name, port.indices[high], port.indices[low])
            }
            _ => self.reads.read(net, offset, width),
        }
    }
}
