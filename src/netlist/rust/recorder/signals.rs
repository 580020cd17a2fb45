//! Reading and assigning signals and variables.

use std::marker::PhantomData;
use std::rc::Rc;

use num_bigint::BigUint;
use rust_hdl::prelude::{Atom, Constant, Direction, Signal, Synth};

use super::flow::{Held, Slot};
use super::{Flow, Recorder, Stop, Variable, Wire, Wired, give_name, passing_name};
use crate::netlist::rust::expr::Expr;
use crate::netlist::rust::hierarchy::address_of;
use crate::netlist::rust::value::{Ty, Value};

/// A signal, as one block knows it.
#[derive(Clone)]
pub struct Port {
    /// Its path from that block.
    pub name: String,
    pub ty: Ty,
    pub access: Access,
    /// A constant's value.
    pub value: BigUint,
    pub address: usize,
    /// rust-hdl's number for it, which its clones share.
    pub id: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The block's own input.
    Input,
    ChildOutput,
    /// The block's own output or `Local`. To read it gives what was last assigned.
    Own,
    /// A child's input. To read it gives the value that it settles at.
    ChildInput,
    TwoWay,
    Constant,
}

/// What has a `.val()`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a signal or a constant",
    note = "read one of its ports, such as the `q` of a `DFF`"
)]
pub trait Readable {
    type Value: Synth;

    fn atom(&self) -> &dyn Atom;

    /// The value, if it is a constant.
    fn constant(&self) -> Option<Self::Value> {
        None
    }
}

impl<D: Direction, T: Synth> Readable for Signal<D, T> {
    type Value = T;

    fn atom(&self) -> &dyn Atom {
        self
    }
}

impl<T: Synth> Readable for Constant<T> {
    type Value = T;

    fn atom(&self) -> &dyn Atom {
        self
    }

    fn constant(&self) -> Option<T> {
        Some(self.val())
    }
}

impl<R: Readable> Readable for &R {
    type Value = R::Value;

    fn atom(&self) -> &dyn Atom {
        R::atom(self)
    }

    fn constant(&self) -> Option<R::Value> {
        R::constant(self)
    }
}

/// What can be read where the amount of hardware is decided.
#[diagnostic::on_unimplemented(
    message = "this must be known when the block is made, but it is a signal",
    note = "loop over all that there may be, and test the signal inside the loop",
    note = "to pick from an array by a signal, write the index where it is read or assigned"
)]
pub trait Fixed: Readable {}

impl<T: Synth> Fixed for Constant<T> {}

impl<F: Fixed> Fixed for &F {}

pub fn fixed_value<F: Fixed>(constant: &F) -> F::Value {
    constant.constant().unwrap_or_default()
}

impl Recorder {
    /// The index of `atom` in the hierarchy. A clone that is not in it stands for its original.
    fn find(&self, atom: &dyn Atom) -> Option<usize> {
        let original = || self.ports.iter().find(|port| port.1.id == atom.id()).map(|port| port.0);
        self.addresses.get(&address_of(atom)).or_else(original).copied()
    }

    pub(super) fn port(&self, atom: &dyn Atom) -> Flow<usize> {
        let what =
            "this signal is neither the block's own, nor a port of a block directly inside it";
        let remedy =
            "bring it out through a port, and keep signals in fields that do not start with `_`";
        self.find(atom).ok_or_else(|| self.flaw(what, remedy).into())
    }

    /// A `.val()`.
    #[track_caller]
    #[inline(never)]
    pub fn read<R: Readable>(&self, source: &R) -> Flow<Wire<R::Value>> {
        self.mark();
        let value = match source.constant() {
            Some(value) => {
                let name = self.find(source.atom()).map(|signal| &*self.ports[&signal].name);
                value.lay_out(&mut self.exprs(), name)
            }
            None => self.read_signal(self.port(source.atom())?),
        };
        Ok(self.wire(value))
    }

    pub(super) fn read_signal(&self, signal: usize) -> Value {
        let (expr, ty) = self.read_bus(signal);
        Value::Bus(expr, ty)
    }

    pub(in crate::netlist::rust) fn read_bus(&self, signal: usize) -> (Expr, Ty) {
        let Port { name, ty, access, value, .. } = &self.ports[&signal];
        let expr = match access {
            Access::Own => self.last_assigned(signal),
            Access::Constant => ty.number(&mut self.exprs(), value.clone(), Some(name)),
            _ => self.exprs().signal(signal, ty.width()),
        };
        (expr, ty.clone())
    }

    fn assigned(&self, signal: usize) -> Expr {
        let held = self.recording.borrow().held.get(&Slot::Signal(signal)).cloned();
        match held {
            Some(Value::Bus(expr, _)) => expr,
            _ => self.exprs().unassigned(signal, self.ports[&signal].ty.width()),
        }
    }

