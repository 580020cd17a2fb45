//! Writes an expression so that Verilog reads it as Rust did.
//!
//! Verilog widens an expression to its widest part. So every part is written at exactly the
//! width that it has in Rust: a literal is sized, and a change of width is spelt out.

use std::collections::BTreeMap;

use super::nets::{Net, Nets, number};
use crate::netlist::rust::expr::{Comparison, Expr, Exprs, Kind, Operator, Reduction};

/// How tightly Verilog binds each form, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Either,
    Both,
    Bitwise(u8),
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Primary,
}

struct Text {
    text: String,
    binding: Binding,
    /// Whether Verilog takes it to have a sign.
    is_signed: bool,
}

impl Text {
    fn new(text: String, binding: Binding) -> Self {
        Self { text, binding, is_signed: false }
    }

    /// As an operand of something that binds as `outer` does.
    fn inside(self, outer: Binding) -> String {
        // Readers do not know these by heart, though Verilog needs no parentheses.
        let is_unclear = match (outer, self.binding) {
            (Binding::Either, Binding::Both)
            | (Binding::Shift, Binding::Sum | Binding::Product) => true,
            (Binding::Either | Binding::Both, Binding::Bitwise(_)) => true,
            (Binding::Bitwise(_), inner) => inner != outer && inner < Binding::Prefix,
            (Binding::Equality, Binding::Order | Binding::Equality) => true,
            _ => false,
        };
        // `a & &b` is legal, but looks like a slip.
        let is_confusing = (Binding::Either..Binding::Equality).contains(&outer)
            && self.binding == Binding::Prefix
            && self.text.starts_with(['&', '|', '^']);
        if self.binding < outer || is_unclear || is_confusing {
            format!("({})", self.text)
        } else {
            self.text
        }
    }

    /// As one of a list, or before the `:` of a choice.
    fn in_list(self) -> String {
        if self.binding == Binding::Choice { format!("({})", self.text) } else { self.text }
    }

    /// As an operand on the right of an operator that groups from the left.
    fn after(self, outer: Binding) -> String {
        let is_associative = matches!(outer, Binding::Either | Binding::Both | Binding::Bitwise(_));
        if self.binding == outer && !is_associative {
            format!("({})", self.text)
        } else {
            self.inside(outer)
        }
    }

    /// The same text, which Verilog takes to have a sign just if `is_signed`.
    fn with_sign(self, is_signed: bool) -> Self {
        let cast = if is_signed { "$signed" } else { "$unsigned" };
        match self.is_signed == is_signed {
            true => self,
            false => {
                Self { is_signed, ..Self::new(format!("{cast}({})", self.text), Binding::Primary) }
            }
        }
    }
}

/// Writes the expressions of one body.
pub struct Printer<'a> {
    pub exprs: &'a Exprs,
    pub nets: &'a mut Nets,
    /// The net of each signal that the body may read.
    pub signals: &'a BTreeMap<usize, Net>,
    /// The expressions that have a net of their own.
    pub named: BTreeMap<Expr, Net>,
}

