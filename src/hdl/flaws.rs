//! Names the latches, loops, and nets with two drivers or none, that can reach an output.

use std::collections::{HashMap, HashSet};

use super::json::{Bit, Module};
use super::lower::Drivers;
use super::names::Names;
use super::sources::{Sources, error_at};
use crate::netlist::Netlist;
use crate::{Diagnostic, Result};

const MOST_WARNINGS: usize = 20;

/// The warnings. Two drivers are an error, since no value would be the right one.
pub fn find(
    sources: &Sources,
    module: &Module,
    drivers: &Drivers,
    names: &Names,
) -> Result<Vec<Diagnostic>> {
    let owners: HashMap<Bit, usize> = (names.signals.iter().enumerate())
        .flat_map(|(index, (_, net))| net.bits.iter().map(move |&bit| (bit, index)))
        .collect();
    let (mut warnings, mut told) = (Vec::new(), HashSet::new());
    for bit in live_bits(module, drivers) {
        let Some(&owner) = owners.get(&bit).filter(|owner| !told.contains(*owner)) else {
            continue;
        };
        let (signal, net) = &names.signals[owner];
        let (path, word) = (&signal.path, last_name(&signal.path));
        let declared =
            net.attributes.get("vhdl").or(net.attributes.get("src")).map_or("", String::as_str);
        let (message, help) = match drivers.of_bit.get(&bit).map_or(0, Vec::len) {
            0 => (
                format!("nothing drives `{path}`"),
                "it reads as zero here; assign it, or check its spelling",
            ),
            1 if drivers.cell(bit).is_some_and(|cell| cell.kind == "$dlatch") => (
                format!("`{path}` is a latch"),
                "it is not assigned on every path; give it a value at the top of the block, or put it on a clock",
            ),
            1 => continue,
            _ => {
                let (place, help) =
                    (sources.place_of(word, declared), "assign it in one place only");
                return Err(error_at(place, &format!("`{path}` has two drivers"), help));
            }
        };
        if told.len() < MOST_WARNINGS {
            told.insert(owner);
            warnings.push(sources.warning(word, declared, &message, help));
        }
    }
    warnings.sort_by_key(Diagnostic::line);
    Ok(warnings)
}

/// GHDL makes no latches, but leaves each as a loop.
pub fn of_loops(sources: &Sources, netlist: &Netlist) -> Vec<Diagnostic> {
    let warning = |names: &[String]| {
        let listed: Vec<String> = names.iter().take(6).map(|name| format!("`{name}`")).collect();
        let message =
            format!("a latch or a loop with no flip-flop runs through {}", listed.join(", "));
        let help = "assign each signal on every path and never from itself, or put it on a clock";
        Some(sources.warning(last_name(names.first()?), "", &message, help))
    };
    let loops = netlist.true_loops().take(MOST_WARNINGS);
    let mut warnings: Vec<Diagnostic> = loops.filter_map(|found| warning(&found.names)).collect();
    warnings.dedup();
    warnings
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path).split('[').next().unwrap_or(path)
}

/// Every bit that an output depends on. A `for` loop's counter is a latch too, but harms nobody.
fn live_bits(module: &Module, drivers: &Drivers) -> Vec<Bit> {
    let outputs = module.ports.values().filter(|port| port.direction == "output");
    let mut waiting: Vec<Bit> = outputs.flat_map(|port| port.bits.clone()).collect();
    let (mut live, mut seen, mut cells) = (Vec::new(), HashSet::new(), HashSet::new());
    while let Some(bit) = waiting.pop() {
        if matches!(bit, Bit::Net(_)) && seen.insert(bit) {
            live.push(bit);
            let sources =
                drivers.of_bit.get(&bit).into_iter().flatten().filter(|it| cells.insert(it.0));
            waiting.extend(
                sources.filter_map(|it| drivers.cells.get(it.0)).flat_map(|cell| cell.inputs()),
            );
        }
    }
    live
}
