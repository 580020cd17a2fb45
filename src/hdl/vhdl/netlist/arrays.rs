//! Finds the arrays that can be memories, so that synthesis can put them in block RAM.
//!
//! A write makes a new version of the whole array, and an `if` selects among versions. An array is
//! a RAM if it is driven by a version of itself, all its writes are at clock edges, and nothing
//! reads more than a word of any version. Every other array is flip-flops.

use std::collections::{HashMap, HashSet};

use super::dump::{Cell, Module, Net};
use super::indexing::{Access, reach};
use super::logic::DEEPEST;

/// A vector of single bits is left as flip-flops up to this length, and so is a table in logic.
const LARGEST_REGISTER: usize = 64;
/// A table of fewer words is logic.
const SMALLEST_ROM: usize = 16;

pub struct Array {
    /// The signal or the constant.
    pub net: Net,
    /// Each version that differs from `net`, after those that it is made from. A ROM has none.
    pub versions: Vec<Net>,
    /// The bits in a word.
    pub width: usize,
}

/// The arrays of `module` that are memories.
pub fn find(module: &Module) -> Vec<Array> {
    let is_live = module.live_cells();
    let array = |cell: &Cell| {
        let net = *cell.outputs.first()?;
        let is_signal = matches!(cell.kind, "$signal" | "$isignal");
        let driver = if is_signal { cell.input(0)? } else { net };
        let (mut versions, mut seen) = (Vec::new(), HashSet::from([net]));
        let is_rom = module.cell(driver).kind.starts_with("$const_");
        if !is_rom {
            list_versions(module, is_signal.then_some(driver)?, &mut seen, &mut versions, 0)?;
        }

        let mut accesses = Vec::new();
        for &version in [net].iter().chain(&versions) {
            for &index in module.readers(version).iter().filter(|&&it| is_live[it]) {
                let reader = &module.cells[index];
                let output = *reader.outputs.first()?;
                match reader.kind {
                    "$extract" | "$dyn_extract" => accesses.push(Access::of(module, reader)?),
                    _ if !seen.contains(&output) => return None,
                    "$dyn_insert" | "$dyn_insert_en" => accesses.push(Access::of(module, reader)?),
                    _ => {}
                }
            }
        }
        let width = word_width(&accesses, net.width)?;
        let is_worth_it = match is_rom {
            true => net.width > LARGEST_REGISTER && net.width / width >= SMALLEST_ROM,
            false => width > 1 || net.width > LARGEST_REGISTER,
        };
        (is_worth_it && is_clocked(module, &versions)).then_some(Array { net, versions, width })
    };
    module.cells.iter().zip(&is_live).filter(|it| *it.1).filter_map(|it| array(it.0)).collect()
}

/// Which inputs of `cell` are versions, if its output can be one.
pub fn earlier_versions(cell: &Cell) -> Option<std::ops::Range<usize>> {
    Some(match cell.kind {
        "$dyn_insert" | "$dyn_insert_en" | "$nop" => 0..1,
        "$mux2" | "$pmux" => 1..cell.inputs.len(),
        "$mem_multiport" => 0..2,
        "$dff" | "$idff" => 1..2,
        _ => return None,
    })
}

/// Lists `net` after all that it is made from. Returns nothing if any of that is no version.
fn list_versions(
    module: &Module,
    net: Net,
    seen: &mut HashSet<Net>,
    versions: &mut Vec<Net>,
    depth: usize,
) -> Option<()> {
    // A `case` that lists every value has an unknown default, which is never taken.
    if module.cell(net).kind != "$const_X" && seen.insert(net) {
        let cell = module.cell(net);
        for input in earlier_versions(cell).filter(|_| depth < DEEPEST)? {
            list_versions(module, cell.input(input)?, seen, versions, depth + 1)?;
        }
        versions.push(net);
    }
    Some(())
}

/// The narrowest word that no access goes beyond.
fn word_width(accesses: &[Access<Net>], all: usize) -> Option<usize> {
    let stays_within = |access: &Access<Net>, word: usize| {
        let (outer, inner) =
            access.dimensions.split_at(access.dimensions.partition_point(|it| it.step >= word));
        outer.iter().all(|it| it.step % word == 0)
            && access.offset % word + reach(inner, access.width) <= word
    };
    let mut steps: Vec<usize> =
        accesses.iter().flat_map(|it| &it.dimensions).map(|it| it.step).collect();
    steps.sort();
    steps.dedup();
    steps
        .into_iter()
        .find(|&word| all.is_multiple_of(word) && accesses.iter().all(|it| stays_within(it, word)))
}

/// Whether a write reaches the last of `versions` only at a clock edge.
fn is_clocked(module: &Module, versions: &[Net]) -> bool {
    let mut is_written_between_edges = HashMap::new();
    for &version in versions {
        let cell = module.cell(version);
        let needs_edge = |input| cell.input(input).is_some_and(|net| needs_edge(module, net, 0));
        let from = |input| {
            cell.input(input).is_some_and(|net| is_written_between_edges.get(&net) == Some(&true))
        };
        let is_written = match cell.kind {
            "$dff" | "$idff" => false,
            "$mux2" if needs_edge(0) => from(1),
            "$dyn_insert" | "$dyn_insert_en" => !needs_edge(3) || from(0),
            _ => earlier_versions(cell).is_some_and(|mut inputs| inputs.any(from)),
        };
        is_written_between_edges.insert(version, is_written);
    }
    versions.last().is_none_or(|last| !is_written_between_edges[last])
}

/// Whether `condition` is a clock edge, perhaps with more conditions.
fn needs_edge(module: &Module, condition: Net, depth: usize) -> bool {
    let cell = module.cell(condition);
    match cell.kind {
        "$posedge" | "$negedge" => true,
        "$and" if depth < 12 => {
            cell.inputs.iter().flatten().any(|&net| needs_edge(module, net, depth + 1))
        }
        _ => false,
    }
}
