//! Picks the top module.

use std::path::Path;

use crate::{Error, Result};

/// Ports that tell a whole game, and then ports that tell a controller.
const TELLING_PORTS: [&[&str]; 2] =
    [&["buttons", "switches", "segments", "digits"], &["roll", "six", "spin", "win", "lose"]];

/// A module or an entity that has ports.
pub struct Unit {
    pub name: String,
    pub is_vhdl: bool,
    /// The names in its header, which include those of its ports.
    pub ports: Vec<String>,
    /// The modules or entities of which it has instances.
    pub instances: Vec<String>,
    /// Its text is cut short or cannot be read, so it is the top only if nothing else can be.
    pub is_broken: bool,
}

/// The unit that is `wanted`; or else the outermost game, the outermost controller, or the only root.
pub fn choose<'a>(
    path: &Path,
    units: impl Iterator<Item = &'a Unit>,
    wanted: Option<&str>,
) -> Result<&'a Unit> {
    let units: Vec<&Unit> = units.collect();
    let names =
        |units: &[&'a Unit]| units.iter().map(|unit| unit.name.as_str()).collect::<Vec<_>>();
    if units.is_empty() {
        return Err(Error::Design(format!(
            "`{}` has no module or entity with ports\none without ports is taken for a testbench; look for a missing `endmodule` too",
            path.display()
        )));
    }
    if let Some(wanted) = wanted {
        let found = units
            .iter()
            .find(|it| it.name == wanted)
            .or(units.iter().find(|it| it.name.eq_ignore_ascii_case(wanted)));
        return found.copied().ok_or_else(|| Error::unknown("module", wanted, &names(&units), ""));
    }
    let having = |ports: &[&str]| -> Vec<&Unit> {
        let has = |unit: &Unit, port| unit.ports.iter().any(|it| it.eq_ignore_ascii_case(port));
        units.iter().copied().filter(|unit| ports.iter().all(|port| has(unit, port))).collect()
    };
    let telling = TELLING_PORTS.into_iter().map(having).find(|found| !found.is_empty());
    let mut candidates = telling.clone().unwrap_or(units.clone());
    let outermost: Vec<&Unit> = candidates
        .iter()
        .copied()
        .filter(|unit| !candidates.iter().any(|other| contains(other, unit)))
        .collect();
    if !outermost.is_empty() {
        candidates = outermost;
    }
    // A game with a mistake in it must not give way to an older one that lies beside it.
    if telling.is_none() && candidates.iter().any(|unit| !unit.is_broken) {
        candidates.retain(|unit| !unit.is_broken);
    }
    // One name in two files is for the language's reader to report, with its place.
    let mut seen = std::collections::HashSet::new();
    candidates.retain(|unit| seen.insert(&unit.name));
    match candidates[..] {
        [only] => Ok(only),
        _ => Err(Error::Request(format!(
            "in `{}`, any of these could be the top: {}\nchoose one with `--top`",
            path.display(),
            names(&candidates).join(", ")
        ))),
    }
}

/// Whether `outer` has an instance of `inner`.
fn contains(outer: &Unit, inner: &Unit) -> bool {
    outer.name != inner.name
        && outer.instances.iter().any(|it| it.eq_ignore_ascii_case(&inner.name))
}
