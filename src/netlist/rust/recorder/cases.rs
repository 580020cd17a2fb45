//! A `match` on one unsigned value, as a `case` or as tests of ranges.

use std::collections::BTreeSet;
use std::ops::Range;

use num_bigint::BigInt;

use super::patterns::Entry;
use super::{Flow, Pattern, Recorder, left};
use crate::netlist::rust::expr::{Comparison, Expr, Kind, Operator};
use crate::netlist::rust::hierarchy::wrap;
use crate::netlist::rust::value::{Ty, Value};

/// An arm that takes more values than this compares with their ends, and does not list them.
const MOST_LABELS: u32 = 8;

/// Values that a pattern takes.
#[derive(Clone)]
pub struct Span {
    values: Range<BigInt>,
    /// The number, if it is one that has a name.
    constant: Option<Expr>,
}

impl Recorder {
    /// Sorts the values of `subject` by the entries that they reach. `spans` are those of each
    /// entry.
    pub(super) fn by_value(
        &self,
        subject: Expr,
        ty: &Ty,
        entries: &[Entry],
        spans: &[Vec<Span>],
    ) -> Flow<Value> {
        let reached = |value: &BigInt| {
            let takes =
                |index: &usize| spans[*index].iter().any(|span| span.values.contains(value));
            let mut all: Vec<usize> = (0..entries.len()).filter(takes).collect();
            all.truncate(
                all.iter()
                    .position(|&it| entries[it].guard.is_none())
                    .map_or(all.len(), |it| it + 1),
            );
            all
        };
        let run = |chain: &[usize]| {
            self.in_turn(&Vec::from_iter(chain.iter().map(|&it| &entries[it])), false)
        };
        if let Some(value) = { self.exprs().integer(subject, false) } {
            return run(&reached(&value));
        }
        let subject = if ty.is_integer() { self.exprs().trimmed(subject) } else { subject };
        let codes = BigInt::from(self.exprs()[subject].most.clone()) + 1_u8;
        let end = if let Ty::Enum(it) = ty {
            codes.clone().min(it.1.len().into())
        } else {
            codes.clone()
        };

        let all = || spans.iter().flatten();
        let edges = all().flat_map(|span| [span.values.start.clone(), span.values.end.clone()]);
        let edges = edges.filter(|edge| (BigInt::ZERO..end.clone()).contains(edge));
        let edges = Vec::from_iter(BTreeSet::from_iter(edges.chain([BigInt::ZERO, end.clone()])));
        let mut groups: Vec<(Vec<usize>, Vec<Range<BigInt>>)> = Vec::new();
        for pair in edges.windows(2) {
            let (chain, values) = (reached(&pair[0]), pair[0].clone()..pair[1].clone());
            match groups.iter_mut().find(|group| group.0 == chain) {
                Some(group) => group.1.push(values),
                None => groups.push((chain, vec![values])),
            }
        }
        groups.sort_by(|a, b| (a.0.first(), a.0.last()).cmp(&(b.0.first(), b.0.last())));
        // A code that is no variant's goes where `_` says, even if every variant has an arm.
        let spare = reached(&(BigInt::from(1_u8) << ty.width()));
        let is_complete = end < codes && !spare.is_empty() && groups.iter().all(|it| it.0 != spare);
        groups.extend(is_complete.then_some((spare.clone(), Vec::new())));
        groups.sort_by_key(|group| group.0 == spare);

        let listed = &groups[..groups.len() - 1];
        let size =
            |ranges: &[Range<BigInt>]| ranges.iter().map(|it| &it.end - &it.start).sum::<BigInt>();
        if !matches!(ty, Ty::Enum(_))
            && listed.iter().any(|group| size(&group.1) > MOST_LABELS.into())
        {
            return self.by_range(subject, &groups, &run);
        }
        let label = |value: BigInt| {
            let exprs = &mut *self.exprs();
            let named =
                all().find(|span| span.values.start == value).and_then(|span| span.constant);
            let number = named.unwrap_or_else(|| ty.number(exprs, value.into_parts().1, None));
            exprs.resize(number, exprs.width(subject), false)
        };
        let each = |range: &Range<BigInt>| {
            let (end, next) = (range.end.clone(), |value: &BigInt| Some(value + 1_u8));
            std::iter::successors(Some(range.start.clone()), next).take_while(move |it| *it < end)
        };
        let labels = listed.iter().map(|group| group.1.iter().flat_map(each).map(label).collect());
        self.case(subject, &labels.collect::<Vec<_>>(), is_complete, &|index| run(&groups[index].0))
    }

    fn by_range(
        &self,
        subject: Expr,
        groups: &[(Vec<usize>, Vec<Range<BigInt>>)],
        run: &dyn Fn(&[usize]) -> Flow<Value>,
    ) -> Flow<Value> {
        let [(chain, ranges), others @ ..] = groups else { return left() };
        let mut exprs = self.exprs();
        let mut tests = Vec::new();
        for range in ranges {
            let width = exprs.width(subject);
            let [low, high] = [range.start.clone(), &range.end - 1_u8]
                .map(|it| exprs.number(wrap(&it, width), width));
            let ends = match low == high {
                true => vec![(Comparison::Eq, low)],
                false => vec![(Comparison::Ge, low), (Comparison::Le, high)],
            };
            let ends = Vec::from_iter(
                ends.into_iter().map(|(how, end)| exprs.compare(how, false, subject, end)),
            );
            tests.push(exprs.fold(Operator::And, ends));
        }
        tests.push(exprs.number(others.is_empty(), 1));
        let test = exprs.fold(Operator::Or, tests);
        drop(exprs);
        self.branch(test, &|| run(chain), &|| self.by_range(subject, others, run))
    }

    /// The values that `pattern` takes, if `subject` is one number that is never negative.
    pub(super) fn spans(&self, pattern: &Pattern, subject: &Value) -> Option<Vec<Span>> {
        let Value::Bus(expr, ty) = subject else { return None };
        let may_be_negative =
            ty.is_signed() && self.exprs()[*expr].most.bits() == u64::from(ty.width());
        let number = |literal| {
            let expr = self
                .literal(literal, subject)
                .ok()
                .and_then(|it| self.bus(self.wire::<()>(it)).ok())?
                .0;
            Some((self.exprs().integer(expr, ty.is_signed())?, expr))
        };
        // An open end lies beyond every code, so that only a pattern with no end takes them all.
        let beyond = (BigInt::from(1_u8) << ty.width()) + 1_u8;
        let span = |values| Some(vec![Span { values, constant: None }]);
        match pattern {
            _ if may_be_negative => None,
            Pattern::Any => span(BigInt::ZERO..beyond),
            Pattern::Bind(_, inner) => self.spans(inner, subject),
            Pattern::Equal(literal) => {
                let (value, expr) = number(literal)?;
                let constant =
                    matches!(self.exprs()[expr].kind, Kind::Number(_, Some(_))).then_some(expr);
                Some(vec![Span { values: value.clone()..value + 1_u8, constant }])
            }
            Pattern::Range { start, end, is_closed } => {
                let start = start.as_ref().map_or(Some(BigInt::ZERO), |it| Some(number(it)?.0))?;
                let end = end
                    .as_ref()
                    .map_or(Some(beyond), |it| Some(number(it)?.0 + u8::from(*is_closed)))?;
                span(start..end)
            }
            Pattern::Either(cases) => Some(
                cases
                    .iter()
                    .map(|case| self.spans(case, subject))
                    .collect::<Option<Vec<_>>>()?
                    .concat(),
            ),
            Pattern::Rest | Pattern::List(_) | Pattern::Fields(_) => None,
        }
    }
}
