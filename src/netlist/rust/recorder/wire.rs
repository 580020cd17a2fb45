//! The types of the twin of a body. They refuse, as it compiles, what has no meaning in hardware.
//!
//! A trait's parameter `M` only keeps its implementations apart, and rustc infers it.

use std::marker::PhantomData;

use num_bigint::{BigInt, BigUint};
use rust_hdl::prelude::{Bits, Clock, Signed, Synth, signed_cast};

use super::flow::Slot;
use super::{Flow, Recorder, left};
use crate::netlist::rust::expr::Exprs;
use crate::netlist::rust::hierarchy::{literal, wrap};
use crate::netlist::rust::value::{Ty, Value};

/// Stands for a `T` that may depend on signals.
pub struct Wire<T> {
    pub(super) index: usize,
    kind: PhantomData<fn() -> T>,
}

/// Stands for a `let mut`, or for a signal's `next`.
pub struct Variable<T>(pub(super) Slot, pub(super) PhantomData<fn() -> T>);

impl<T> Wire<T> {
    pub(super) fn new(index: usize) -> Self {
        Self { index, kind: PhantomData }
    }

    /// For the closures that show rustc the types of an operation, and never run.
    pub fn typed(self) -> T {
        unreachable!("a wire has no value")
    }
}

impl<T> Variable<T> {
    /// As for a [`Wire`].
    pub fn typed(self) -> T {
        unreachable!("a variable has no value")
    }
}

macro_rules! copy {
    ($($handle:ident)+) => {$(
        impl<T> Copy for $handle<T> {}

        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )+};
}
copy!(Wire Variable);

/// A type that wires can carry.
#[diagnostic::on_unimplemented(
    message = "wires cannot carry a `{Self}`",
    label = "this would have to be in the hardware",
    note = "use `bool`, `Bits`, `Signed`, an integer, an enum that derives `LogicState`, a struct \
            that derives `LogicStruct`, or a tuple or an array of those"
)]
pub trait Wired<M> {
    /// The value as numbers. `name` is that of its `const`.
    fn lay_out(&self, exprs: &mut Exprs, name: Option<&str>) -> Value;
}

/// A type whose operators are Rust's or rust-hdl's, so that their hardware is known.
#[diagnostic::on_unimplemented(
    message = "this operation on a `{Self}` has no hardware meaning",
    label = "it is built in only for `bool`, `Bits`, `Signed` and integers",
    note = "write it as a function, and mark that `#[hdl_gen]`"
)]
pub trait Scalar {
    fn ty() -> Ty;
}

/// A type that a signal's bits can be read as. Deriving `LogicState` or `LogicStruct` gives it.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be read back from its bits",
    note = "derive `LogicState` or `LogicStruct` from `gatecade::prelude`"
)]
pub trait FromBits {
    /// The value whose bits `bit` gives, by their numbers from the lowest.
    fn from_bits(bit: &dyn Fn(usize) -> bool) -> Self;
}

/// An enum that derives `LogicState`.
pub trait State: Synth + 'static {
    const VARIANTS: &'static [Self];
}

/// A struct that derives `LogicStruct`, with the `Bits` that the derive converts it to.
pub trait Packed<R>: Synth {}

/// No type has this trait: it gives the error for a call of a function that has no twin.
#[diagnostic::on_unimplemented(
    message = "this function is not marked `#[hdl_gen]`, so it has no hardware",
    label = "it is called on signals here",
    note = "put `#[hdl_gen]` before its `fn`; if it is not yours, write one that does the same",
    note = "a marked method of a block takes `&self` or `&mut self`, and one of a value takes `self`"
)]
pub trait Marked {}

/// Stands for the twin of a free function that has none.
pub struct Unmarked;

impl Unmarked {
    pub fn twin<F: Marked, A, R>(_: F, _: &Recorder, _: A) -> Flow<Wire<R>> {
        left()
    }
}

