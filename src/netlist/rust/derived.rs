//! What the derives of `LogicState` and `LogicStruct` call.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;
use rust_hdl::prelude::{Bits, Synth, TypeDescriptor, TypeField, TypeKind, VerilogLiteral};

use super::hierarchy::literal;
use super::recorder::{FromBits, State};
use super::value::OWN_EQUALITY;

/// The variant with these bits. A code that no variant has reads as the first.
pub fn variant_of<S: State>(bit: &dyn Fn(usize) -> bool) -> S {
    let code = (0..S::BITS).fold(0, |code, at| code | usize::from(bit(at)) << at);
    S::VARIANTS.get(code).copied().unwrap_or_default()
}

/// A struct's fields side by side, given each one's value and width, lowest first.
pub fn pack<const N: usize>(fields: &[(VerilogLiteral, usize)]) -> Bits<N> {
    fields
        .iter()
        .rfold(BigUint::ZERO, |above, (value, width)| above << *width | literal(value).0)
        .into()
}

/// The descriptor of an enum with this name and these `variants`.
pub fn describe_state<S: State>(name: &str, variants: &[&str]) -> TypeDescriptor {
    let labels = variants.iter().map(|variant| format!("{name}::{variant}"));
    TypeDescriptor {
        name: checked_name(name, || S::VARIANTS.to_vec()),
        kind: TypeKind::Enum(labels.collect()),
    }
}

/// The descriptor of a struct with this name and these `fields`.
pub fn describe_struct<S: Synth + FromBits>(
    name: &str,
    fields: Vec<(&str, TypeDescriptor)>,
) -> TypeDescriptor {
    let field = |(name, kind): (&str, _)| Box::new(TypeField { fieldname: name.to_owned(), kind });
    TypeDescriptor {
        name: checked_name(name, samples::<S>),
        kind: TypeKind::Composite(fields.into_iter().map(field).collect()),
    }
}

/// Values to try a struct's own functions on: zero, and each value with one bit set.
pub(super) fn samples<S: Synth + FromBits>() -> Vec<S> {
    (0..=S::BITS).map(|set| S::from_bits(&|at| at == set)).collect()
}

/// `name`, marked if the type's `==` is not that of its bits on the `samples`.
/// A derive cannot see whether `PartialEq` is derived too, or is written by hand.
fn checked_name<T: Synth>(name: &str, samples: impl FnOnce() -> Vec<T>) -> String {
    static IS_PLAIN: Mutex<BTreeMap<&str, bool>> = Mutex::new(BTreeMap::new());
    let known = || IS_PLAIN.lock().unwrap_or_else(PoisonError::into_inner);
    let found = known().get(type_name::<T>()).copied();
    let is_plain = found.unwrap_or_else(|| {
        let all: Vec<_> = samples().into_iter().map(|it| (it, literal(&it.verilog()).0)).collect();
        let is_plain = all.iter().all(|a| all.iter().all(|b| (a.0 == b.0) == (a.1 == b.1)));
        *known().entry(type_name::<T>()).or_insert(is_plain)
    });
    format!("{name}{}", if is_plain { "" } else { OWN_EQUALITY })
}
