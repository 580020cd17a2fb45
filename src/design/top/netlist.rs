//! Joins a design's netlist and its adapters' into that of the top module.

use super::TopModule;
use super::structure::{Bit, Connection, Driver, Structure};
use crate::Result;
use crate::design::Design;
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Builder, Bus, Direction, Netlist, Op, Role, Signal, rust};

impl TopModule {
    /// The design's signals keep their paths. Those of the module's ports come after them.
    pub(in crate::design) fn netlist(&self, design: &Design) -> Result<Netlist> {
        let core = design.own_netlist()?;
        let Structure { nets, mut instances, drivers, .. } =
            self.structure(design, &core.signals)?;
        let mut builder = Builder::default();
        // What the outside gives each port, unless it is an output.
        let outside = Vec::from_iter(self.ports.iter().map(|port| {
            (port.direction != Direction::Output).then(|| builder.input(port.bits.len() as u32))
        }));
        let wires = Vec::from_iter(nets.iter().map(|(name, width)| builder.wire(name, *width)));
        // The level that each net has before the design's own tri-state drivers act on it.
        let mut levels = Vec::from_iter(wires.iter().map(|wire| builder.graph.zeros(wire.width())));
        for (port, drivers) in drivers.iter().enumerate() {
            levels[port] = outside[port].clone().unwrap_or(levels[port].clone());
            for (at, driver) in (0..).zip(drivers) {
                let level = match driver {
                    Some(Driver::Value(bit)) => value(&mut builder, &wires, &[*bit]),
                    Some(Driver::Drain(drain)) => {
                        let (is_drained, low) =
                            (builder.graph.word(&wires[drain.0]), builder.graph.zeros(1));
                        builder.graph.choose(is_drained, &low, &levels[port].slice(at, 1))
                    }
                    None => continue,
                };
                levels[port] = levels[port].replace(at, level);
            }
        }

        let undriven = levels.clone();
        instances.sort_by_key(|instance| instance.adapter.is_some());
        for instance in &instances {
            let adapter =
                instance.adapter.as_ref().map(|it| rust::netlist(&it.0, &it.1)).transpose()?;
            let (netlist, prefix) = match &adapter {
                Some(netlist) => (netlist, format!("board.{}.", instance.name)),
                None => (core, String::new()),
            };
            let inputs =
                instance.connections.iter().filter_map(|(path, connection)| match connection {
                    Connection::Input(bits) => {
                        Some((path.clone(), value(&mut builder, &wires, bits)))
                    }
                    Connection::InOut(bits) => {
                        Some((format!("{path}{PULL}"), value(&mut builder, &undriven, bits)))
                    }
                    Connection::Output(_) => None,
                });
            let inputs = Vec::from_iter(inputs);
            let input =
                |signal: usize| inputs.iter().find(|it| it.0 == netlist.signals[signal].path);
            let values =
                builder.import(netlist, &prefix, |signal| input(signal).map(|it| it.1.clone()));
            for (path, connection) in &instance.connections {
                let Some(level) = Signal::find(&netlist.signals, path).map(|it| &values[it]) else {
                    continue;
                };
                match connection {
                    Connection::Output(net) => levels[net.0] = level.clone(),
                    Connection::InOut(bits) => {
                        for (at, (net, bit)) in (0..).zip(bits.iter().filter_map(|bit| bit.source))
                        {
                            levels[net.0] = levels[net.0].replace(bit, level.slice(at, 1));
                        }
                    }
                    Connection::Input(_) => {}
                }
            }
        }
        wires.iter().zip(&levels).for_each(|(wire, level)| builder.drive(wire, level));

        for ((port, wire), outside) in self.ports.iter().zip(&wires).zip(&outside) {
            builder.name(port.signal(), wire);
            if let (Direction::InOut, Some(outside)) = (port.direction, outside) {
                builder.name(
                    Signal { path: port.path() + PULL, role: Role::Inner, ..port.signal() },
                    outside,
                );
            }
        }
        Ok(builder.finish())
    }
}

/// The value of `bits` of `nets`, which are given lowest first.
fn value(builder: &mut Builder, nets: &[Bus], bits: &[Bit]) -> Bus {
    let graph = &mut builder.graph;
    let level = |bit: &Bit| {
        let plain = bit.source.map_or_else(|| graph.zeros(1), |(net, at)| nets[net.0].slice(at, 1));
        if !bit.is_inverted {
            return plain;
        }
        let plain = graph.word(&plain);
        Bus::of(graph.with(Op::Xor, plain, 1), 1)
    };
    Bus::join(Vec::from_iter(bits.iter().map(level)))
}
