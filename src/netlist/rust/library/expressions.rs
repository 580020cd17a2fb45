//! Gives each expression of a syntax tree the width and sign that Rust gave it.
//!
//! rust-hdl drops `.into()` and `.index()` from its tree, so a literal or a `usize` has no width
//! there. It takes that of its surroundings, as it did in Rust.

use std::cell::RefMut;

use rust_hdl::core::ast::{VerilogExpression as Source, VerilogOp as Op, VerilogOpUnary as Unary};

use super::names::{Counters, Names, Operand};
use super::widths::{INDEX_WIDTH, comparison, operator};
use crate::netlist::rust::Flaw;
use crate::netlist::rust::expr::{Expr, Exprs, Operator, Reduction};
use crate::netlist::rust::hierarchy::{literal, wrap};
use crate::netlist::rust::recorder::Flow;

/// That of a literal which is shifted by a signal.
const LITERAL_WIDTH: u32 = 64;
/// rust-hdl multiplies values of no other width.
const FACTOR_WIDTH: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Expressions<'a> {
    pub names: &'a Names<'a>,
    pub counters: &'a Counters,
}

impl<'a> Expressions<'a> {
    fn exprs(self) -> RefMut<'a, Exprs> {
        self.names.recorder.exprs()
    }

    /// `source` where a value of `width` bits is wanted.
    pub fn at(self, source: &Source, width: u32) -> Flow<Expr> {
        if let Some(value) = self.integer(source) {
            return Ok(self.exprs().number(wrap(&value, width), width));
        }
        if let Some(holds) = self.truth(source) {
            return Ok(self.exprs().number(holds, width));
        }
        let own = |inner| Flow::Ok(self.width(inner)?.unwrap_or(width));
        let value = match source {
            Source::Paren(inner) => self.at(inner, width)?,
            Source::Signal(text) => self.named(text)?.expr,
            Source::Literal(value) => self.exprs().number(literal(value).0, 1),
            Source::Cast(inner, target) => {
                let inner = self.at(inner, self.width(inner)?.unwrap_or(*target as u32))?;
                self.exprs().resize(inner, *target as u32, false)
            }
            Source::Signed(inner) => self.at(inner, own(inner)?)?,
            // The sign goes before any widening, as in `unsigned_cast(x).index()`.
            Source::Unsigned(inner) => self.at(inner, own(inner)?.min(width))?,
            Source::Unary(op, operand) => {
                let is_reduction = !matches!(op, Unary::Not | Unary::Neg);
                let operand = if is_reduction {
                    self.alone(operand)?
                } else {
                    self.at(operand, own(operand)?)?
                };
                unary(&mut self.exprs(), op, operand)
            }
            Source::Binary(left, op, right) => self.binary(left, op, right, width)?,
            Source::Index(whole, index) => self.slice(whole, 1, index)?,
            Source::Slice(whole, size, offset) => self.slice(whole, *size as u32, offset)?,
            Source::IndexReplace(whole, index, bit) => {
                let (whole, index, bit) =
                    (self.alone(whole)?, self.index(index)?, self.at(bit, 1)?);
                self.names.recorder.check_slice(whole, index, 1)?;
                self.exprs().replace(whole, index, bit)
            }
        };
        let is_signed = self.is_signed(source);
        Ok(self.exprs().resize(value, width, is_signed))
    }

    /// `source` where nothing around it has a width.
    fn alone(self, source: &Source) -> Flow<Expr> {
        self.at(source, self.width(source)?.unwrap_or(LITERAL_WIDTH))
    }

    /// `source` as a `usize`. A bare sum is one of `usize`s, since `(a + 1).index()` has
    /// parentheses.
    pub fn index(self, source: &Source) -> Flow<Expr> {
        match source {
            Source::Binary(_, op, _)
                if comparison(op).is_none() && self.width(source)? != Some(1) =>
            {
                self.at(source, self.width(source)?.unwrap_or(0).max(INDEX_WIDTH))
            }
            _ => self.alone(source),
        }
    }

    pub fn named(self, text: &str) -> Result<Operand, Flaw> {
        let signal = self.names.signal(text, self.counters).map(|signal| self.names.read(signal));
        let variant = |(expr, _)| Operand { expr, is_signed: false };
        signal.or_else(|flaw| self.names.variant(text).map(variant).ok_or(flaw))
    }

    fn binary(self, left: &Source, op: &Op, right: &Source, width: u32) -> Flow<Expr> {
        if let Some(comparison) = comparison(op) {
            let width = self.shared_width(left, right)?.unwrap_or(LITERAL_WIDTH);
            let is_signed = self.is_signed(left) || self.is_signed(right);
            let (left, right) = (self.at(left, width)?, self.at(right, width)?);
            return Ok(self.exprs().compare(comparison, is_signed, left, right));
        }
        let operator = operator(op).unwrap_or(Operator::Add);
        let (left, right) = match operator {
            Operator::Mul if self.are_factors(left, right)? => {
                let factor = |source| {
                    let (factor, is_signed) =
                        (self.at(source, FACTOR_WIDTH)?, self.is_signed(source));
                    Flow::Ok(self.exprs().resize(factor, width, is_signed))
                };
                (factor(left)?, factor(right)?)
            }
            Operator::Shl => (self.at(left, width)?, self.alone(right)?),
            Operator::Shr => (
                self.at(left, self.width(left)?.unwrap_or(LITERAL_WIDTH).max(width))?,
                self.alone(right)?,
            ),
            _ => (self.at(left, width)?, self.at(right, width)?),
        };
        Ok(self.exprs().binary(operator, left, right))
    }

    /// Whether this is rust-hdl's product, whose factors wrap first, and not one of `usize`s.
    fn are_factors(self, left: &Source, right: &Source) -> Result<bool, Flaw> {
        let widths = [self.width(left)?, self.width(right)?];
        Ok(widths == [Some(FACTOR_WIDTH); 2] || [left, right].iter().any(|it| self.is_signed(it)))
    }

    fn slice(self, whole: &Source, size: u32, offset: &Source) -> Flow<Expr> {
        let (whole, offset) = (self.alone(whole)?, self.index(offset)?);
        self.names.recorder.check_slice(whole, offset, size)?;
        let limit = self.exprs().width(whole) - u32::from(size == 1);
        Ok(self.exprs().select(whole, offset, size, limit))
    }
}

fn unary(exprs: &mut Exprs, op: &Unary, operand: Expr) -> Expr {
    match op {
        Unary::All => exprs.reduce(Reduction::All, operand),
        Unary::Any => exprs.reduce(Reduction::Any, operand),
        Unary::Xor => exprs.reduce(Reduction::Parity, operand),
        Unary::Not => exprs.invert(operand),
        Unary::Neg => exprs.negate(operand),
    }
}
