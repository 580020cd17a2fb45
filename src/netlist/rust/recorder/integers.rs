//! The methods of Rust's integers.

use std::ops::{Range, RangeInclusive};

use super::operations::Operand;
use super::{Flow, Recorder};
use crate::netlist::rust::expr::{Comparison, Expr, Exprs, Operator, ones};
use crate::netlist::rust::value::Ty;

/// A constant that a body calls `contains` on.
#[diagnostic::on_unimplemented(
    message = "of constants, only a range's `contains` has hardware",
    label = "for an array, write `.into_iter().any(|it| it == value)`"
)]
pub trait Interval<T> {
    /// Its start, its end, and whether it holds its end.
    fn ends(&self) -> (T, T, bool);
}

impl<T: Copy> Interval<T> for Range<T> {
    fn ends(&self) -> (T, T, bool) {
        (self.start, self.end, false)
    }
}

impl<T: Copy + PartialOrd> Interval<T> for RangeInclusive<T> {
    fn ends(&self) -> (T, T, bool) {
        (*self.start(), *self.end(), !self.is_empty())
    }
}

impl Recorder {
    /// The method or the unary operator `name`, whose result is a `ty`.
    pub(super) fn integer_method(&self, name: &str, operands: &[Operand], ty: &Ty) -> Flow<Expr> {
        use Operator::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub};
        let (a, own) = (operands[0].0, &operands[0].1);
        let (width, is_signed) = (own.width(), own.is_signed());
        let zero = self.exprs().number(0_u8, width);
        let binary =
            |operator, a, b| self.arithmetic(operator, &(a, own.clone()), &(b, own.clone()), own);
        let compare = |comparison, a, b| self.exprs().integer_compare(comparison, is_signed, a, b);
        let bits = || Vec::from_iter((0..width).map(|at| self.exprs().slice(a, at, 1)));
        Ok(match (name, &operands[1..]) {
            ("!", []) => self.exprs().integer_invert(a),
            ("-" | "wrapping_neg", []) => binary(Sub, zero, a)?,
            ("abs", []) => self.exprs().magnitude(a),
            ("wrapping_add", [b]) => binary(Add, a, b.0)?,
            ("wrapping_sub", [b]) => binary(Sub, a, b.0)?,
            ("wrapping_mul", [b]) => binary(Mul, a, b.0)?,
            ("abs_diff", [b]) => {
                let exprs = &mut *self.exprs();
                let [a, b] = [a, b.0].map(|side| exprs.resize(side, 2 * width, is_signed));
                let difference = exprs.integer_binary(Sub, true, a, b);
                let size = exprs.magnitude(difference);
                exprs.slice(size, 0, width)
            }
            ("saturating_add" | "saturating_sub", [b]) => {
                let mut exprs = self.exprs();
                let [a, b] = [a, b.0].map(|side| exprs.resize(side, 2 * width, is_signed));
                let exact = exprs.integer_binary(
                    if name == "saturating_add" { Add } else { Sub },
                    true,
                    a,
                    b,
                );
                let most = exprs.number(ones(width - u32::from(is_signed)), 2 * width);
                let least =
                    if is_signed { exprs.invert(most) } else { exprs.number(0_u8, 2 * width) };
                drop(exprs);
                let wide = Ty::Integer { width: 2 * width, is_signed: true };
                let clamped = self.limited(
                    "clamp",
                    &[exact, least, most].map(|it| (it, wide.clone())),
                    &wide,
                )?;
                self.exprs().slice(clamped, 0, width)
            }
            ("count_ones" | "count_zeros", []) => {
                let bits = bits();
                let exprs = &mut *self.exprs();
                let (count, all) =
                    (count_ones(exprs, &bits, ty.width()), exprs.number(width, ty.width()));
                if name == "count_ones" {
                    count
                } else {
                    exprs.integer_binary(Sub, false, all, count)
                }
            }
            ("leading_zeros" | "trailing_zeros", []) => {
                let mut bits = bits();
                if name == "leading_zeros" {
                    bits.reverse();
                }
                let number = |count: usize| self.exprs().number(count, ty.width());
                let first_set = |rest, (at, &bit)| self.pick(bit, number(at), rest, ty);
                bits.iter().enumerate().rfold(number(bits.len()), first_set)
            }
            ("reverse_bits", []) => {
                let bits = bits();
                self.exprs().join(bits.into_iter().rev())
            }
            ("swap_bytes", []) => {
                let bits = bits();
                self.exprs().join(bits.rchunks(8).flatten().copied())
            }
            ("rotate_left" | "rotate_right", [places]) => {
                let exprs = &mut *self.exprs();
                let places = exprs.slice(places.0, 0, width.ilog2());
                let (rest, shifts) = (
                    exprs.negate(places),
                    if name == "rotate_left" { [Shl, Shr] } else { [Shr, Shl] },
                );
                let (moved, wrapped) =
                    (exprs.binary(shifts[0], a, places), exprs.binary(shifts[1], a, rest));
                exprs.binary(Or, moved, wrapped)
            }
            ("is_power_of_two", []) => {
                let one = self.exprs().number(1_u8, width);
                let others = binary(And, a, binary(Sub, a, one)?)?;
                let tests =
                    [compare(Comparison::Ne, a, zero), compare(Comparison::Eq, others, zero)];
                self.exprs().fold(And, tests)
            }
            ("div_ceil", [b]) => {
                let has_rest = compare(Comparison::Ne, binary(Rem, a, b.0)?, zero);
                let carry = self.exprs().resize(has_rest, width, false);
                binary(Add, binary(Div, a, b.0)?, carry)?
            }
            ("is_multiple_of", [b]) => {
                let by_zero = compare(Comparison::Eq, b.0, zero);
                let rest = if self.exprs().is(by_zero, 1) { a } else { binary(Rem, a, b.0)? };
                compare(Comparison::Eq, self.pick(by_zero, a, rest, own), zero)
            }
            _ => self.limited(name, operands, ty)?,
        })
    }
}

/// How many of `bits` are set, by a tree of adders, as an integer of `width` bits.
fn count_ones(exprs: &mut Exprs, bits: &[Expr], width: u32) -> Expr {
    if let [bit] = bits {
        return exprs.resize(*bit, width, false);
    }
    let (low, high) = bits.split_at(bits.len() / 2);
    let [low, high] = [low, high].map(|half| count_ones(exprs, half, width));
    exprs.integer_binary(Operator::Add, false, low, high)
}