/// Declares a trait for some of the built-in types, and a function that takes a wire of just those.
macro_rules! checks {
    ($($check:ident: $class:ident $label:literal;)+) => {$(
        #[diagnostic::on_unimplemented(
            message = "this method of a `{Self}` has no hardware meaning",
            label = $label,
            note = "write it as a function of another name, and mark that `#[hdl_gen]`"
        )]
        pub trait $class {}

        impl<T: $class + ?Sized> $class for &T {}

        pub fn $check<T: $class>(wire: Wire<T>) -> Wire<()> {
            any(wire)
        }
    )+};
}
checks! {
    bits: IsBits "it is built in only for `Bits`";
    signed: IsSigned "it is built in only for `Signed`";
    vector: IsVector "it is built in only for `Bits` and `Signed`";
    integer: IsInteger "it is built in only for Rust's integers";
    totally_ordered: IsOrd "it is built in only for `bool`, `Bits` and integers";
    sized: HasLength "it is built in only for `Bits` and arrays";
}
impl<const N: usize> IsBits for Bits<N> {}
impl IsOrd for bool {}
impl<const N: usize> IsOrd for Bits<N> {}
impl<const N: usize> IsVector for Bits<N> {}
impl<const N: usize> HasLength for Bits<N> {}
impl<const N: usize> IsSigned for Signed<N> {}
impl<const N: usize> IsVector for Signed<N> {}
impl<T, const N: usize> HasLength for [T; N] {}
impl<T> HasLength for [T] {}

pub fn scalar<T: Scalar>(wire: Wire<T>) -> Wire<()> {
    any(wire)
}

/// The type of an operation's result.
pub struct Typed<R>(PhantomData<R>);

/// The type of what `_in_rust` gives. It never runs.
pub fn typed<R>(_in_rust: impl FnOnce() -> R) -> Typed<R> {
    Typed(PhantomData)
}

/// The wire without its type.
pub fn any<T>(wire: Wire<T>) -> Wire<()> {
    Wire::new(wire.index)
}

/// Lets the twin say a wire's type.
pub fn wire<T>(wire: Wire<T>) -> Wire<T> {
    wire
}

/// The same wire as another type, such as a reference to it.
pub fn retyped<T, R>(wire: Wire<T>, _in_rust: impl FnOnce(T) -> R) -> Wire<R> {
    Wire::new(wire.index)
}

/// The same wire as the type that is expected, such as a slice for an array.
pub fn coerced<T, R>(wire: Wire<T>, _identity: fn(T) -> R) -> Wire<R> {
    Wire::new(wire.index)
}

/// The type of `&value`, for a closure that never runs.
pub fn borrowed<'a, T>(_: T) -> &'a T {
    unreachable!("a wire has no value")
}

/// The type of `*reference`, likewise. A `Deref` of the user's own does not compile.
pub fn referent<T>(_: &T) -> T {
    unreachable!("a wire has no value")
}

/// The type of an element, for a closure that never runs.
pub fn element<T>(_: &[T]) -> T {
    unreachable!("a wire has no value")
}

/// Compiles only for an array, a slice or a `Vec`, whose indexing is Rust's own.
pub fn length<T>(elements: &[T]) -> usize {
    elements.len()
}

/// A value to call a twin on, so that rustc looks the twin up as it did the method.
pub fn sample<T: Default>(_: Wire<T>) -> T {
    T::default()
}

/// The function `F` is the function `G`.
#[diagnostic::on_unimplemented(
    message = "this function has the name of one that `hdl_gen` has built in",
    note = "give it another name, and mark it `#[hdl_gen]`"
)]
pub trait Is<G> {}

impl<F> Is<F> for F {}

/// Compiles only if both name the same function.
pub fn built_in<F: Is<G>, G>(function: F, _real: G) -> F {
    function
}

/// An array of signals or blocks. On a block, `len` and `is_empty` are methods like any other.
#[diagnostic::on_unimplemented(
    message = "this method is not marked `#[hdl_gen]`, so it has no hardware",
    note = "put `#[hdl_gen]` before its `fn`"
)]
pub trait Array {
    fn length(&self) -> usize;
}

impl<A: Array + ?Sized> Array for &A {
    fn length(&self) -> usize {
        A::length(self)
    }
}

pub struct AsSynth;
pub struct AsInteger;

