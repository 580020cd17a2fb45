//! Values of any width, as nets laid side by side.

use num_bigint::BigUint;

use super::graph::{Graph, Net, Op, mask};

/// Some neighbouring bits of a net.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    net: Net,
    offset: u32,
    width: u32,
}

/// A value of any width, lowest piece first. Slicing and joining add nothing to the graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bus(Vec<Piece>);

impl Bus {
    /// The lowest `width` bits of `net`, at most 64.
    pub fn of(net: Net, width: u32) -> Self {
        let mut bus = Self::default();
        bus.push(Piece { net, offset: 0, width });
        bus
    }

    /// Joins buses that are given lowest first.
    pub fn join(parts: impl IntoIterator<Item = Bus>) -> Self {
        let mut bus = Self::default();
        parts.into_iter().flat_map(|part| part.0).for_each(|piece| bus.push(piece));
        bus
    }

    /// A bus of `width` bits, from `word`, which is given each net's index and width.
    pub fn of_words(width: u32, mut word: impl FnMut(usize, u32) -> Net) -> Self {
        Self::join((0..width.div_ceil(64)).map(|index| {
            let width = (width - 64 * index).min(64);
            Self::of(word(index as usize, width), width)
        }))
    }

    pub fn width(&self) -> u32 {
        self.0.iter().map(|piece| piece.width).sum()
    }

    /// Up to `width` bits from `offset` on.
    pub fn slice(&self, offset: u32, width: u32) -> Self {
        let (mut bus, mut start) = (Self::default(), 0);
        for piece in &self.0 {
            let from = offset.max(start);
            let to = offset.saturating_add(width).min(start + piece.width);
            if from < to {
                bus.push(Piece { offset: piece.offset + from - start, width: to - from, ..*piece });
            }
            start += piece.width;
        }
        bus
    }

    /// The bus with `part` in place of its bits from `offset` on.
    pub fn replace(&self, offset: u32, part: Bus) -> Self {
        let above = self.slice(offset + part.width(), u32::MAX);
        Self::join([self.slice(0, offset), part, above])
    }

    fn push(&mut self, piece: Piece) {
        match self.0.last_mut() {
            _ if piece.width == 0 => {}
            Some(last) if last.net == piece.net && last.offset + last.width == piece.offset => {
                last.width += piece.width;
            }
            _ => self.0.push(piece),
        }
    }
}

impl Graph {
    pub fn number(&mut self, value: &BigUint, width: u32) -> Bus {
        let words = value.to_u64_digits();
        Bus::of_words(width, |index, _| self.constant(words.get(index).copied().unwrap_or(0)))
    }

    pub fn zeros(&mut self, width: u32) -> Bus {
        self.number(&BigUint::ZERO, width)
    }

    /// The lowest 64 bits of `bus`, as one net.
    pub fn word(&mut self, bus: &Bus) -> Net {
        let (mut word, mut start) = (self.constant(0), 0);
        for piece in bus.slice(0, 64).0 {
            let lowered = self.with(Op::Shr, piece.net, piece.offset.into());
            let alone = self.with(Op::And, lowered, mask(piece.width));
            let placed = self.with(Op::Shl, alone, start);
            word = self.binary(Op::Or, word, placed);
            start += u64::from(piece.width);
        }
        word
    }

    /// Each run of neighbouring bits of one net in `bus`, as a net of its own.
    pub(super) fn pieces(&mut self, bus: &Bus) -> Vec<Net> {
        bus.0.iter().map(|&piece| self.word(&Bus(vec![piece]))).collect()
    }

    /// All of `bus`, `size` bits to a net, lowest first.
    pub fn words(&mut self, bus: &Bus, size: u32) -> Vec<Net> {
        let starts = (0..bus.width()).step_by(size as usize);
        starts.map(|start| self.word(&bus.slice(start, size))).collect()
    }

    /// `bus` cut to `width` bits, or filled up with zeros.
    pub fn resize(&mut self, bus: &Bus, width: u32) -> Bus {
        Bus::join([bus.slice(0, width), self.zeros(width.saturating_sub(bus.width()))])
    }

    /// `bus` cut to `width` bits, or filled up with copies of its top bit.
    pub fn sign_extend(&mut self, bus: &Bus, width: u32) -> Bus {
        let sign = self.word(&bus.slice(bus.width().saturating_sub(1), 1));
        let copies = self.with(Op::Mul, sign, u64::MAX);
        let fill = Bus::of_words(width.saturating_sub(bus.width()), |_, _| copies);
        Bus::join([bus.slice(0, width), fill])
    }
}