    /// The same, for a body that reads it.
    fn last_assigned(&self, signal: usize) -> Expr {
        let expr = self.assigned(signal);
        if self.exprs()[expr].unassigned == Some(signal) {
            self.recording.borrow_mut().early_reads.entry(signal).or_insert(self.at.get());
        }
        expr
    }

    /// A signal's `next`.
    #[track_caller]
    #[inline(never)]
    pub fn next<D: Direction, T: Synth>(&self, signal: &Signal<D, T>) -> Flow<Variable<T>> {
        self.mark();
        Ok(Variable(Slot::Signal(self.port(signal)?), PhantomData))
    }

    /// Notes that some branch assigns `signal`. If constants rule them all out, it stays as it is.
    /// Unless it `is_exact`, the branch may be for another element of the same array.
    #[inline(never)]
    pub fn mention<D: Direction, T: Synth>(&self, signal: &Signal<D, T>, is_exact: bool) {
        let value = signal.next.lay_out(&mut self.exprs(), None);
        if let (Some(signal), Value::Bus(value, _)) = (self.find(signal), value) {
            self.rest_at(signal, value, is_exact);
        }
    }

    pub(in crate::netlist::rust) fn rest_at(&self, signal: usize, value: Expr, is_exact: bool) {
        self.recording.borrow_mut().resting.entry(signal).or_insert((value, false)).1 |= is_exact;
    }

    /// A `let` that gets its value later.
    pub fn declare<T>(&self, name: &str) -> Flow<Variable<T>> {
        let name = self.local_name(name);
        let variables = &mut self.recording.borrow_mut().variables;
        variables.push(name);
        Ok(Variable(Slot::Variable(variables.len() - 1), PhantomData))
    }

    /// A `let mut`.
    #[inline(never)]
    pub fn variable<T>(&self, name: &str, value: Wire<T>) -> Flow<Variable<T>> {
        let variable = self.declare(name)?;
        self.store(variable.0, self.value(value)).map(|()| variable)
    }

    /// What a variable holds.
    #[inline(never)]
    pub fn get<T>(&self, variable: Variable<T>) -> Flow<Wire<T>> {
        Ok(self.wire(match variable.0 {
            Slot::Signal(signal)
                if matches!(self.ports[&signal].access, Access::Input | Access::ChildOutput) =>
            {
                self.read_signal(signal)
            }
            Slot::Signal(signal) => {
                Value::Bus(self.last_assigned(signal), self.ports[&signal].ty.clone())
            }
            slot => self.held(slot).ok_or(Stop::Left)?,
        }))
    }

    pub(super) fn held(&self, slot: Slot) -> Option<Value> {
        let held = self.recording.borrow().held.clone();
        self.held_in(&held, slot)
    }

    pub(super) fn held_in(&self, held: &Held, slot: Slot) -> Option<Value> {
        held.get(&slot).cloned().or_else(|| {
            let Slot::Signal(signal) = slot else { return None };
            let ty = &self.ports[&signal].ty;
            Some(Value::Bus(self.exprs().unassigned(signal, ty.width()), ty.clone()))
        })
    }

    pub(super) fn give_slots_name(&self, slot: Slot, value: &Value) {
        let name = passing_name(&match slot {
            Slot::Signal(signal) => self.ports[&signal].name.clone(),
            Slot::Variable(index) => self.recording.borrow().variables[index].clone(),
        });
        give_name(&mut self.exprs(), value, &name);
    }

    pub(super) fn store(&self, slot: Slot, value: Value) -> Flow<()> {
        if let Slot::Signal(signal) = slot {
            let Port { name, access, .. } = &self.ports[&signal];
            let (what, remedy) = match access {
                Access::Own | Access::ChildInput => ("", ""),
                Access::TwoWay => {
                    ("the tri-state port", "join it to the `bus` of a `TristateBuffer`")
                }
                Access::ChildOutput => {
                    ("the output", "only the block that it belongs to drives it")
                }
                _ => ("the input", "make it an output, or a `Local`"),
            };
            if !what.is_empty() {
                return self.refuse(format!("`update` writes to {what} `{name}`"), remedy);
            }
            self.recording.borrow_mut().body.places.entry(signal).or_insert(self.at.get());
        }
        self.give_slots_name(slot, &value);
        Rc::make_mut(&mut self.recording.borrow_mut().held).insert(slot, value);
        Ok(())
    }

    /// Sets the bits of a signal from `offset` on.
    pub(in crate::netlist::rust) fn write_signal(
        &self,
        signal: usize,
        offset: u32,
        bits: Expr,
    ) -> Flow<()> {
        let (old, ty) = (self.assigned(signal), &self.ports[&signal].ty);
        let mut exprs = self.exprs();
        let offset = exprs.number(offset, u32::BITS);
        let new = exprs.replace(old, offset, bits);
        let value = Value::typed(&mut exprs, new, ty);
        drop(exprs);
        self.store(Slot::Signal(signal), value)
    }
}