impl Printer<'_> {
    /// The text that reads `expr`.
    pub fn text(&mut self, expr: Expr) -> String {
        self.operand(expr, false).text
    }

    /// The text that reads the opposite of the bit `test`.
    pub fn opposite(&mut self, test: Expr) -> String {
        self.inverse(test).text
    }

    /// The text that works `expr` out, even if it has a net.
    pub fn definition(&mut self, expr: Expr) -> String {
        self.expand(expr, false).text
    }

    pub fn net(&self, expr: Expr) -> Option<&Net> {
        match self.exprs[expr].kind {
            Kind::Signal(signal) => self.signals.get(&signal),
            _ => self.named.get(&expr),
        }
    }

    fn operand(&mut self, expr: Expr, is_pattern: bool) -> Text {
        match self.net(expr).cloned() {
            Some(net) => Text {
                is_signed: net.is_signed,
                ..Text::new(self.nets.read(&net, 0, net.width), Binding::Primary)
            },
            None => self.expand(expr, is_pattern),
        }
    }

    /// Bits of `whole`, which has been given a net for that.
    fn bits(&mut self, whole: Expr, offset: u32, width: u32) -> String {
        match self.net(whole).cloned() {
            Some(net) => self.nets.read(&net, offset, width),
            None => self.text(whole),
        }
    }

    fn expand(&mut self, expr: Expr, is_pattern: bool) -> Text {
        let (exprs, width) = (self.exprs, self.exprs.width(expr));
        let primary = match &exprs[expr].kind {
            Kind::Signal(_) => return self.operand(expr, is_pattern),
            Kind::Number(value, Some(label)) => self.nets.parameter(label, value, width),
            Kind::Number(value, None) => number(value, width, is_pattern),
            Kind::Invert(operand) => return self.inverse(*operand),
            Kind::Reduce(Reduction::All, operand) => return self.prefix("&", *operand, false),
            Kind::Reduce(Reduction::Any, operand) => return self.prefix("|", *operand, false),
            Kind::Reduce(Reduction::Parity, operand) => return self.prefix("^", *operand, false),
            Kind::Binary(Operator::Sub, zero, operand) if exprs.is(*zero, 0) => {
                return self.prefix("-", *operand, true);
            }
            Kind::Binary(operator, left, right) => return self.binary(*operator, *left, *right),
            Kind::Compare(how, is_signed, left, right) => {
                return self.compare(*how, *is_signed, [*left, *right]);
            }
            Kind::Slice(whole, offset) => self.bits(*whole, *offset, width),
            Kind::Select(whole, offset) => {
                let (name, offset) = (self.text(*whole), self.operand(*offset, false));
                // Tools differ on the width of a sum in an index, but not on that of an argument.
                let is_plain = offset.binding == Binding::Primary && !offset.is_signed;
                let offset =
                    if is_plain { offset.text } else { format!("$unsigned({})", offset.text) };
                if width == 1 {
                    format!("{name}[{offset}]")
                } else {
                    format!("{name}[{offset} +: {width}]")
                }
            }
            Kind::Join(parts) => {
                let parts = Vec::from_iter(
                    parts.iter().rev().map(|&part| self.operand(part, true).in_list()),
                );
                format!("{{{}}}", parts.join(", "))
            }
            Kind::SignExtend(operand) => match exprs.width(*operand) {
                1 => format!("{{{width}{{{}}}}}", self.text(*operand)),
                own => {
                    let (sign, all) = (self.bits(*operand, own - 1, 1), self.text(*operand));
                    if width == own + 1 {
                        format!("{{{sign}, {all}}}")
                    } else {
                        format!("{{{{{}{{{sign}}}}}, {all}}}", width - own)
                    }
                }
            },
            Kind::If(test, then, otherwise) => return self.choice(*test, *then, *otherwise),
            // A body with the first has been refused, and the second is always a statement.
            Kind::Unassigned(_) | Kind::Case(..) => unreachable!("this has no text of its own"),
        };
        Text::new(primary, Binding::Primary)
    }

    fn inverse(&mut self, operand: Expr) -> Text {
        match self.exprs[operand].kind {
            _ if self.exprs.width(operand) > 1 => self.prefix("~", operand, true),
            _ if self.net(operand).is_some() => self.prefix("!", operand, false),
            Kind::Invert(inner) => self.operand(inner, false),
            Kind::Compare(how, is_signed, left, right) => {
                self.compare(how.opposite(), is_signed, [left, right])
            }
            Kind::Reduce(Reduction::Any, inner) => {
                let zero = number(&0_u8.into(), self.exprs.width(inner), false);
                let inner = self.operand(inner, false).inside(Binding::Equality);
                Text::new(format!("{inner} == {zero}"), Binding::Equality)
            }
            _ => self.prefix("!", operand, false),
        }
    }

    fn prefix(&mut self, symbol: &str, operand: Expr, keeps_sign: bool) -> Text {
        let operand = self.operand(operand, true);
        let is_signed = keeps_sign && operand.is_signed;
        Text {
            is_signed,
            ..Text::new(format!("{symbol}{}", operand.inside(Binding::Primary)), Binding::Prefix)
        }
    }

    fn binary(&mut self, operator: Operator, left: Expr, right: Expr) -> Text {
        let symbol = Operator::ALL.iter().find(|it| it.1 == operator).map_or("", |it| it.0);
        let binding = match operator {
            Operator::And if self.exprs.width(left) == 1 => {
                return self.logical(Binding::Both, [left, right], true);
            }
            Operator::Or if self.exprs.width(left) == 1 => {
                return self.logical(Binding::Either, [left, right], true);
            }
            Operator::Add | Operator::Sub => Binding::Sum,
            Operator::Mul | Operator::Div | Operator::Rem => Binding::Product,
            Operator::Or => Binding::Bitwise(0),
            Operator::Xor => Binding::Bitwise(1),
            Operator::And => Binding::Bitwise(2),
            Operator::Shl | Operator::Shr => Binding::Shift,
        };
        let is_pattern = matches!(binding, Binding::Bitwise(_) | Binding::Shift);
        let mut left = self.operand(left, is_pattern);
        let right = match &self.exprs[right].kind {
            Kind::Number(places, None) if binding == Binding::Shift => {
                Text { is_signed: true, ..Text::new(places.to_string(), Binding::Primary) }
            }
            _ => self.operand(right, is_pattern),
        };
        if matches!(operator, Operator::Div | Operator::Rem) {
            // Its operands would take the sign of whatever stands around it, if they all had one.
            left = left.with_sign(false);
        }
        let is_signed = left.is_signed && (right.is_signed || binding == Binding::Shift);
        let text = format!("{} {symbol} {}", left.inside(binding), right.after(binding));
        Text { text, binding, is_signed }
    }

    /// `&&` or `||`, whose left side is inverted unless `is_plain`.
    fn logical(&mut self, binding: Binding, [left, right]: [Expr; 2], is_plain: bool) -> Text {
        let left = if is_plain { self.operand(left, false) } else { self.inverse(left) };
        let (symbol, right) =
            (if binding == Binding::Both { "&&" } else { "||" }, self.operand(right, false));
        Text::new(format!("{} {symbol} {}", left.inside(binding), right.after(binding)), binding)
    }

    fn compare(&mut self, comparison: Comparison, is_signed: bool, sides: [Expr; 2]) -> Text {
        let symbol = Comparison::ALL.iter().find(|it| it.1 == comparison).map_or("", |it| it.0);
        let is_order = !matches!(comparison, Comparison::Eq | Comparison::Ne);
        let [left, right] =
            sides.map(|side| match (&self.exprs[side].kind, self.exprs.integer(side, true)) {
                (Kind::Number(_, None), Some(value)) if is_signed => {
                    let (sign, size) = (if value < 0.into() { "-" } else { "" }, value.magnitude());
                    Text {
                        is_signed,
                        ..Text::new(
                            format!("{sign}{}'sd{size}", self.exprs.width(side)),
                            Binding::Prefix,
                        )
                    }
                }
                _ => self.operand(side, false),
            });
        // Verilog orders by sign just if both sides have one.
        let is_wrong = is_order && is_signed != (left.is_signed && right.is_signed);
        let [left, right] =
            [left, right].map(|side| if is_wrong { side.with_sign(is_signed) } else { side });
        let binding = if is_order { Binding::Order } else { Binding::Equality };
        Text::new(format!("{} {symbol} {}", left.after(binding), right.after(binding)), binding)
    }

    fn choice(&mut self, test: Expr, then: Expr, otherwise: Expr) -> Text {
        let bit = |side: Expr| match &self.exprs[side].kind {
            Kind::Number(value, None) if self.exprs.width(side) == 1 => Some(value.bit(0)),
            _ => None,
        };
        match (bit(then), bit(otherwise)) {
            (Some(true), _) => self.logical(Binding::Either, [test, otherwise], true),
            (Some(false), _) => self.logical(Binding::Both, [test, otherwise], false),
            (_, Some(true)) => self.logical(Binding::Either, [test, then], false),
            (_, Some(false)) => self.logical(Binding::Both, [test, then], true),
            _ => {
                let [test, then, otherwise] =
                    [test, then, otherwise].map(|it| self.operand(it, false));
                let is_signed = then.is_signed && otherwise.is_signed;
                let [test, then] = [test, then].map(Text::in_list);
                Text {
                    text: format!("{test} ? {then} : {}", otherwise.text),
                    binding: Binding::Choice,
                    is_signed,
                }
            }
        }
    }
}
