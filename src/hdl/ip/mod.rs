//! Vendors' IP: what stands in for it, and what is said of the rest.
//!
//! Memories, arithmetic and buffers are Verilog in `models/`, which is read with the design.
//! A PLL is a [`Primitive`]: the netlist records its rates, and a build gets the real part.

mod contents;
mod megawizard;
mod plls;
mod primitives;
mod setting;
mod xci;

use std::collections::HashSet;
use std::path::Path;

pub use self::primitives::{Extracted, Family, Primitive, attach, extract, ties};
pub use self::setting::Setting;
use super::sources::{Origin, Sources};
use crate::Result;
use crate::source::Source;

const MODELS: [(&str, &str); 4] = [
    ("Intel's IP", include_str!("models/intel.v")),
    ("the LPM", include_str!("models/lpm.v")),
    ("AMD's primitives", include_str!("models/xilinx.v")),
    ("Lattice's primitives", include_str!("models/lattice.v")),
];
const COMMON: (&str, &str) = ("vendors' IP", include_str!("models/common.v"));

/// How the names of vendors' primitives and cores begin, in lower case.
const PREFIXES: &str = "alt lpm_ scfifo dcfifo cyclone fiftyfivenm_ sb_ xpm_ xadc bufg bufr bufio \
    ibuf obuf iobuf iddr oserdes iserdes ramb dsp48 muxf carry4 srlc ram16x ram32 ram64 mmcm \
    plle dcm startupe ehxpll rpll";

/// The words of `text`, in lower case.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(str::to_ascii_lowercase)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

/// Adds Verilog for each core that the design names and that only a wizard's settings describe,
/// and then the models that all of that names.
pub fn add_sources(sources: &mut Sources) -> Result<()> {
    let mut named = HashSet::<String>::new();
    sources.files.iter().for_each(|file| named.extend(words(&file.source.text)));
    let mut cores = Vec::from_iter(sources.entries().filter(|it| has_ending(it, "xci")));
    let mut seen = HashSet::new();
    cores.retain(|path| named.contains(&stem(path)) && seen.insert(stem(path)));
    let mut made = Vec::new();
    for path in cores {
        // What is wrong with it is said if the design turns out to use it.
        if let Some(source) = sources.read_entry(path)
            && let Ok(text) = xci::to_verilog(&source.text)
        {
            made.push((source.name, path.to_owned(), text, Origin::Configured));
        }
    }
    for file in sources.files.iter().filter(|it| stem(&it.path).ends_with("_bb")) {
        if let Some(text) = megawizard::to_verilog(&file.source.text) {
            made.push((file.source.name.clone(), file.path.clone(), text, Origin::Recovered));
        }
    }
    for (name, path, text, origin) in made {
        named.extend(words(&text));
        let source = Source::decode(&format!("{name}, as Verilog"), text.as_bytes())?;
        sources.add_made(source, path, origin);
    }
    let is_named = |model: &(&str, &str)| {
        let mut names = model.1.lines().filter_map(|it| words(it.strip_prefix("module ")?).next());
        names.any(|name| named.contains(&name))
    };
    let models = Vec::from_iter(MODELS.into_iter().filter(is_named));
    if !models.is_empty() || is_named(&COMMON) {
        for (name, text) in models.into_iter().chain([COMMON]) {
            let source = Source::decode(&format!("Gatecade's model of {name}"), text.as_bytes())?;
            sources.add_made(source, Default::default(), Origin::Model);
        }
    }
    Ok(())
}

/// A message and its help, if the module `name`, which has no source, is IP or a schematic.
pub fn explain(sources: &Sources, name: &str) -> Option<(String, &'static str)> {
    const REPLACE: &str = "write what it does in Verilog or VHDL; docs/ip.md lists the IP that Gatecade has models of";
    let (name, lower) = (crate::tools::harmless(name), name.to_lowercase());
    let file = |ending| sources.entries().find(|it| stem(it) == lower && has_ending(it, ending));
    if file("bdf").is_some() {
        let help = "open it in Quartus, and choose File > Create / Update > Create HDL Design File";
        Some((format!("`{name}` is a schematic, which Gatecade does not read"), help))
    } else if file("bd").or(file("qsys")).is_some() {
        Some((format!("`{name}` is a block design, which Gatecade does not read"), REPLACE))
    } else if let Some(source) = file("xci").and_then(|it| sources.read_entry(it)) {
        let what = xci::to_verilog(&source.text).err()?;
        Some((format!("`{name}` is {what}, of which Gatecade has no model"), REPLACE))
    } else if file("xcix").is_some() {
        let help = "in Vivado, right-click it and choose Disable Core Container";
        Some((format!("`{name}` is packed in a core container"), help))
    } else if file("qip").is_some() {
        let help =
            "generate it again in Quartus, and keep the Verilog or VHDL in the project's folder";
        Some((format!("the source of the IP core `{name}` is missing"), help))
    } else {
        let is_vendors = PREFIXES.split(' ').any(|it| lower.starts_with(it));
        is_vendors
            .then(|| (format!("Gatecade has no model of the vendor's part `{name}`"), REPLACE))
    }
}
