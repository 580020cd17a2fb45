//! The value of a port at one moment, and how it is written.

use num_bigint::BigUint;

/// Up to this many bits, a number is written in decimal.
const WIDEST_DECIMAL: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub struct Bit {
    /// As the engine has it.
    pub level: bool,
    pub is_unknown: bool,
}

/// Lowest bit first.
#[derive(Clone, PartialEq)]
pub struct Value(pub Vec<Bit>);

impl Value {
    pub fn has_unknown(&self) -> bool {
        self.0.iter().any(|bit| bit.is_unknown)
    }

    /// Whether `given` is wrong or unknown in a bit that this value cares about.
    pub fn rules_out(&self, given: &Self) -> bool {
        self.0.iter().zip(&given.0).any(|(wanted, given)| !wanted.is_unknown && wanted != given)
    }

    /// The number that the engine has, as a script takes it.
    pub fn number(&self) -> String {
        let digits = Vec::from_iter(self.0.iter().map(|bit| u8::from(bit.level)));
        let number = BigUint::from_radix_le(&digits, 2).unwrap_or_default();
        if self.0.len() <= WIDEST_DECIMAL { number.to_string() } else { format!("0x{number:X}") }
    }

    fn binary(&self) -> String {
        let digit =
            |bit: &Bit| if bit.is_unknown { 'x' } else { char::from(b'0' + u8::from(bit.level)) };
        let prefix = if self.0.len() > 1 { "0b" } else { "" };
        prefix.chars().chain(self.0.iter().rev().map(digit)).collect()
    }

    /// The number, or the bits if some are unknown.
    pub fn short(&self) -> String {
        match self.0.iter().all(|bit| bit.is_unknown) {
            true => "x".to_owned(),
            false if self.has_unknown() => self.binary(),
            false => self.number(),
        }
    }

    /// The same, and the bits of a small number too.
    pub fn full(&self) -> String {
        match (2..=WIDEST_DECIMAL).contains(&self.0.len()) && !self.has_unknown() {
            true => format!("{} ({})", self.number(), self.binary()),
            false => self.short(),
        }
    }
}