#[diagnostic::do_not_recommend]
impl<T: Synth> Wired<AsSynth> for T {
    fn lay_out(&self, exprs: &mut Exprs, name: Option<&str>) -> Value {
        let ty = Ty::of(&T::descriptor());
        Value::Bus(ty.number(exprs, literal(&self.verilog()).0, name), ty)
    }
}

impl<T: Wired<M> + ?Sized, M> Wired<&M> for &T {
    fn lay_out(&self, exprs: &mut Exprs, name: Option<&str>) -> Value {
        T::lay_out(self, exprs, name)
    }
}

macro_rules! arrays {
    ($([$($length:tt)*] $array:ty),+) => {$(
        impl<T, $($length)*> Array for $array {
            fn length(&self) -> usize {
                self.len()
            }
        }

        impl<T: Wired<M>, M, $($length)*> Wired<[M; 0]> for $array {
            fn lay_out(&self, exprs: &mut Exprs, _: Option<&str>) -> Value {
                Value::List(self.iter().map(|element| element.lay_out(exprs, None)).collect())
            }
        }
    )+};
}
arrays!([const N: usize] [T; N], [] [T], [] Vec<T>);

macro_rules! tuples {
    ($(($($index:tt $part:ident $marker:ident),*))+) => {$(
        impl<$($part: Wired<$marker>, $marker),*> Wired<($($marker,)*)> for ($($part,)*) {
            fn lay_out(&self, _exprs: &mut Exprs, _: Option<&str>) -> Value {
                Value::List([$(self.$index.lay_out(_exprs, None)),*].into())
            }
        }
    )+};
}
tuples! {
    () (0 A MA) (0 A MA, 1 B MB) (0 A MA, 1 B MB, 2 C MC) (0 A MA, 1 B MB, 2 C MC, 3 D MD)
    (0 A MA, 1 B MB, 2 C MC, 3 D MD, 4 E ME) (0 A MA, 1 B MB, 2 C MC, 3 D MD, 4 E ME, 5 F MF)
    (0 A MA, 1 B MB, 2 C MC, 3 D MD, 4 E ME, 5 F MF, 6 G MG)
    (0 A MA, 1 B MB, 2 C MC, 3 D MD, 4 E ME, 5 F MF, 6 G MG, 7 H MH)
}

macro_rules! integers {
    ($($integer:ty)+) => {$(
        impl IsInteger for $integer {}

        impl IsOrd for $integer {}

        impl Scalar for $integer {
            fn ty() -> Ty {
                Ty::Integer { width: Self::BITS, is_signed: Self::MIN != 0 }
            }
        }

        impl Wired<AsInteger> for $integer {
            fn lay_out(&self, exprs: &mut Exprs, name: Option<&str>) -> Value {
                let bits = wrap(&BigInt::from(*self), Self::BITS);
                Value::Bus(Self::ty().number(exprs, bits, name), Self::ty())
            }
        }

        impl FromBits for $integer {
            fn from_bits(bit: &dyn Fn(usize) -> bool) -> Self {
                (0..Self::BITS as usize).fold(0, |value, at| value | Self::from(bit(at)) << at)
            }
        }
    )+};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! vectors {
    ($([$($width:tt)*] $vector:ty: |$bit:ident| $value:expr;)+) => {$(
        impl<$($width)*> Scalar for $vector {
            fn ty() -> Ty {
                Ty::of(&Self::descriptor())
            }
        }

        impl<$($width)*> FromBits for $vector {
            fn from_bits($bit: &dyn Fn(usize) -> bool) -> Self {
                $value
            }
        }
    )+};
}
vectors! {
    [] bool: |bit| bit(0);
    [] Clock: |bit| bit(0).into();
    [const N: usize] Signed<N>: |bit| signed_cast(Bits::from_bits(bit));
    [const N: usize] Bits<N>: |bit| match N {
        ..=64 => (0..N).fold(0, |word, at| word | u64::from(bit(at)) << at).into(),
        _ => (0..N).fold(BigUint::ZERO, |all, at| all | BigUint::from(bit(at)) << at).into(),
    };
}

impl<T: Scalar> Scalar for &T {
    fn ty() -> Ty {
        T::ty()
    }
}
