//! The operators, conversions and methods of `bool`, `Bits`, `Signed` and Rust's integers.
//!
//! Where Rust panics for some values of a signal, the hardware gives some value. Where it would
//! panic for all of them, the block is refused.

use rust_hdl::prelude::Synth;

use super::{Flow, FromBits, Packed, Recorder, Scalar, State, Typed, Wire, Wired, any};
use crate::netlist::rust::derived::samples;
use crate::netlist::rust::expr::{Comparison, Expr, Kind, Operator, Reduction};
use crate::netlist::rust::hierarchy::literal;
use crate::netlist::rust::value::{OWN_EQUALITY, Ty, Value};

/// rust-hdl keeps up to this many bits in a word. Only those have an `index`, and check a literal.
const SHORT_BITS: u32 = 32;
/// The widest division that the netlist has.
const WIDEST_DIVISION: u64 = 64;

const RENAME: &str = "give it another name, and mark it `#[hdl_gen]`";

pub type Operand = (Expr, Ty);

/// The entry of `table` for `symbol`.
fn named<T: Copy>(table: &[(&str, T)], symbol: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
}

/// A type that `as`, `into` or `from` can turn into an `R` in hardware.
#[diagnostic::on_unimplemented(
    message = "this conversion from `{Self}` to `{R}` has no hardware meaning",
    note = "write it as a function, and mark that `#[hdl_gen]`"
)]
pub trait Convert<R, M>: Sized {
    fn convert(recorder: &Recorder, from: Operand, in_rust: &dyn Fn(Self) -> R) -> Flow<Value>;
}

/// A type that `<` and its kin can compare with a `B` in hardware.
#[diagnostic::on_unimplemented(
    message = "the order of `{Self}` has no hardware meaning",
    note = "compare its fields, or write a function and mark that `#[hdl_gen]`"
)]
pub trait Ordered<B, M>: Sized {
    /// Whether `in_rust` is that comparison of the values' numbers.
    fn is_numeric(_: Comparison, _in_rust: &dyn Fn(Self, B) -> bool) -> bool {
        true
    }
}

pub struct AsScalar;
pub struct AsStruct;

#[diagnostic::do_not_recommend]
impl<A: Scalar, R: Scalar> Convert<R, AsScalar> for A {
    fn convert(recorder: &Recorder, from: Operand, _: &dyn Fn(A) -> R) -> Flow<Value> {
        Ok(Value::Bus(recorder.fit(&from, &R::ty())?, R::ty()))
    }
}

#[diagnostic::do_not_recommend]
impl<A: Packed<R> + FromBits, R: Scalar + Synth> Convert<R, AsStruct> for A {
    fn convert(recorder: &Recorder, from: Operand, in_rust: &dyn Fn(A) -> R) -> Flow<Value> {
        // A method of the struct's own that is called `into` would outrank the derived one.
        let is_packed = |value: A| literal(&in_rust(value).verilog()) == literal(&value.verilog());
        match samples().into_iter().all(is_packed) {
            true => Ok(Value::Bus(from.0, R::ty())),
            false => recorder.refuse("this `into` is the struct's own", RENAME),
        }
    }
}

/// An enum has few values, so any conversion of it is run on each, and becomes a table.
impl<A: State, R: Wired<M>, M> Convert<R, (M,)> for A {
    fn convert(recorder: &Recorder, (from, ty): Operand, in_rust: &dyn Fn(A) -> R) -> Flow<Value> {
        let convert = |code: usize| in_rust(A::VARIANTS[code]).lay_out(&mut recorder.exprs(), None);
        let table: Vec<Value> = (0..A::VARIANTS.len()).map(convert).collect();
        let is_code = |(code, value): (usize, &Value)| match value {
            Value::Bus(it, _) => recorder.exprs().value(*it) == Some(&code.into()),
            Value::List(_) => false,
        };
        if let (Value::Bus(_, result), true) = (&table[0], table.iter().enumerate().all(is_code)) {
            return Ok(Value::Bus(
                recorder.exprs().resize(from, result.width(), false),
                result.clone(),
            ));
        }
        let label = |code: usize| vec![ty.number(&mut recorder.exprs(), code.into(), None)];
        let labels: Vec<_> = (0..table.len() - 1).map(label).collect();
        recorder.case(from, &labels, false, &|code| Ok(table[code].clone()))
    }
}

