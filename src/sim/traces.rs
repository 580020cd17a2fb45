//! Chooses the rows of a waveform.

use std::collections::HashMap;
use std::ops::Range;

use regex::Regex;

use crate::design::ports::{CLOCK, CONTACTS, LAMPS};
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
    signals: &[Signal],
    patterns: &[&str],
) -> Result<(Vec<usize>, Vec<Trace>)> {
    let mut rows = Rows::new(signals);
    let port = |name: &str| design.port_among(signals, name);
    rows.traces.push(Trace {
        path: CLOCK.name.to_owned(),
        words: 0..0,
        offset: 0,
        kind: Type::bits(1),
        look: Look::Clock,
    });
    for pin in CONTACTS.into_iter().chain(LAMPS) {
        port(pin.name).into_iter().for_each(|signal| rows.add(pin.name, signal, Look::Bits));
    }
    let find = |path: &str| Signal::find(signals, path);
    let highlights: Vec<_> =
        design.highlights().iter().filter_map(|it| Some((it.0, find(it.1)?))).collect();
    highlights.iter().for_each(|&(name, signal)| rows.add(name, signal, Look::Bits));
    match highlights.first() {
        Some(&(_, signal)) if design.image().is_some() => rows.add("word", signal, Look::Word),
        Some(&(_, signal)) => rows.add("state_name", signal, Look::Name),
        None => {}
    }

    let netlist = design.netlist().ok();
    let is_clock = |signal: usize| match (&netlist, port(CLOCK.name)) {
        (Some(netlist), Some(clock)) => netlist.values[signal] == netlist.values[clock],
        _ => signals[signal].kind.shape == Shape::Clock,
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
