//! Takes the cells that have no Verilog model out of yosys's netlist, and acts on them.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;

use super::{Setting, contents, plls};
use crate::hdl::json::{Bit, Cell, Module, NetName, Port};
use crate::hdl::places::{Place, error_at};
use crate::hdl::sources::{Origin, Sources};
use crate::hdl::verilog::{Outline, UNSET};
use crate::netlist::{Direction, Netlist};
use crate::tools::harmless;
use crate::{Diagnostic, Error, Result};

/// The chips that have a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Lattice's iCE40.
    Ice40,
    /// AMD's 7 series.
    Series7,
    /// Intel's MAX 10 and Cyclone.
    Intel,
}

/// An instance of a PLL, a clock manager or an oscillator, which a build must keep.
pub struct Primitive {
    pub path: String,
    /// The vendor's name for it.
    pub kind: String,
    /// Where it is, as the tools write that.
    pub place: String,
    /// Those that the instance sets.
    pub parameters: BTreeMap<String, Setting>,
    /// Each input, and the path of its signal.
    pub inputs: Vec<(String, String)>,
    /// Each output that is connected, and the path of a signal for each of its bits.
    pub outputs: Vec<(String, Vec<String>)>,
}

/// What [`extract`] finds.
#[derive(Default)]
pub struct Extracted {
    pub primitives: Vec<Primitive>,
    /// The pins of the pads that have their pull-ups on.
    pub pulled_up: Vec<Bit>,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ice40 => "Lattice's iCE40",
            Self::Series7 => "AMD's 7 series",
            Self::Intel => "Intel's FPGAs",
        })
    }
}

impl Primitive {
    pub fn family(&self) -> Family {
        match &self.kind {
            kind if kind.starts_with("SB_") => Family::Ice40,
            kind if kind.starts_with("alt") => Family::Intel,
            _ => Family::Series7,
        }
    }
}

fn parameters(cell: &Cell) -> BTreeMap<String, Setting> {
    let all = cell.parameters.iter().map(|(name, it)| (name.clone(), Setting::of_json(it)));
    all.filter(|it| it.1.text() != UNSET).collect()
}

