//! Writes the module's ports, with a tri-state driver for each bit of an `inout`.

use super::expressions::{join, part};
use super::{Variable, Writer};
use crate::hdl::Port;
use crate::hdl::pads::{ENABLE, VALUE};
use crate::netlist::rust::tristate::PULL;
use crate::netlist::{Direction, Netlist, Signal};
use crate::verilog::range;

const LOW: &str = "1'h0";
const HIGH: &str = "1'h1";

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
    pub fn reserve_name(&mut self, port: &Port) {
        let name = &self.netlist.signals[port.signal].verilog_path;
        self.taken.insert(name.trim_start_matches('\\').trim_end().to_owned());
    }

    /// Returns its line of the module's header.
    pub fn declare_port(&mut self, port: &Port) -> String {
        let Signal { verilog_path: name, kind, .. } = &self.netlist.signals[port.signal];
        let (keyword, input) = match port.direction {
            Direction::Input => ("input", Some(port.signal)),
            Direction::Output => ("output", None),
            Direction::InOut => ("inout", Some(beside(self.netlist, port, PULL))),
        };
        // A pin that has an `SB_IO` is read only through that.
        let mut heard = name.clone();
        if !port.pulled_up.is_empty() {
            heard = self.fresh(&format!("{}_in", port.name));
            self.lines.push(format!("wire {}{heard};", range(kind.width as usize)));
        }
        input.into_iter().for_each(|signal| self.read_from(signal, &heard));
        format!("    {keyword} wire {}{name}", range(kind.width as usize))
    }

    /// Has the wire `name` stand for `signal`, which is an input to the netlist.
    pub fn read_from(&mut self, signal: usize, name: &str) {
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
        let (signals, input) = match port.direction {
            Direction::Input => (None, port.signal),
            Direction::Output => {
                return self.lines.push(format!("assign {name} = {};", self.signal(port.signal)));
            }
            Direction::InOut => {
                let signals = [VALUE, ENABLE].map(|suffix| beside(self.netlist, port, suffix));
                (Some(signals), beside(self.netlist, port, PULL))
            }
        };
        let heard = self.variables[&self.netlist.values[input][0]].name.clone();
        for bit in 0..kind.width {
            let of_bit = |signal: usize| {
                let net = self.netlist.values[signal][bit as usize / 64];
                self.bits(net, bit % 64..bit % 64 + 1)
            };
            let [value, enable] = signals.map_or([LOW; 2].map(String::from), |it| it.map(of_bit));
            let [pin, heard] = [name, &heard].map(|it| part(it, kind.width, bit, 1));
            if port.pulled_up.contains(&bit) {
                let (pad, output) = (
                    self.fresh(&format!("{}_pad", port.name)),
                    if enable == LOW { "0000" } else { "1010" },
                );
                self.lines.push(format!(
                    "SB_IO #(.PIN_TYPE(6'b{output}01), .PULLUP(1'b1)) {pad}(.PACKAGE_PIN({pin}), \
                     .OUTPUT_ENABLE({enable}), .D_OUT_0({value}), .D_IN_0({heard}));"
                ));
                continue;
            } else if heard != pin {
                self.lines.push(format!("assign {heard} = {pin};"));
            }
            match &*enable {
                LOW => {}
                HIGH => self.lines.push(format!("assign {pin} = {value};")),
                _ => self.lines.push(format!("assign {pin} = {enable} ? {value} : 1'bz;")),
            }
        }
    }
}
