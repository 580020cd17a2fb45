//! Writes a typed expression so that Verilog reads it as Rust did.
//!
//! Verilog widens an expression to its widest part. So every part is written at exactly the
//! width that it has in Rust: a literal is sized, and a change of width is spelt out.

use num_bigint::BigUint;

use crate::netlist::rust::tree::{Comparison, Expr, Kind, Name, Operator, Reduction};

/// How tightly Verilog binds each form, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Either,
    Both,
    Or,
    Xor,
    And,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Primary,
}

/// Writes the expressions of one module.
#[derive(Default)]
pub struct Printer {
    /// Children's ports that the module does not declare, each with the port that it is linked to.
    pub aliases: Vec<(usize, String)>,
    /// The width of each variable made so far for a value that had to have a name.
    pub parts: Vec<u32>,
    /// What to assign to those before the statement that is being written.
    pub pending: Vec<(String, String)>,
}

/// No field starts with an underscore, since rust-hdl passes over those.
pub fn part_name(index: usize) -> String {
    format!("_part{}", index + 1)
}

/// `name[7:4]`, or as little of that as is needed.
pub fn bits_of(name: &str, whole: u32, offset: u32, width: u32) -> String {
    match width {
        _ if width == whole => name.to_owned(),
        1 => format!("{name}[{offset}]"),
        _ => format!("{name}[{}:{offset}]", offset + width - 1),
    }
}

pub fn number(value: &BigUint, width: u32) -> String {
    match value {
        _ if width == 1 => format!("1'b{value}"),
        _ if *value < BigUint::from(16_u8) => format!("{width}'d{value}"),
        _ => format!("{width}'h{value:x}"),
    }
}

impl Printer {
    pub fn text(&mut self, expr: &Expr) -> String {
        self.print(expr).0
    }

    fn name(&self, name: &Name) -> String {
        let alias = self.aliases.iter().find(|alias| alias.0 == name.signal);
        alias.map_or(&name.text, |alias| &alias.1).clone()
    }

    fn print(&mut self, expr: &Expr) -> (String, Binding) {
        let primary = match &expr.kind {
            Kind::Signal(name) => self.name(name),
            Kind::Variant(_, name) => name.clone(),
            Kind::Number(value) if expr.signed => {
                let is_negative = value.bit(u64::from(expr.width) - 1);
                let size = if is_negative {
                    (BigUint::from(1_u8) << expr.width) - value
                } else {
                    value.clone()
                };
                let (sign, binding) =
                    if is_negative { ("-", Binding::Prefix) } else { ("", Binding::Primary) };
                return (format!("{sign}{}'sd{size}", expr.width), binding);
            }
            Kind::Number(value) => number(value, expr.width),
            Kind::Invert(operand) => {
                return self.prefix(if expr.width == 1 { "!" } else { "~" }, operand);
            }
            Kind::Negate(operand) => return self.prefix("-", operand),
            Kind::Reduce(Reduction::All, operand) => return self.prefix("&", operand),
            Kind::Reduce(Reduction::Any, operand) => return self.prefix("|", operand),
            Kind::Reduce(Reduction::Parity, operand) => return self.prefix("^", operand),
            Kind::Binary(operator, left, right) => return self.binary(*operator, left, right),
            Kind::Compare(comparison, left, right) => {
                return self.compare(*comparison, left, right);
            }
            Kind::Slice(whole, offset) => {
                bits_of(&self.named(whole), whole.width, *offset, expr.width)
            }
            Kind::Bit(whole, _) if whole.width == 1 => return self.print(whole),
            Kind::Bit(whole, index) => {
                let (name, text) = (self.named(whole), self.text(index));
                // Tools differ on the width of a sum in an index, but not on that of an argument.
                let is_plain = !is_signed(index)
                    && !matches!(index.kind, Kind::Binary(..) | Kind::Invert(_) | Kind::Negate(_));
                if is_plain {
                    format!("{name}[{text}]")
                } else {
                    format!("{name}[$unsigned({text})]")
                }
            }
            Kind::Join(parts) => {
                let parts: Vec<String> = parts.iter().rev().map(|part| self.sized(part)).collect();
                format!("{{{}}}", parts.join(", "))
            }
            Kind::SignExtend(operand) => {
                let name = self.named(operand);
                let sign = bits_of(&name, operand.width, operand.width - 1, 1);
                format!("{{{{{}{{{sign}}}}}, {name}}}", expr.width - operand.width)
            }
        };
        (primary, Binding::Primary)
    }

