//! Gives each expression the width and sign that Rust gave it.
//!
//! rust-hdl drops `.into()` and `.index()` from its tree, so a literal or a `usize` has no width
//! there. It takes that of its surroundings, as it did in Rust.

use num_bigint::BigUint;
use rust_hdl::core::ast::{VerilogExpression as Source, VerilogOp as Op, VerilogOpUnary as Unary};

use super::Flaw;
use super::hierarchy::{literal, wrap};
use super::names::{Counters, Names};
use super::tree::{Expr, Kind, Operator, Reduction};
use super::widths::{INDEX_WIDTH, comparison, operator};

/// That of a literal which is shifted by a signal.
const LITERAL_WIDTH: u32 = 64;
/// rust-hdl multiplies values of no other width.
const FACTOR_WIDTH: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Expressions<'a> {
    pub names: &'a Names,
    pub counters: &'a Counters,
}

impl Expressions<'_> {
    /// `source` where a value of `width` bits is wanted.
    pub fn at(self, source: &Source, width: u32) -> Result<Expr, Flaw> {
        if let Some(value) = self.integer(source) {
            return Ok(Expr::number(wrap(&value, width), width));
        }
        let typed = match source {
            Source::Paren(inner) => Expr { grouped: true, ..self.at(inner, width)? },
            Source::Signal(text) => self.named(text)?,
            Source::Literal(value) => Expr::number(literal(value).0, 1),
            Source::Cast(inner, target) => {
                let own = self.width(inner)?.unwrap_or(*target as u32);
                Expr { signed: false, ..self.at(inner, own)? }.resize(*target as u32)
            }
            Source::Signed(inner) => {
                Expr { signed: true, ..self.at(inner, self.width(inner)?.unwrap_or(width))? }
            }
            // The sign goes before any widening, as in `unsigned_cast(x).index()`.
            Source::Unsigned(inner) => {
                let own = self.width(inner)?.unwrap_or(width).min(width);
                Expr { signed: false, ..self.at(inner, own)? }
            }
            Source::Unary(op, operand) => self.unary(op, operand, width)?,
            Source::Binary(left, op, right) => self.binary(left, op, right, width)?,
            Source::Index(whole, index) => self.bit(whole, index)?,
            Source::Slice(whole, size, offset) => self.slice(whole, *size as u32, offset)?,
            Source::IndexReplace(whole, index, bit) => self.replace(whole, index, bit)?,
        };
        Ok(typed.resize(width))
    }

    /// `source` where nothing around it has a width.
    pub fn alone(self, source: &Source) -> Result<Expr, Flaw> {
        self.at(source, self.width(source)?.unwrap_or(LITERAL_WIDTH))
    }

    /// `source` as a `usize`. A bare sum is one of `usize`s, since `(a + 1).index()` has parentheses.
    pub fn index(self, source: &Source) -> Result<Expr, Flaw> {
        match source {
            Source::Binary(_, op, _)
                if comparison(op).is_none() && self.width(source)? != Some(1) =>
            {
                self.at(source, self.width(source)?.unwrap_or(0).max(INDEX_WIDTH))
            }
            _ => self.alone(source),
        }
    }

    pub(super) fn named(self, text: &str) -> Result<Expr, Flaw> {
        let signal = self.names.signal(text, self.counters).map(Expr::signal);
        signal.or_else(|flaw| self.names.variant(text).ok_or(flaw))
    }

    /// An operand of arithmetic. A variant's name is 32 bits wide in Verilog, so it will not do.
    fn operand(self, source: &Source, width: u32) -> Result<Expr, Flaw> {
        let typed = self.at(source, width)?;
        Ok(typed.value().map_or(typed.clone(), |value| Expr { kind: Kind::Number(value), ..typed }))
    }

    fn unary(self, op: &Unary, operand: &Source, width: u32) -> Result<Expr, Flaw> {
        let reduce = |how| Ok(Expr::new(Kind::Reduce(how, self.alone(operand)?.into()), 1));
        match op {
            Unary::All => reduce(Reduction::All),
            Unary::Any => reduce(Reduction::Any),
            Unary::Xor => reduce(Reduction::Parity),
            Unary::Not | Unary::Neg => {
                let width = self.width(operand)?.unwrap_or(width);
                let operand = Box::new(self.operand(operand, width)?);
                Ok(match op {
                    Unary::Not => Expr::new(Kind::Invert(operand), width),
                    _ => Expr { signed: true, ..Expr::new(Kind::Negate(operand), width) },
                })
            }
        }
    }

    fn binary(self, left: &Source, op: &Op, right: &Source, width: u32) -> Result<Expr, Flaw> {
        if let Some(comparison) = comparison(op) {
            let width = self.shared_width(left, right)?.unwrap_or(LITERAL_WIDTH);
            let signed = self.is_signed(left) || self.is_signed(right);
            let [left, right] = [self.at(left, width)?, self.at(right, width)?]
                .map(|side| Box::new(Expr { signed, ..side }));
            return Ok(Expr::new(Kind::Compare(comparison, left, right), 1));
        }
        let operator = operator(op).unwrap_or(Operator::Add);
        match (operator, self.truth(left)) {
            (Operator::Both, Some(true)) | (Operator::Either, Some(false)) => self.at(right, 1),
            (Operator::Both | Operator::Either, Some(known)) => Ok(Expr::number(known, 1)),
            (Operator::Mul, _) if self.are_factors(left, right)? => {
                let [left, right] = [left, right].map(|it| self.operand(it, FACTOR_WIDTH));
                Ok(Expr::binary(operator, left?.resize(width), right?.resize(width)))
            }
            (Operator::Shl, _) => {
                Ok(Expr::binary(operator, self.operand(left, width)?, self.alone(right)?))
            }
            (Operator::Shr, _) => {
                let whole = self.width(left)?.unwrap_or(LITERAL_WIDTH).max(width);
                Ok(Expr::binary(operator, self.operand(left, whole)?, self.alone(right)?))
            }
            _ => {
                Ok(Expr::binary(operator, self.operand(left, width)?, self.operand(right, width)?))
            }
        }
    }

    /// Whether this is rust-hdl's product, whose factors wrap first, and not one of `usize`s.
    fn are_factors(self, left: &Source, right: &Source) -> Result<bool, Flaw> {
        let widths = [self.width(left)?, self.width(right)?];
        Ok(widths == [Some(FACTOR_WIDTH); 2] || [left, right].iter().any(|it| self.is_signed(it)))
    }

    /// `offset` if it is a number, which must leave room for `size` bits in `whole`.
    fn fixed_offset(self, whole: &Expr, offset: &Source, size: u32) -> Result<Option<u32>, Flaw> {
        let Some(offset) = self.integer(offset) else { return Ok(None) };
        match u32::try_from(&offset) {
            Ok(offset) if u64::from(offset) + u64::from(size) <= u64::from(whole.width) => {
                Ok(Some(offset))
            }
            _ => {
                let (last, width) = (&offset + size - 1_u8, whole.width);
                let bits = if size == 1 {
                    format!("bit {offset}")
                } else {
                    format!("bits {offset} to {last}")
                };
                let value = match &whole.kind {
                    Kind::Signal(name) => format!("`{}`", super::hierarchy::as_in_rust(&name.text)),
                    _ => "a value".to_owned(),
                };
                let what =
                    format!("the slice of {bits} is out of range, as {value} has {width} bits");
                Err(Flaw::new(
                    what,
                    "keep the slice inside, or widen the value first with `bit_cast`",
                ))
            }
        }
    }

    fn bit(self, whole: &Source, index: &Source) -> Result<Expr, Flaw> {
        let whole = Expr { signed: false, ..self.alone(whole)? };
        Ok(match self.fixed_offset(&whole, index, 1)? {
            Some(index) => whole.slice(index, 1),
            None => Expr::new(Kind::Bit(whole.into(), self.index(index)?.into()), 1),
        })
    }

    fn slice(self, whole: &Source, size: u32, offset: &Source) -> Result<Expr, Flaw> {
        let signed = self.is_signed(whole);
        let whole = Expr { signed: false, ..self.alone(whole)? };
        let part = match self.fixed_offset(&whole, offset, size)? {
            Some(offset) => whole.slice(offset, size),
            // A shift brings in the zeros that Rust reads beyond the top.
            None => Expr::binary(Operator::Shr, whole, self.index(offset)?).resize(size),
        };
        Ok(Expr { signed, ..part })
    }

    fn replace(self, whole: &Source, index: &Source, bit: &Source) -> Result<Expr, Flaw> {
        let (whole, bit) = (self.alone(whole)?, self.at(bit, 1)?);
        let width = whole.width;
        if let Some(index) = self.fixed_offset(&whole, index, 1)? {
            let above = whole.clone().slice(index + 1, width - index - 1);
            return Ok(Expr::join([whole.slice(0, index), bit, above]));
        }
        let index = self.index(index)?;
        let placed = |bit: Expr| Expr::binary(Operator::Shl, bit.resize(width), index.clone());
        let hole =
            Expr::new(Kind::Invert(placed(Expr::number(BigUint::from(1_u8), 1)).into()), width);
        let kept = Expr { grouped: true, ..Expr::binary(Operator::And, whole, hole) };
        Ok(Expr::binary(Operator::Or, kept, Expr { grouped: true, ..placed(bit) }))
    }
}
