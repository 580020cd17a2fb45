//! Branches. Each way through gives its own values, and a choice merges them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Recorder, Wire};
use crate::netlist::rust::Flaw;
use crate::netlist::rust::expr::{Chooser, Comparison, Expr, Operator};
use crate::netlist::rust::value::{Ty, Value};

/// The value of some part of a body, if control gets to its end.
pub type Flow<T> = Result<T, Stop>;

/// Why control does not get there.
pub enum Stop {
    /// It has left by a `return`, a `break`, a `continue` or a panic.
    Left,
    Refused(Box<Flaw>),
}

impl From<Flaw> for Stop {
    fn from(flaw: Flaw) -> Self {
        Self::Refused(flaw.into())
    }
}

/// Ends the present way through the body.
pub fn left<T>() -> Flow<T> {
    Err(Stop::Left)
}

/// What can be assigned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Signal(usize),
    Variable(usize),
}

/// What has been assigned so far. Branches share it until they assign.
pub type Held = Rc<BTreeMap<Slot, Value>>;

/// The end of one way through a branch or a scope.
pub struct Outcome {
    pub held: Held,
    pub value: Value,
}

type Branch<'a> = &'a dyn Fn() -> Flow<Value>;

impl Recorder {
    /// An `if`.
    #[track_caller]
    #[inline(never)]
    pub fn when<T>(
        &self,
        test: Wire<bool>,
        then: &dyn Fn() -> Flow<Wire<T>>,
        otherwise: &dyn Fn() -> Flow<Wire<T>>,
    ) -> Flow<Wire<T>> {
        self.mark();
        let [then, otherwise] = [then, otherwise].map(|run| move || Ok(self.value(run()?)));
        Ok(self.wire(self.branch(self.bus(test)?.0, &then, &otherwise)?))
    }

    /// `&&`
    pub fn both(&self, left: Wire<bool>, right: &dyn Fn() -> Flow<Wire<bool>>) -> Flow<Wire<bool>> {
        self.short_circuit(Operator::And, self.bus(left)?.0, right)
    }

    /// `||`
    pub fn either(
        &self,
        left: Wire<bool>,
        right: &dyn Fn() -> Flow<Wire<bool>>,
    ) -> Flow<Wire<bool>> {
        self.short_circuit(Operator::Or, self.bus(left)?.0, right)
    }

    fn short_circuit(
        &self,
        operator: Operator,
        left: Expr,
        right: &dyn Fn() -> Flow<Wire<bool>>,
    ) -> Flow<Wire<bool>> {
        let result = std::cell::Cell::new(left);
        let with_right = || {
            let right = self.bus(right()?)?.0;
            result.set(self.exprs().binary(operator, left, right));
            Ok(Value::unit())
        };
        let without = || Ok(Value::unit());
        match operator {
            Operator::And => self.branch(left, &with_right, &without)?,
            _ => self.branch(left, &without, &with_right)?,
        };
        Ok(self.wire(Value::Bus(result.get(), Ty::BOOL)))
    }

    pub(in crate::netlist::rust) fn branch(
        &self,
        test: Expr,
        then: Branch,
        otherwise: Branch,
    ) -> Flow<Value> {
        if self.exprs().value(test).is_some() {
            let holds = self.exprs().is(test, 1);
            return if holds { then() } else { otherwise() };
        }
        let opposite = self.exprs().invert(test);
        let outcomes = [self.explore(test, then)?, self.explore(opposite, otherwise)?];
        let outcomes = outcomes.into_iter().flatten().collect();
        self.go_on(self.merge(outcomes, &|exprs, it| exprs.choose(test, it[0], it[1]))?)
    }

    /// Runs `arm` with the index of each list of `labels`, and with one more for all other values.
    /// If Rust has no such values, `is_complete`, and that last arm need not assign everything.
    pub(super) fn case(
        &self,
        subject: Expr,
        labels: &[Vec<Expr>],
        is_complete: bool,
        arm: &dyn Fn(usize) -> Flow<Value>,
    ) -> Flow<Value> {
        if self.exprs().value(subject).is_some() {
            let lists =
                |list: &Vec<Expr>| list.iter().any(|&it| self.exprs().are_same(it, subject));
            return arm(labels.iter().position(lists).unwrap_or(labels.len()));
        }
        let mut tests = Vec::new();
        let mut exprs = self.exprs();
        for list in labels {
            let each = list.iter().map(|&it| exprs.compare(Comparison::Eq, false, subject, it));
            let each: Vec<Expr> = each.collect();
            tests.push(exprs.fold(Operator::Or, each));
        }
        let is_listed = exprs.fold(Operator::Or, tests.clone());
        tests.push(exprs.invert(is_listed));
        drop(exprs);

        let (mut live, mut outcomes) = (Vec::new(), Vec::new());
        for (index, test) in tests.into_iter().enumerate() {
            if let Some(outcome) = self.explore(test, &|| arm(index))? {
                live.push(index);
                outcomes.push(outcome);
            }
        }
        let is_spare = is_complete && live.last() == Some(&labels.len());
        self.go_on(self.merge(outcomes, &|exprs, values| {
            let is_skipped = is_spare && exprs[values[values.len() - 1]].unassigned.is_some();
            let last = values.len() - 1 - usize::from(is_skipped);
            let arms =
                live.iter().zip(&values[..last]).map(|(&arm, &it)| (labels[arm].clone(), it));
            exprs.case(subject, arms.collect(), values[last])
        })?)
    }

