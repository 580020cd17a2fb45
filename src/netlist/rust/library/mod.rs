//! Reads the blocks of rust-hdl's own library, and any that a user vouches for.
//!
//! Most are syntax trees with no types, from rust-hdl's `hdl_gen`. A few are Verilog text.

mod expressions;
mod names;
mod statements;
mod widths;

use rust_hdl::core::ast::VerilogStatement;
use rust_hdl::prelude::Verilog;

use self::names::Names;
use super::hierarchy::{Hierarchy, Scope};
use super::recorder::{Flow, Recorder};
use super::widgets::{compact, contents, number};
use super::{Body, Buffer, Flaw};

/// The body of a block with this syntax tree.
pub fn read(hierarchy: &Hierarchy, scope: &Scope, tree: &[VerilogStatement]) -> Result<Body, Flaw> {
    let recorder = Recorder::new(hierarchy.ports(scope));
    let names = Names::of(&recorder);
    // A `Constant` may rule out all that assigns a signal, and in Rust it then stays at zero.
    for (&signal, port) in &recorder.ports {
        let zero = recorder.exprs().number(0_u8, port.ty.width());
        recorder.rest_at(signal, zero, true);
    }
    let ended = statements::read(&names, tree);
    recorder.finish(ended)
}

/// The body of a `ROM` or of a tri-state buffer, if `source` is the text of one.
pub fn read_text(
    hierarchy: &Hierarchy,
    scope: &Scope,
    source: &Verilog,
) -> Option<Result<Body, Flaw>> {
    let recorder = Recorder::new(hierarchy.ports(scope));
    let (names, mut buffers) = (Names::of(&recorder), Vec::new());
    let read = |port: &str| names.signal(port, &[]).ok().map(|signal| names.read(signal).expr);
    let write =
        |port: &str, value| recorder.write_signal(names.signal(port, &[]).ok()?, 0, value).ok();
    let mut buffer = |enable, value| {
        buffers.push(Buffer { signal: names.signal("bus", &[]).ok()?, enable, value });
        read("bus")
    };
    let bus_width = read("bus").map_or(0, |bus| recorder.exprs().width(bus));
    let text = compact(source)?;
    if let Some(table) = text.strip_prefix("always@*case(address)") {
        let (cases, otherwise) = table.strip_suffix(";endcase")?.split_once("default:data=")?;
        let (address, width) =
            (read("address")?, recorder.ports[&names.signal("data", &[]).ok()?].ty.width());
        let mut exprs = recorder.exprs();
        let arms =
            contents(cases, |case| case.split_once(":data="))?.into_iter().map(|(label, value)| {
                let address_width = exprs.width(address);
                (vec![exprs.number(label, address_width)], exprs.number(value, width))
            });
        let (arms, otherwise) = (arms.collect(), exprs.number(number(otherwise)?, width));
        let data = exprs.case(address, arms, otherwise);
        drop(exprs);
        write("data", data)?;
    } else if text
        == format!("assignbus=write_enable?write_data:{bus_width}'bz;always@(*)read_data=bus;")
    {
        write("read_data", buffer(read("write_enable")?, read("write_data")?)?)?;
    } else if text == "assignbus=control$drive_low?0:1'bz;always@(*)control$line_state=bus;" {
        let low = recorder.exprs().number(false, 1);
        write("control$line_state", buffer(read("control$drive_low")?, low)?)?;
    } else if scope.origin.is_trusted && text.contains("assignbus=write_enable?dff_out:") {
        // This follows the Rust of `RegisteredEdgeTristate`, whose text drives its top bit always.
        write("dff_in$d", buffer(read("write_enable")?, read("dff_out$q")?)?)?;
        let wires = [
            ("dff_in$clock", "clock"),
            ("dff_out$clock", "clock"),
            ("dff_out$d", "write_data"),
            ("read_data", "dff_in$q"),
        ];
        wires.into_iter().try_for_each(|(target, source)| write(target, read(source)?))?;
    } else {
        return None;
    }
    Some(recorder.finish(Flow::Ok(())).map(|body| Body { buffers, ..body }))
}
