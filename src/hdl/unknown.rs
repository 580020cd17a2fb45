//! Keeps the source's unknown values in the netlist, for a comparison that tells them from zero.
//!
//! Each `x` becomes the same extra input. Nothing drives that, so it is zero in the engine, and
//! the netlist runs as the usual one does.

use super::cells::{self, Ports};
use super::drivers::Drivers;
use super::json::{Bit, Cell};
use crate::netlist::{Builder, Bus, Netlist, Op, Role, Signal, Type};

/// No name in a source has a space.
const PATH: &str = "unknown value";

/// The index of the signal that stands for `x`, if `netlist` has one.
pub fn unknown_signal(netlist: &Netlist) -> Option<usize> {
    Signal::find(&netlist.signals, PATH)
}

/// Names that input.
pub fn name(builder: &mut Builder, unknown: &Bus) {
    let path = PATH.to_owned();
    let signal =
        Signal { verilog_path: path.clone(), path, kind: Type::bits(1), role: Role::Inner };
    builder.name(signal, unknown);
}

/// The answer of a `===` or a `!==` that asks whether a signal is `x`. In hardware none ever is.
pub fn test_for_unknown(cell: &Cell, drivers: &Drivers) -> Option<bool> {
    let places = |port: &str| {
        let bits = cell.port(port).iter().enumerate();
        Vec::from_iter(bits.filter(|it| drivers.origin(*it.1) == Bit::Constant('x')).map(|it| it.0))
    };
    (matches!(&*cell.kind, "$eqx" | "$nex") && places("A") != places("B"))
        .then(|| cell.kind == "$nex")
}

/// The `value` of `cell`, which is `unknown` where the cell itself has no answer: for a division
/// by zero, an index out of range, or a gap in a table.
pub fn with_gaps(
    builder: &mut Builder,
    cell: &Cell,
    ports: &dyn Ports,
    value: Bus,
    unknown: Option<&Bus>,
) -> Bus {
    let Some(unknown) = unknown else { return value };
    let Some(is_defined) = defined_bits(builder, cell, ports) else { return value };
    let graph = &mut builder.graph;
    let [is_defined, unknown] =
        [&is_defined, unknown].map(|it| graph.sign_extend(it, value.width()));
    let is_gap = graph.invert(&is_defined);
    let gaps = graph.bitwise(Op::And, &is_gap, &unknown);
    graph.bitwise(Op::Or, &value, &gaps)
}

fn defined_bits(builder: &mut Builder, cell: &Cell, ports: &dyn Ports) -> Option<Bus> {
    // A twin that holds a one for each bit that has a value reads zero where there is none.
    let twin = match &*cell.kind {
        "$div" | "$mod" => {
            let divisor = ports.bus(builder, cell.port("B"));
            return Some(Bus::of(builder.graph.any(&divisor), 1));
        }
        "$shiftx" => {
            let mut twin = cell.clone();
            twin.connections.get_mut("A")?.fill(Bit::Constant('1'));
            twin
        }
        "$mem_v2" => {
            let mut twin = cell.clone();
            // A RAM starts at zero, as every register does.
            let is_ram = cell.number("WR_PORTS") > 0;
            let contents = twin.parameters.get_mut("INIT")?;
            *contents =
                contents.chars().map(|it| if it == 'x' && !is_ram { '0' } else { '1' }).collect();
            for name in ["WR_PORTS", "WR_CLK_ENABLE"] {
                twin.parameters.insert(name.to_owned(), "0".to_owned());
            }
            twin.connections.remove("WR_EN");
            twin
        }
        _ => return None,
    };
    cells::lower(builder, &twin, ports).ok()
}
