//! Rust's integers, such as the `usize` that `.index()` gives.
//!
//! Each has the full width of its type, and wraps there as in a release build. But its logic is
//! only as wide as its values need, with zeros or copies of the sign above that.

use super::choices::Chooser;
use super::{Comparison, Expr, Exprs, Kind, Operator};

impl Exprs {
    /// The fewest low bits that give `expr` back, with zeros above them.
    fn unsigned_width(&self, expr: Expr) -> u32 {
        (self[expr].most.bits() as u32).max(1)
    }

    /// The fewest low bits that give `expr` back, with copies of the highest above them.
    fn signed_width(&self, expr: Expr) -> u32 {
        let needed = match (&self[expr].kind, self.integer(expr, true)) {
            (Kind::SignExtend(inner), _) => self.width(*inner),
            (_, Some(value)) => value.clone().max(!value).bits() as u32 + 1,
            _ => self.unsigned_width(expr) + 1,
        };
        needed.min(self.width(expr))
    }

    /// The fewest low bits that give all of `values` back, and whether they then need a sign.
    fn common_width(&self, values: &[Expr]) -> (u32, bool) {
        let widest = |width: fn(&Self, Expr) -> u32| values.iter().map(|&it| width(self, it)).max();
        let [unsigned, signed] = [Self::unsigned_width, Self::signed_width].map(widest);
        if signed < unsigned { (signed.unwrap_or(1), true) } else { (unsigned.unwrap_or(1), false) }
    }

    /// An integer without the bits that only fill it up to its type's width.
    pub fn significant(&mut self, expr: Expr) -> Expr {
        self.slice(expr, 0, self.common_width(&[expr]).0)
    }

    /// An unsigned integer without the zeros above it.
    pub fn trimmed(&mut self, expr: Expr) -> Expr {
        self.resize(expr, self.unsigned_width(expr), false)
    }

    /// `operation` on the lowest `width` bits of `operands`, filled up to their width again.
    fn narrowly(
        &mut self,
        operands: &[Expr],
        (width, is_signed): (u32, bool),
        operation: impl FnOnce(&mut Self, &[Expr]) -> Expr,
    ) -> Expr {
        let full = self.width(operands[0]);
        let narrow: Vec<_> =
            operands.iter().map(|&it| self.slice(it, 0, width.min(full))).collect();
        let result = operation(self, &narrow);
        self.resize(result, full, is_signed)
    }

    pub fn integer_choice(&mut self, values: &[Expr], chooser: Chooser) -> Expr {
        self.narrowly(values, self.common_width(values), chooser)
    }

    pub fn integer_invert(&mut self, expr: Expr) -> Expr {
        self.narrowly(&[expr], (self.signed_width(expr), true), |exprs, it| exprs.invert(it[0]))
    }

    pub fn integer_compare(
        &mut self,
        comparison: Comparison,
        is_signed: bool,
        a: Expr,
        b: Expr,
    ) -> Expr {
        let (width, has_sign) = self.common_width(&[a, b]);
        let is_signed = is_signed && (has_sign || width == self.width(a));
        let [a, b] = [a, b].map(|side| self.slice(side, 0, width));
        self.compare(comparison, is_signed, a, b)
    }

    /// The size of a signed integer, as an unsigned one.
    pub fn magnitude(&mut self, expr: Expr) -> Expr {
        self.narrowly(&[expr], (self.signed_width(expr), false), |exprs, it| {
            let (sign, negated) = (exprs.sign(it[0]), exprs.negate(it[0]));
            exprs.choose(sign, negated, it[0])
        })
    }

    pub fn sign(&mut self, expr: Expr) -> Expr {
        self.slice(expr, self.width(expr) - 1, 1)
    }

