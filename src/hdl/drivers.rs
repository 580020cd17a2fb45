//! What drives each bit of yosys's netlist.

use std::collections::{HashMap, HashSet};

use super::json::{Bit, Cell, Module};

pub struct Drivers<'a> {
    pub cells: Vec<&'a Cell>,
    /// The bits of each input port.
    pub inputs: Vec<&'a [Bit]>,
    of_bit: HashMap<Bit, Vec<(usize, u32)>>,
    /// The values at power-up that have been declared.
    initial: HashMap<Bit, bool>,
    /// The bits of the author's own signals.
    named: HashSet<Bit>,
}

impl<'a> Drivers<'a> {
    pub fn new(module: &'a Module) -> Self {
        let cells: Vec<&Cell> = module.cells.values().collect();
        let inputs = module.ports.values().filter(|it| matches!(&*it.direction, "input" | "inner"));
        let inputs: Vec<&[Bit]> = inputs.map(|port| &port.bits[..]).collect();
        let mut of_bit: HashMap<_, Vec<_>> = HashMap::new();
        for (index, bits) in
            cells.iter().map(|cell| cell.output()).chain(inputs.iter().copied()).enumerate()
        {
            for (&bit, offset) in bits.iter().zip(0..).filter(|it| matches!(it.0, Bit::Net(_))) {
                of_bit.entry(bit).or_default().push((index, offset));
            }
        }
        let named = module.netnames.iter().filter(|it| it.1.hide_name == 0 && !it.0.contains('$'));
        let named = named.flat_map(|it| it.1.bits.iter().copied()).collect();
        let mut drivers = Self { cells, of_bit, inputs, initial: HashMap::new(), named };
        for net in module.netnames.values() {
            let digits = net.attributes.get("init").into_iter().flat_map(|it| it.bytes().rev());
            for (&bit, digit) in net.bits.iter().zip(digits).filter(|it| b"01".contains(&it.1)) {
                if let origin @ Bit::Net(_) = drivers.origin(bit) {
                    *drivers.initial.entry(origin).or_default() |= digit == b'1';
                }
            }
        }
        drivers
    }

    /// For each driver: the index of a cell, or beyond those of an input port, and its output's bit.
    pub fn of(&self, bit: Bit) -> &[(usize, u32)] {
        self.of_bit.get(&bit).map_or(&[], Vec::as_slice)
    }

    pub fn initial(&self, bit: Bit) -> Option<bool> {
        self.initial.get(&bit).copied()
    }

    /// Whether `bit` has neither a driver nor a value at power-up.
    pub fn is_undriven(&self, bit: Bit) -> bool {
        self.of(bit).is_empty() && self.initial(bit).is_none()
    }

    /// The cell that alone drives `bit`, and which bit of its output that is.
    fn only(&self, bit: Bit) -> Option<(&'a Cell, usize)> {
        let &[(cell, offset)] = self.of(bit) else { return None };
        Some((self.cells.get(cell)?, offset as usize))
    }

    pub fn cell(&self, bit: Bit) -> Option<&'a Cell> {
        self.only(bit).map(|it| it.0)
    }

    /// The bit that `bit` is a copy of. A ring of copies is unknown.
    pub fn origin(&self, mut bit: Bit) -> Bit {
        for _ in 0..=self.of_bit.len() {
            match self.only(bit).filter(|it| it.0.is_buffer()) {
                Some((buffer, offset)) => bit = buffer.port("A")[offset],
                None => return bit,
            }
        }
        Bit::Constant('x')
    }

    /// Whether `cell` is a buffer that [`origin`](Self::origin) always passes through.
    pub fn is_looked_through(&self, cell: &Cell) -> bool {
        cell.is_buffer() && cell.output().iter().all(|&bit| self.of(bit).len() <= 1)
    }

    /// If a multiplexer drives `bit`: what it gives by default, and each test with what it then gives.
    pub fn choices(&self, bit: Bit) -> Option<(Bit, Vec<(Bit, Bit)>)> {
        let (cell, offset) = self.only(bit).filter(|it| matches!(&*it.0.kind, "$mux" | "$pmux"))?;
        let values = cell.port("B").iter().skip(offset).step_by(cell.output().len());
        Some((
            cell.port("A")[offset],
            cell.port("S").iter().copied().zip(values.copied()).collect(),
        ))
    }

    /// What `bit` is at all times at which it is not unknown.
    pub fn when_known(&self, mut bit: Bit) -> Bit {
        let is_unknown = |bit: &Bit| self.origin(*bit) == Bit::Constant('x');
        // A ring of multiplexers has no end.
        for _ in 0..self.cells.len() {
            let Some((otherwise, cases)) = self.choices(self.origin(bit)) else { break };
            let mut known =
                cases.iter().map(|it| it.1).chain([otherwise]).filter(|it| !is_unknown(it));
            match (known.next(), known.next()) {
                (Some(only), None) => bit = only,
                _ => break,
            }
        }
        bit
    }

    /// Whether one of the drivers that [`of`](Self::of) lists can give `z`.
    /// A register can if it is assigned `z` itself, but not by reading a signal that is.
    pub fn can_release(&self, driver: (usize, u32)) -> bool {
        let (mut waiting, mut seen) = (vec![(driver, false)], HashSet::new());
        while let Some(step @ ((index, offset), is_stored)) = waiting.pop() {
            let Some(cell) = self.cells.get(index).filter(|_| seen.insert(step)) else {
                continue;
            };
            // A reset's value and a ROM's contents are parameters, with the highest bit first.
            let width = cell.number("WIDTH").max(1) as usize;
            let fixed = ["ARST_VALUE", "INIT"].into_iter().filter_map(|it| cell.parameters.get(it));
            let mut fixed =
                fixed.flat_map(|it| it.bytes().rev().skip(offset as usize % width).step_by(width));
            if cell.kind == "$tribuf" || fixed.any(|digit| digit == b'z') {
                return true;
            }
            let column = |port: &&str| {
                cell.port(port).iter().skip(offset as usize).step_by(cell.output().len())
            };
            for &bit in cell.data_ports().iter().flat_map(column) {
                if bit == Bit::Constant('z') {
                    return true;
                }
                let is_stored = is_stored || !cell.port("Q").is_empty() || cell.kind == "$mem_v2";
                if !(is_stored && self.named.contains(&bit)) {
                    waiting.extend(self.of(bit).iter().map(|&it| (it, is_stored)));
                }
            }
        }
        false
    }

    /// Whether `bit` has drivers, and all can let go of it.
    pub fn can_float(&self, bit: Bit) -> bool {
        bit == Bit::Constant('z')
            || !self.of(bit).is_empty() && self.of(bit).iter().all(|&it| self.can_release(it))
    }
}
