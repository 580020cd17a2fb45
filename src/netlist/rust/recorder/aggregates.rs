//! Tuples, arrays and structs: making them, and reading and assigning their parts.

use rust_hdl::prelude::Synth;

use super::{Flow, Recorder, Typed, Variable, Wire};
use crate::netlist::rust::expr::{Kind, Name};
use crate::netlist::rust::value::{Ty, Value};

/// One step from a variable to the part of it that is assigned.
#[derive(Clone, Copy)]
pub enum Part {
    Field(&'static str),
    Element(Wire<usize>),
}

impl Recorder {
    /// A tuple or an array.
    #[inline(never)]
    pub fn list<R>(&self, parts: &[Wire<()>], _: Typed<R>) -> Flow<Wire<R>> {
        Ok(self.wire(Value::List(parts.iter().map(|&part| self.value(part)).collect())))
    }

    /// `[element; N]`
    pub fn repeat<T, const N: usize>(&self, element: Wire<T>, _: [(); N]) -> Flow<Wire<[T; N]>> {
        Ok(self.wire(Value::List(vec![self.value(element); N].into())))
    }

    /// A struct with these `fields`, and the rest from `base`, which is one wire or none.
    #[track_caller]
    #[inline(never)]
    pub fn structure<R: Synth>(
        &self,
        fields: &[(&str, Wire<()>)],
        base: &[Wire<()>],
        _: Typed<R>,
    ) -> Flow<Wire<R>> {
        self.mark();
        let ty = Ty::of(&R::descriptor());
        let blank = || Value::Bus(self.exprs().number(0_u8, ty.width()), ty.clone());
        let start = base.first().map_or_else(blank, |&base| self.value(base));
        let set = |whole, (name, part): &(&str, Wire<()>)| {
            self.with_field(&whole, name, self.value(*part))
        };
        Ok(self.wire(fields.iter().try_fold(start, set)?))
    }

    /// A field of a struct or a tuple.
    #[track_caller]
    #[inline(never)]
    pub fn field<T, R>(&self, whole: Wire<T>, name: &str, _: Typed<R>) -> Flow<Wire<R>> {
        self.mark();
        Ok(self.wire(self.field_of(&self.value(whole), name)?))
    }

    /// An element of an array.
    #[track_caller]
    #[inline(never)]
    pub fn element<T, R>(&self, array: Wire<T>, index: Wire<usize>, _: Typed<R>) -> Flow<Wire<R>> {
        self.mark();
        let elements = self.elements_of(&self.value(array))?;
        Ok(self
            .wire(self.indexed(elements.len(), index, &|position| Ok(elements[position].clone()))?))
    }

    /// Each element of an array, for a `for` loop.
    #[track_caller]
    pub fn elements<T: IntoIterator>(
        &self,
        array: Wire<T>,
    ) -> Flow<std::vec::IntoIter<Wire<T::Item>>> {
        self.mark();
        let elements = self.elements_of(&self.value(array))?;
        Ok(Vec::from_iter(elements.into_iter().map(|element| self.wire(element))).into_iter())
    }

    /// Assigns `value` to the part of `variable` that `path` leads to.
    #[track_caller]
    #[inline(never)]
    pub fn assign<T, V>(
        &self,
        variable: Variable<T>,
        path: &[Part],
        value: Wire<V>,
        _: Typed<()>,
    ) -> Flow<Wire<()>> {
        self.mark();
        let old = self.held(variable.0).unwrap_or_else(Value::unit);
        self.store(variable.0, self.with_part(&old, path, &self.value(value))?)?;
        Ok(self.wire(Value::unit()))
    }

    pub(super) fn elements_of(&self, array: &Value) -> Flow<Vec<Value>> {
        match array {
            Value::List(elements) => Ok(elements.to_vec()),
            Value::Bus(..) => self.refuse("this is not an array", "name its parts one by one"),
        }
    }

    pub(super) fn field_of(&self, whole: &Value, name: &str) -> Flow<Value> {
        let found = match whole {
            Value::List(parts) => {
                name.parse().ok().and_then(|index: usize| parts.get(index).cloned())
            }
            Value::Bus(whole, ty) => ty.field(name).map(|(offset, ty)| {
                let exprs = &mut *self.exprs();
                let field = exprs.slice(*whole, offset, ty.width());
                let owner = match exprs[*whole].kind {
                    Kind::Signal(signal) => Some(&self.ports[&signal].name),
                    _ => exprs.names.get(whole).map(|name| &name.text),
                };
                // `word_target` says more than `word[10:0]`.
                if let (Some(owner), Kind::Slice(..)) = (owner, &exprs[field].kind) {
                    let text = format!("{}.{name}", owner.trim_end_matches(".q"));
                    exprs.name(field, Name { text, doc: String::new(), is_own: true });
                }
                Value::typed(exprs, field, ty)
            }),
        };
        found.ok_or_else(|| self.no_field(name))
    }

    fn no_field(&self, name: &str) -> super::Stop {
        let remedy = "derive `LogicStruct` for its struct";
        self.flaw(format!("the field `{name}` has no wires"), remedy).into()
    }

    fn with_field(&self, whole: &Value, name: &str, part: Value) -> Flow<Value> {
        match (whole, part) {
            (Value::List(parts), part) => {
                let mut parts = parts.to_vec();
                let place = name.parse().ok().and_then(|index: usize| parts.get_mut(index));
                *place.ok_or_else(|| self.no_field(name))? = part;
                Ok(Value::List(parts.into()))
            }
            (Value::Bus(whole, ty), Value::Bus(part, _)) => {
                let (offset, field) = ty.field(name).ok_or_else(|| self.no_field(name))?;
                let exprs = &mut *self.exprs();
                let (offset, part) =
                    (exprs.number(offset, u32::BITS), exprs.resize(part, field.width(), false));
                Ok(Value::Bus(exprs.replace(*whole, offset, part), ty.clone()))
            }
            _ => Err(self.no_field(name)),
        }
    }

    fn with_part(&self, whole: &Value, path: &[Part], part: &Value) -> Flow<Value> {
        match path {
            [] => Ok(part.clone()),
            [Part::Field(name), rest @ ..] => self.with_field(
                whole,
                name,
                self.with_part(&self.field_of(whole, name)?, rest, part)?,
            ),
            [Part::Element(index), rest @ ..] => {
                let elements = self.elements_of(whole)?;
                self.indexed(elements.len(), *index, &|position| {
                    let mut elements = elements.clone();
                    elements[position] = self.with_part(&elements[position], rest, part)?;
                    Ok(Value::List(elements.into()))
                })
            }
        }
    }
}
