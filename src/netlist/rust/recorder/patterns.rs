//! `match`. On one unsigned value it becomes a `case`, and on anything else a chain of `if`s.

use num_bigint::BigInt;

use super::{Flow, Recorder, Wire, left, typed};
use crate::netlist::rust::expr::{Comparison, Expr, Operator};
use crate::netlist::rust::hierarchy::wrap;
use crate::netlist::rust::value::{Ty, Value};

pub enum Literal {
    Number { size: u128, is_negative: bool },
    Constant(Wire<()>),
}

pub enum Pattern {
    Any,
    /// `..`, in a `List`.
    Rest,
    /// Binds the name that has this index.
    Bind(usize, Box<Pattern>),
    Equal(Literal),
    Range {
        start: Option<Literal>,
        end: Option<Literal>,
        is_closed: bool,
    },
    Either(Vec<Pattern>),
    List(Vec<Pattern>),
    Fields(Vec<(&'static str, Pattern)>),
}

/// A guard or an arm's body. It takes the values that the pattern has bound.
type Bound<'a, T> = &'a dyn Fn(&[Wire<()>]) -> Flow<Wire<T>>;

/// An arm's pattern, its guard and its body, whatever the type of that.
type UntypedArm<'a> = (&'a Pattern, Option<Bound<'a, bool>>, Bound<'a, ()>);

pub struct Arm<'a, T> {
    pattern: Pattern,
    guard: Option<Bound<'a, bool>>,
    body: Bound<'a, T>,
}

impl<'a, T> Arm<'a, T> {
    pub fn new(pattern: Pattern, body: Bound<'a, T>) -> Self {
        Self { pattern, guard: None, body }
    }

    pub fn guarded(self, guard: Bound<'a, bool>) -> Self {
        Self { guard: Some(guard), ..self }
    }
}

/// One way in which a pattern matches: the test for it, and each name's index and value.
#[derive(Clone)]
struct Match {
    test: Expr,
    bindings: Vec<(usize, Value)>,
}

/// An arm, and a way into it.
pub struct Entry<'a> {
    test: Expr,
    bound: Vec<Wire<()>>,
    pub guard: Option<Bound<'a, bool>>,
    body: Bound<'a, ()>,
}

impl Recorder {
    /// A `match`.
    #[track_caller]
    #[inline(never)]
    pub fn choose<S, T>(&self, subject: Wire<S>, arms: &[Arm<T>]) -> Flow<Wire<T>> {
        self.mark();
        Ok(self.wire(self.select(&self.value(subject), arms)?))
    }

    pub(in crate::netlist::rust) fn select<T>(
        &self,
        subject: &Value,
        arms: &[Arm<T>],
    ) -> Flow<Value> {
        let bodies: Vec<_> =
            arms.iter().map(|arm| |bound: &[Wire<()>]| (arm.body)(bound).map(super::any)).collect();
        let arms = arms
            .iter()
            .zip(&bodies)
            .map(|(arm, body)| (&arm.pattern, arm.guard, body as Bound<()>));
        self.select_arm(subject, &arms.collect::<Vec<_>>())
    }

    /// The values that the pattern of a `let` binds.
    #[track_caller]
    #[inline(never)]
    pub fn destructure<S>(&self, subject: Wire<S>, pattern: &Pattern) -> Flow<Vec<Wire<()>>> {
        self.mark();
        let collect = |bound: &[Wire<()>]| self.list(bound, typed(|| ()));
        let bound = self.select_arm(&self.value(subject), &[(pattern, None, &collect)])?;
        Ok(self.elements_of(&bound)?.into_iter().map(|value| self.wire(value)).collect())
    }

    fn select_arm(&self, subject: &Value, arms: &[UntypedArm]) -> Flow<Value> {
        let (mut entries, mut spans) = (Vec::new(), Some(Vec::new()));
        for &(pattern, guard, body) in arms {
            let matches = self.matches(pattern, subject)?;
            let own = self.spans(pattern, subject).filter(|_| matches.len() == 1);
            spans = spans.zip(own).map(|(before, own)| [before, vec![own]].concat());
            for Match { test, mut bindings } in matches {
                bindings.sort_by_key(|binding| binding.0);
                let bound = bindings.into_iter().map(|binding| self.wire(binding.1)).collect();
                entries.push(Entry { test, bound, guard, body });
            }
        }
        match (subject, spans) {
            (Value::Bus(subject, ty), Some(spans)) => self.by_value(*subject, ty, &entries, &spans),
            _ => self.in_turn(&entries.iter().collect::<Vec<_>>(), true),
        }
    }

