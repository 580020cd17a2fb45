//! Tells of a difference: in words, as a script, and as a timing diagram.

use std::fmt;

use super::bench::{Bench, InputBit};
use super::machine::Frame;
use super::miter::{Check, Fault, Miter, Snapshot};
use super::timing::{self, Column, Lane};
use super::value::{Bit, Value};
use crate::netlist::rust::tristate::PULL;

/// The frames at the end that the diagram shows.
const FRAMES_DRAWN: usize = 8;

/// Inputs for which one output of a design is not that of the reference.
///
/// It displays as the cycle, the inputs, and what was wanted and given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    words: String,
    /// A [`Script`](crate::sim::Script) that fails on the design and passes on the reference.
    ///
    /// There is none if the design's only fault is an `x` or a `z` where a zero is wanted, since
    /// those simulate as zero.
    pub script: Option<String>,
    /// The last cycles, as a timing diagram in SVG.
    pub timing_diagram: String,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

/// One frame as it was played.
struct Played {
    /// When the outputs are compared.
    ports: Vec<[Value; 2]>,
    /// The clocks that then tick, and the ports after that.
    ticks: Vec<InputBit>,
    ticked: Vec<[Value; 2]>,
    /// The rising edges between the reset and this frame. A frame of the reset has none.
    cycle: Option<usize>,
}

struct Story<'a> {
    bench: &'a Bench<'a>,
    check: Check,
    frames: Vec<Played>,
}

impl Counterexample {
    /// `miter` is at power-up. After the frames of the `reset`, `frames` make `check` fail.
    pub(super) fn new(
        bench: &Bench,
        miter: &Miter,
        check: Check,
        reset: &[Frame],
        frames: &[Frame],
    ) -> Self {
        let mut story =
            Story { bench, check, frames: play(bench, miter, &[reset, frames].concat()) };
        let mut cycle = 0;
        for frame in &mut story.frames[reset.len()..] {
            frame.cycle = Some(cycle);
            cycle +=
                usize::from(frame.ticks.iter().any(|it| !frame.ports[it.pair][0].0[it.bit].level));
        }
        Self { words: story.words(), script: story.script(), timing_diagram: story.diagram() }
    }
}

fn play(bench: &Bench, miter: &Miter, frames: &[Frame]) -> Vec<Played> {
    let bits = miter.snapshots.iter().flatten().flatten().flatten();
    let machine =
        miter.whole_machine(&Vec::from_iter(bits.flat_map(|it| [it.value, it.is_unknown])));
    let played = frames.iter().zip(machine.play(frames)).map(|(frame, outputs)| {
        let mut bits = outputs.chunks(2).map(|it| Bit { level: it[0], is_unknown: it[1] });
        let mut value = |port: &Vec<_>| Value(bits.by_ref().take(port.len()).collect());
        let mut values =
            |it: &Snapshot<_>| it.iter().map(|pair| pair.each_ref().map(&mut value)).collect();
        let [ports, ticked] = miter.snapshots.each_ref().map(&mut values);
        Played { ports, ticks: bench.ticks(frame).collect(), ticked, cycle: None }
    });
    let mut played = Vec::from_iter(played);
    played.last_mut().into_iter().for_each(|last| last.ticks.clear());
    played
}

