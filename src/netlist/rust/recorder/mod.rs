//! Records the hardware of a body, as the code that `hdl_gen` writes runs it on wires.
//!
//! Both branches of an `if` run, one after the other, and what they assign is then merged. A loop
//! runs to its end, and a function is laid out wherever it is called.
//!
//! A twin has a call for each operation, so the methods here are never inlined, which keeps builds
//! short.

mod aggregates;
mod cases;
mod exits;
mod finish;
mod flow;
mod integers;
mod links;
mod operations;
mod patterns;
mod signals;
mod wire;

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::panic::Location;

pub use self::aggregates::Part;
use self::exits::OpenScope;
use self::flow::Held;
pub use self::flow::{Flow, Stop, left};
pub use self::integers::Interval;
pub use self::patterns::{Arm, Literal, Pattern};
pub use self::signals::{Access, Port, fixed_value};
pub use self::wire::*;
use super::expr::{Expr, Exprs, Name};
use super::value::{Ty, Value};
use super::{Body, Flaw, Place};

/// What the twin of an `update` works on.
pub struct Recorder {
    /// The signals that the block can reach, by their indices in the hierarchy.
    pub(super) ports: BTreeMap<usize, Port>,
    /// The same indices, by the signals' addresses.
    addresses: BTreeMap<usize, usize>,
    /// The last place in the user's source that was reached.
    at: Cell<Option<Place>>,
    recording: RefCell<Recording>,
}

#[derive(Default)]
struct Recording {
    body: Body,
    /// The value of each [`Wire`].
    wires: Vec<Value>,
    /// The name of each variable that has been declared.
    variables: Vec<String>,
    held: Held,
    /// The tests that lead to the present branch, outermost first.
    tests: Vec<Expr>,
    scopes: Vec<OpenScope>,
    /// The functions that are running, with `update` first. One of a block has no name here.
    functions: Vec<Option<&'static str>>,
    /// The scopes that have been opened so far: one for each call and each turn of a loop.
    opened: usize,
    /// Where each signal was first read before it had a value.
    early_reads: BTreeMap<usize, Option<Place>>,
    /// What each signal that some branch assigns holds if no such branch is laid out, and
    /// whether that branch is sure to be for this signal.
    resting: BTreeMap<usize, (Expr, bool)>,
}

impl Recorder {
    pub(super) fn new(ports: BTreeMap<usize, Port>) -> Self {
        let addresses = ports.iter().map(|(signal, port)| (port.address, *signal)).collect();
        Self { ports, addresses, at: Cell::new(None), recording: RefCell::default() }
    }

    pub(super) fn exprs(&self) -> RefMut<'_, Exprs> {
        RefMut::map(self.recording.borrow_mut(), |recording| &mut recording.body.exprs)
    }

    /// Notes the caller's place in the user's source, for any refusal that follows.
    #[track_caller]
    fn mark(&self) -> Option<Place> {
        self.at.set(Some(Location::caller()));
        self.at.get()
    }

    pub(super) fn flaw(&self, what: impl Into<String>, remedy: &'static str) -> Flaw {
        Flaw { at: self.at.get(), ..Flaw::new(what, remedy) }
    }

    fn refuse<T>(&self, what: impl Into<String>, remedy: &'static str) -> Flow<T> {
        Err(self.flaw(what, remedy).into())
    }

    pub(super) fn wire<T>(&self, value: Value) -> Wire<T> {
        let wires = &mut self.recording.borrow_mut().wires;
        wires.push(value);
        Wire::new(wires.len() - 1)
    }

    fn value<T>(&self, wire: Wire<T>) -> Value {
        self.recording.borrow().wires[wire.index].clone()
    }

    /// A wire that the twin's types have shown to be no tuple or array.
    fn bus<T>(&self, wire: Wire<T>) -> Flow<(Expr, Ty)> {
        match self.value(wire) {
            Value::Bus(expr, ty) => Ok((expr, ty)),
            Value::List(_) => self.refuse("an array stands for a number", "work on its elements"),
        }
    }

    /// A value that does not depend on any signal.
    #[track_caller]
    #[inline(never)]
    pub fn known<T: Wired<M>, M>(&self, value: T) -> Flow<Wire<T>> {
        self.mark();
        let value = value.lay_out(&mut self.exprs(), None);
        Ok(self.wire(value))
    }

    /// The same for a `const`.
    #[track_caller]
    #[inline(never)]
    pub fn constant<T: Wired<M>, M>(&self, name: &str, value: T) -> Flow<Wire<T>> {
        self.mark();
        let value = value.lay_out(&mut self.exprs(), Some(name));
        Ok(self.wire(value))
    }

    /// The value of a wire that must be known, since it decides how much hardware there is.
    #[track_caller]
    pub fn fixed<T: FromBits>(&self, wire: Wire<T>) -> Flow<T> {
        self.mark();
        let expr = self.bus(wire)?.0;
        let Some(bits) = self.exprs().value(expr).cloned() else {
            let remedy = "loop over all that there may be, and test the signal inside the loop";
            return self.refuse(
                "this depends on a signal, but must be known when the block is made",
                remedy,
            );
        };
        Ok(T::from_bits(&|at| bits.bit(at as u64)))
    }

    /// A `let`, whose name and doc comment go to the Verilog.
    #[track_caller]
    #[inline(never)]
    pub fn name<T>(&self, name: &str, doc: &str, wire: Wire<T>) -> Flow<Wire<T>> {
        self.mark();
        let name = Name { text: self.local_name(name), doc: doc.to_owned(), is_own: true };
        let value = self.value(wire);
        give_name(&mut self.exprs(), &value, &name);
        Ok(wire)
    }

    /// `name`, after that of the function that it stands in, unless that is a part of the block.
    fn local_name(&self, name: &str) -> String {
        match self.recording.borrow().functions[..] {
            [.., Some(function)] if !name.is_empty() => format!("{function}_{name}"),
            _ => name.to_owned(),
        }
    }
}

fn give_name(exprs: &mut Exprs, value: &Value, name: &Name) {
    match value {
        _ if name.text.is_empty() => {}
        Value::Bus(expr, ty) => {
            let expr = if ty.is_integer() { exprs.significant(*expr) } else { *expr };
            exprs.name(expr, name.clone());
        }
        Value::List(parts) => parts.iter().enumerate().for_each(|(index, part)| {
            give_name(exprs, part, &passing_name(&format!("{}_{index}", name.text)));
        }),
    }
}

/// The name of a variable or a signal, for one of the values that it has in turn.
fn passing_name(text: &str) -> Name {
    Name { text: text.to_owned(), doc: String::new(), is_own: false }
}
