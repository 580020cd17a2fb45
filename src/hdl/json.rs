//! yosys's netlist, as its `write_json` gives it.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::Deserialize;

use super::places::error_at;
use super::sources::Sources;
use crate::{Error, Result};

/// A design with more would take too long to compile and to run.
const MOST_CELLS: usize = 50_000;

#[derive(Deserialize)]
pub struct Module {
    pub ports: BTreeMap<String, Port>,
    pub cells: BTreeMap<String, Cell>,
    pub netnames: BTreeMap<String, NetName>,
}

#[derive(Deserialize)]
pub struct Port {
    pub direction: String,
    pub bits: Vec<Bit>,
}

#[derive(Deserialize)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    pub parameters: BTreeMap<String, String>,
    pub attributes: BTreeMap<String, String>,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Deserialize)]
pub struct NetName {
    pub hide_name: u8,
    pub bits: Vec<Bit>,
    #[serde(default)]
    pub signed: u8,
    pub attributes: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub enum Bit {
    Net(u32),
    /// `0`, `1`, `x` or `z`.
    Constant(char),
}

pub fn parse(text: &str, sources: &Sources) -> Result<Module> {
    #[derive(Deserialize)]
    struct Design {
        modules: BTreeMap<String, Module>,
    }
    let unreadable = |why: String| Error::Tool(format!("cannot read yosys's netlist: {why}"));
    let mut design: Design =
        serde_json::from_str(text).map_err(|error| unreadable(error.to_string()))?;
    let module = design
        .modules
        .remove(super::yosys::FLAT)
        .ok_or_else(|| unreadable("it has no top".into()))?;
    match module.cells.values().filter(|cell| !cell.is_buffer()).count() {
        ..=MOST_CELLS => Ok(module),
        cells => {
            let message =
                format!("the design has {cells} operations, and the limit is {MOST_CELLS}");
            Err(error_at(sources.place_of("", ""), &message, "look for a loop with a large bound"))
        }
    }
}

/// A value in binary, highest bit first, whose unknown bits are zero.
pub fn binary(digits: &str) -> BigUint {
    let digits: Vec<u8> = digits.bytes().map(|digit| u8::from(digit == b'1')).collect();
    BigUint::from_radix_be(&digits, 2).unwrap_or_default()
}

impl Cell {
    pub fn is_buffer(&self) -> bool {
        matches!(&*self.kind, "$_BUF_" | "$buf")
    }

    /// The places that it comes from, as the tools write them.
    pub fn source(&self) -> &str {
        self.attributes.get("src").map_or("", String::as_str)
    }

    /// The path of a memory, and nothing for any other cell.
    pub fn memory_name(&self) -> &str {
        self.parameters.get("MEMID").map_or("", |name| name.trim_start_matches('\\'))
    }

    pub fn port(&self, name: &str) -> &[Bit] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn output(&self) -> &[Bit] {
        self.connections.iter().find(|(name, _)| is_output(name)).map_or(&[], |it| it.1)
    }

    pub fn inputs(&self) -> impl Iterator<Item = Bit> {
        self.connections.iter().filter(|(name, _)| !is_output(name)).flat_map(|it| it.1).copied()
    }

    pub fn value(&self, parameter: &str) -> BigUint {
        self.parameters.get(parameter).map_or(BigUint::ZERO, |digits| binary(digits))
    }

    pub fn number(&self, parameter: &str) -> u32 {
        self.value(parameter).try_into().unwrap_or(u32::MAX)
    }
}

impl NetName {
    /// Where it is declared, as the tools write that.
    pub fn source(&self) -> &str {
        self.attributes.get("src").map_or("", String::as_str)
    }
}

fn is_output(port: &str) -> bool {
    matches!(port, "Y" | "Q" | "RD_DATA")
}
