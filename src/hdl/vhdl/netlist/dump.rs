//! The parser of GHDL's netlist, as `--out=dump` lists it.
//!
//! It is the netlist of `--out=raw`, one cell after another, with the source's place for each:
//!
//! ```text
//! module {m100} \inverter
//!   input \a;
//!   output \y;
//!   # f0.vhd:3:31
//!   instance %2{i5}: $not
//!     input %2.$i{p3} <- \inverter.\a{n1w1}
//!     outputs %2.$o{n3w1}
//! ```

use std::collections::HashMap;

use crate::hdl::vhdl::source::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Net {
    id: u64,
    pub width: usize,
}

#[derive(Clone, Default)]
pub struct Cell<'a> {
    pub name: &'a str,
    /// One of GHDL's own, such as `$add`, or the name of a module.
    pub kind: &'a str,
    pub place: Option<Place>,
    pub parameters: Vec<u32>,
    /// `None` where nothing is connected.
    pub inputs: Vec<Option<Net>>,
    pub outputs: Vec<Net>,
}

impl Cell<'_> {
    pub fn input(&self, index: usize) -> Option<Net> {
        self.inputs.get(index).copied().flatten()
    }

    pub fn parameter(&self, index: usize) -> u32 {
        self.parameters.get(index).copied().unwrap_or(0)
    }

    /// The width of its first output.
    pub fn width(&self) -> usize {
        self.outputs.first().map_or(0, |net| net.width)
    }

    /// Whether it is an instance of an entity or a component.
    pub fn is_instance(&self) -> bool {
        !self.kind.starts_with('$')
    }
}

/// An entity with one set of generics.
#[derive(Default)]
pub struct Module<'a> {
    pub name: &'a str,
    pub inputs: Vec<&'a str>,
    pub outputs: Vec<&'a str>,
    /// The first is the module's inside: its outputs are the input ports, and the reverse.
    /// A component that is bound to no entity has none.
    pub cells: Vec<Cell<'a>>,
    drivers: HashMap<Net, usize>,
    readers: HashMap<Net, Vec<usize>>,
}

impl<'a> Module<'a> {
    /// The index of the cell that drives `net`.
    pub fn driver(&self, net: Net) -> usize {
        self.drivers[&net]
    }

    /// The cell that drives `net`.
    pub fn cell(&self, net: Net) -> &Cell<'a> {
        &self.cells[self.driver(net)]
    }

    /// The index of each cell that reads `net`, once for each of its inputs that does.
    pub fn readers(&self, net: Net) -> &[usize] {
        self.readers.get(&net).map_or(&[], Vec::as_slice)
    }

    /// For each cell, whether an output or an instance depends on it.
    pub fn live_cells(&self) -> Vec<bool> {
        let mut is_live: Vec<bool> = self.cells.iter().map(Cell::is_instance).collect();
        let mut waiting: Vec<usize> = (0..self.cells.len()).filter(|&it| is_live[it]).collect();
        while let Some(cell) = waiting.pop() {
            let drivers = self.cells[cell].inputs.iter().flatten().map(|&net| self.driver(net));
            waiting.extend(drivers.filter(|&it| !std::mem::replace(&mut is_live[it], true)));
        }
        is_live
    }

    /// Adds `cell` with a new output of `width` bits. Call [`Self::connect`] after the last.
    pub fn add(&mut self, cell: Cell<'a>, width: usize) -> Net {
        // GHDL numbers its own nets in 32 bits.
        let net = Net { id: (1 << 32) + self.cells.len() as u64, width };
        self.drivers.insert(net, self.cells.len());
        self.cells.push(Cell { outputs: vec![net], ..cell });
        net
    }

    /// Finds each net's driver and readers.
    pub fn connect(&mut self) {
        self.readers.clear();
        for (index, cell) in self.cells.iter().enumerate() {
            self.drivers.extend(cell.outputs.iter().map(|&net| (net, index)));
            for &net in cell.inputs.iter().flatten() {
                self.readers.entry(net).or_default().push(index);
            }
        }
    }
}

