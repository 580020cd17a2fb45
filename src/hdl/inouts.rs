//! Gives each `inout` port of the top the direction in which it is used.

use std::collections::HashSet;

use super::drivers::Drivers;
use super::json::{Bit, Module};
use super::places::error_at;
use super::sources::Sources;
use crate::Result;
use crate::tools::harmless;

/// A port that is not used is left out. One that is used both ways is refused.
pub fn resolve(module: &mut Module, sources: &Sources) -> Result<()> {
    let inouts = module.ports.iter().filter(|it| it.1.direction == "inout");
    for (name, bits) in Vec::from_iter(inouts.map(|(name, port)| (name.clone(), port.bits.clone())))
    {
        // `assign GPIO = 'bz` drives nothing.
        let drivers = Drivers::new(module);
        let idle = HashSet::<Bit>::from_iter(
            bits.iter().copied().filter(|&it| drivers.origin(it) == Bit::Constant('z')),
        );
        for cell in module.cells.values_mut().filter(|cell| cell.is_buffer()) {
            let outputs = cell.connections.get_mut("Y").into_iter().flatten();
            outputs.filter(|bit| idle.contains(bit)).for_each(|bit| *bit = Bit::Constant('x'));
        }

        let drivers = Drivers::new(module);
        let others = module.ports.iter().filter(|it| *it.0 != name && it.1.direction != "input");
        let cells = module.cells.values().filter(|cell| !drivers.is_looked_through(cell));
        let read =
            cells.flat_map(|cell| cell.inputs()).chain(others.flat_map(|it| it.1.bits.clone()));
        let read = HashSet::<Bit>::from_iter(read.map(|bit| drivers.origin(bit)));
        let is_driven = bits.iter().any(|&bit| !drivers.of(bit).is_empty());
        let is_heard = bits.iter().any(|&bit| {
            (drivers.of(bit).is_empty() || drivers.can_float(bit))
                && read.contains(&drivers.origin(bit))
        });
        let direction = match (is_driven, is_heard) {
            (false, false) => {
                module.ports.remove(&name);
                continue;
            }
            (false, true) => "input",
            (true, false) => "output",
            (true, true) => {
                let hint = module.netnames.get(&name).map_or("", |net| net.source());
                let message =
                    format!("the `inout` port `{}` is both driven and read", harmless(&name));
                let help = "give the design an input and an output in its place";
                return Err(error_at(sources.place_of(&name, hint), &message, help));
            }
        };
        module.ports.entry(name).and_modify(|port| port.direction = direction.to_owned());
    }
    Ok(())
}
