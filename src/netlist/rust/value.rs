//! The values of a body, with as much of their Rust types as their hardware depends on.

use std::rc::Rc;

use num_bigint::BigUint;
use rust_hdl::prelude::{TypeDescriptor, TypeKind, clog2};

use super::expr::{Expr, Exprs, Kind, Label};

/// Ends the name of a type whose `==` is not the equality of its bits.
pub const OWN_EQUALITY: &str = " with a `PartialEq` of its own";

/// The type of a value that lies on one bus.
#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    /// `Bits<N>`, or a `bool`.
    Bits(u32),
    Signed(u32),
    /// One of Rust's own integers.
    Integer {
        width: u32,
        is_signed: bool,
    },
    /// Its name and its variants.
    Enum(Rc<(String, Vec<String>)>),
    /// Its name and its fields, lowest first. A `Clock` is one too.
    Struct(Rc<(String, Vec<(String, Ty)>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bus(Expr, Ty),
    /// A tuple or an array.
    List(Rc<[Value]>),
}

impl Ty {
    pub const BOOL: Self = Self::Bits(1);

    pub fn of(descriptor: &TypeDescriptor) -> Self {
        let name = descriptor.name.clone();
        match &descriptor.kind {
            TypeKind::Bits(_) if name == "clock" => {
                Self::Struct(Rc::new((name, vec![("clk".to_owned(), Self::BOOL)])))
            }
            TypeKind::Bits(width) => Self::Bits(*width as u32),
            TypeKind::Signed(width) => Self::Signed(*width as u32),
            TypeKind::Enum(labels) => {
                let alone = |label: &String| label.rsplit("::").next().unwrap_or(label).to_owned();
                Self::Enum(Rc::new((name, labels.iter().map(alone).collect())))
            }
            TypeKind::Composite(fields) => {
                let fields = fields.iter().map(|it| (it.fieldname.clone(), Self::of(&it.kind)));
                Self::Struct(Rc::new((name, fields.collect())))
            }
        }
    }

    pub fn width(&self) -> u32 {
        match self {
            Self::Bits(width) | Self::Signed(width) | Self::Integer { width, .. } => *width,
            Self::Enum(it) => clog2(it.1.len()) as u32,
            Self::Struct(it) => it.1.iter().map(|field| field.1.width()).sum(),
        }
    }

    pub fn is_signed(&self) -> bool {
        matches!(self, Self::Signed(_) | Self::Integer { is_signed: true, .. })
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer { .. })
    }

    /// The name of an enum or a struct.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Enum(it) => Some(&it.0),
            Self::Struct(it) => Some(&it.0),
            _ => None,
        }
    }

    /// The offset and the type of a struct's field.
    pub fn field(&self, name: &str) -> Option<(u32, &Self)> {
        let Self::Struct(it) = self else { return None };
        let index = it.1.iter().position(|field| field.0 == name)?;
        Some((it.1[..index].iter().map(|field| field.1.width()).sum(), &it.1[index].1))
    }

    /// The name of the variant with these `bits`.
    pub fn label(&self, bits: &BigUint) -> Option<Label> {
        let Self::Enum(it) = self else { return None };
        let name = it.1.get(usize::try_from(bits).ok()?)?.clone();
        Some(Label { owner: Some(it.0.trim_end_matches(OWN_EQUALITY).to_owned()), name })
    }

    /// The number with these `bits`. A variant has its own name, and any other takes `name`.
    pub fn number(&self, exprs: &mut Exprs, bits: BigUint, name: Option<&str>) -> Expr {
        let label =
            self.label(&bits).or(name.map(|name| Label { owner: None, name: name.to_owned() }));
        exprs.labelled(bits, self.width(), label)
    }
}

impl Value {
    pub fn unit() -> Self {
        Self::List(Rc::new([]))
    }

    /// `expr` as a value of `ty`. If it is the number of a variant, it gets that name.
    pub fn typed(exprs: &mut Exprs, expr: Expr, ty: &Ty) -> Self {
        let expr = match (&exprs[expr].kind, ty) {
            (Kind::Number(bits, _), Ty::Enum(_)) => ty.number(exprs, bits.clone(), None),
            _ => expr,
        };
        Self::Bus(expr, ty.clone())
    }
}
