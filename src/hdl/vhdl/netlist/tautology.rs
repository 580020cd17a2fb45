//! Proves that a condition always holds, by trying every value of what it reads.
//!
//! A `case` that lists all four values of two bits, and does nothing `when others`, is no latch.

use std::collections::HashMap;

use super::circuit::Signal;
use super::logic::{Bit, Logic, ONE, Op, number};

/// A condition of more bits than this is not tried.
const MOST_VARIABLES: usize = 16;
/// The values of the first six variables in 64 trials.
const PATTERNS: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// Whether `condition` is shown to hold while every enumeration has one of its named values.
pub fn always(logic: &Logic, signals: &[Signal], condition: Bit) -> bool {
    // `x < y or x >= y` holds whatever the comparison gives, however wide it is.
    [false, true].into_iter().any(|opens_comparisons| {
        let (variables, values) = (Vec::new(), HashMap::new());
        let mut trials = Trials { logic, opens_comparisons, round: 0, variables, values };
        loop {
            let holds = trials.value(condition);
            if trials.possible(signals) & !holds != 0 || trials.variables.len() > MOST_VARIABLES {
                return false;
            }
            trials.round += 1;
            trials.values.clear();
            if trials.round << PATTERNS.len() >= 1 << trials.variables.len() {
                return true;
            }
        }
    })
}

/// Evaluates 64 assignments of the variables at once, one in each bit of a word.
struct Trials<'a> {
    logic: &'a Logic,
    /// Whether a comparison is worked out from its operands, or else is a variable itself.
    opens_comparisons: bool,
    /// Its bits are the values of the variables after the first six.
    round: usize,
    variables: Vec<Bit>,
    values: HashMap<Bit, u64>,
}

impl Trials<'_> {
    fn value(&mut self, bit: Bit) -> u64 {
        let Some((source, offset)) = self.logic.source(bit) else {
            return if bit == ONE { u64::MAX } else { 0 };
        };
        if let Some(&known) = self.values.get(&bit) {
            return known;
        }
        let value = match (source.op, &source.inputs[..]) {
            (Op::Not, [a]) => !self.value(a[offset]),
            (Op::And, [a, b]) => self.value(a[offset]) & self.value(b[offset]),
            (Op::Or, [a, b]) => self.value(a[offset]) | self.value(b[offset]),
            (Op::Xor, [a, b]) => self.value(a[offset]) ^ self.value(b[offset]),
            (Op::Any, [a]) => a.iter().fold(0, |any, &bit| any | self.value(bit)),
            (Op::Select, [selectors, default, cases @ ..]) => {
                let default = self.value(default[offset]);
                selectors.iter().zip(cases).fold(default, |otherwise, (&selector, case)| {
                    let chosen = self.value(selector);
                    chosen & self.value(case[offset]) | !chosen & otherwise
                })
            }
            (Op::Equal, [a, b]) if self.opens_comparisons => {
                !a.iter().zip(b).fold(0, |differ, (&a, &b)| differ | self.value(a) ^ self.value(b))
            }
            (Op::Less { signed }, [a, b]) if self.opens_comparisons => self.less(a, b, signed),
            _ => self.variable(bit),
        };
        self.values.insert(bit, value);
        value
    }

    fn less(&mut self, a: &[Bit], b: &[Bit], signed: bool) -> u64 {
        (0..a.len()).fold(0, |below, at| {
            let (x, y) = (self.value(a[at]), self.value(b[at]));
            let decides = if signed && at + 1 == a.len() { x & !y } else { !x & y };
            decides | !(x ^ y) & below
        })
    }

    fn variable(&mut self, bit: Bit) -> u64 {
        let known = self.variables.iter().take(MOST_VARIABLES).position(|&it| it == bit);
        let index = known.unwrap_or_else(|| {
            self.variables.push(bit);
            self.variables.len() - 1
        });
        let by_round = || self.round.unbounded_shr((index - PATTERNS.len()) as u32) & 1 == 1;
        PATTERNS.get(index).copied().unwrap_or_else(|| if by_round() { u64::MAX } else { 0 })
    }

    /// The trials in which no enumeration has a value beyond its last name.
    fn possible(&mut self, signals: &[Signal]) -> u64 {
        let mut possible = u64::MAX;
        for bit in self.variables.clone().into_iter().take(MOST_VARIABLES) {
            if let Some(Op::Signal(index)) = self.logic.source(bit).map(|it| it.0.op)
                && let Signal { bits, values, .. } = &signals[index]
                && !values.is_empty()
            {
                possible &= !self.less(&number(values.len() as i64 - 1, bits.len()), bits, false);
            }
        }
        possible
    }
}
