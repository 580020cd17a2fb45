//! How the two designs are driven: which inputs are clocks, and what happens in one frame.
//!
//! In each frame the other inputs are set, the outputs are compared, and then each clock may
//! *tick*. A frame holds a level for every bit of every input; for a clock, that says whether it
//! ticks. So inputs may change any number of times between two edges, or not at all.

use std::ops::Range;

use super::aig::Literal;
use super::gates::Gates;
use super::machine::Frame;
use super::ports::{self, Pair};
use crate::Result;

pub struct Bench<'a> {
    /// The reference, and the design that is checked.
    pub designs: [&'a Gates; 2],
    /// Logic on the reference's ports whose one output says whether a frame may happen.
    pub assumption: Option<&'a Gates>,
    pub pairs: Vec<Pair>,
    /// In the order in which they are set.
    pub inputs: Vec<Input>,
    pub clocks: Vec<InputBit>,
    /// A tick is a rising and a falling edge, as nothing heeds the latter. Otherwise it is one edge.
    pub ticks_are_pulses: bool,
    /// The one clock ticks in every frame, as nothing can happen without it.
    pub always_ticks: bool,
}

pub struct Input {
    /// Its place among the pairs.
    pub pair: usize,
    /// Its bits in a frame.
    pub field: Range<usize>,
    /// A change of it can change what is stored, with no clock. Such inputs are set one by one.
    pub is_asynchronous: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct InputBit {
    /// Its port's place among the pairs, which is also that among the reference's ports.
    pub pair: usize,
    pub bit: usize,
    /// Its place in a frame.
    pub position: usize,
}

impl<'a> Bench<'a> {
    pub fn new(designs: [&'a Gates; 2], assumption: Option<&'a Gates>) -> Result<Self> {
        let pairs = ports::pair(&designs[0].ports, &designs[1].ports)?;
        let uses = designs.map(Uses::of);
        let (mut inputs, mut clocks, mut ticks_are_pulses) = (Vec::new(), Vec::new(), true);
        for (index, pair) in pairs.iter().enumerate().filter(|it| it.1.port.is_input) {
            let start = inputs.last().map_or(0, |it: &Input| it.field.end);
            let mut is_asynchronous = false;
            for bit in 0..pair.port.width {
                let leaf = |side: usize| Some(designs[side].bits[pair.places[side]?][bit].node());
                let is = |used: fn(&Uses) -> &Vec<bool>| {
                    (0..2).any(|side| leaf(side).is_some_and(|leaf| used(&uses[side])[leaf]))
                };
                if pair.port.is_clock || leaf(0).is_some_and(|leaf| uses[0].is_clock[leaf]) {
                    clocks.push(InputBit { pair: index, bit, position: start + bit });
                    ticks_are_pulses &= !is(|it| &it.level_matters);
                } else {
                    is_asynchronous |= is(|it| &it.is_asynchronous);
                }
            }
            inputs.push(Input {
                pair: index,
                field: start..start + pair.port.width,
                is_asynchronous,
            });
        }
        inputs.sort_by_key(|it| it.is_asynchronous);
        let always_ticks = clocks.len() == 1 && inputs.iter().all(|it| !it.is_asynchronous);
        Ok(Self { designs, assumption, pairs, inputs, clocks, ticks_are_pulses, always_ticks })
    }

    /// The frame in which every input is low, and every clock ticks.
    pub fn idle_frame(&self) -> Frame {
        let mut frame = vec![false; self.inputs.iter().map(|it| it.field.len()).sum()];
        self.clocks.iter().for_each(|clock| frame[clock.position] = true);
        frame
    }

    /// The frames in one cycle of the clock.
    pub fn frames_per_cycle(&self) -> usize {
        if self.ticks_are_pulses { 1 } else { 2 }
    }

    /// The clocks that tick in `frame`, in order.
    pub fn ticks<'b>(&'b self, frame: &'b Frame) -> impl Iterator<Item = InputBit> + 'b {
        self.clocks.iter().copied().filter(|clock| self.always_ticks || frame[clock.position])
    }

    /// The bits of `input` that are not clocks.
    pub fn data_bits<'b>(&'b self, input: &'b Input) -> impl Iterator<Item = InputBit> + 'b {
        let bits = input.field.clone().enumerate();
        let bits = bits.map(|(bit, position)| InputBit { pair: input.pair, bit, position });
        bits.filter(|bit| !self.clocks.contains(bit))
    }
}

/// What one design does with each of its leaves.
struct Uses {
    /// It is wired straight to a clock pin.
    is_clock: Vec<bool>,
    /// It reaches a clock pin, an asynchronous reset or a latch.
    is_asynchronous: Vec<bool>,
    /// It does more than clock something as it rises.
    level_matters: Vec<bool>,
}

impl Uses {
    fn of(gates: &Gates) -> Self {
        let writes = || gates.storage.iter().flat_map(|bit| &bit.writes);
        let clocks = || writes().map(|write| write.clock);
        let loads =
            || gates.storage.iter().flat_map(|bit| bit.load).flat_map(|it| [it.enable, it.value]);
        let outputs = gates.ports.iter().zip(&gates.bits).filter(|it| !it.0.is_input);
        let data = writes()
            .flat_map(|it| [it.enable, it.value])
            .chain(outputs.flat_map(|it| it.1.clone()));
        let is_indirect = |it: &Literal| it.is_inverted() || gates.aig.gate(it.node()).is_some();

        let mut is_clock = vec![false; gates.aig.len()];
        clocks().for_each(|clock| is_clock[clock.node()] = true);
        Self {
            is_clock,
            is_asynchronous: gates.aig.cone(clocks().chain(loads()), |_| None),
            level_matters: gates
                .aig
                .cone(clocks().filter(is_indirect).chain(loads()).chain(data), |_| None),
        }
    }
}
