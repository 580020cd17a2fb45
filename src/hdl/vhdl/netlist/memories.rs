//! Makes the ports of a memory from the reads and writes of an array.

use std::collections::HashMap;

use super::arrays::{Array, earlier_versions};
use super::circuit::{Memory, Write};
use super::dump::{Cell, Net};
use super::indexing::{Access, Dimension};
use super::instance::Instance;
use super::logic::{Bit, Bits, Logic, ONE, Op, ZERO, number, resize, value};
use super::storage::ranges;
use crate::Result;

/// An array of one instance, as a memory of the circuit.
#[derive(Clone, Copy)]
pub struct Placement {
    memory: usize,
    width: usize,
    depth: usize,
    /// Whether address 0 is the array's left end. Then an `array (0 to n)` needs no subtraction,
    /// which would keep an address register out of block RAM.
    is_from_left: bool,
    /// The version that drives the array.
    last: Option<Net>,
}

impl Instance<'_, '_> {
    /// Adds `array` to the circuit, so far without ports.
    pub(super) fn declare_memory(&mut self, array: &Array) -> Result<()> {
        let (module, Array { net, versions, width }) = (self.module, array);
        let cell = module.cell(*net);
        let contents = match cell.kind {
            "$signal" | "$isignal" => {
                self.input(cell, usize::from(!versions.is_empty()), net.width)?
            }
            _ => self.value(*net)?,
        };
        let nets = || versions.iter().chain([net]);
        let readers = nets().flat_map(|&net| module.readers(net));
        let mut indices = readers
            .filter_map(|&it| Access::of(module, &module.cells[it])?.dimensions.first().cloned());
        let is_from_left = indices.any(|outermost| module.cell(outermost.index).kind == "$sub");
        let contents = if is_from_left {
            contents.rchunks(*width).flatten().copied().collect()
        } else {
            contents
        };

        let name = self.path_of(cell.name).unwrap_or_else(|| format!("{}table", self.path));
        let (place, circuit) = (self.place_of(cell), &mut self.design.circuit);
        let (memory, name) = (circuit.memories.len(), circuit.unique(&name));
        circuit.memories.push(Memory { name, place, width: *width, contents, writes: Vec::new() });
        let (depth, last) = (net.width / width, versions.last().copied());
        let placement = Placement { memory, width: *width, depth, is_from_left, last };
        self.memories.extend(nets().map(|&net| (net, placement)));
        Ok(())
    }

    /// Gives the memory of `array` a port for each write.
    pub(super) fn write_memory(&mut self, array: &Array) -> Result<()> {
        let placement = self.memories[&array.net];
        // For each version, when it is the one that the array takes, or a forerunner of that.
        let mut is_taken: HashMap<Net, Bit> =
            placement.last.map(|net| (net, ONE)).into_iter().collect();
        let mut writes = Vec::new();
        for version in array.versions.iter().rev() {
            let (cell, taken) = (self.module.cell(*version), is_taken[version]);
            for input in earlier_versions(cell).into_iter().flatten() {
                let condition = self.condition_for(cell, input)?;
                let logic = &mut self.design.circuit.logic;
                let so_far = is_taken.entry(cell.input(input).unwrap_or(array.net)).or_insert(ZERO);
                let now = logic.and(taken, condition);
                *so_far = logic.or(*so_far, now);
            }
            if cell.kind.starts_with("$dyn_insert") {
                writes.push(self.write_port(cell, placement, taken)?);
            }
        }
        writes.reverse();
        self.design.circuit.memories[placement.memory].writes = writes;
        Ok(())
    }

    /// What `cell` reads of a version of a memory.
    pub(super) fn read_memory(&mut self, cell: &Cell, version: Net) -> Result<Bits> {
        let placement = self.memories[&version];
        let (address, part) = placement.locate(self.access(cell)?, &mut self.design.circuit.logic);
        let word = self.word(version, placement, &address, &mut HashMap::new())?;
        let circuit = &mut self.design.circuit;
        if Some(version) == placement.last {
            let stored =
                circuit.logic.add(Op::Read(placement.memory), vec![address], placement.width);
            circuit.after_edge.extend(word.iter().copied().zip(stored));
        }
        Ok(part.read(&mut circuit.logic, &word))
    }

    /// When `cell` passes on its input at `index`.
    fn condition_for(&mut self, cell: &Cell, index: usize) -> Result<Bit> {
        if !matches!(cell.kind, "$mux2" | "$pmux" | "$dff" | "$idff") {
            return Ok(ONE);
        }
        let selectors =
            self.input(cell, 0, if cell.kind == "$pmux" { cell.inputs.len() - 2 } else { 1 })?;
        let logic = &mut self.design.circuit.logic;
        Ok(match (cell.kind, index) {
            ("$dff" | "$idff", _) => selectors[0],
            (_, 1) => {
                let any = logic.add(Op::Any, vec![selectors], 1)[0];
                logic.not(any)
            }
            _ => selectors[index - 2],
        })
    }

