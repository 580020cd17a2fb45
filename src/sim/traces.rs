//! Chooses the rows of a waveform.

use std::collections::HashMap;
use std::ops::Range;

use regex::Regex;

use super::front::Front;
use crate::design::Port;
use crate::netlist::{Role, Shape, Signal, Type};
use crate::{Design, Error, Result};

/// One row: a signal, or one field of it.
pub struct Trace {
    /// Its scopes and its name, with dots between.
    pub path: String,
    /// Where its signal's words lie among all that are read.
    pub words: Range<usize>,
    pub offset: u32,
    pub kind: Type,
    pub look: Look,
}

#[derive(Clone, Copy)]
pub enum Look {
    Bits,
    /// An enum's variant.
    Name,
    /// The word of a program that an address lies in.
    Word,
    /// The design's own clock, by another name.
    Clock,
}

/// The signals to read, and the rows: pins and highlights, and then what `patterns` match.
pub fn choose(
    design: &Design,
    front: &Front,
    signals: &[Signal],
    patterns: &[&str],
) -> Result<(Vec<usize>, Vec<Trace>)> {
    let mut rows = Rows::new(signals);
    let find = |path: &str| Signal::find(signals, path);
    let is_driven = |port: &Port| {
        front.manual_clocks.is_empty()
            && port.is_clock
            && (design.is_game()
                || front.connections.clocks.first().is_some_and(|it| it.0 == port.path))
    };
    let clock =
        design.ports().iter().find(|port| is_driven(port)).and_then(|port| find(&port.path));
    for (port, signal) in design.ports().iter().filter_map(|port| Some((port, find(&port.path)?))) {
        let look = if Some(signal) == clock { Look::Clock } else { Look::Bits };
        match port.width == signals[signal].kind.width {
            true => rows.add(&port.name, signal, look),
            // The signal holds the pins of all of a program's devices, some of them inverted.
            false if port.is_inverted => {}
            false => {
                rows.push(port.name.clone(), signal, port.offset, &Type::bits(port.width), look)
            }
        }
    }
    let highlights: Vec<_> =
        design.highlights().iter().filter_map(|it| Some((it.0, find(it.1)?))).collect();
    highlights.iter().for_each(|&(name, signal)| rows.add(name, signal, Look::Bits));
    match highlights.first() {
        Some(&(_, signal)) if design.image().is_some() => rows.add("word", signal, Look::Word),
        Some(&(_, signal)) => rows.add("state_name", signal, Look::Name),
        None => {}
    }

    let netlist = design.netlist().ok();
    let is_clock = |signal: usize| match (&netlist, clock) {
        (Some(netlist), Some(clock)) => {
            let nets = |signal: usize| {
                Some(&netlist.values[Signal::find(&netlist.signals, &signals[signal].path)?])
            };
            signals[signal].kind.width == 1 && nets(signal) == nets(clock)
        }
        (None, Some(_)) => signals[signal].kind.shape == Shape::Clock,
        (_, None) => false,
    };
    for signal in matching(signals, patterns)? {
        rows.add_whole(format!("core.{}", signals[signal].path), signal, is_clock(signal));
    }
    Ok((rows.read, rows.traces))
}

/// The same for all the signals of a block. Those for which `is_clock` holds are its clock.
pub fn all(signals: &[Signal], is_clock: impl Fn(usize) -> bool) -> (Vec<usize>, Vec<Trace>) {
    let mut rows = Rows::new(signals);
    for (index, signal) in signals.iter().enumerate().filter(|it| it.1.role != Role::Constant) {
        rows.add_whole(signal.path.clone(), index, is_clock(index));
    }
    (rows.read, rows.traces)
}

/// A pattern is a signal's or a block's name, after as much of its path as is wanted. `*` is any
/// text.
fn matching(signals: &[Signal], patterns: &[&str]) -> Result<Vec<usize>> {
    let named = || (0..signals.len()).filter(|&it| signals[it].role != Role::Constant);
    let mut found = Vec::new();
    for pattern in patterns.iter().map(|it| it.trim()).filter(|it| !it.is_empty()) {
        let parts =
            regex::escape(pattern.strip_prefix("core.").unwrap_or(pattern)).replace(r"\*", ".*");
        let regex = Regex::new(&format!(r"(?i)(^|\.){parts}($|[.\[])")).ok();
        let before = found.len();
        found.extend(
            named().filter(|&it| {
                regex.as_ref().is_some_and(|regex| regex.is_match(&signals[it].path))
            }),
        );
        if found.len() == before {
            let mut outermost: Vec<&str> =
                named().filter_map(|it| signals[it].path.split(['.', '[']).next()).collect();
            outermost.sort_unstable();
            outermost.dedup();
            return Err(Error::unknown(
                "signal",
                pattern,
                &outermost,
                ", or a name inside one of those",
            ));
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

struct Rows<'a> {
    signals: &'a [Signal],
    read: Vec<usize>,
    places: HashMap<usize, Range<usize>>,
    words: usize,
    traces: Vec<Trace>,
}

impl<'a> Rows<'a> {
    fn new(signals: &'a [Signal]) -> Self {
        Self { signals, read: Vec::new(), places: HashMap::new(), words: 0, traces: Vec::new() }
    }

    fn add_whole(&mut self, path: String, signal: usize, is_clock: bool) {
        match is_clock {
            true => self.add(&path, signal, Look::Clock),
            false => self.add_fields(path, signal, 0, &self.signals[signal].kind),
        }
    }

    fn add(&mut self, path: &str, signal: usize, look: Look) {
        self.push(path.to_owned(), signal, 0, &self.signals[signal].kind, look);
    }

    fn add_fields(&mut self, path: String, signal: usize, offset: u32, kind: &Type) {
        match &kind.shape {
            Shape::Struct(fields) => fields.iter().for_each(|field| {
                self.add_fields(
                    format!("{path}.{}", field.name),
                    signal,
                    offset + field.offset,
                    &field.kind,
                );
            }),
            Shape::Enum(_) => self.push(path, signal, offset, kind, Look::Name),
            _ => self.push(path, signal, offset, kind, Look::Bits),
        }
    }

    fn push(&mut self, path: String, signal: usize, offset: u32, kind: &Type, look: Look) {
        let words = self.places.entry(signal).or_insert_with(|| {
            let start = self.words;
            self.words += self.signals[signal].kind.words();
            self.read.push(signal);
            start..self.words
        });
        self.traces.push(Trace { path, words: words.clone(), offset, kind: kind.clone(), look });
    }
}
