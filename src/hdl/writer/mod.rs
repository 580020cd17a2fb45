//! Writes a netlist as one module of Verilog-2001, so that a chip gets what was simulated.
//!
//! No value in it is ever unknown: the netlist has its own tests for a divisor of zero and an
//! address out of range. It holds only the bits that can reach an output.

mod expressions;
mod memories;
mod ports;
mod primitives;
mod registers;

use std::collections::{HashMap, HashSet};

use self::expressions::width;
use self::registers::Group;
use super::Module;
use crate::netlist::{Net, Netlist, Node};
use crate::verilog::{identifier, range};

struct Writer<'a> {
    netlist: &'a Netlist,
    /// For each net, the bits that can reach an output.
    heeded: Vec<u64>,
    /// The nets that are more than wiring.
    variables: HashMap<Net, Variable>,
    taken: HashSet<String>,
    /// What the author called some of the nets.
    hints: HashMap<Net, &'a str>,
    /// The wire that holds the value of some nets, worked out in one step.
    steady: HashMap<Vec<(Net, u32)>, String>,
    lines: Vec<String>,
}

/// A net's value is `width` bits of the wire or register `name`, from `offset` on.
#[derive(Clone)]
struct Variable {
    name: String,
    offset: u32,
    width: u32,
    /// The width of all of `name`.
    declared: u32,
}

/// `source` as the module `name`.
pub fn module(name: &str, source: &Module) -> String {
    let mut netlist = source.netlist.clone();
    let outputs = source.ports.iter().flat_map(|port| ports::driving(&source.netlist, port));
    let to_primitives =
        source.primitives.iter().flat_map(|it| primitives::inputs(it, &source.netlist));
    let outputs = outputs.chain(to_primitives.map(|it| it.1));
    let outputs = Vec::from_iter(outputs.flat_map(|it| source.netlist.values[it].iter().copied()));
    let groups = registers::groups(&mut netlist, &outputs);
    let controls = groups.iter().flat_map(Group::controls);
    let mut writer = Writer::new(&netlist, outputs.iter().copied().chain(controls));

    source.ports.iter().for_each(|port| writer.reserve_name(port));
    let header = Vec::from_iter(source.ports.iter().map(|port| writer.declare_port(port)));
    let links = Vec::from_iter(source.primitives.iter().map(|it| writer.declare_primitive(it)));
    writer.declare_registers();
    let arrays = writer.declare_memories(&source.depths);
    writer.lines.push(String::new());
    let mut reads = memories::Reads::default();
    for net in netlist.graph.nets() {
        match netlist.graph.node(net) {
            _ if writer.heeded[net.index()] == 0 => {}
            Node::Read(memory, address) => writer.read(net, &arrays, memory, address, &mut reads),
            _ => writer.operation(net),
        }
    }
    writer.update_registers(&groups);
    writer.update_memories(&arrays, reads);
    writer.lines.push(String::new());
    source.primitives.iter().zip(links).for_each(|(it, links)| writer.instantiate(it, links));
    source.ports.iter().for_each(|port| writer.drive_port(port));
    let indent =
        |line: &String| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    writer.lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let body: String = writer.lines.iter().map(indent).collect();
    format!("module {name}(\n{}\n);\n{body}endmodule\n", header.join(",\n"))
}

impl<'a> Writer<'a> {
    fn new(netlist: &'a Netlist, roots: impl Iterator<Item = Net>) -> Self {
        let named = netlist.signals.iter().zip(&netlist.values).rev();
        let named =
            named.filter(|it| it.1.len() == 1).map(|(signal, nets)| (nets[0], &*signal.path));
        let (taken, variables) = Default::default();
        let (heeded, hints) = (netlist.heeded(roots), named.collect());
        Self { netlist, heeded, variables, taken, hints, steady: HashMap::new(), lines: Vec::new() }
    }

    /// A name like `wish` that nothing else has.
    fn fresh(&mut self, wish: &str) -> String {
        let wish = identifier(wish.trim_end_matches(']'));
        let numbered = (self.taken.len()..).map(|number| format!("{wish}_{number}"));
        let name = [wish.clone()].into_iter().chain(numbered).find(|it| !self.taken.contains(it));
        let name = name.expect("the numbers do not end");
        self.taken.insert(name.clone());
        name
    }

    /// Gives `net` a variable of its own, and returns its range and name.
    fn declare(&mut self, net: Net, width: u32) -> String {
        let wish = self.hints.get(&net).map_or(format!("n{}", net.index()), |it| (*it).to_owned());
        let name = self.fresh(&wish);
        self.variables
            .insert(net, Variable { name: name.clone(), offset: 0, width, declared: width });
        range(width as usize) + &name
    }

    /// The bits that `net` needs.
    fn width_of(&self, net: Net) -> u32 {
        width(self.heeded[net.index()])
    }
}
