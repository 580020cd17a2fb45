//! Records a block's ports, and holds its Verilog and its netlist to the record.

use std::collections::BTreeMap;

use rust_hdl::prelude::{Atom, AtomKind, Block};

use super::harness::{Harness, Step, write_line};
use super::values::{visit_signals, words_of, write_bits};
use crate::Result;
use crate::netlist::rust::hierarchy::{Hierarchy, literal};
use crate::netlist::{Netlist, Signal, Type, rust};

pub struct Recording {
    /// This and the netlist are made before the first step, since a memory starts with whatever
    /// it holds at the time.
    harness: Harness,
    netlist: Result<Netlist>,
    /// The type of each signal that is recorded, by its index in the hierarchy.
    recorded: BTreeMap<usize, Type>,
    /// The indices of the block's own inputs, and of the outputs.
    ports: [Vec<usize>; 2],
    steps: Vec<Step>,
    /// A line for each step: the outputs in binary.
    expected: String,
}

impl Recording {
    /// It keeps the ports of a block, and the outputs of the named children.
    /// Steps drive the signal at the address `clock`.
    pub fn new(hierarchy: &Hierarchy, clock: Option<usize>, children: &[&str]) -> Self {
        let clock = hierarchy.declared.iter().position(|signal| Some(signal.address) == clock);
        let harness = Harness::new(hierarchy, clock, children);
        let ports = [&harness.inputs, &harness.outputs].map(|ports| {
            Vec::from_iter(
                ports.iter().filter_map(|port| Signal::find(&hierarchy.signals, &port.path)),
            )
        });
        let recorded =
            ports.concat().into_iter().map(|it| (it, hierarchy.signals[it].kind.clone())).collect();
        let (netlist, steps, expected) =
            (rust::netlist(hierarchy, "dut"), Vec::new(), String::new());
        Self { harness, netlist, recorded, ports, steps, expected }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Notes the ports in `cycle`, which has just begun if the block has `stepped`.
    pub fn observe<B: Block + ?Sized>(&mut self, block: &B, cycle: u64, stepped: bool) {
        let (mut values, mut outside) = (BTreeMap::new(), Vec::new());
        visit_signals(block, |signal, atom| {
            let Some(kind) = self.recorded.get(&signal) else { return };
            let mut bits = String::new();
            write_bits(&mut bits, kind, &atom.vcd());
            let words = match atom.kind() {
                AtomKind::InOutParameter => two_way(atom, kind, bits.contains('z'), &mut outside),
                _ => words_of(&bits).collect(),
            };
            values.insert(signal, words);
        });
        let [inputs, outputs] = self
            .ports
            .each_ref()
            .map(|ports| Vec::from_iter(ports.iter().flat_map(|it| values[it].clone())));
        let inputs = [inputs, outside].concat();
        let mut step = Step { inputs, cycles: stepped.into(), start: cycle - u64::from(stepped) };
        // The outside of a tri-state port answers the edge, and must not be seen by it.
        if let Some(last) = self.steps.last().filter(|last| stepped && last.inputs != step.inputs) {
            self.steps.push(Step { inputs: last.inputs.clone(), ..step });
            self.expected.push('\n');
            (step.cycles, step.start) = (0, cycle);
        }
        self.steps.push(step);
        write_line(&mut self.expected, &self.harness.outputs, &outputs);
    }

    pub fn replay(&self) -> Result<()> {
        let compare = |printed: String| self.harness.compare(&self.steps, &self.expected, &printed);
        compare(self.harness.on_icarus(&self.steps)?)?;
        match &self.netlist {
            Ok(netlist) => compare(self.harness.on_compiled(netlist, &self.steps)?),
            Err(reason) => {
                eprintln!(
                    "note: this was replayed on Icarus alone, as there is no netlist: {reason}"
                );
                Ok(())
            }
        }
    }
}

/// The words of a tri-state port. Adds to `outside` the harness's three inputs for it.
///
/// In Rust a port that `floats` keeps a value, so a resistor holds the pin at that. While the block
/// drives, the resistor pulls the other way, which shows a driver that is missing.
fn two_way(port: &dyn Atom, kind: &Type, floats: bool, outside: &mut Vec<u64>) -> Vec<u64> {
    let (value, width) = (literal(&port.verilog()).0, kind.width as usize);
    let words = Vec::from_iter(words_of(&format!("{value:0width$b}")));
    outside.extend(vec![0; words.len() + 1]);
    outside.extend(words.iter().map(|word| if floats { *word } else { !word }));
    words
}

#[cfg(test)]
mod tests {
    use rust_hdl::prelude::*;

    use crate::engine::Stepper;

    /// At 255 its Verilog disagrees, because rust-hdl's `hdl_gen` leaves the guard out.
    #[derive(LogicBlock, Default)]
    struct Careless {
        value: Signal<In, Bits<8>>,
        is_last: Signal<Out, Bit>,
    }

    impl Logic for Careless {
        #[hdl_gen]
        fn update(&mut self) {
            match self.value.val().get_bit(7) {
                true if !self.value.val().all() => self.is_last.next = false,
                _ => self.is_last.next = true,
            }
        }
    }

    #[derive(LogicBlock, Default)]
    struct Parent {
        first: Careless,
        second: Careless,
        value: Signal<In, Bits<8>>,
        shown: Signal<Out, Bit>,
    }

    impl Logic for Parent {
        #[hdl_gen]
        fn update(&mut self) {
            self.first.value.next = self.value.val();
            self.second.value.next = self.value.val() ^ 1;
            self.shown.next = self.first.is_last.val();
        }
    }

    fn difference(children: &'static [&'static str], value: u8) -> Option<String> {
        crate::verilog::vouch_for::<Parent>();
        let mut parent = Stepper::combinational(Parent::default()).recording_with(children);
        parent.value.next = value.to_bits();
        parent.step();
        match parent.replay() {
            Err(crate::Error::Replay(difference)) => Some(difference.signal),
            other => other.map(|()| None).unwrap(),
        }
    }

    #[test]
    fn it_compares_the_outputs_of_the_block_and_of_the_named_children_only() {
        assert_eq!(difference(&[], 255).unwrap(), "shown");
        assert_eq!(difference(&["first"], 255).unwrap(), "first.is_last");
        assert_eq!(difference(&["second"], 254).unwrap(), "second.is_last");
        assert_eq!(difference(&["first"], 254), None);
    }

    #[test]
    fn an_empty_recording_does_not_pass() {
        let idle = Stepper::combinational(Careless::default()).recording();
        assert!(idle.replay().unwrap_err().to_string().starts_with("nothing was recorded"));
    }
}
