//! The netlist's operations on 64-bit words, as gates.

use super::aig::{Aig, Literal};
use crate::netlist::Op;

/// Lowest bit first.
pub type Word = [Literal; 64];

pub const ZERO: Word = [Literal::FALSE; 64];

pub fn constant(value: u64) -> Word {
    std::array::from_fn(|bit| Literal::constant(value >> bit & 1 == 1))
}

/// The number of bits up to the highest that can be set.
fn width(word: &Word) -> usize {
    word.iter().rposition(|&bit| bit != Literal::FALSE).map_or(0, |top| top + 1)
}

fn of_bit(bit: Literal) -> Word {
    std::array::from_fn(|place| if place == 0 { bit } else { Literal::FALSE })
}

/// `word` moved towards its top by `places`, which may be negative.
fn shifted(word: &Word, places: isize) -> Word {
    let from = |bit: usize| word.get(bit.checked_add_signed(-places)?).copied();
    std::array::from_fn(|bit| from(bit).unwrap_or(Literal::FALSE))
}

impl Aig {
    /// What [`Op::apply`] gives.
    pub fn apply(&mut self, op: Op, a: &Word, b: &Word) -> Word {
        match op {
            Op::And => std::array::from_fn(|bit| self.and(a[bit], b[bit])),
            Op::Or => std::array::from_fn(|bit| self.or(a[bit], b[bit])),
            Op::Xor => std::array::from_fn(|bit| self.xor(a[bit], b[bit])),
            Op::Add => self.add(a, b, Literal::FALSE).0,
            Op::Sub => self.subtract(a, b).0,
            // With the factors in one order, `a * b` and `b * a` are the same gates.
            Op::Mul => self.multiply(a.min(b), a.max(b)),
            Op::Div => self.divide(a, b).0,
            Op::Rem => self.divide(a, b).1,
            Op::Shl => self.shift(a, b, 1),
            Op::Shr => self.shift(a, b, -1),
            Op::Eq | Op::Ne => {
                let differences = self.apply(Op::Xor, a, b);
                of_bit(self.any(&differences).inverted_if(op == Op::Eq))
            }
            Op::Lt => of_bit(self.subtract(a, b).1),
        }
    }

    /// `a` if `test`, or else `b`.
    pub fn choose(&mut self, test: Literal, a: &Word, b: &Word) -> Word {
        std::array::from_fn(|bit| self.select(test, a[bit], b[bit]))
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &Word, b: &Word, mut carry: Literal) -> (Word, Literal) {
        let sum = std::array::from_fn(|bit| {
            let differs = self.xor(a[bit], b[bit]);
            let sum = self.xor(differs, carry);
            carry = self.select(differs, carry, a[bit].min(b[bit]));
            sum
        });
        (sum, carry)
    }

    /// The difference, and whether `a` is the smaller.
    fn subtract(&mut self, a: &Word, b: &Word) -> (Word, Literal) {
        let (difference, carry) = self.add(a, &b.map(|bit| !bit), Literal::TRUE);
        (difference, !carry)
    }

    fn multiply(&mut self, a: &Word, b: &Word) -> Word {
        (0..width(b)).fold(ZERO, |total, place| {
            let row = shifted(a, place as isize).map(|bit| self.and(bit, b[place]));
            self.add(&total, &row, Literal::FALSE).0
        })
    }

    /// The quotient and the remainder, by long division. The netlist never divides by zero.
    fn divide(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let (mut quotient, mut rest) = (ZERO, ZERO);
        for place in (0..width(a)).rev() {
            rest = shifted(&rest, 1);
            rest[0] = a[place];
            let (less, is_below) = self.subtract(&rest, b);
            quotient[place] = !is_below;
            rest = self.choose(is_below, &rest, &less);
            rest[width(b).min(width(a) - place)..].fill(Literal::FALSE);
        }
        (quotient, rest)
    }

    fn shift(&mut self, word: &Word, places: &Word, direction: isize) -> Word {
        let near = (0..6).fold(*word, |word, stage| {
            self.choose(places[stage], &shifted(&word, direction << stage), &word)
        });
        let is_far = self.any(&places[6..]);
        near.map(|bit| self.and(bit, !is_far))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::super::machine::{Machine, Simulation};
    use super::*;
    use crate::netlist::mask;

    #[test]
    fn the_gates_of_each_operation_give_what_the_engine_gives() {
        use Op::*;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for op in [And, Or, Xor, Add, Sub, Mul, Div, Rem, Shl, Shr, Eq, Ne, Lt] {
            for widths in [[64, 64], [64, 7], [3, 3], [5, 33], [40, 1]] {
                let mut aig = Aig::default();
                let inputs = Vec::from_iter((0..128).map(|_| aig.leaf()));
                let [a, b]: [Word; 2] = [0, 1].map(|side| {
                    let bit = |bit| (bit < widths[side]).then(|| inputs[64 * side + bit]);
                    std::array::from_fn(|place| bit(place).unwrap_or(Literal::FALSE))
                });
                let result = aig.apply(op, &a, &b);
                let machine = Machine::new(&aig, &inputs, &[], &result);
                let mut simulation = Simulation::new(&machine);
                let lanes = Vec::from_iter((0..128).map(|_| random.random::<u64>()));
                simulation.evaluate(&lanes);
                for lane in 0..64 {
                    let number =
                        |bits: &[u64]| bits.iter().rfold(0, |n, it| n << 1 | it >> lane & 1);
                    let [a, b] =
                        [0, 1].map(|it| number(&lanes[64 * it..][..64]) & mask(widths[it] as u32));
                    if b != 0 || !matches!(op, Div | Rem) {
                        let outputs = Vec::from_iter(simulation.outputs());
                        assert_eq!(number(&outputs), op.apply(a, b), "{a} {op:?} {b}");
                    }
                }
            }
        }
    }
}
