//! Joins Verilog and VHDL. Each reader leaves an instance of the other language as a cell whose
//! kind is [`FOREIGN`] and the module's name. That is read with the instance's parameters, and put in its place.

use std::collections::HashMap;

use super::ip::{self, Setting};
use super::json::{Bit, Cell, Module};
use super::places::error_at;
use super::sources::{Origin, Sources};
use super::verilog::{self, Outline};
use super::yosys::{FrontEnd, Run};
use super::{ReadOptions, vhdl};
use crate::netlist::Direction;
use crate::source::Source;
use crate::tools::{Scratch, harmless};
use crate::{Diagnostic, Result};

/// yosys passes a cell of such a kind through unchecked.
pub const FOREIGN: &str = "$__";
/// Modules that change language more often than this on the way down contain themselves.
const DEEPEST: usize = 8;

/// Ports by their names, each with the bits that it is connected to.
type Connections = Vec<(String, Vec<Bit>)>;

pub struct Reader<'a> {
    pub sources: &'a mut Sources,
    pub warnings: &'a mut Vec<Diagnostic>,
    /// How many modules of the other language lie around the one that is being read.
    pub depth: usize,
}

impl Reader<'_> {
    /// The Verilog module `top`, with all inside it.
    pub fn verilog(
        &mut self,
        outline: &Outline,
        top: &str,
        options: &ReadOptions,
    ) -> Result<Module> {
        let scratch = Scratch::new()?;
        let mut module =
            verilog::read(outline, top, options.parameters, self.sources, &scratch, self.warnings)?;
        let mut read: Vec<(Cell, Module)> = Vec::new();
        for (path, cell) in self.take_foreign(&mut module)? {
            let is_alike =
                |it: &(Cell, Module)| it.0.kind == cell.kind && it.0.parameters == cell.parameters;
            let known = read.iter().position(is_alike).unwrap_or(read.len());
            if known == read.len() {
                self.depth += 1;
                let inner = self.vhdl(outline, unit(&cell), &settings(&cell), &inside(options))?;
                self.depth -= 1;
                read.push((cell.clone(), inner));
            }
            self.put_entity(&mut module, &path, &cell, read[known].1.clone())?;
        }
        Ok(module)
    }

    /// The entity `top` with all inside it. `generics` are those that an instance of it sets.
    pub fn vhdl(
        &mut self,
        outline: &Outline,
        top: &str,
        generics: &[(String, Setting)],
        options: &ReadOptions,
    ) -> Result<Module> {
        let scratch = Scratch::new()?;
        let outside = vhdl::Outside { outline, generics };
        let (files, name) =
            vhdl::translate(self.sources, &scratch, top, &outside, options, self.warnings)?;
        let input = super::yosys::Input { files, ..Default::default() };
        let mut module =
            Run::of(FrontEnd::Classic, self.sources, &scratch, &input, &name)?.into_result()?.0;
        let instances = self.take_foreign(&mut module)?;
        if instances.is_empty() {
            return Ok(module);
        }
        // One module holds all the instances, so that yosys runs once for them.
        let name = format!("gatecade_instances_{}", self.sources.files.len());
        let (text, connections) = self.wrapper(&name, &instances, outline, &mut module)?;
        let source =
            Source::decode(&format!("the instances in `{top}`, as Verilog"), text.as_bytes())?;
        self.sources.add_made(source, Default::default(), Origin::Recovered);
        self.depth += 1;
        let outline = Outline::of(self.sources);
        let mut inner = self.verilog(&outline, &name, &inside(options))?;
        self.depth -= 1;
        let mut shared = HashMap::new();
        for (port, outer) in connections {
            inner.netnames.remove(&port);
            shared.extend(
                inner.ports.get(&port).into_iter().flat_map(|it| it.bits.clone()).zip(outer),
            );
        }
        merge(&mut module, inner, "", &shared);
        Ok(module)
    }

    fn take_foreign(&self, module: &mut Module) -> Result<Vec<(String, Cell)>> {
        let cells =
            Vec::from_iter(module.cells.extract_if(.., |_, it| it.kind.starts_with(FOREIGN)));
        match cells.first() {
            Some((_, cell)) if self.depth > DEEPEST => {
                Err(self.error(cell, "contains itself", "end the recursion with a parameter"))
            }
            _ => Ok(cells),
        }
    }

    fn error(&self, cell: &Cell, what: &str, help: &str) -> crate::Error {
        let message = harmless(&format!("`{}` {what}", unit(cell)));
        error_at(self.sources.place_of(unit(cell), cell.source()), &message, help)
    }

    /// The module `name` that holds `instances`; and each of its ports, with its bits in `module`.
    fn wrapper(
        &self,
        name: &str,
        instances: &[(String, Cell)],
        outline: &Outline,
        module: &mut Module,
    ) -> Result<(String, Connections)> {
        let (mut ports, mut connections, mut body) =
            (vec!["input unused".to_owned()], Vec::new(), String::new());
        for (path, cell) in instances {
            let Some(header) = outline.header(unit(cell)) else {
                let (message, help) = ip::explain(self.sources, unit(cell)).unwrap_or((
                    format!("there is no entity for the component `{}`", unit(cell)),
                    super::sources::ADD_THE_FILE,
                ));
                return Err(error_at(
                    self.sources.place_of(unit(cell), cell.source()),
                    &message,
                    help,
                ));
            };
            let parameter = |(name, value): (String, Setting)| {
                format!(".\\{} ({value})", header.parameter(&name).map_or(&name, |it| &it.0))
            };
            let parameters = Vec::from_iter(settings(cell).into_iter().map(parameter)).join(", ");
            let mut links = Vec::new();
            for (name, bits) in cell.connections.iter().filter(|it| !it.1.is_empty()) {
                let port = header.port(name).ok_or_else(|| {
                    self.error(
                        cell,
                        &format!("has no port `{name}`"),
                        "make the component's ports those of the module",
                    )
                })?;
                let (keyword, bits) = match port.direction {
                    Direction::Input => ("input", bits.clone()),
                    Direction::Output => ("output", bits.clone()),
                    Direction::InOut => {
                        ("inout", bits.iter().map(|&it| inout_behind(module, it)).collect())
                    }
                };
                let own = format!("port_{}", connections.len());
                ports.push(format!("{keyword} [{}:0] {own}", bits.len() - 1));
                links.push(format!(".\\{} ({own})", port.name));
                connections.push((own, bits));
            }
            let parameters =
                if parameters.is_empty() { parameters } else { format!("#({parameters})") };
            body += &format!("\\{} {parameters} \\{path} ({});\n", header.name, links.join(", "));
        }
        Ok((format!("module {name}({});\n{body}endmodule\n", ports.join(", ")), connections))
    }

    /// Puts `entity` in the place of its instance `cell`.
    fn put_entity(
        &self,
        module: &mut Module,
        path: &str,
        cell: &Cell,
        entity: Module,
    ) -> Result<()> {
        let mut links = Vec::new();
        for (name, outer) in &cell.connections {
            // yosys numbers the connections that go by position from one.
            let is_it = |it: &(&String, &super::json::Port)| {
                it.0.eq_ignore_ascii_case(name) || *name == format!("${}", it.1.position + 1)
            };
            let port = entity.ports.iter().find(is_it).ok_or_else(|| {
                self.error(
                    cell,
                    &format!("has no port `{name}`"),
                    "connect only the entity's own ports",
                )
            })?;
            links.push((port.0.clone(), port.1.direction == "input", outer));
        }
        merge(module, entity, &format!("{path}."), &HashMap::new());
        for (port, is_input, outer) in links.into_iter().filter(|it| !it.2.is_empty()) {
            let inner = module.netnames[&format!("{path}.{port}")].bits.clone();
            let (from, to) = if is_input { (outer.clone(), inner) } else { (inner, outer.clone()) };
            let from = from.into_iter().chain(std::iter::repeat(Bit::Constant('0'))).take(to.len());
            let buffer = Cell::new("$buf", [("A", from.collect()), ("Y", to)]);
            module.cells.insert(format!("$port${path}.{port}"), buffer);
        }
        Ok(())
    }
}

