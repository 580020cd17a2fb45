//! Runs the back end, and holds its result: a ROM with a way back to the source.

use std::collections::HashMap;
use std::sync::Arc;

use super::effects::{self, Effects};
use super::ir::{Body, Op, Origin, WordId, reachable};
use super::layout::Layout;
use super::parser::Module;
use super::schedule::{Flow, Graph};
use super::step::{Step, Then};
use super::{delay, fuse, inline, startup};
use crate::hardware::Frequency;
use crate::hardware::cpu::instruction::{Instruction, ROM_WORDS, STACK_CELLS};
use crate::hardware::cpu::{Computer, Cut};
use crate::{Error, Result};

/// How to compile.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// `MS` counts cycles, so the ROM depends on the clock.
    pub clock: Frequency,
    pub optimize: bool,
    pub keep_memory: bool,
}

/// One ROM word, and where it came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub instruction: Instruction,
    pub origin: Origin,
    pub owner: WordId,
    /// Its place in reading order. Copies of one instruction share it.
    pub rank: usize,
}

/// A compiled program.
#[derive(Debug)]
pub struct Image {
    pub(super) module: Arc<Module>,
    pub(super) slots: Vec<Slot>,
    pub(super) effects: Vec<Effects>,
    pub options: Options,
    pub cut: Cut,
    /// Where start-up enters the program.
    pub entry: u16,
    pub memory_cells: usize,
    /// An upper bound on the cycles from reset to `entry`, when optimised.
    pub startup_cycles: u64,
}

impl Image {
    pub(super) fn link(
        module: &Arc<Module>,
        source_effects: &[Effects],
        entry: WordId,
        memory: &[u16],
        options: Options,
    ) -> Result<Self> {
        let start = module.words.len();
        let at_start = Origin { word: start, ..Origin::default() };
        let used = reachable(entry, |word| &module.words[word].body);
        let mut used_bodies = module.words.iter().zip(used).filter(|(_, used)| *used);
        let reads_memory =
            used_bodies.any(|(word, _)| word.body.ops.iter().any(|(op, _)| *op == Op::Fetch));
        let memory = if reads_memory || options.keep_memory { memory } else { &[] };

        let startup = startup::body(entry, memory, &module.dictionary, at_start);
        let body_of = |word: WordId| module.words.get(word).map_or(&startup, |word| &word.body);
        let used = reachable(start, body_of);
        let copy = |word: WordId| if used[word] { body_of(word).clone() } else { Body::default() };
        let mut bodies: Vec<Body> = (0..=start).map(copy).collect();
        if options.optimize {
            inline::optimise(&mut bodies, source_effects, entry);
        }
        let effects = effects::analyse(bodies.iter());

        let mut graph = Graph::new(&select_all(&bodies, options, at_start));
        if options.optimize {
            if effects[entry].is_balanced() {
                graph.jump_to_tail_calls();
            }
            graph.fuse_transfers();
        }
        graph.wait_for_return_stack();
        let layout = Layout::new(&graph, graph.entry(start));
        if layout.slots.len() > ROM_WORDS {
            return Err(too_big(module, &graph, &layout, entry));
        }

        let ranks: HashMap<_, _> = layout.order.iter().copied().zip(0..).collect();
        let slots = layout.slots.iter().map(|id| {
            let node = &graph.nodes[*id];
            let instruction = layout.link(node);
            Slot { instruction, origin: node.origin, owner: node.owner, rank: ranks[id] }
        });
        let halts = |node: usize| graph.nodes[node].flow == Flow::Go(node);
        let last_call = layout.order.iter().map(|&node| &graph.nodes[node]).find(|node| {
            node.owner == start && matches!(node.flow, Flow::Call([_, back]) if halts(back))
        });
        let [data_depth, return_depth] = effects::proved_depths(&effects, start, STACK_CELLS);
        Ok(Self {
            module: Arc::clone(module),
            slots: slots.collect(),
            effects,
            options,
            cut: Cut {
                rom_words: Cut::rom_words_for(layout.slots.len()),
                data_depth,
                return_depth,
            },
            entry: last_call.map_or(0, |call| layout.link(call).target.to_u16()),
            memory_cells: memory.len(),
            startup_cycles: startup::most_cycles(memory),
        })
    }

    /// Where the program returns to, and halts.
    pub fn exit(&self) -> u16 {
        self.entry + 1
    }

    /// The instructions in use.
    pub fn rom_words(&self) -> usize {
        self.slots.len()
    }

    /// The ROM, filled up with instructions that halt.
    pub fn rom(&self, words: usize) -> Vec<Instruction> {
        let halt = self.slots[usize::from(self.exit())].instruction;
        let used = self.slots.iter().map(|slot| slot.instruction);
        used.chain(std::iter::repeat(halt)).take(words).collect()
    }

    /// The hardware that runs this program, cut down to it.
    pub fn computer(&self) -> Computer {
        Computer::new(self.options.clock, self.rom(self.cut.rom_words), self.cut)
    }
}

/// Instructions for the start-up code, which is last, and for all that it reaches.
fn select_all(bodies: &[Body], options: Options, at_start: Origin) -> Vec<Vec<Step>> {
    let used = reachable(at_start.word, |word| &bodies[word]);
    let select = |(body, used): (&Body, bool)| match body.ops.first() {
        _ if !used => Vec::new(),
        Some(&(Op::Delay, at)) => delay::steps(options.clock, at),
        _ => fuse::select(body, options.optimize),
    };
    let mut words: Vec<_> = bodies.iter().zip(used).map(select).collect();
    // A halted CPU keeps fetching address 0, so nothing may happen there.
    let idle = [Instruction::default(); 2];
    words[at_start.word].insert(0, Step::new(&idle, Then::Continue, at_start));
    words
}

fn too_big(module: &Module, graph: &Graph, layout: &Layout, entry: WordId) -> Error {
    let mut sizes = vec![0_usize; module.words.len() + 1];
    layout.slots.iter().for_each(|&node| sizes[graph.nodes[node].owner] += 1);
    let own = module.words.iter().zip(&sizes).filter(|(word, _)| !word.span.in_library());
    let (largest, size) = own.max_by_key(|(_, size)| **size).unwrap_or((&module.words[entry], &0));
    module.sources.error(
        largest.span,
        &format!(
            "the program is too big: {} instructions, and the ROM holds {ROM_WORDS}",
            layout.slots.len()
        ),
        &format!(
            "this is the largest word, with {size}, and filling memory takes {}; \
             move repeated code into words or loops",
            sizes[module.words.len()]
        ),
    )
}