    fn write_port(&mut self, cell: &Cell, placement: Placement, taken: Bit) -> Result<Write> {
        let access = self.access(cell)?;
        let value = self.input(cell, 1, access.width)?;
        let enable = if cell.kind == "$dyn_insert_en" { self.input(cell, 3, 1)?[0] } else { ONE };
        let logic = &mut self.design.circuit.logic;
        let (address, part) = placement.locate(access, logic);
        let (mut data, mut enables) = (vec![ZERO; placement.width], vec![ZERO; placement.width]);
        let enable = logic.and(taken, enable);
        part.write(logic, &mut data, ONE, &value);
        part.write(logic, &mut enables, ONE, &vec![enable; value.len()]);
        Ok(Write { address, data, enables })
    }

    /// The word at `address` in `version`: the stored one, or what has been written since.
    fn word(
        &mut self,
        version: Net,
        placement: Placement,
        address: &Bits,
        known: &mut HashMap<Net, Bits>,
    ) -> Result<Bits> {
        if let Some(word) = known.get(&version) {
            return Ok(word.clone());
        }
        let cell = self.module.cell(version);
        let is_stored = matches!(cell.kind, "$dff" | "$idff" | "$mem_multiport");
        let inputs = earlier_versions(cell).filter(|_| !is_stored).into_iter().flatten();
        let mut earlier = Vec::new();
        for net in inputs.filter_map(|input| cell.input(input)) {
            earlier.push(self.word(net, placement, address, known)?);
        }
        let word = match cell.kind {
            "$mux2" | "$pmux" => {
                let selectors = (2..=earlier.len()).map(|input| self.condition_for(cell, input));
                earlier.insert(0, selectors.collect::<Result<_>>()?);
                self.design.circuit.logic.add(Op::Select, earlier, placement.width)
            }
            "$dyn_insert" | "$dyn_insert_en" => {
                let Write { address: written, data, enables } =
                    self.write_port(cell, placement, ONE)?;
                let logic = &mut self.design.circuit.logic;
                let is_same = logic.equal(&written, address);
                let part = |range: std::ops::Range<usize>| {
                    let is_new = logic.and(is_same, enables[range.start]);
                    logic.choose(is_new, &data[range.clone()], &earlier[0][range])
                };
                ranges(data.len(), |a, b| enables[a] == enables[b])
                    .into_iter()
                    .flat_map(part)
                    .collect()
            }
            _ => earlier.pop().unwrap_or_else(|| {
                let read = Op::Read(placement.memory);
                self.design.circuit.logic.add(read, vec![address.clone()], placement.width)
            }),
        };
        known.insert(version, word.clone());
        Ok(word)
    }
}

impl Placement {
    /// The address of the word that `access` is in, and its part of that word.
    fn locate(&self, mut access: Access<Bits>, logic: &mut Logic) -> (Bits, Access<Bits>) {
        let outer = access.dimensions.partition_point(|it| it.step >= self.width);
        let address_width = self.depth.next_power_of_two().ilog2().max(1) as usize;
        let (mut base, mut terms) = ((access.offset / self.width) as i64, Vec::new());
        for Dimension { mut index, step, last } in access.dimensions.drain(..outer) {
            let words = step / self.width;
            if self.is_from_left {
                (index, base) = (subtract_from(logic, last, &index), base + (last * words) as i64);
            }
            terms.push(match words.is_power_of_two() {
                true => resize(
                    &[vec![ZERO; words.ilog2() as usize], index].concat(),
                    address_width,
                    false,
                ),
                false => {
                    let (index, words) =
                        (resize(&index, address_width, false), number(words as i64, address_width));
                    logic.cell("$mul", false, &index, &words)
                }
            });
        }
        let base = if self.is_from_left { self.depth as i64 - 1 - base } else { base };
        let address =
            terms.iter().fold(number(base, address_width), |sum, term| add(logic, &sum, term));
        (address, Access { offset: access.offset % self.width, ..access })
    }
}

/// `last - index`, which undoes the subtraction that GHDL makes for an ascending range.
fn subtract_from(logic: &mut Logic, last: usize, index: &[Bit]) -> Bits {
    if let Some((node, 0)) = index.first().and_then(|&bit| logic.owner(bit))
        && let source = logic.operation(node)
        && matches!(source.op, Op::Other { cell: "$sub", .. })
        && value(&source.inputs[0]) == Some(last as i64)
        && logic.output(node).starts_with(index)
    {
        return source.inputs[1][..index.len()].to_vec();
    }
    let width = index.len().max(last.checked_ilog2().unwrap_or(0) as usize + 1);
    logic.cell("$sub", false, &number(last as i64, width), &resize(index, width, false))
}

/// `a + b`, as mere wiring if no bit is in both.
fn add(logic: &mut Logic, a: &[Bit], b: &[Bit]) -> Bits {
    let merged = a.iter().zip(b).map(|(&a, &b)| (a.min(b) == ZERO).then_some(a.max(b)));
    merged.collect::<Option<Bits>>().unwrap_or_else(|| logic.cell("$add", false, a, b))
}
