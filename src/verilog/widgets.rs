//! Writes the inside of a memory's module, in the form from which synthesis infers block RAM.

use num_bigint::BigUint;

use super::layout::{LINE, enclosed, fill};
use super::module::Module;
use super::nets::{Net, number, word};
use crate::netlist::rust::widgets::{Contents, Widget};

/// Quartus gives up on a loop of more than 5,000 turns.
const LONGEST_LOOP: usize = 4096;

impl Module<'_> {
    /// The sections of the module of `widget`. A flip-flop has one only if no body owns it.
    pub fn widget(&mut self, widget: &Widget) -> Vec<Vec<String>> {
        let (depth, contents, prefix, attribute) = match widget {
            Widget::FlipFlop { initial, clock } => {
                let (q, clock, d) =
                    (self.output("q"), self.input(clock, u32::MAX), self.input("d", u32::MAX));
                return vec![vec![
                    format!("initial {} = {};", q.name, number(initial, q.width, false)),
                    format!("always @(posedge {clock}) {} <= {d};", q.name),
                ]];
            }
            Widget::Memory { depth, contents, writable, attribute } => (
                depth.next_power_of_two().max(2),
                contents,
                if *writable { "read_" } else { "" },
                attribute,
            ),
        };
        let data = self.output(&format!("{prefix}data"));
        let cells = Net { name: self.nets.names.take("mem"), is_signed: false, ..data.clone() };
        let advice = attribute.as_ref().map(|it| format!("(* {it} *) ")).unwrap_or_default();
        // This attribute marks `live`'s program memory, whose zeros would take most of a synthesis.
        let skips_zeros = attribute.as_ref().is_some_and(|it| it.contains("no_rw_check"));
        let (values, zeros) = initial_values(contents, depth, data.width);

        let mut start = vec![format!("{advice}reg {} [0:{}];", cells.declared(), depth - 1)];
        start.extend(zeros.iter().any(|it| it.starts_with("for")).then(|| "integer i;".to_owned()));
        let (always, simulated) =
            if skips_zeros { (values, zeros) } else { ([zeros, values].concat(), Vec::new()) };
        start.extend(enclosed("initial begin", always, "end"));
        start.push(
            "// Block RAM has no value before its first read, and to give it one would cost logic."
                .to_owned(),
        );
        start.push("`ifndef SYNTHESIS".to_owned());
        start.push(format!("initial {} = {}'d0;", data.name, data.width));
        start.extend(simulated.iter().map(|zeros| format!("initial {zeros}")));
        start.push("`endif".to_owned());

        let (clock, address) = (
            self.input(&format!("{prefix}clock"), 1),
            self.input(&format!("{prefix}address"), depth.ilog2()),
        );
        let mut ports = vec![format!("always @(posedge {clock}) {} <= mem[{address}];", data.name)];
        if !prefix.is_empty() {
            let [clock, enable, data] =
                ["write_clock", "write_enable", "write_data"].map(|it| self.input(it, u32::MAX));
            let address = self.input("write_address", depth.ilog2());
            ports
                .push(format!("always @(posedge {clock}) if ({enable}) mem[{address}] <= {data};"));
        }
        vec![start, ports]
    }

    /// The widget has been seen to have each port that is asked for here.
    fn port(&self, name: &str) -> usize {
        self.hierarchy.own(self.scope, name).unwrap_or_default()
    }

    /// The text that reads up to `width` bits of an input.
    fn input(&mut self, name: &str, width: u32) -> String {
        let net = &self.signals[&self.port(name)];
        self.nets.read(net, 0, width.min(net.width))
    }

    fn output(&mut self, name: &str) -> Net {
        self.procedural.insert(self.port(name));
        self.signals[&self.port(name)].clone()
    }
}

/// The statements that set the `listed` cells, and those that clear the others as in Rust.
fn initial_values(listed: &Contents, depth: usize, width: u32) -> (Vec<String>, Vec<String>) {
    let mut addresses: Vec<usize> = listed.iter().map(|cell| cell.0).chain([depth]).collect();
    addresses.sort_unstable();
    let (mut next, mut zeros) = (0, Vec::new());
    for address in addresses {
        for start in (next..address).step_by(LONGEST_LOOP) {
            zeros.push(match address.min(start + LONGEST_LOOP) {
                end if end == start + 1 => format!("mem[{start}] = {width}'d0;"),
                end => format!("for (i = {start}; i < {end}; i = i + 1) mem[i] = {width}'d0;"),
            });
        }
        next = address + 1;
    }
    let set =
        |(address, value): &(usize, BigUint)| format!("mem[{address}] = {};", word(value, width));
    (fill(listed.iter().map(set), LINE - 4), zeros)
}
