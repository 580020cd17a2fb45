//! The ports of the top module, as their author declared them.

use std::ops::Range;
use std::sync::Arc;

use super::json::{Bit, Module};
use super::sources::Sources;
use crate::netlist::{Direction, Netlist, Signal};
use crate::source::Source;
use crate::tools::harmless;

/// The attribute of a port's net that has its lowest bit's index, and then `up` or `down`
/// as the indices go from there.
pub const INDICES: &str = "indices";
/// The attribute of a net of one bit that is declared with a range.
pub const IS_VECTOR: &str = "is_vector";

/// A port of the top module.
#[derive(Clone)]
pub struct Port {
    pub name: String,
    /// As it is used: an `inout` that is only read is an input, one that is always driven is an
    /// output, and an output that can be `z` is [`Direction::InOut`].
    pub direction: Direction,
    /// Its index in the netlist's signals.
    pub signal: usize,
    /// The declared index of each bit, lowest bit first. A scalar has none.
    pub indices: Vec<i64>,
    /// It is an input of one bit that reaches a clock of something, through logic alone.
    pub is_clock: bool,
    /// The bits, counted from the lowest, whose pull-ups the design turns on with `SB_IO`.
    pub pulled_up: Vec<u32>,
    /// Its name in its declaration.
    pub(super) place: (Arc<Source>, Range<usize>),
}

/// The ports of `module`, of which `netlist` has been made, in the order of their declaration.
/// `pulled_up` has the bits with a pull-up.
pub fn list(module: &Module, netlist: &Netlist, pulled_up: &[Bit], sources: &Sources) -> Vec<Port> {
    let mut ports = Vec::from_iter(&module.ports);
    ports.sort_by_key(|it| it.1.position);
    let (clocks, mut copies) = (netlist.clock_sources(), Vec::<Arc<Source>>::new());
    let port = |(name, port): (&String, &super::json::Port)| {
        let direction = match &*port.direction {
            "input" => Direction::Input,
            "output" => Direction::Output,
            "inout" => Direction::InOut,
            _ => return None,
        };
        let (net, name) = (module.netnames.get(name)?, harmless(name));
        let signal = Signal::find(&netlist.signals, &name)?;
        let width = port.bits.len() as i64;
        let stated = net.attributes.get(INDICES).and_then(|it| it.split_once(' '));
        let (first, step) = match stated {
            Some((first, way)) => (first.parse().ok()?, if way == "up" { 1 } else { -1 }),
            None if port.upto != 0 => (port.offset + width - 1, -1),
            None => (port.offset, 1),
        };
        let is_vector = width > 1 || stated.is_some() || net.attributes.contains_key(IS_VECTOR);
        let indices = (0..width).filter(|_| is_vector).map(|bit| first + step * bit).collect();
        let is_clock = direction == Direction::Input
            && width == 1
            && clocks.contains(&netlist.values[signal][0]);

        let found = sources.place_of(&name, net.source());
        let (source, at) = found.unwrap_or((&sources.files[0].source, 0..0));
        let copy = copies.iter().find(|it| it.name == source.name).cloned();
        let copy = copy.unwrap_or_else(|| Arc::new(source.clone()));
        copies.push(copy.clone());
        let pulled = (0..).zip(&port.bits).filter(|it| pulled_up.contains(it.1));
        let pulled_up = pulled.map(|it| it.0).collect();
        Some(Port { name, direction, signal, indices, is_clock, pulled_up, place: (copy, at) })
    };
    ports.into_iter().filter_map(port).collect()
}