    pub fn integer_binary(
        &mut self,
        operator: Operator,
        is_signed: bool,
        a: Expr,
        b: Expr,
    ) -> Expr {
        use Operator::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
        let full = self.width(a);
        let power = self.value(b).filter(|it| it.count_ones() == 1).map(|it| it.bits() as u32 - 1);
        let may_be_negative = is_signed && [a, b].iter().any(|&it| self.unsigned_width(it) == full);
        let width = match (operator, power) {
            (Shl | Shr, _) => return self.integer_shift(operator, is_signed, a, b),
            (Mul, Some(places)) if self.unsigned_width(a) < full => {
                return self.moved(Shl, a, places);
            }
            (Mul, None) if self.value(a).is_some() && self.value(b).is_none() => {
                return self.integer_binary(Mul, is_signed, b, a);
            }
            (Div | Rem, _) if may_be_negative => return self.signed_division(operator, a, b),
            (Div, Some(places)) => return self.moved(Shr, a, places),
            (Rem, Some(places)) => {
                let low = self.slice(a, 0, places);
                return self.resize(low, full, false);
            }
            (Div | Rem, _) => (self.unsigned_width(a).max(self.unsigned_width(b)), false),
            _ => {
                let unsigned = (self.most_of(operator, a, b).bits() as u32).max(1);
                let [of_a, of_b] = [a, b].map(|side| self.signed_width(side));
                let signed = match operator {
                    Add | Sub => of_a.max(of_b) + 1,
                    And | Or | Xor => of_a.max(of_b),
                    _ => of_a + of_b,
                };
                if signed < unsigned { (signed, true) } else { (unsigned, false) }
            }
        };
        self.narrowly(&[a, b], width, |exprs, it| exprs.binary(operator, it[0], it[1]))
    }

    /// The quotient goes towards zero, and the remainder has the sign of `a`.
    fn signed_division(&mut self, operator: Operator, a: Expr, b: Expr) -> Expr {
        let ([size_a, size_b], [sign_a, sign_b]) =
            ([a, b].map(|side| self.magnitude(side)), [a, b].map(|side| self.sign(side)));
        let size = self.integer_binary(operator, false, size_a, size_b);
        let differ = self.binary(Operator::Xor, sign_a, sign_b);
        let is_negative = if operator == Operator::Div { differ } else { sign_a };
        let zero = self.number(0_u8, self.width(a));
        let negated = self.integer_binary(Operator::Sub, true, zero, size);
        self.integer_choice(&[negated, size], &|exprs, it| exprs.choose(is_negative, it[0], it[1]))
    }

    fn integer_shift(&mut self, shift: Operator, is_signed: bool, a: Expr, places: Expr) -> Expr {
        let full = self.width(a);
        let places = self.resize(places, full.ilog2(), false);
        let (places, furthest) =
            (self.trimmed(places), u32::try_from(&self[places].most).unwrap_or(full));
        let is_arithmetic = shift == Operator::Shr && is_signed && self.unsigned_width(a) == full;
        let width = match (shift, self.common_width(&[a])) {
            (Operator::Shl, (width, has_sign)) => (width + furthest, has_sign),
            _ if is_arithmetic => (self.signed_width(a), true),
            _ => (self.unsigned_width(a), false),
        };
        self.narrowly(&[a], width, |exprs, it| {
            let (a, width) = (it[0], exprs.width(it[0]));
            match (exprs.value(places).is_some(), is_arithmetic) {
                (true, false) => exprs.moved(shift, a, furthest.min(width)),
                (false, false) => exprs.binary(shift, a, places),
                (true, true) => {
                    let dropped = furthest.min(width - 1);
                    exprs.slice(a, dropped, width - dropped)
                }
                // Zeros that are shifted into the inverse of a negative number are ones in it.
                (false, true) => {
                    let sign = exprs.sign(a);
                    let fill = exprs.resize(sign, width, true);
                    let flipped = exprs.binary(Operator::Xor, a, fill);
                    let shifted = exprs.binary(shift, flipped, places);
                    exprs.binary(Operator::Xor, shifted, fill)
                }
            }
        })
    }
}
