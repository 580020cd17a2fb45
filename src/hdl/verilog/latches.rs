//! Joins the latches that slang makes, one for each bit, into one for each signal.

use std::collections::HashMap;

use crate::hdl::drivers::Drivers;
use crate::hdl::json::{Bit, Module};

/// How many multiplexers deep an enable is followed.
const DEEPEST: usize = 256;

/// Numbers bits so that two have the same number if the same tests choose them from the same values.
struct Shapes<'a> {
    drivers: Drivers<'a>,
    of_bit: HashMap<Bit, usize>,
    /// A shape is a bit and nothing else, or some tests and the shapes that they choose among.
    numbers: HashMap<(Vec<Bit>, Vec<usize>), usize>,
}

impl Shapes<'_> {
    fn of(&mut self, bit: Bit, depth: usize) -> usize {
        let bit = self.drivers.origin(bit);
        if let Some(&known) = self.of_bit.get(&bit) {
            return known;
        }
        let shape = match self.drivers.choices(bit).filter(|_| depth < DEEPEST) {
            Some((otherwise, cases)) => {
                let tests = cases.iter().map(|it| self.drivers.origin(it.0)).collect();
                let values = cases.iter().map(|it| it.1).chain([otherwise]);
                (tests, values.map(|it| self.of(it, depth + 1)).collect())
            }
            None => (vec![bit], Vec::new()),
        };
        let next = self.numbers.len();
        let number = *self.numbers.entry(shape).or_insert(next);
        *self.of_bit.entry(bit).or_insert(number)
    }
}

/// Neighbouring bits of a signal share a latch if they open together.
pub fn join(module: &mut Module) {
    let single =
        module.cells.iter().filter(|it| it.1.kind == "$dlatch" && it.1.output().len() == 1);
    if single.clone().next().is_none() {
        return;
    }
    let mut shapes =
        Shapes { drivers: Drivers::new(module), of_bit: HashMap::new(), numbers: HashMap::new() };
    let mut latches = HashMap::new();
    for (name, cell) in single {
        let enable = (shapes.of(cell.port("EN")[0], 0), cell.number("EN_POLARITY"));
        latches.insert(cell.output()[0], (name.clone(), enable));
    }
    for net in module.netnames.values().filter(|net| net.hide_name == 0) {
        let found = Vec::from_iter(net.bits.iter().filter_map(|bit| latches.remove(bit)));
        for run in found.chunk_by(|a, b| a.1 == b.1) {
            let others =
                Vec::from_iter(run[1..].iter().filter_map(|it| module.cells.remove(&it.0)));
            let Some(first) = module.cells.get_mut(&run[0].0) else { continue };
            for (port, bits) in first.connections.iter_mut().filter(|it| it.0 != "EN") {
                bits.extend(others.iter().flat_map(|it| it.port(port)));
            }
        }
    }
}
