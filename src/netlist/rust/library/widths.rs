//! What can be told of an expression before it is typed: its value, its width and its sign.

use num_bigint::BigInt;
use rust_hdl::core::ast::{VerilogExpression as Source, VerilogOp as Op, VerilogOpUnary as Unary};

use super::expressions::Expressions;
use crate::netlist::rust::Flaw;
use crate::netlist::rust::expr::{Comparison, Operator};
use crate::netlist::rust::hierarchy::literal;

/// Wide enough for any sum of indices.
pub(super) const INDEX_WIDTH: u32 = 32;

impl Expressions<'_> {
    /// Whether a condition holds, if it is made of numbers and loop counters alone.
    pub fn truth(self, source: &Source) -> Option<bool> {
        match source {
            Source::Paren(inner) => self.truth(inner),
            Source::Unary(Unary::Not, inner) => Some(!self.truth(inner)?),
            // Rust stops at the left, so that the right may be out of range.
            Source::Binary(left, Op::LogicalAnd, right) => {
                Some(self.truth(left)? && self.truth(right)?)
            }
            Source::Binary(left, Op::LogicalOr, right) => {
                Some(self.truth(left)? || self.truth(right)?)
            }
            Source::Binary(left, op, right) => {
                Some(comparison(op)?.holds(self.integer(left)?, self.integer(right)?))
            }
            _ => None,
        }
    }

    /// The value of an expression that is made of numbers and loop counters alone.
    pub(super) fn integer(self, source: &Source) -> Option<BigInt> {
        Some(match source {
            Source::Literal(value) => Some(literal(value)).filter(|it| it.1 > 1)?.0.into(),
            Source::Signal(text) => self.counters.iter().rfind(|it| it.0 == *text)?.1.into(),
            Source::Paren(inner) => self.integer(inner)?,
            Source::Unary(Unary::Neg, inner) => -self.integer(inner)?,
            Source::Unary(Unary::Not, inner) => !self.integer(inner)?,
            Source::Binary(left, op, right) => {
                let (left, right) = (self.integer(left)?, self.integer(right)?);
                match operator(op)? {
                    Operator::Add => left + right,
                    Operator::Sub => left - right,
                    Operator::Mul => left * right,
                    Operator::And => left & right,
                    Operator::Or => left | right,
                    Operator::Xor => left ^ right,
                    Operator::Div | Operator::Rem => return None,
                    Operator::Shl => left << u8::try_from(right).ok()?,
                    Operator::Shr => left >> u8::try_from(right).ok()?,
                }
            }
            _ => return None,
        })
    }

    /// The width that `source` has of its own, if it has one.
    pub(super) fn width(self, source: &Source) -> Result<Option<u32>, Flaw> {
        Ok(match source {
            _ if self.integer(source).is_some() => None,
            Source::Signal(text) => {
                let expr = self.named(text)?.expr;
                Some(self.names.recorder.exprs().width(expr))
            }
            Source::Cast(_, width) | Source::Slice(_, width, _) => Some(*width as u32),
            // Of a value that has a sign, this is `signed_bit_cast`, whose width the tree has lost.
            Source::Signed(inner) if self.is_signed(inner) => None,
            Source::Paren(inner) | Source::Signed(inner) | Source::Unsigned(inner) => {
                self.width(inner)?
            }
            Source::Unary(Unary::Not | Unary::Neg, inner) | Source::IndexReplace(inner, ..) => {
                self.width(inner)?
            }
            Source::Binary(left, Op::Shl | Op::Shr, _) => self.width(left)?,
            Source::Binary(left, Op::Mul, right) => {
                Some(self.shared_width(left, right)?.unwrap_or(0).max(INDEX_WIDTH))
            }
            Source::Binary(left, op, right) if comparison(op).is_none() => {
                self.shared_width(left, right)?
            }
            _ => Some(1),
        })
    }

    /// The width at which two operands meet. A literal that is too large for the other shows
    /// that both are `usize`s.
    pub(super) fn shared_width(self, left: &Source, right: &Source) -> Result<Option<u32>, Flaw> {
        let widest = self.width(left)?.max(self.width(right)?);
        let needed = [left, right].map(|side| self.integer(side).map_or(0, |it| it.bits() as u32));
        let needed = needed[0].max(needed[1]);
        Ok(widest.map(|width| if needed > width { needed.max(INDEX_WIDTH) } else { width }))
    }

    pub(super) fn is_signed(self, source: &Source) -> bool {
        match source {
            Source::Signal(text) => self.named(text).is_ok_and(|it| it.is_signed),
            Source::Signed(_) => true,
            Source::Paren(inner) | Source::Slice(inner, ..) | Source::Unary(Unary::Neg, inner) => {
                self.is_signed(inner)
            }
            Source::Binary(left, Op::Add | Op::Sub | Op::Mul, right) => {
                self.is_signed(left) || self.is_signed(right)
            }
            _ => false,
        }
    }
}

pub(super) fn comparison(op: &Op) -> Option<Comparison> {
    Some(match op {
        Op::Eq => Comparison::Eq,
        Op::Ne => Comparison::Ne,
        Op::Lt => Comparison::Lt,
        Op::Le => Comparison::Le,
        Op::Gt => Comparison::Gt,
        Op::Ge => Comparison::Ge,
        _ => return None,
    })
}

pub(super) fn operator(op: &Op) -> Option<Operator> {
    Some(match op {
        Op::Add => Operator::Add,
        Op::Sub => Operator::Sub,
        Op::Mul => Operator::Mul,
        Op::BitAnd | Op::LogicalAnd => Operator::And,
        Op::BitOr | Op::LogicalOr => Operator::Or,
        Op::BitXor => Operator::Xor,
        Op::Shl => Operator::Shl,
        Op::Shr => Operator::Shr,
        _ => return None,
    })
}
