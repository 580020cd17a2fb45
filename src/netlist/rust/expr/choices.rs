//! Choices between values, which is what the branches of a body become.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use super::{Comparison, Expr, Exprs, Kind, Operator};

/// Makes one choice, given the value of each branch.
pub type Chooser<'a> = &'a dyn Fn(&mut Exprs, &[Expr]) -> Expr;

impl Exprs {
    /// `a` if the bit `test` is set, or else `b`.
    pub fn choose(&mut self, test: Expr, a: Expr, b: Expr) -> Expr {
        // A branch need not make the same test again.
        let [a, b] = [(a, true), (b, false)].map(|(value, holds)| match self[value].kind {
            Kind::If(inner, a, b) if inner == test => {
                if holds {
                    a
                } else {
                    b
                }
            }
            _ => value,
        });
        let width = self.width(a);
        match self.value(test) {
            Some(_) => {
                if self.is(test, 1) {
                    a
                } else {
                    b
                }
            }
            None if self.are_same(a, b) => a,
            None if width == 1 && self.is(a, 1) && self.is(b, 0) => test,
            None if width == 1 && self.is(a, 0) && self.is(b, 1) => self.invert(test),
            None if let Kind::If(inner, value, rest) = self[a].kind
                && rest == b
                && !self.names.get(&a).is_some_and(|name| name.is_own) =>
            {
                let both = self.binary(Operator::And, test, inner);
                self.choose(both, value, b)
            }
            None => self.add(
                Kind::If(test, a, b),
                width,
                self[a].most.clone().max(self[b].most.clone()),
            ),
        }
    }

    /// The value of the arm that lists `subject`, or else `default`. No number is listed twice.
    pub fn case(&mut self, subject: Expr, arms: Vec<(Vec<Expr>, Expr)>, default: Expr) -> Expr {
        let width = self.width(default);
        let is_identity = self.value(default) == Some(&self[subject].most)
            && self[subject].most == arms.len().into()
            && arms
                .iter()
                .all(|(labels, value)| labels.iter().all(|&it| self.are_same(it, *value)))
            && arms.iter().all(|arm| !self.are_same(arm.1, default));
        if is_identity {
            return self.resize(subject, width, false);
        }
        let (mut merged, mut places) = (Vec::<(Vec<Expr>, Expr)>::new(), BTreeMap::new());
        for (labels, value) in arms.into_iter().filter(|arm| !self.are_same(arm.1, default)) {
            let place = *places.entry(value).or_insert(merged.len());
            merged.resize(merged.len().max(place + 1), (Vec::new(), value));
            merged[place].0.extend(labels);
        }
        match &merged[..] {
            [] => default,
            [(labels, value)] if labels.len() == 1 => {
                let test = self.compare(Comparison::Eq, false, subject, labels[0]);
                self.choose(test, *value, default)
            }
            _ => {
                let values = merged.iter().map(|arm| arm.1).chain([default]);
                let most =
                    values.map(|value| &self[value].most).max().cloned().unwrap_or(BigUint::ZERO);
                self.add(Kind::Case(subject, merged, default), width, most)
            }
        }
    }

    /// The choice between `values`, made for each field apart if the branches set only some.
    /// Then a field that a branch leaves alone needs no multiplexer, and hides no latch.
    pub fn choose_by_fields(&mut self, values: &[Expr], chooser: Chooser) -> Expr {
        let mut ends = BTreeSet::new();
        for &value in values {
            if let Kind::Join(parts) = &self[value].kind {
                ends.extend(parts.iter().scan(0, |end, &part| {
                    *end += self.width(part);
                    Some(*end)
                }));
            }
        }
        let (mut fields, mut start) = (Vec::new(), 0);
        for end in ends {
            let field = values.iter().map(|&value| self.slice(value, start, end - start));
            fields.push(field.collect::<Vec<_>>());
            start = end;
        }
        let is_untouched = |field: &Vec<Expr>| {
            self.value(field[0]).is_none() && field.iter().all(|&value| value == field[0])
        };
        let has_gap = values.iter().any(|&value| self[value].unassigned.is_some());
        if fields.is_empty() || !(has_gap || fields.iter().any(is_untouched)) {
            return chooser(self, values);
        }
        // Neighbours that both differ between the branches are chosen together.
        let runs = fields.chunk_by(|a, b| !has_gap && !is_untouched(a) && !is_untouched(b));
        let runs: Vec<_> = runs.collect();
        let parts: Vec<Expr> = (runs.into_iter())
            .map(|run| {
                let branch = |index| self.join(run.iter().map(|field| field[index]));
                let run: Vec<Expr> = (0..values.len()).map(branch).collect();
                chooser(self, &run)
            })
            .collect();
        self.join(parts)
    }
}