/// The design's modules, the top first; or else the line that cannot be read.
/// `locate` finds a place such as `f0.vhd:3:31`.
pub fn parse<'a>(
    text: &'a str,
    locate: &dyn Fn(&str) -> Option<Place>,
) -> Result<Vec<Module<'a>>, &'a str> {
    let mut parser = Parser { locate, modules: Vec::new(), place: None };
    // A design may print while GHDL works out its constants. The netlist comes after that.
    let start = text.rfind("module {m2} $top\n").ok_or("")?;
    for line in text[start..].lines() {
        parser.line(line.trim_start()).ok_or(line)?;
    }
    let mut modules = parser.modules;
    modules.retain(|module| !module.name.starts_with('$'));
    for module in &mut modules {
        module.connect();
        if !module.readers.keys().all(|net| module.drivers.contains_key(net)) {
            return Err(module.name);
        }
    }
    if modules.first().is_some_and(|top| !top.cells.is_empty()) { Ok(modules) } else { Err("") }
}

struct Parser<'a, 'b> {
    locate: &'b dyn Fn(&str) -> Option<Place>,
    modules: Vec<Module<'a>>,
    /// That of the next cell.
    place: Option<Place>,
}

impl<'a> Parser<'a, '_> {
    fn line(&mut self, line: &'a str) -> Option<()> {
        let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
        if keyword == "module" {
            self.modules.push(Module { name: rest.split_once("} ")?.1, ..Module::default() });
            return Some(());
        }
        let module = self.modules.last_mut()?;
        match (keyword, module.cells.last_mut()) {
            ("#", _) => self.place = (self.locate)(rest),
            ("instance", _) if rest.ends_with(": $top") => {}
            ("instance", _) => {
                let (name, kind) = rest.rsplit_once("}: ")?;
                let (name, place) = (name.rsplit_once("{i")?.0, self.place.take());
                module.cells.push(Cell { name, kind, place, ..Cell::default() });
            }
            ("input", None) => module.inputs.push(port_name(rest)?),
            ("output", None) => module.outputs.push(port_name(rest)?),
            ("input", Some(cell)) => cell.inputs.push(match rest.rsplit_once("} <-")?.1.trim() {
                "" => None,
                driver => Some(net(driver.strip_suffix('}')?)?),
            }),
            ("outputs", Some(cell)) => {
                cell.outputs = rest.split_terminator('}').map(net).collect::<Option<_>>()?
            }
            ("parameters", Some(cell)) if !cell.is_instance() => {
                let value = |it: &str| it.rsplit('=').next()?.parse().ok();
                cell.parameters = rest.split(' ').map(value).collect::<Option<_>>()?;
            }
            // Generics have had their effect, and `connect` repeats what the inputs say.
            ("parameter" | "parameters" | "attribute" | "connect" | "", _) => {}
            _ => return None,
        }
        Some(())
    }
}

/// Reads `\data[7:0];`.
fn port_name(text: &str) -> Option<&str> {
    let port = text.strip_suffix(';')?;
    Some(port.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or(port, |it| it.0))
}

/// Reads `%2.$o{n3w1`.
fn net(text: &str) -> Option<Net> {
    let (id, width) = text.rsplit_once("{n")?.1.split_once('w')?;
    Some(Net { id: id.parse().ok()?, width: width.parse().ok()? })
}

/// The identifiers in one of GHDL's names, such as `\lanes.%2.\carry`.
///
/// The number of a `generate`'s turn is joined to its label. Other numbers are for what has no name.
pub fn identifiers(name: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for part in name.split('.') {
        match (part.strip_prefix('%'), parts.last_mut()) {
            (Some(number), Some(label)) => *label += &format!("_{number}"),
            (Some(_), None) => {}
            (None, _) => {
                let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
                parts.push(part.trim_matches('\\').chars().map(plain).collect());
            }
        }
    }
    if name.rsplit('.').next().is_some_and(|last| last.starts_with(['%', '$'])) {
        parts.clear();
    }
    parts
}