impl<A: Scalar, B: Scalar> Ordered<B, AsScalar> for A {}

impl<A: State> Ordered<A, ()> for A {
    fn is_numeric(comparison: Comparison, in_rust: &dyn Fn(A, A) -> bool) -> bool {
        let all = || A::VARIANTS.iter().copied().enumerate();
        all().all(|a| all().all(|b| in_rust(a.1, b.1) == comparison.holds(a.0, b.0)))
    }
}

impl Recorder {
    /// An `as`, an `into` or a `from`.
    #[track_caller]
    pub fn convert<A: Convert<R, M>, R, M>(
        &self,
        from: Wire<A>,
        in_rust: impl Fn(A) -> R,
    ) -> Flow<Wire<R>> {
        self.mark();
        self.convert_with(from, &in_rust)
    }

    #[inline(never)]
    fn convert_with<A: Convert<R, M>, R, M>(
        &self,
        from: Wire<A>,
        in_rust: &dyn Fn(A) -> R,
    ) -> Flow<Wire<R>> {
        Ok(self.wire(A::convert(self, self.bus(from)?, in_rust)?))
    }

    /// `<`, `<=`, `>` or `>=`.
    #[track_caller]
    pub fn order<A: Ordered<B, M>, B, M>(
        &self,
        symbol: &str,
        a: Wire<A>,
        b: Wire<B>,
        in_rust: impl Fn(A, B) -> bool,
    ) -> Flow<Wire<bool>> {
        self.mark();
        self.compare_if(symbol, [any(a), any(b)], &|comparison| A::is_numeric(comparison, &in_rust))
    }

    fn compare_if(
        &self,
        symbol: &str,
        [a, b]: [Wire<()>; 2],
        is_numeric: &dyn Fn(Comparison) -> bool,
    ) -> Flow<Wire<bool>> {
        let Some(comparison) = named(&Comparison::ALL, symbol).filter(|&it| is_numeric(it)) else {
            let remedy = "derive `PartialOrd`, or write a function and mark that `#[hdl_gen]`";
            return self.refuse(
                "this enum has an order of its own, which is not that of its variants",
                remedy,
            );
        };
        Ok(self
            .wire(Value::Bus(self.compare(comparison, &self.value(a), &self.value(b))?, Ty::BOOL)))
    }

    /// The operator or method `name`.
    #[track_caller]
    #[inline(never)]
    pub fn apply<R: Scalar>(
        &self,
        name: &str,
        operands: &[Wire<()>],
        _: Typed<R>,
    ) -> Flow<Wire<R>> {
        self.mark();
        let ty = R::ty();
        Ok(self.wire(Value::Bus(self.operate(name, operands, &ty)?, ty)))
    }

