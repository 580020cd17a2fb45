//! A whole design without its hierarchy: signals, memories, and the logic between them.

use std::collections::{HashMap, HashSet};

use super::logic::{Bit, Bits, FLOATING, Logic, ONE, Op, UNKNOWN, ZERO};
use crate::hdl::ip::Setting;
use crate::hdl::vhdl::source::Place;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A port of the top entity.
    Input,
    Output,
    Inout,
    /// A port of an instance.
    InnerPort,
    /// An `inout` port of an instance that is the only driver of what it is connected to.
    InnerInout,
    /// An output of a [`Foreign`] instance, which nothing in the circuit drives.
    ForeignOutput,
    Inner,
}

/// A signal, a port, or a variable of a process.
pub struct Signal {
    /// Its path from the top, if it has a name.
    pub name: Option<String>,
    pub place: Place,
    pub role: Role,
    /// The value that it has.
    pub bits: Bits,
    /// The value that it gets. Where nothing assigns it, this is its own `bits`.
    pub driver: Bits,
    pub initial: Bits,
    /// The names of its values, if it is an enumeration.
    pub values: Vec<String>,
}

/// An array that is read and written only a word at a time.
pub struct Memory {
    pub name: String,
    pub place: Place,
    pub width: usize,
    /// At power-up, from address 0 on.
    pub contents: Bits,
    /// Of two writes to one word at one edge, the later wins.
    pub writes: Vec<Write>,
}

#[derive(Clone)]
pub struct Write {
    pub address: Bits,
    pub data: Bits,
    /// One for each bit of the word. They are set only at a clock edge.
    pub enables: Bits,
}

/// An instance of a Verilog module or of a vendor's part.
pub struct Foreign {
    pub path: String,
    /// The name of its component.
    pub unit: String,
    pub place: Place,
    pub generics: Vec<(String, Setting)>,
    /// Each port's name and its signal.
    pub ports: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Circuit {
    pub foreign: Vec<Foreign>,
    pub logic: Logic,
    pub signals: Vec<Signal>,
    pub memories: Vec<Memory>,
    /// For a value that a process reads from a variable after its clocked `if`: what holds that
    /// value once the edge has passed.
    pub after_edge: HashMap<Bit, Bit>,
    /// For each node of the logic, the operator that it comes from or that first used it.
    pub places: Vec<Place>,
    names: HashSet<String>,
}

impl Circuit {
    /// Adds a signal that nothing drives yet, and returns its index.
    pub fn signal(
        &mut self,
        name: Option<String>,
        place: Place,
        role: Role,
        width: usize,
    ) -> usize {
        let index = self.signals.len();
        let bits = self.logic.add(Op::Signal(index), Vec::new(), width);
        let (name, driver) = (name.map(|name| self.unique(&name)), bits.clone());
        let (initial, values) = (vec![UNKNOWN; width], Vec::new());
        self.signals.push(Signal { name, place, role, bits, driver, initial, values });
        index
    }

    /// `name`, with a number after it if it is taken. Two processes may each have a variable `i`.
    pub fn unique(&mut self, name: &str) -> String {
        let mut unique = name.to_owned();
        for number in 2.. {
            if self.names.insert(unique.clone()) {
                break;
            }
            unique = format!("{name}_{number}");
        }
        unique
    }

    /// Whether `bit` is driven, and not at high impedance. `seen` has the answers so far.
    pub fn is_driven(&mut self, bit: Bit, seen: &mut HashMap<Bit, Bit>) -> Bit {
        let Some((source, offset)) = self.logic.source(bit) else {
            return if bit == FLOATING { ZERO } else { ONE };
        };
        if let Some(&known) = seen.get(&bit) {
            return known;
        }
        // A signal that comes back to itself holds what it was driven with.
        seen.insert(bit, ONE);
        let is_driven = match source.op {
            Op::Signal(index) => self.is_driven(self.signals[index].driver[offset], seen),
            Op::Select => {
                let cases =
                    source.inputs[1..].iter().map(|it| vec![self.is_driven(it[offset], seen)]);
                let inputs = [source.inputs[0].clone()].into_iter().chain(cases).collect();
                self.logic.add(Op::Select, inputs, 1)[0]
            }
            _ => ONE,
        };
        seen.insert(bit, is_driven);
        is_driven
    }
}