    /// Takes the first of `entries` that matches, or if they are not `tested`, whose guard holds.
    pub(super) fn in_turn(&self, entries: &[&Entry], tested: bool) -> Flow<Value> {
        let [entry, others @ ..] = entries else { return left() };
        // rustc has seen to it that some arm with no guard is taken.
        let is_last = entry.guard.is_none() && others.iter().all(|other| other.guard.is_some());
        let test = if tested && !is_last { entry.test } else { self.exprs().number(true, 1) };
        let test = match entry.guard {
            Some(guard) => {
                self.bus(
                    self.both(self.wire(Value::Bus(test, Ty::BOOL)), &|| guard(&entry.bound))?,
                )?
                .0
            }
            None => test,
        };
        self.branch(test, &|| Ok(self.value((entry.body)(&entry.bound)?)), &|| {
            self.in_turn(others, tested)
        })
    }

    /// A pattern's value, with the type of `subject`.
    pub(super) fn literal(&self, literal: &Literal, subject: &Value) -> Flow<Value> {
        Ok(match *literal {
            Literal::Constant(wire) => self.value(wire),
            Literal::Number { size, is_negative } => {
                let ty = self.bus(self.wire::<()>(subject.clone()))?.1;
                let value = BigInt::from(size) * if is_negative { -1 } else { 1 };
                Value::Bus(self.exprs().number(wrap(&value, ty.width()), ty.width()), ty)
            }
        })
    }

    /// The ways in which `pattern` matches `subject`, in the order in which Rust tries them.
    fn matches(&self, pattern: &Pattern, subject: &Value) -> Flow<Vec<Match>> {
        let plain = |test| Ok(vec![Match { test, bindings: Vec::new() }]);
        let compare = |how, literal| self.compare(how, subject, &self.literal(literal, subject)?);
        let parts: Vec<(&Pattern, Value)> = match pattern {
            Pattern::Any | Pattern::Rest => Vec::new(),
            Pattern::Equal(literal) => return plain(compare(Comparison::Eq, literal)?),
            Pattern::Range { start, end, is_closed } => {
                let below = if *is_closed { Comparison::Le } else { Comparison::Lt };
                let ends = start
                    .iter()
                    .map(|it| compare(Comparison::Ge, it))
                    .chain(end.iter().map(|it| compare(below, it)));
                let ends = ends.collect::<Flow<Vec<_>>>()?;
                return plain(self.exprs().fold(Operator::And, ends));
            }
            Pattern::Bind(index, inner) => {
                let mut matches = self.matches(inner, subject)?;
                matches.iter_mut().for_each(|it| it.bindings.push((*index, subject.clone())));
                return Ok(matches);
            }
            Pattern::Either(cases) => {
                let matches = cases.iter().map(|case| self.matches(case, subject));
                let matches = matches.collect::<Flow<Vec<_>>>()?.concat();
                return match matches.iter().all(|it| it.bindings.is_empty()) {
                    true => {
                        plain(self.exprs().fold(Operator::Or, matches.iter().map(|it| it.test)))
                    }
                    false => Ok(matches),
                };
            }
            Pattern::Fields(fields) => fields
                .iter()
                .map(|it| Ok((&it.1, self.field_of(subject, it.0)?)))
                .collect::<Flow<_>>()?,
            Pattern::List(patterns) => {
                let mut elements = self.elements_of(subject)?;
                let rest = patterns.iter().position(|pattern| matches!(pattern, Pattern::Rest));
                if let (Some(rest), Some(skipped)) =
                    (rest, (elements.len() + 1).checked_sub(patterns.len()))
                {
                    elements.splice(rest..rest + skipped, [Value::unit()]);
                }
                if elements.len() != patterns.len() {
                    return plain(self.exprs().number(false, 1));
                }
                patterns.iter().zip(elements).collect()
            }
        };
        let mut all = plain(self.exprs().number(true, 1))?;
        for (pattern, part) in parts {
            let own = self.matches(pattern, &part)?;
            let pairs = all.iter().flat_map(|before| own.iter().map(move |next| (before, next)));
            let both = |(before, next): (&Match, &Match)| Match {
                test: self.exprs().binary(Operator::And, before.test, next.test),
                bindings: [&before.bindings[..], &next.bindings].concat(),
            };
            all = pairs.map(both).collect();
        }
        Ok(all)
    }
}