/// The options for a module below the top.
fn inside(options: &ReadOptions) -> ReadOptions<'static> {
    ReadOptions { keeps_unknown: options.keeps_unknown, ..ReadOptions::default() }
}

/// The name of the module or entity that `cell` is an instance of.
fn unit(cell: &Cell) -> &str {
    cell.kind.trim_start_matches(FOREIGN)
}

fn settings(cell: &Cell) -> Vec<(String, Setting)> {
    cell.parameters.iter().map(|(name, it)| (name.clone(), Setting::of_json(it))).collect()
}

/// To GHDL, a component's `inout` is an output. If its `bit` is copied to an `inout` port,
/// this removes the copy and returns the port's bit.
fn inout_behind(module: &mut Module, bit: Bit) -> Bit {
    let Module { cells, netnames, .. } = module;
    let is_inout = |bit: &Bit| {
        netnames.values().any(|it| it.attributes.contains_key("is_inout") && it.bits.contains(bit))
    };
    for buffer in cells.values_mut().filter(|it| it.is_buffer()) {
        let mut pairs = buffer.port("A").iter().zip(buffer.output());
        if let Some(offset) = pairs.position(|(from, to)| *from == bit && is_inout(to)) {
            return std::mem::replace(&mut buffer.output_mut()[offset], Bit::Constant('x'));
        }
    }
    bit
}

/// Adds the cells and nets of `inner` under `prefix`. `shared` has those of its bits that `module` has already.
fn merge(module: &mut Module, inner: Module, prefix: &str, shared: &HashMap<Bit, Bit>) {
    let first = module.next_bit();
    let renumber = |bit: &mut Bit| {
        if let Bit::Net(number) = *bit {
            *bit = shared.get(bit).copied().unwrap_or(Bit::Net(first + number));
        }
    };
    let rename = |name: String| match name.starts_with('$') {
        true => format!("$flatten{prefix}{}${first}", name.trim_start_matches("$flatten")),
        false => format!("{prefix}{name}"),
    };
    for (name, mut cell) in inner.cells {
        cell.connections.values_mut().flatten().for_each(renumber);
        let memory = format!("\\{}", rename(cell.memory_name().to_owned()));
        cell.parameters.entry("MEMID".to_owned()).and_modify(|it| *it = memory);
        module.cells.insert(rename(name), cell);
    }
    for (name, mut net) in
        inner.netnames.into_iter().filter(|it| it.0 != "unused" || !prefix.is_empty())
    {
        net.bits.iter_mut().for_each(renumber);
        module.netnames.insert(rename(name), net);
    }
}