    /// Runs `arm` for each position in an array of `length` that `index` can be.
    #[track_caller]
    #[inline(never)]
    pub fn each_element<T>(
        &self,
        length: usize,
        index: Wire<usize>,
        arm: &dyn Fn(usize) -> Flow<Wire<T>>,
    ) -> Flow<Wire<T>> {
        self.mark();
        Ok(self.wire(self.indexed(length, index, &|position| Ok(self.value(arm(position)?)))?))
    }

    pub(super) fn indexed(
        &self,
        length: usize,
        index: Wire<usize>,
        arm: &dyn Fn(usize) -> Flow<Value>,
    ) -> Flow<Value> {
        let index = self.bus(index)?.0;
        let mut exprs = self.exprs();
        let (most, is_known) = (usize::try_from(&exprs[index].most), exprs.value(index).is_some());
        let most = most.unwrap_or(usize::MAX);
        if length == 0 || (is_known && most >= length) {
            let what = format!("the index {most} is beyond the end of an array of {length}");
            return self.refuse(what, "keep the index inside it");
        }
        if is_known {
            drop(exprs);
            return arm(most);
        }
        // Rust panics beyond the end, so the last element may stand for those positions too.
        let last = most.min(length - 1);
        let subject = exprs.slice(index, 0, last.checked_ilog2().map_or(0, |top| top + 1));
        let width = exprs.width(subject);
        let labels: Vec<_> =
            (0..last).map(|position| vec![exprs.number(position, width)]).collect();
        drop(exprs);
        self.case(subject, &labels, false, arm)
    }

    /// Runs a branch that is taken if `test` holds, and then goes back to before it.
    fn explore(&self, test: Expr, branch: Branch) -> Flow<Option<Outcome>> {
        let before = self.recording.borrow().held.clone();
        self.recording.borrow_mut().tests.push(test);
        let outcome = self.run(branch);
        let mut recording = self.recording.borrow_mut();
        recording.tests.pop();
        recording.held = before;
        outcome
    }

    /// Runs `branch`, and forgets its own variables. There is no outcome if control has left it.
    pub(super) fn run(&self, branch: Branch) -> Flow<Option<Outcome>> {
        let first = Slot::Variable(self.recording.borrow().variables.len());
        let value = match branch() {
            Err(Stop::Left) => return Ok(None),
            result => result?,
        };
        let held = &mut self.recording.borrow_mut().held;
        if held.range(first..).next().is_some() {
            Rc::make_mut(held).split_off(&first);
        }
        Ok(Some(Outcome { held: held.clone(), value }))
    }

    pub(super) fn go_on(&self, outcome: Option<Outcome>) -> Flow<Value> {
        let Outcome { held, value } = outcome.ok_or(Stop::Left)?;
        self.recording.borrow_mut().held = held;
        Ok(value)
    }

    pub(super) fn merge(
        &self,
        mut outcomes: Vec<Outcome>,
        chooser: Chooser,
    ) -> Flow<Option<Outcome>> {
        if outcomes.len() < 2 {
            return Ok(outcomes.pop());
        }
        let mut held = outcomes[0].held.clone();
        let others = outcomes.iter().map(|it| &it.held).filter(|it| !Rc::ptr_eq(it, &held));
        let mut changed = BTreeSet::new();
        for other in others {
            changed.extend(other.iter().filter(|it| held.get(it.0) != Some(it.1)).map(|it| *it.0));
            changed.extend(held.keys().filter(|slot| !other.contains_key(slot)));
        }
        for slot in changed {
            // Rust lets no variable be read unless every way to that point has assigned it.
            let values = outcomes.iter().map(|outcome| self.held_in(&outcome.held, slot));
            if let Some(values) = values.collect::<Option<Vec<_>>>() {
                let merged = self.merge_values(&values, chooser)?;
                self.give_slots_name(slot, &merged);
                Rc::make_mut(&mut held).insert(slot, merged);
            }
        }
        let values: Vec<Value> = outcomes.into_iter().map(|outcome| outcome.value).collect();
        Ok(Some(Outcome { held, value: self.merge_values(&values, chooser)? }))
    }

    fn merge_values(&self, values: &[Value], chooser: Chooser) -> Flow<Value> {
        let first = &values[0];
        if values.iter().all(|value| value == first) {
            return Ok(first.clone());
        }
        let differ =
            || self.flaw("the branches give arrays of different lengths", "give them one length");
        match first {
            Value::Bus(_, ty) => {
                let bus = |value: &Value| {
                    if let Value::Bus(expr, _) = value { Some(*expr) } else { None }
                };
                let (buses, exprs) =
                    (Vec::from_iter(values.iter().filter_map(bus)), &mut *self.exprs());
                let merged = match ty.is_integer() {
                    true => exprs.integer_choice(&buses, chooser),
                    false => exprs.choose_by_fields(&buses, chooser),
                };
                Ok(Value::Bus(merged, ty.clone()))
            }
            Value::List(parts) => {
                let part = |index: usize| {
                    let column = values.iter().map(|value| match value {
                        Value::List(own) if own.len() == parts.len() => Ok(own[index].clone()),
                        _ => Err(differ()),
                    });
                    self.merge_values(&column.collect::<Result<Vec<_>, _>>()?, chooser)
                };
                match parts.is_empty() {
                    true => Err(differ().into()),
                    false => Ok(Value::List((0..parts.len()).map(part).collect::<Flow<_>>()?)),
                }
            }
        }
    }
}
