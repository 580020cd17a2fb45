//! Where the levels of pins lie among the words that an engine is given and gives back.

use serde::Serialize;

use crate::design::simulation::Connections;
use crate::netlist::{Graph, Net, Op, mask};

/// One bit of a signal of the simulated circuit.
#[derive(Clone, Debug)]
pub struct Tap {
    pub path: String,
    /// The least width of that signal.
    pub width: u32,
    pub bit: u32,
    pub is_inverted: bool,
}

/// One bit of the engine's inputs, or of its watched signals.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Wire {
    pub word: usize,
    pub bit: u32,
    pub is_inverted: bool,
}

impl Wire {
    pub fn get(self, words: &[u64]) -> bool {
        (words[self.word] >> self.bit & 1 == 1) != self.is_inverted
    }

    pub fn set(self, words: &mut [u64], level: bool) {
        let word = &mut words[self.word];
        *word = *word & !(1 << self.bit) | u64::from(level != self.is_inverted) << self.bit;
    }
}

/// Up to 64 watched bits, gathered into one number.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    runs: Vec<Run>,
    /// The bits that are flipped afterwards.
    inverted: u64,
}

/// `length` bits of a watched word, from its bit `from`, which go to the bit `to` of the number.
#[derive(Clone, Copy, Debug)]
struct Run {
    word: usize,
    from: u32,
    to: u32,
    length: u32,
}

impl Bundle {
    /// Of `wires`, lowest first. One that is missing reads as 0.
    pub fn of(wires: impl IntoIterator<Item = Option<Wire>>) -> Self {
        let mut bundle = Self::default();
        for (to, wire) in (0..u64::BITS).zip(wires).filter_map(|(to, wire)| Some((to, wire?))) {
            bundle.inverted |= u64::from(wire.is_inverted) << to;
            match bundle.runs.last_mut() {
                Some(run)
                    if (run.word, run.from + run.length, run.to + run.length)
                        == (wire.word, wire.bit, to) =>
                {
                    run.length += 1;
                }
                _ => bundle.runs.push(Run { word: wire.word, from: wire.bit, to, length: 1 }),
            }
        }
        bundle
    }

    /// One that always reads as `value`.
    pub fn constant(value: u64) -> Self {
        Self { runs: Vec::new(), inverted: value }
    }

    pub fn is_wired(&self) -> bool {
        !self.runs.is_empty()
    }

    pub fn read(&self, watched: &[u64]) -> u64 {
        let bits = |run: &Run| {
            (watched[run.word] >> run.from & u64::MAX >> (u64::BITS - run.length)) << run.to
        };
        self.runs.iter().fold(self.inverted, |value, run| value ^ bits(run))
    }

    /// [`read`](Self::read) as logic, for a module that gathers the bits itself.
    pub fn as_logic(&self, graph: &mut Graph, watched: &[Net]) -> Net {
        self.runs.iter().fold(graph.constant(self.inverted), |value, run| {
            let shifted = graph.with(Op::Shr, watched[run.word], run.from.into());
            let bits = graph.with(Op::And, shifted, mask(run.length));
            let placed = graph.with(Op::Shl, bits, run.to.into());
            graph.binary(Op::Xor, value, placed)
        })
    }
}

/// The signals that have been tapped so far, each with its number of words.
#[derive(Default)]
pub struct Signals(Vec<(String, usize)>);

impl Signals {
    pub fn wire(&mut self, tap: &Tap) -> Wire {
        if self.0.iter().all(|signal| signal.0 != tap.path) {
            self.0.push((tap.path.clone(), tap.width.div_ceil(u64::BITS) as usize));
        }
        let first: usize =
            self.0.iter().take_while(|signal| signal.0 != tap.path).map(|it| it.1).sum();
        Wire {
            word: first + (tap.bit / u64::BITS) as usize,
            bit: tap.bit % u64::BITS,
            is_inverted: tap.is_inverted,
        }
    }

    pub fn words(&self) -> usize {
        self.0.iter().map(|signal| signal.1).sum()
    }

    pub fn connect([inputs, watched]: [Self; 2]) -> Connections {
        let [inputs, watched] =
            [inputs, watched].map(|it| it.0.into_iter().map(|signal| signal.0).collect());
        Connections { inputs, watched, ..Connections::default() }
    }
}