impl Story<'_> {
    fn last(&self) -> &Played {
        &self.frames[self.frames.len() - 1]
    }

    fn name(&self, pair: usize) -> &str {
        &self.bench.pairs[pair].port.name
    }

    fn is_clock(&self, pair: usize) -> bool {
        self.bench.pairs[pair].port.width == 1 && self.bench.clocks.iter().any(|it| it.pair == pair)
    }

    fn words(&self) -> String {
        let (last, bench) = (self.last(), self.bench);
        let start = if self.frames[0].cycle.is_none() { "reset" } else { "power-up" };
        let when = match self.frames.len() {
            1 if bench.clocks.is_empty() => String::new(),
            steps if bench.clocks.is_empty() => format!("in step {steps} after power-up"),
            _ => format!("in cycle {} after {start}", last.cycle.unwrap_or_default()),
        };
        let pairs = (0..bench.pairs.len()).filter(|&it| bench.pairs[it].port.is_input);
        let shown = pairs.filter(|&it| !(self.is_clock(it) && bench.ticks_are_pulses));
        let inputs = Vec::from_iter(
            shown.map(|it| format!("{} = {}", self.name(it), last.ports[it][0].short())),
        );
        let inputs =
            if inputs.is_empty() { String::new() } else { format!("with {}", inputs.join(", ")) };
        let [wanted, given] = last.ports[self.check.pair].each_ref().map(Value::full);
        let circumstances = [when, inputs].into_iter().filter(|it| !it.is_empty());
        let circumstances = circumstances.reduce(|a, b| format!("{a}, {b}"));
        let (circumstances, output) =
            (circumstances.unwrap_or("at all times".to_owned()), self.name(self.check.pair));
        format!("{circumstances}: `{output}` should be {wanted}, but is {given}")
    }

    fn script(&self) -> Option<String> {
        let bench = self.bench;
        let (inputs, foreign): (Vec<usize>, Vec<usize>) = bench
            .inputs
            .iter()
            .map(|it| it.pair)
            .partition(|&it| bench.pairs[it].places[0].is_some());
        let is_high =
            |frame: &Played, pair: usize| frame.ports[pair][0].0.iter().any(|bit| bit.level);
        let needs_foreign_pull =
            self.frames.iter().any(|frame| foreign.iter().any(|&it| is_high(frame, it)));
        if self.check.fault == Fault::Unknown || needs_foreign_pull {
            return None;
        }
        let (mut writer, can_wait) = (ScriptWriter::new(bench), self.wait_is_a_cycle());
        for frame in &self.frames {
            inputs.iter().for_each(|&pair| writer.set(pair, frame.ports[pair][0].clone()));
            for &clock in &frame.ticks {
                for _ in 0..if bench.ticks_are_pulses { 2 } else { 1 } {
                    writer.toggle(clock, can_wait);
                }
            }
        }
        let wanted = &self.last().ports[self.check.pair][0];
        Some(writer.finish(self.name(self.check.pair), wanted))
    }

    /// Whether `wait 1cycles` pulses our one clock in both designs, and nothing else.
    fn wait_is_a_cycle(&self) -> bool {
        let &[clock] = &self.bench.clocks[..] else { return false };
        self.bench.designs.iter().zip(self.bench.pairs[clock.pair].places).all(|(design, place)| {
            design.ports.iter().enumerate().all(|(it, port)| port.is_clock == (Some(it) == place))
        })
    }

    fn diagram(&self) -> String {
        let mut moments = Vec::new();
        for frame in &self.frames[self.frames.len().saturating_sub(FRAMES_DRAWN)..] {
            moments.push((&frame.ports, frame.cycle));
            let rises = frame.ticks.iter().any(|it| frame.ticked[it.pair][0].0[it.bit].level);
            let cycle = frame.cycle.map(|cycle| cycle + usize::from(rises));
            moments.extend((!frame.ticks.is_empty()).then_some((&frame.ticked, cycle)));
        }
        moments.dedup_by(|later, earlier| later.0 == earlier.0 && later.1 == earlier.1);
        let output = self.check.pair;
        let columns = moments.iter().map(|(ports, cycle)| Column {
            heading: match cycle {
                _ if self.bench.clocks.is_empty() => String::new(),
                Some(cycle) => cycle.to_string(),
                None => "reset".to_owned(),
            },
            is_wrong: cycle.is_some() && ports[output][0].rules_out(&ports[output][1]),
        });
        let lane = |label: String, pair: usize, side: usize| Lane {
            label,
            values: moments.iter().map(|moment| moment.0[pair][side].clone()).collect(),
        };
        let mut inputs = Vec::from_iter(self.bench.inputs.iter().map(|it| it.pair));
        inputs.sort_by_key(|&pair| (!self.is_clock(pair), pair));
        let inputs = inputs.into_iter().map(|pair| lane(self.name(pair).to_owned(), pair, 0));
        let outputs = [("wanted", 0), ("yours", 1)]
            .map(|(whose, side)| lane(format!("{}, {whose}", self.name(output)), output, side));
        timing::svg(&Vec::from_iter(columns), &Vec::from_iter(inputs.chain(outputs)))
    }
}

/// Writes only what changes, and whole cycles as one `wait`.
struct ScriptWriter<'a> {
    bench: &'a Bench<'a>,
    text: String,
    /// What each pair has been set to.
    levels: Vec<Option<Value>>,
    /// The edges of the one clock that are yet to be written. The first of them rises.
    edges: Option<(InputBit, usize)>,
}

impl<'a> ScriptWriter<'a> {
    fn new(bench: &'a Bench<'a>) -> Self {
        Self {
            bench,
            text: "board none\n".to_owned(),
            levels: vec![None; bench.pairs.len()],
            edges: None,
        }
    }

    fn set(&mut self, pair: usize, value: Value) {
        // A design that always drives a port would refuse a pull on it, so none is set without need.
        if self.bench.pairs[pair].port.is_pull() && value.0.iter().all(|bit| !bit.level) {
            self.levels[pair].get_or_insert(value.clone());
        }
        if self.levels[pair].as_ref() != Some(&value) {
            self.flush();
            self.write(pair, &value.number());
            self.levels[pair] = Some(value);
        }
    }

    fn write(&mut self, pair: usize, number: &str) {
        let name = &self.bench.pairs[pair].port.name;
        self.text += &format!("set port {} {number}\n", name.trim_end_matches(PULL));
    }

    fn toggle(&mut self, clock: InputBit, can_wait: bool) {
        let Some(mut value) = self.levels[clock.pair].clone() else { return };
        value.0[clock.bit].level ^= true;
        if can_wait && (value.0[clock.bit].level || self.edges.is_some()) {
            self.edges.get_or_insert((clock, 0)).1 += 1;
            self.levels[clock.pair] = Some(value);
        } else {
            self.set(clock.pair, value);
        }
    }

    fn flush(&mut self) {
        let Some((clock, edges)) = self.edges.take() else { return };
        match edges / 2 {
            0 => {}
            1 => self.text += "wait 1cycle\n",
            cycles => self.text += &format!("wait {cycles}cycles\n"),
        }
        if edges % 2 == 1 {
            self.write(clock.pair, "1");
        }
    }

    fn finish(mut self, output: &str, wanted: &Value) -> String {
        self.flush();
        if wanted.has_unknown() {
            self.text += &format!("# Any value that fits {} is right.\n", wanted.short());
        }
        self.text + &format!("expect port {output} {}\n", wanted.number())
    }
}
