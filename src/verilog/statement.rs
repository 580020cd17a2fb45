//! Writes a choice between values as `if` and `case` statements.
//!
//! Each way through assigns its target at most once. So a combinational block never gives a
//! passing value, which could set two blocks that read each other going for ever.

use super::expression::Printer;
use super::layout::{LINE, enclosed, fill, indented, wrapped};
use super::nets::word;
use super::wires::has_case;
use crate::netlist::rust::expr::{Expr, Kind};

/// What a statement assigns.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// As in `count <=`.
    pub assignment: &'a str,
    /// A register's own signal. Where that is the value, nothing is assigned.
    pub register: Option<usize>,
}

impl Printer<'_> {
    /// The statement that assigns `value`. It is empty if the register only ever holds.
    pub fn statement(&mut self, target: Target, value: Expr) -> Vec<String> {
        match self.net(value) {
            _ if self.holds(target, value) => Vec::new(),
            Some(_) => wrapped(&format!("{} {};", target.assignment, self.text(value))),
            None => self.defining_statement(target, value),
        }
    }

    /// The same, which works `value` out even if that has a net.
    pub fn defining_statement(&mut self, target: Target, value: Expr) -> Vec<String> {
        let exprs = self.exprs;
        match &exprs[value].kind {
            Kind::If(test, then, otherwise) if !self.is_gate(target, value) => {
                self.conditional(target, *test, [*then, *otherwise])
            }
            Kind::Case(subject, arms, default) => self.case(target, *subject, arms, *default),
            _ => wrapped(&format!("{} {};", target.assignment, self.definition(value))),
        }
    }

    /// Whether `value` is a choice that reads best as `&&` and `||`.
    fn is_gate(&self, target: Target, value: Expr) -> bool {
        let has_number =
            self.exprs[value].kind.operands().iter().any(|&it| self.exprs.value(it).is_some());
        target.register.is_none()
            && self.exprs.width(value) == 1
            && has_number
            && !has_case(self, value)
    }

    fn holds(&self, target: Target, value: Expr) -> bool {
        target.register.is_some_and(|signal| self.exprs[value].kind == Kind::Signal(signal))
    }

    fn conditional(
        &mut self,
        target: Target,
        test: Expr,
        [then, otherwise]: [Expr; 2],
    ) -> Vec<String> {
        let (test, then, otherwise) = match self.holds(target, then) {
            true => (self.opposite(test), otherwise, then),
            false => (self.text(test), then, otherwise),
        };
        let (then, mut otherwise) =
            (self.statement(target, then), self.statement(target, otherwise));
        let mut lines = under(&format!("if ({test})"), then);
        match otherwise.first_mut() {
            Some(first) if first.starts_with("if (") || first.starts_with("case (") => {
                first.insert_str(0, "else ")
            }
            Some(_) => otherwise = under("else", otherwise),
            None => {}
        }
        if let (Some("end"), Some(first)) =
            (lines.last().map(String::as_str), otherwise.first_mut())
        {
            first.insert_str(0, "end ");
            lines.pop();
        }
        [lines, otherwise].concat()
    }

    fn case(
        &mut self,
        target: Target,
        subject: Expr,
        arms: &[(Vec<Expr>, Expr)],
        default: Expr,
    ) -> Vec<String> {
        let exprs = self.exprs;
        let is_entry = |value: Expr| matches!(exprs[value].kind, Kind::Number(_, None));
        let entry = |value: Expr| word(&exprs[value].most, exprs.width(value));
        let is_table = arms.len() > 8 && arms.iter().all(|arm| is_entry(arm.1) && arm.0.len() <= 8);
        let mut lines = Vec::new();
        for (labels, value) in arms {
            let labels = Vec::from_iter(labels.iter().map(|&label| self.text(label))).join(", ");
            lines.extend(match is_table {
                true => vec![format!("{labels}: {} {};", target.assignment, entry(*value))],
                false => under(&format!("{labels}:"), self.statement(target, *value)),
            });
        }
        let mut lines = if is_table { fill(lines, LINE - 8) } else { lines };
        lines.extend(match is_table && is_entry(default) {
            true => vec![format!("default: {} {};", target.assignment, entry(default))],
            false => under("default:", self.statement(target, default)),
        });
        enclosed(&format!("case ({})", self.text(subject)), lines, "endcase")
    }
}

/// `statement` after an `if`, an `else`, an `always` or a label.
pub fn under(head: &str, statement: Vec<String>) -> Vec<String> {
    let is_if = statement.first().is_some_and(|first| first.starts_with("if ("));
    match &statement[..] {
        [] => wrapped(&format!("{head} ;")),
        // An `else` would go with the inner `if`.
        _ if is_if && head.starts_with("if (") => {
            enclosed(&format!("{head} begin"), statement, "end")
        }
        [only] if head.len() + only.len() < LINE - 12 => vec![format!("{head} {only}")],
        [first, rest @ ..] if head.starts_with("always") && first.starts_with("case (") => {
            [&[format!("{head} {first}")], rest].concat()
        }
        _ => [wrapped(head), indented(statement)].concat(),
    }
}
