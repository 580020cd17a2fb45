//! Refuses what GHDL 2 has lost from a netlist, and what cannot be put back.
//!
//! It makes zero of a constant whose width is a multiple of 32 bits, if only the leftmost 32 have a
//! one: `x"8000000000000000"`, or a ROM with only its first words set. And it leaves out a function
//! that converts an output in a port map.

use super::dump::{Cell, Module};
use crate::Result;
use crate::hdl::vhdl::source::{Design, Place};

/// How many selections a constant is followed through, on its way to a signal.
const DEEPEST: usize = 64;

/// `text` is the netlist whose modules are `modules`.
pub fn check(source: &Design, text: &str, modules: &[Module]) -> Result<()> {
    // A netlist begins with every kind of cell, and this one came with version 3.
    if text.contains("} $dlatch\n") {
        return Ok(());
    }
    if let Some(place) = source.conversion_in_port_map() {
        let help = "connect the port to a signal, and convert that; or use GHDL 5 or newer";
        return Err(source.error(place, "GHDL 2 leaves this conversion out", help).into());
    }
    for module in modules {
        let is_live = module.live_cells();
        let mut live = module.cells.iter().zip(is_live).filter(|it| it.1).map(|it| it.0);
        if let Some(place) = live.find_map(|cell| lost_constant(source, module, cell)) {
            let message = "GHDL 2 makes zero of this constant, since only its leftmost 32 bits can have a one";
            let help = "use GHDL 5 or newer, or make the constant a bit or a word longer; if it is zero, write it with `others`";
            return Err(source.error(place, message, help).into());
        }
    }
    Ok(())
}

/// The place of the constant for which `cell` stands, if that is zero only in the netlist.
fn lost_constant(source: &Design, module: &Module, cell: &Cell) -> Option<Place> {
    let width = cell.width();
    if cell.kind != "$const_UB32"
        || cell.parameter(0) != 0
        || width < 64
        || !width.is_multiple_of(32)
    {
        return None;
    }
    let mut net = cell.outputs[0];
    for _ in 0..DEEPEST {
        let Some(reader) = module.readers(net).first().map(|&it| &module.cells[it]) else { break };
        let is_start_value = reader.input(1) == Some(net);
        let is_lost = match (reader.kind, reader.place) {
            ("$mux2" | "$pmux" | "$nop", _) => {
                net = *reader.outputs.first()?;
                continue;
            }
            // Nobody looks things up in a table of zeros.
            ("$dyn_extract", _) => net == cell.outputs[0],
            ("$isignal", Some(place)) if is_start_value => source.starts_other_than_zero(place),
            ("$signal" | "$isignal", Some(place)) => source.is_never_cleared(place),
            _ => false,
        };
        if is_lost {
            return reader.place;
        }
        break;
    }
    source.literal_with_only_leading_ones(width)
}
