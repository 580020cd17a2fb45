//! Writes memories as arrays, from which synthesisers infer block RAM.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::expressions::{part, width};
use super::{Variable, Writer};
use crate::netlist::{Net, Node, Source, mask};
use crate::verilog::range;

/// The words that one `initial` block gives. yosys's time grows with the square of that.
const WORDS_IN_A_BLOCK: usize = 32;
/// A memory with fewer words is built from flip-flops in any case.
const SMALLEST_BLOCK_RAM: usize = 16;

/// One of the user's memories. The netlist has one of its own for each part of the word.
pub struct Array {
    name: String,
    depth: usize,
    width: u32,
    address_width: u32,
    lanes: Vec<Lane>,
}

/// The netlist's memory with this index lies in these bits of the array's word.
#[derive(Clone, Copy)]
struct Lane {
    memory: usize,
    offset: u32,
    width: u32,
}

/// The read ports so far.
#[derive(Default)]
pub struct Reads {
    /// The wire for each array's name and address.
    words: HashMap<(String, Net), String>,
    /// Each copy of an address register: its clock, its name and its input, and the name of the
    /// flag that tells whether it has been clocked.
    shadows: Vec<(Net, String, Vec<Source>, String)>,
}

impl Writer<'_> {
    pub fn declare_memories(&mut self, depths: &HashMap<String, usize>) -> Vec<Array> {
        let Self { netlist, .. } = *self;
        let mut needed = vec![0; netlist.memories.len()];
        for net in netlist.graph.nets() {
            if let Node::Read(memory, _) = netlist.graph.node(net) {
                needed[memory] |= self.heeded[net.index()];
            }
        }
        let used = Vec::from_iter((0..needed.len()).filter(|&it| needed[it] != 0));
        let mut arrays = Vec::new();
        for parts in used.chunk_by(|&a, &b| netlist.memories[a].path == netlist.memories[b].path) {
            let (first, mut total) = (&netlist.memories[parts[0]], 0);
            let lane = |&memory: &usize| {
                total += width(needed[memory]);
                Lane { memory, offset: total - width(needed[memory]), width: width(needed[memory]) }
            };
            let lanes = parts.iter().map(lane).collect();
            // yosys makes a table of a large `case`, and gives it a name with a `$`.
            let name = self.fresh(if first.path.contains('$') { "rom" } else { &first.path });
            let depth = depths.get(&first.path).copied().unwrap_or(first.cells.len());
            let address_width = width(first.cells.len() as u64 - 1).max(1);
            let array = Array { name, depth, width: total, address_width, lanes };
            self.lines.push(format!(
                "reg {}{} [0:{}];",
                range(total as usize),
                array.name,
                depth - 1
            ));
            for block in Vec::from_iter(0..depth).chunks(WORDS_IN_A_BLOCK) {
                self.lines.push("initial begin".to_owned());
                for row in block.chunks(4) {
                    let cell = |&it: &usize| {
                        format!(" {}[{it}] = {};", array.name, self.initial_word(&array, it))
                    };
                    self.lines.push(format!("   {}", String::from_iter(row.iter().map(cell))));
                }
                self.lines.push("end".to_owned());
            }
            arrays.push(array);
        }
        arrays
    }

    fn initial_word(&self, array: &Array, address: usize) -> String {
        let lane = |it: &Lane| {
            BigUint::from(self.netlist.memories[it.memory].cells[address] & mask(it.width))
                << it.offset
        };
        format!("{}'h{:x}", array.width, array.lanes.iter().map(lane).sum::<BigUint>())
    }

    /// Writes the port behind `net`, which reads the netlist's `memory` at `address`.
    pub fn read(
        &mut self,
        net: Net,
        arrays: &[Array],
        memory: usize,
        address: Net,
        reads: &mut Reads,
    ) {
        let lane_of = |it: &Array| it.lanes.iter().copied().find(|lane| lane.memory == memory);
        let found = arrays.iter().find_map(|it| Some((it, lane_of(it)?)));
        let (array, Lane { offset, width, .. }) =
            found.expect("a memory that is read has an array");
        let key = (array.name.clone(), address);
        if !reads.words.contains_key(&key) {
            let mut word =
                format!("{}[{}]", array.name, self.bits(address, 0..array.address_width));
            if let Some((clock, next, first)) = self.registered(array, address) {
                let [copy, flag] =
                    ["address", "clocked"].map(|it| self.fresh(&format!("{}_{it}", array.name)));
                self.lines
                    .push("// A block RAM's address register has no initial value.".to_owned());
                self.lines.push(format!("reg {}{copy};", range(array.address_width as usize)));
                self.lines.push(format!("reg {flag} = 1'b0;"));
                word = format!(
                    "{flag} ? {}[{copy}] : {}",
                    array.name,
                    self.initial_word(array, first)
                );
                reads.shadows.push((clock, copy, next, flag));
            }
            let name = self.fresh(&format!("{}_word", array.name));
            self.lines.push(format!("wire {}{name} = {word};", range(array.width as usize)));
            reads.words.insert(key.clone(), name);
        }
        let name = reads.words[&key].clone();
        self.variables.insert(net, Variable { name, offset, width, declared: array.width });
    }

    /// If `address` comes straight from flip-flops on the clock of all the array's writes: that
    /// clock, their inputs, and the address at power-up.
    fn registered(&self, array: &Array, address: Net) -> Option<(Net, Vec<Source>, usize)> {
        let writes = array.lanes.iter().flat_map(|it| &self.netlist.memories[it.memory].writes);
        let (mut clocks, mut next, mut first) =
            (Vec::from_iter(writes.map(|it| it.clock)), Vec::new(), 0);
        for place in 0..array.address_width {
            let source = self.source(address, place);
            first |= usize::from(source.flipped) << place;
            let Some((net, bit)) = source.bit else {
                next.push(source);
                continue;
            };
            let Node::State(index) = self.netlist.graph.node(net) else { return None };
            let state = &self.netlist.states[index];
            let edge = state.edge.filter(|_| state.level.is_none())?;
            clocks.push(edge.trigger);
            let input = self.source(edge.value, bit);
            next.push(Source { flipped: input.flipped != source.flipped, ..input });
            first ^= ((state.initial >> bit & 1) as usize) << place;
        }
        clocks.dedup();
        let moves = (0..array.address_width).any(|it| self.source(address, it).bit.is_some());
        (moves && clocks.len() == 1 && array.depth >= SMALLEST_BLOCK_RAM)
            .then(|| (clocks[0], next, first))
    }

    pub fn update_memories(&mut self, arrays: &[Array], reads: Reads) {
        let Self { netlist, .. } = *self;
        for (clock, copy, next, flag) in reads.shadows {
            let (event, next) = (self.event(clock).0, self.wiring(&next));
            self.lines
                .push(format!("always @({event}) begin {copy} <= {next}; {flag} <= 1'b1; end"));
        }
        for array in arrays {
            let of_lane = |lane: &Lane| {
                let lane = *lane;
                netlist.memories[lane.memory].writes.iter().map(move |write| (lane, write))
            };
            let is_live = |net: Net| netlist.graph.value(net) != Some(0);
            let writes = array.lanes.iter().flat_map(of_lane);
            let writes = writes
                .filter(|it| is_live(it.1.enable) && netlist.graph.value(it.1.clock).is_none());
            // The sort is stable, so a later port still outranks an earlier one.
            let mut writes = Vec::from_iter(writes);
            writes.sort_by_key(|it| it.1.clock);
            for process in writes.chunk_by(|a, b| a.1.clock == b.1.clock) {
                let event = self.event(process[0].1.clock).0;
                self.lines.push(format!("always @({event}) begin"));
                for (lane, write) in process {
                    let word = format!(
                        "{}[{}]",
                        array.name,
                        self.bits(write.address, 0..array.address_width)
                    );
                    let target = part(&word, array.width, lane.offset, lane.width);
                    let (enable, data) =
                        (self.test(write.enable), self.bits(write.data, 0..lane.width));
                    self.lines.push(format!("    if ({enable}) {target} <= {data};"));
                }
                self.lines.push("end".to_owned());
            }
        }
    }
}
