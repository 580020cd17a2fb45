//! `return`, `break` and `continue`. Each exit is kept with its condition until its scope ends.

use std::collections::BTreeSet;

use super::flow::Outcome;
use super::{Flow, Recorder, Wire, give_name, passing_name};
use crate::netlist::rust::expr::{Expr, Operator};
use crate::netlist::rust::value::Value;

/// The most turns of loops and calls of functions in one `update`.
const MOST_SCOPES: usize = 1 << 17;
/// The most functions that may be running at once.
const DEEPEST_CALL: usize = 64;

/// A function, a loop or one turn of a loop, which an exit leaves with a `T`.
pub struct Scope<T>(Wire<T>);

impl<T> Copy for Scope<T> {}

impl<T> Clone for Scope<T> {
    fn clone(&self) -> Self {
        *self
    }
}

pub struct OpenScope {
    /// How many tests led to it.
    tests: usize,
    /// Each exit from it, after its condition. An earlier one outranks a later.
    exits: Vec<(Expr, Outcome)>,
    /// Those conditions, to look up.
    conditions: BTreeSet<Expr>,
}

impl OpenScope {
    pub fn has_exits(&self) -> bool {
        !self.exits.is_empty()
    }
}

impl Recorder {
    /// The body of the function `name`, which `is_of_block` if its `self` is one.
    #[track_caller]
    #[inline(never)]
    pub fn function<T>(
        &self,
        name: &'static str,
        is_of_block: bool,
        body: &dyn Fn(Scope<T>) -> Flow<Wire<T>>,
    ) -> Flow<Wire<T>> {
        self.mark();
        if self.recording.borrow().functions.len() == DEEPEST_CALL {
            let what = format!("`{name}` is called {DEEPEST_CALL} deep");
            return self
                .refuse(what, "let a number that is known end the recursion, or write a loop");
        }
        self.recording.borrow_mut().functions.push((!is_of_block).then_some(name));
        let result = self.scope(body);
        self.recording.borrow_mut().functions.pop();
        let value = self.value(*result.as_ref().unwrap_or(&self.wire(Value::unit())));
        give_name(&mut self.exprs(), &value, &passing_name(name));
        result
    }

    /// Runs `body`, and merges each exit from it with its end.
    #[track_caller]
    #[inline(never)]
    pub fn scope<T>(&self, body: &dyn Fn(Scope<T>) -> Flow<Wire<T>>) -> Flow<Wire<T>> {
        self.mark();
        Ok(self.wire(self.scoped(&|depth| Ok(self.value(body(Scope(Wire::new(depth)))?)))?))
    }

    fn scoped(&self, body: &dyn Fn(usize) -> Flow<Value>) -> Flow<Value> {
        let mut recording = self.recording.borrow_mut();
        let (depth, tests) = (recording.scopes.len(), recording.tests.len());
        recording.opened += 1;
        if recording.opened > MOST_SCOPES {
            let what = format!("`update` has more than {MOST_SCOPES} turns of loops and calls");
            return self
                .refuse(what, "give each loop an end, and spread long work over many cycles");
        }
        recording.scopes.push(OpenScope { tests, exits: Vec::new(), conditions: BTreeSet::new() });
        drop(recording);
        let end = self.run(&|| body(depth));
        let exits =
            self.recording.borrow_mut().scopes.pop().map_or(Vec::new(), |scope| scope.exits);
        let mut merged = end?;
        for (test, exit) in exits.into_iter().rev() {
            let outcomes = [Some(exit), merged].into_iter().flatten().collect();
            merged = self.merge(outcomes, &|exprs, it| exprs.choose(test, it[0], it[1]))?;
        }
        self.go_on(merged)
    }

    /// A `return`, a `break` or a `continue`.
    #[inline(never)]
    pub fn exit<T>(&self, scope: Scope<T>, value: Wire<T>) -> Flow<()> {
        let (value, depth) = (self.value(value), scope.0.index);
        let recording = &mut *self.recording.borrow_mut();
        let (exprs, own) = (&mut recording.body.exprs, &recording.scopes[depth]);
        // An earlier exit from this scope or one around it outranks this one when they are merged.
        // One from a scope inside it is merged first, so it has to be ruled out here.
        let mut tests = recording.tests[own.tests..].to_vec();
        tests.retain(|&test| !own.conditions.contains(&exprs.invert(test)));
        let inner = recording.scopes[depth + 1..].iter().flat_map(|scope| &scope.conditions);
        tests.extend(inner.map(|&condition| exprs.invert(condition)));
        let (test, own) = (exprs.fold(Operator::And, tests), &mut recording.scopes[depth]);
        if own.conditions.insert(test) {
            own.exits.push((test, Outcome { held: recording.held.clone(), value }));
        }
        Ok(())
    }
}