    /// Refuses the twin `T` if the function that was called, whose type has this name, is another.
    pub fn confirm_twin<T>(&self, function: &str) -> Flow<()> {
        let marked = std::any::type_name::<T>();
        match function
            .strip_prefix(marked)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('<'))
        {
            true => Ok(()),
            false => self.refuse(format!("`{function}` has no hardware"), "mark it `#[hdl_gen]`"),
        }
    }

    /// Refuses a function called `signed_bit_cast` that is neither rust-hdl's nor the prelude's.
    #[track_caller]
    pub fn confirm_signed_cast<F>(&self, _: &F) -> Flow<()> {
        self.mark();
        let modules = ["gatecade::prelude::", "rust_hdl_core::signed::"];
        match modules.iter().any(|module| std::any::type_name::<F>().starts_with(module)) {
            true => Ok(()),
            false => self.refuse("this `signed_bit_cast` is not the one that is built in", RENAME),
        }
    }

    /// `operand` at the width of `ty`.
    fn fit(&self, (expr, from): &Operand, ty: &Ty) -> Flow<Expr> {
        let mut exprs = self.exprs();
        if let (Some(value), Ty::Integer { .. }, &Ty::Bits(width @ ..=SHORT_BITS)) =
            (exprs.value(*expr), from, ty)
            && value.bits() > u64::from(width)
        {
            let remedy = "widen the other side with `bit_cast`, or mask the number";
            return self.refuse(format!("{value} does not fit in {width} bits"), remedy);
        }
        Ok(exprs.resize(*expr, ty.width(), from.is_signed()))
    }

    pub(super) fn compare(&self, comparison: Comparison, a: &Value, b: &Value) -> Flow<Expr> {
        match (a, b) {
            (Value::Bus(a, of_a), Value::Bus(b, of_b)) if of_a.name() == of_b.name() => {
                // A number that meets `Bits` is made one of those.
                let ty = if of_a.is_integer() { of_b } else { of_a };
                let (a, b) =
                    (self.fit(&(*a, of_a.clone()), ty)?, self.fit(&(*b, of_b.clone()), ty)?);
                Ok(match ty.is_integer() {
                    true => self.exprs().integer_compare(comparison, ty.is_signed(), a, b),
                    false => self.exprs().compare(comparison, ty.is_signed(), a, b),
                })
            }
            (Value::List(a), Value::List(b)) => {
                let pairs = a.iter().zip(b.iter()).map(|(a, b)| self.compare(Comparison::Eq, a, b));
                let mut tests = pairs.collect::<Flow<Vec<_>>>()?;
                let exprs = &mut *self.exprs();
                tests.push(exprs.number(a.len() == b.len(), 1));
                let equal = exprs.fold(Operator::And, tests);
                Ok(if comparison == Comparison::Eq { equal } else { exprs.invert(equal) })
            }
            _ => self.refuse("this compares values of two types", "convert one of them first"),
        }
    }

    fn operate(&self, name: &str, operands: &[Wire<()>], ty: &Ty) -> Flow<Expr> {
        let values: Vec<Value> = operands.iter().map(|&wire| self.value(wire)).collect();
        match (name, named(&Comparison::ALL, name), &values[..]) {
            (_, Some(comparison), [a, b]) => {
                if let Some(name) = own_equality(a) {
                    let remedy =
                        "derive `PartialEq`, and write any other test as a `#[hdl_gen]` function";
                    return self.refuse(format!("this compares a {name}"), remedy);
                }
                return self.compare(comparison, a, b);
            }
            ("len", _, [Value::List(parts)]) => {
                return Ok(self.exprs().number(parts.len(), ty.width()));
            }
            _ => {}
        }
        let operands = operands.iter().map(|&wire| self.bus(wire)).collect::<Flow<Vec<_>>>()?;
        match (named(&Operator::ALL, name), &operands[..]) {
            (Some(operator), [a, b]) => self.arithmetic(operator, a, b, ty),
            (_, [first, ..]) if first.1.is_integer() && !CASTS.contains(&name) => {
                self.integer_method(name, &operands, ty)
            }
            _ => self.vector_method(name, &operands, ty),
        }
    }

    pub(super) fn arithmetic(
        &self,
        operator: Operator,
        a: &Operand,
        b: &Operand,
        ty: &Ty,
    ) -> Flow<Expr> {
        let is_shift = matches!(operator, Operator::Shl | Operator::Shr);
        let (a, b) = (self.fit(a, ty)?, if is_shift { b.0 } else { self.fit(b, ty)? });
        let exprs = &mut *self.exprs();
        if matches!(operator, Operator::Div | Operator::Rem) {
            let is_wide = |side: Expr| exprs[side].most.bits() > WIDEST_DIVISION;
            if exprs.is(b, 0) {
                return self.refuse("this divides by zero", "test the divisor first");
            } else if [a, b].into_iter().any(is_wide)
                && [a, b].iter().any(|&it| exprs.value(it).is_none())
            {
                return self.refuse("this divides more than 64 bits", "divide a `u64` or an `i64`");
            }
        }
        Ok(match ty.is_integer() {
            true => exprs.integer_binary(operator, ty.is_signed(), a, b),
            false => {
                let b = if is_shift { exprs.trimmed(b) } else { b };
                exprs.binary(operator, a, b)
            }
        })
    }

    /// `min`, `max` and `clamp`.
    pub(super) fn limited(&self, name: &str, operands: &[Operand], ty: &Ty) -> Flow<Expr> {
        let pick = |comparison, a: Expr, b: Expr| {
            let test =
                self.compare(comparison, &Value::Bus(a, ty.clone()), &Value::Bus(b, ty.clone()))?;
            Ok(self.pick(test, a, b, ty))
        };
        match (name, operands) {
            ("min", [a, b]) => pick(Comparison::Lt, a.0, b.0),
            ("max", [a, b]) => pick(Comparison::Gt, a.0, b.0),
            ("clamp", [a, low, high]) => {
                pick(Comparison::Lt, pick(Comparison::Gt, a.0, low.0)?, high.0)
            }
            _ => self
                .refuse(format!("`{name}` has no hardware"), "write it as a `#[hdl_gen]` function"),
        }
    }

    pub(super) fn pick(&self, test: Expr, a: Expr, b: Expr, ty: &Ty) -> Expr {
        match ty.is_integer() {
            true => {
                self.exprs().integer_choice(&[a, b], &|exprs, it| exprs.choose(test, it[0], it[1]))
            }
            false => self.exprs().choose(test, a, b),
        }
    }

    fn vector_method(&self, name: &str, operands: &[Operand], ty: &Ty) -> Flow<Expr> {
        let (whole, width) = (operands[0].0, operands[0].1.width());
        let reduce = |reduction| Ok(self.exprs().reduce(reduction, whole));
        let limit = if name == "index" { SHORT_BITS } else { ty.width() };
        match (name, &operands[1..]) {
            ("!", []) => Ok(self.exprs().invert(whole)),
            ("-", []) => Ok(self.exprs().negate(whole)),
            ("any", []) => reduce(Reduction::Any),
            ("all", []) => reduce(Reduction::All),
            ("xor", []) => reduce(Reduction::Parity),
            ("len", []) => Ok(self.exprs().number(width, ty.width())),
            ("sign_bit", []) => Ok(self.exprs().sign(whole)),
            ("index" | "to_u8" | "to_u16" | "to_u32" | "to_u64" | "to_u128", [])
                if width > limit =>
            {
                let what = format!("`{name}` takes up to {limit} bits, and this has {width}");
                self.refuse(what, "take the bits that you need with `bit_cast` first")
            }
            ("unsigned_bit_cast", []) => Ok(self.exprs().resize(whole, ty.width(), false)),
            (_, []) => self.fit(&operands[0], ty),
            ("get_bit" | "get_bits", [offset]) => {
                self.check_slice(whole, offset.0, ty.width())?;
                let limit = if name == "get_bit" { width - 1 } else { width };
                Ok(self.exprs().select(whole, offset.0, ty.width(), limit))
            }
            ("replace_bit" | "set_bits", [offset, part]) => {
                self.check_slice(whole, offset.0, part.1.width())?;
                let exprs = &mut *self.exprs();
                let offset = exprs.trimmed(offset.0);
                Ok(exprs.replace(whole, offset, part.0))
            }
            _ => self.limited(name, operands, ty),
        }
    }

    /// Refuses a slice of `size` bits from a fixed `offset` that does not lie inside `whole`.
    pub(in crate::netlist::rust) fn check_slice(
        &self,
        whole: Expr,
        offset: Expr,
        size: u32,
    ) -> Flow<()> {
        let exprs = self.exprs();
        let width = exprs.width(whole);
        let Some(first) = exprs.value(offset).filter(|&first| first + size > width.into()) else {
            return Ok(());
        };
        let bits = if size == 1 {
            format!("bit {first}")
        } else {
            format!("bits {first} to {}", first + size - 1_u8)
        };
        let name = match exprs[whole].kind {
            Kind::Signal(signal) | Kind::Unassigned(signal) => Some(&self.ports[&signal].name),
            _ => exprs.names.get(&whole).map(|name| &name.text),
        };
        let value = name.map_or("a value".to_owned(), |name| format!("`{name}`"));
        let what = format!("the slice of {bits} is out of range, as {value} has {width} bits");
        self.refuse(what, "keep the slice inside, or widen the value first with `bit_cast`")
    }
}

/// What turns an integer into `Bits` or `Signed`.
const CASTS: [&str; 4] = ["bits", "signed", "to_bits", "to_signed_bits"];

/// The name of a type in `value` whose `==` is not that of its bits.
fn own_equality(value: &Value) -> Option<&str> {
    match value {
        Value::Bus(_, ty) => ty.name().filter(|name| name.ends_with(OWN_EQUALITY)),
        Value::List(parts) => parts.iter().find_map(own_equality),
    }
}