    /// Like `text`, but a variant is a number, since its name is 32 bits wide.
    fn sized(&mut self, expr: &Expr) -> String {
        expr.value().map_or_else(|| self.text(expr), |value| number(&value, expr.width))
    }

    /// A name for `expr`, since Verilog can pick bits only from a name.
    fn named(&mut self, expr: &Expr) -> String {
        let text = self.text(expr);
        if matches!(expr.kind, Kind::Signal(_)) {
            return text;
        }
        if let Some((name, _)) = self.pending.iter().find(|pending| pending.1 == text) {
            return name.clone();
        }
        let name = part_name(self.parts.len());
        self.parts.push(expr.width);
        self.pending.push((name.clone(), text));
        name
    }

    fn prefix(&mut self, symbol: &str, operand: &Expr) -> (String, Binding) {
        let text = match self.print(operand) {
            (text, Binding::Primary) => format!("{symbol}{text}"),
            (text, _) => format!("{symbol}({text})"),
        };
        (text, Binding::Prefix)
    }

    /// An operand of an operator that binds as `outer` does, and groups from the left.
    fn operand(&mut self, expr: &Expr, outer: Binding, is_right: bool) -> String {
        let (text, binding) = self.print(expr);
        let is_loose = binding < outer || (is_right && binding == outer);
        // `a & &b` is legal, but looks like a slip.
        let is_confusing = matches!(expr.kind, Kind::Reduce(..))
            && matches!(outer, Binding::Or | Binding::Xor | Binding::And);
        if is_loose || is_confusing || (expr.grouped && binding < Binding::Prefix) {
            format!("({text})")
        } else {
            text
        }
    }

    fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr) -> (String, Binding) {
        let (symbol, binding) = match operator {
            Operator::Add => ("+", Binding::Sum),
            Operator::Sub => ("-", Binding::Sum),
            Operator::Mul => ("*", Binding::Product),
            Operator::And => ("&", Binding::And),
            Operator::Or => ("|", Binding::Or),
            Operator::Xor => ("^", Binding::Xor),
            Operator::Shl => ("<<", Binding::Shift),
            Operator::Shr => (">>", Binding::Shift),
            Operator::Both => ("&&", Binding::Both),
            Operator::Either => ("||", Binding::Either),
        };
        let left = self.operand(left, binding, false);
        let right = match right.value() {
            Some(places) if binding == Binding::Shift => {
                places.min(i32::MAX.cast_unsigned().into()).to_string()
            }
            _ => self.operand(right, binding, true),
        };
        (format!("{left} {symbol} {right}"), binding)
    }

    fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> (String, Binding) {
        let (symbol, binding) = match comparison {
            Comparison::Eq => ("==", Binding::Equality),
            Comparison::Ne => ("!=", Binding::Equality),
            Comparison::Lt => ("<", Binding::Order),
            Comparison::Le => ("<=", Binding::Order),
            Comparison::Gt => (">", Binding::Order),
            Comparison::Ge => (">=", Binding::Order),
        };
        // Verilog orders by sign only if both sides have one.
        let is_wrong =
            binding == Binding::Order && left.signed != (is_signed(left) && is_signed(right));
        let [left, right] =
            [(left, false), (right, true)].map(|(side, is_right)| match side.signed {
                true if is_wrong && !is_signed(side) => format!("$signed({})", self.text(side)),
                false if is_wrong => format!("$unsigned({})", self.text(side)),
                _ => self.operand(side, binding, is_right),
            });
        (format!("{left} {symbol} {right}"), binding)
    }
}

/// Whether Verilog takes the text of `expr` to have a sign.
fn is_signed(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Signal(name) => name.signed,
        Kind::Number(_) => expr.signed,
        Kind::Invert(_) if expr.width == 1 => false,
        Kind::Invert(operand) | Kind::Negate(operand) => is_signed(operand),
        Kind::Binary(Operator::Both | Operator::Either, ..) => false,
        Kind::Binary(Operator::Shl | Operator::Shr, left, _) => is_signed(left),
        Kind::Binary(_, left, right) => is_signed(left) && is_signed(right),
        _ => false,
    }
}