/// Fills the models' memories, and puts inputs of the netlist in place of each primitive's outputs.
pub fn extract(
    module: &mut Module,
    outline: &Outline,
    sources: &mut Sources,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Extracted> {
    let is_primitive = |cell: &Cell| !cell.kind.starts_with('$');
    let cells = Vec::from_iter(module.cells.extract_if(.., |_, cell| is_primitive(cell)));
    let mut found = Extracted::default();
    for (path, cell) in cells {
        let parameters = parameters(&cell);
        let text = |name: &str| parameters.get(name).map(Setting::text).unwrap_or_default();
        if cell.kind == "gatecade_unsupported" {
            let message = format!("Gatecade's model of `{}` lacks {}", text("IP"), text("WHAT"));
            let help = "turn that off, or write what it does in Verilog or VHDL";
            return Err(error_at(sources.place_of(&text("IP"), ""), &message, help));
        } else if cell.kind == "gatecade_pull_up" {
            found.pulled_up.extend(cell.port("pin"));
            continue;
        } else if cell.kind == "gatecade_contents" {
            let memory = format!("{}words", path.trim_end_matches("contents"));
            let memory = module.cells.values_mut().find(|it| it.memory_name() == memory);
            let lost = || Error::Tool(format!("yosys has made no memory of `{}`", harmless(&path)));
            let (memory, width) = (memory.ok_or_else(lost)?, cell.number("WIDTH").max(1));
            fill(memory, &text("FILE"), width, &text("FILL"), sources, warnings)?;
            continue;
        }
        let (kind, place) = (cell.kind.clone(), cell.source().to_owned());
        let (path, inputs, outputs) = (harmless(&path).replace('$', "_"), Vec::new(), Vec::new());
        let mut primitive = Primitive { path, kind, place, parameters, inputs, outputs };
        for port in outline.header(&cell.kind).map_or(Vec::new(), |it| it.ports) {
            let (bits, path) = (cell.port(&port.name), format!("{}.{}", primitive.path, port.name));
            if bits.is_empty() {
                continue;
            } else if port.direction == Direction::Input {
                module.netnames.insert(path.clone(), NetName::shown(bits.to_vec()));
                primitive.inputs.push((port.name, path));
                continue;
            }
            let mut paths = Vec::new();
            for (index, &bit) in bits.iter().enumerate() {
                let path =
                    if port.range.is_some() { format!("{path}[{index}]") } else { path.clone() };
                module.netnames.insert(path.clone(), NetName::shown(vec![bit]));
                module.ports.insert(path.clone(), Port::inner_input(vec![bit]));
                paths.push(path);
            }
            primitive.outputs.push((port.name, paths));
        }
        found.primitives.push(primitive);
    }
    Ok(found)
}

/// Gives `memory` the contents of `file`, whose words have `width` bits, and `rest` elsewhere.
fn fill(
    memory: &mut Cell,
    file: &str,
    width: u32,
    rest: &str,
    sources: &mut Sources,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let bits = u64::from(memory.number("SIZE")) * u64::from(memory.number("WIDTH"));
    let has_file = !matches!(&*file.to_uppercase(), "" | "UNUSED" | "NONE");
    // A memory that is too large is refused later.
    if !has_file && rest == "0" || bits > crate::hdl::cells::MOST_MEMORY_BITS {
        return Ok(());
    }
    let rest = BigUint::parse_bytes(rest.as_bytes(), 16).unwrap_or_default();
    let mut words = vec![rest; (bits / u64::from(width)) as usize];
    if has_file {
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        let mention = sources.files.iter().enumerate().find_map(|(index, it)| {
            let start = it.source.text.find(&format!("{name}\""))?;
            Some(Place { file: index, start, end: start + name.len() })
        });
        let place = mention.unwrap_or(Place { file: 0, start: 0, end: 0 });
        // Quartus goes on without the file, and Vivado does not.
        let found = match name.to_lowercase().ends_with(".coe") {
            true => Some(sources.named_by(place, file)?),
            false => sources.look_up(place, file)?,
        };
        match found {
            Some(index) => contents::read(&sources.files[index].source, width, &mut words)?,
            None => warnings.push(sources.files[place.file].source.warning(
                place.start..place.end,
                &format!("`{}` is not in the design's folder", harmless(name)),
                "the memory starts at zero, as it does in Quartus; add the file to fill it",
            )),
        }
    }
    let digits = words.iter().rev().flat_map(|word| {
        (0..width).rev().map(move |bit| if word.bit(bit.into()) { '1' } else { '0' })
    });
    memory.parameters.insert("INIT".to_owned(), digits.collect());
    Ok(())
}

/// Records in `netlist` the clocks that `primitives` make.
pub fn attach(primitives: &[Primitive], netlist: &mut Netlist, sources: &Sources) -> Result<()> {
    for primitive in primitives {
        let pll = plls::interpret(primitive, netlist).map_err(|what| {
            let message = format!("Gatecade's model of `{}` lacks {what}", primitive.kind);
            let help = "give it fixed settings, one reference clock and its own feedback";
            error_at(sources.place_of(&primitive.kind, &primitive.place), &message, help)
        })?;
        netlist.plls.push(pll);
    }
    if sources.files.iter().any(|it| it.origin == Origin::Model) {
        netlist.drop_unused_clocks();
    }
    Ok(())
}

/// For each primitive that a build keeps: its family, and the error for a chip of another.
pub fn ties(
    primitives: &[Primitive],
    ports: &[crate::hdl::Port],
    sources: &Sources,
) -> Vec<(Family, Diagnostic)> {
    let pads =
        ports.iter().filter(|it| !it.pulled_up.is_empty()).map(|_| (Family::Ice40, "SB_IO", ""));
    let tie = |(family, kind, place): (Family, &str, &str)| {
        let (source, at) =
            sources.place_of(kind, place).unwrap_or((&sources.files[0].source, 0..0));
        let help = "build for a board with such a chip, or use this chip's own part in its place";
        (family, source.error(at, &format!("only {family} can build `{kind}`"), help))
    };
    primitives.iter().map(|it| (it.family(), &*it.kind, &*it.place)).chain(pads).map(tie).collect()
}
