//! Writes the module's ports, with a tri-state driver for each bit of an `inout`.

use super::expressions::{join, part};
use super::{Variable, Writer};
use crate::hdl::Port;
use crate::hdl::pads::{ENABLE, VALUE};
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Direction, Netlist, Signal};
use crate::verilog::range;

/// The signal of the `inout` `port` that has this `suffix`.
fn beside(netlist: &Netlist, port: &Port, suffix: &str) -> usize {
    Signal::find(&netlist.signals, &format!("{}{suffix}", port.name)).expect("it has a pad")
}

/// The signals with which the design drives `port`.
pub fn driving(netlist: &Netlist, port: &Port) -> Vec<usize> {
    match port.direction {
        Direction::Input => Vec::new(),
        Direction::Output => vec![port.signal],
        Direction::InOut => [VALUE, ENABLE].map(|suffix| beside(netlist, port, suffix)).into(),
    }
}

impl Writer<'_> {
    /// Returns its line of the module's header.
    pub fn declare_port(&mut self, port: &Port) -> String {
        let Signal { verilog_path: name, kind, .. } = &self.netlist.signals[port.signal];
        self.taken.insert(name.trim_start_matches('\\').trim_end().to_owned());
        let (keyword, input) = match port.direction {
            Direction::Input => ("input", Some(port.signal)),
            Direction::Output => ("output", None),
            Direction::InOut => ("inout", Some(beside(self.netlist, port, PULL))),
        };
        input.into_iter().for_each(|signal| self.read_from(signal, name));
        format!("    {keyword} wire {}{name}", range(kind.width as usize))
    }

    /// Has the wire `name` stand for `signal`, which is an input to the netlist.
    fn read_from(&mut self, signal: usize, name: &str) {
        let declared = self.netlist.signals[signal].kind.width;
        for (&net, offset) in self.netlist.values[signal].iter().zip((0..declared).step_by(64)) {
            let width = (declared - offset).min(64);
            self.variables.insert(net, Variable { name: name.to_owned(), offset, width, declared });
        }
    }

    /// The value of `signal`.
    pub fn signal(&self, signal: usize) -> String {
        let width = self.netlist.signals[signal].kind.width;
        let words = self.netlist.values[signal].iter().zip((0..width).step_by(64)).rev();
        join(words.map(|(&net, first)| self.bits(net, 0..(width - first).min(64))).collect())
    }

    pub fn drive_port(&mut self, port: &Port) {
        let Signal { verilog_path: name, kind, .. } = &self.netlist.signals[port.signal];
        match driving(self.netlist, port)[..] {
            [value] => self.lines.push(format!("assign {name} = {};", self.signal(value))),
            [value, enable] => {
                for bit in 0..kind.width {
                    let [value, enable] = [value, enable].map(|it| {
                        self.source(self.netlist.values[it][bit as usize / 64], bit % 64)
                    });
                    let (pin, value) = (part(name, kind.width, bit, 1), self.wiring(&[value]));
                    let driver = match (enable.bit, enable.flipped) {
                        (None, false) => continue,
                        (None, true) => value,
                        _ => format!("{} ? {value} : 1'bz", self.wiring(&[enable])),
                    };
                    self.lines.push(format!("assign {pin} = {driver};"));
                }
            }
            _ => {}
        }
    }
}
