//! Runs the statements of a syntax tree on the recorder.

use num_bigint::BigUint;
use rust_hdl::core::ast::{
    VerilogBlockOrConditional as Otherwise, VerilogConditional, VerilogExpression as Source,
    VerilogLink, VerilogMatch, VerilogStatement,
};

use super::expressions::Expressions;
use super::names::{Names, USE_A_FIELD, spell};
use crate::netlist::rust::Flaw;
use crate::netlist::rust::hierarchy::literal;
use crate::netlist::rust::recorder::{Arm, Flow, Literal, Pattern, Wire};
use crate::netlist::rust::value::{Ty, Value};

pub(super) fn read(names: &Names, source: &[VerilogStatement]) -> Flow<()> {
    Expressions { names, counters: &[] }.block(source).map(drop)
}

impl Expressions<'_> {
    fn block(self, source: &[VerilogStatement]) -> Flow<Value> {
        for statement in source {
            match statement {
                VerilogStatement::Assignment(target, value) => self.assign(target, None, value)?,
                VerilogStatement::SliceAssignment { base, width, offset, replacement } => {
                    self.assign(base, Some((offset, *width as u32)), replacement)?;
                }
                VerilogStatement::If(conditional) => _ = self.conditional(conditional)?,
                VerilogStatement::Match(source) => _ = self.choice(source)?,
                VerilogStatement::Loop(source) => {
                    let [from, to] = [&source.from, &source.to]
                        .map(|end| i64::try_from(literal(end).0).unwrap_or_default());
                    for turn in from..to {
                        let counters = [self.counters, &[(source.index.clone(), turn)]].concat();
                        Expressions { counters: &counters, ..self }.block(&source.block)?;
                    }
                }
                VerilogStatement::Comment(_) => {}
                VerilogStatement::Link(links) => links.iter().try_for_each(|it| self.link(it))?,
                VerilogStatement::Macro(inner) => _ = self.block(inner)?,
            }
        }
        Ok(Value::unit())
    }

    fn assign(self, target: &Source, field: Option<(&Source, u32)>, value: &Source) -> Flow<()> {
        let Source::Signal(text) = target else {
            let what = "`update` assigns to what is not a signal";
            return Err(Flaw::new(what, "assign to a signal's `next`").into());
        };
        let (recorder, target) = (self.names.recorder, self.names.signal(text, self.counters)?);
        let (offset, width) = match field {
            Some((Source::Literal(offset), width)) => {
                (u32::try_from(literal(offset).0).unwrap_or(0), width)
            }
            _ => (0, recorder.ports[&target].ty.width()),
        };
        recorder.write_signal(target, offset, self.at(value, width)?)
    }

    fn conditional(self, source: &VerilogConditional) -> Flow<Value> {
        let otherwise = match &source.otherwise {
            Otherwise::Block(block) => block.as_slice(),
            Otherwise::Conditional(inner) => std::slice::from_ref(&**inner),
            Otherwise::None => &[],
        };
        let test = self.at(&source.test, 1)?;
        self.names.recorder.branch(test, &|| self.block(&source.then), &|| self.block(otherwise))
    }

    fn choice(self, source: &VerilogMatch) -> Flow<Value> {
        let (recorder, subject) = (self.names.recorder, self.index(&source.test)?);
        let mut ty =
            Ty::Integer { width: recorder.exprs().width(subject).max(u64::BITS), is_signed: false };
        let mut patterns = Vec::new();
        for case in &source.cases {
            let text = &case.condition;
            let is_binding =
                text.starts_with(|c: char| c.is_lowercase() || c == '_') && !text.contains('$');
            patterns.push(match (number(text), self.names.variant(text)) {
                (Some(size), _) => Pattern::Equal(Literal::Number { size, is_negative: false }),
                (_, Some((variant, own))) => {
                    ty = own.clone();
                    Pattern::Equal(Literal::Constant(recorder.wire(Value::Bus(variant, own))))
                }
                _ if is_binding => Pattern::Any,
                _ => {
                    let what = format!(
                        "the pattern `{}` is not a number or a variant",
                        text.replace('$', "::")
                    );
                    return Err(Flaw::new(what, USE_A_FIELD).into());
                }
            });
        }
        let bodies =
            Vec::from_iter(source.cases.iter().map(|case| {
                move |_: &[Wire<()>]| Ok(recorder.wire::<()>(self.block(&case.block)?))
            }));
        let arms =
            Vec::from_iter(patterns.into_iter().zip(&bodies).map(|(it, body)| Arm::new(it, body)));
        let subject = recorder.exprs().resize(subject, ty.width(), false);
        recorder.select(&Value::Bus(subject, ty), &arms)
    }

    fn link(self, link: &VerilogLink) -> Flow<()> {
        let (VerilogLink::Forward(ends)
        | VerilogLink::Backward(ends)
        | VerilogLink::Bidirectional(ends)) = link;
        let end = |side: &str| {
            let (side, own) = (spell(side, self.counters)?, spell(&ends.my_name, self.counters)?);
            self.names.signal(format!("{side}${own}").trim_end_matches('$'), &[])
        };
        let (recorder, owner, other) =
            (self.names.recorder, end(&ends.owner_name)?, end(&ends.other_name)?);
        match link {
            VerilogLink::Forward(_) => recorder.write_signal(other, 0, self.names.read(owner).expr),
            VerilogLink::Backward(_) => {
                recorder.write_signal(owner, 0, self.names.read(other).expr)
            }
            VerilogLink::Bidirectional(_) => recorder.join_signals(owner, other),
        }
    }
}

/// A Rust literal, such as `true`, `12`, `0b01_10` or `0xF_usize`.
fn number(text: &str) -> Option<u128> {
    if let Ok(truth) = text.parse::<bool>() {
        return Some(truth.into());
    }
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text),
    };
    let digits = digits.split(['u', 'i']).next()?.replace('_', "");
    BigUint::parse_bytes(digits.as_bytes(), radix)?.try_into().ok()
}
