//! The logic of one block, as expressions over its signals. Each is stored once.
//!
//! An expression has a width and no sign: an operation that cares for signs says so itself.
//! There are no statements. An `if` or a `match` becomes a choice between values.

mod bits;
mod choices;
mod integers;
mod operators;

use std::collections::{BTreeMap, HashMap};
use std::ops::Index;

use num_bigint::BigUint;

pub use self::choices::Chooser;

/// An index into an [`Exprs`]. An expression's operands always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr(u32);

/// An operand has the width of the result, unless its note says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The settled value of a signal, by its index in the hierarchy.
    Signal(usize),
    /// What that signal holds before the body has assigned it. It would take a latch.
    Unassigned(usize),
    Number(BigUint, Option<Label>),
    Invert(Expr),
    /// One bit from an operand of any width.
    Reduce(Reduction, Expr),
    Binary(Operator, Expr, Expr),
    /// One bit from two operands of one width, which are in two's complement if the flag is set.
    Compare(Comparison, bool, Expr, Expr),
    /// Bits of a wider operand, from a fixed offset on.
    Slice(Expr, u32),
    /// Bits of a wider operand, from the offset that the second gives. They always lie inside.
    Select(Expr, Expr),
    /// Narrower parts, lowest first.
    Join(Vec<Expr>),
    SignExtend(Expr),
    /// A test of one bit, the value if it holds, and the value if not.
    If(Expr, Expr, Expr),
    /// A subject of any width, a value for each list of numbers, and the value for all others.
    Case(Expr, Vec<(Vec<Expr>, Expr)>, Expr),
}

/// The name of a number: a variant, a `const` or a `Constant`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// A variant's enum.
    pub owner: Option<String>,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    All,
    Any,
    Parity,
}

/// All are unsigned, and wrap. A shift's second operand has any width. A divisor is never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(PartialEq)]
pub struct Node {
    pub kind: Kind,
    pub width: u32,
    /// No value of it is higher.
    pub most: BigUint,
    /// A signal whose unassigned value it depends on.
    pub unassigned: Option<usize>,
}

/// What the source calls an expression.
#[derive(Clone, PartialEq)]
pub struct Name {
    pub text: String,
    pub doc: String,
    /// Whether the name is this value's alone. A variable's goes with each of its values in turn.
    pub is_own: bool,
}

#[derive(Default, PartialEq)]
pub struct Exprs {
    nodes: Vec<Node>,
    known: HashMap<(Kind, u32), Expr>,
    pub names: BTreeMap<Expr, Name>,
}

/// `width` bits, all set.
pub fn ones(width: u32) -> BigUint {
    (BigUint::from(1_u8) << width) - 1_u8
}

impl Kind {
    pub fn operands(&self) -> Vec<Expr> {
        match self {
            Self::Signal(_) | Self::Unassigned(_) | Self::Number(..) => Vec::new(),
            Self::Invert(a) | Self::Reduce(_, a) | Self::Slice(a, _) | Self::SignExtend(a) => {
                vec![*a]
            }
            Self::Binary(_, a, b) | Self::Compare(_, _, a, b) | Self::Select(a, b) => vec![*a, *b],
            Self::Join(parts) => parts.clone(),
            Self::If(test, a, b) => vec![*test, *a, *b],
            Self::Case(subject, arms, default) => [*subject]
                .into_iter()
                .chain(arms.iter().map(|arm| arm.1))
                .chain([*default])
                .collect(),
        }
    }
}

impl Index<Expr> for Exprs {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0 as usize]
    }
}

impl Exprs {
    /// `roots` and all that they depend on, each after its operands. The search ends at a leaf.
    pub fn cone(
        &self,
        roots: impl IntoIterator<Item = Expr>,
        is_leaf: impl Fn(Expr) -> bool,
    ) -> Vec<Expr> {
        let mut needed = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| needed[root.0 as usize] = true);
        let all = || (0..self.nodes.len() as u32).map(Expr);
        for expr in all().rev() {
            if needed[expr.0 as usize] && !is_leaf(expr) {
                self[expr].kind.operands().iter().for_each(|it| needed[it.0 as usize] = true);
            }
        }
        all().filter(|expr| needed[expr.0 as usize]).collect()
    }

    pub fn width(&self, expr: Expr) -> u32 {
        self[expr].width
    }

    /// The value, if it is a number.
    pub fn value(&self, expr: Expr) -> Option<&BigUint> {
        if let Kind::Number(value, _) = &self[expr].kind { Some(value) } else { None }
    }

    /// Whether it is the number `value`.
    pub fn is(&self, expr: Expr, value: u8) -> bool {
        self.value(expr) == Some(&value.into())
    }

    /// Whether the two are always equal, as far as that shows at a glance.
    pub fn are_same(&self, a: Expr, b: Expr) -> bool {
        a == b || self.value(a).is_some_and(|value| Some(value) == self.value(b))
    }

    pub fn signal(&mut self, signal: usize, width: u32) -> Expr {
        self.add(Kind::Signal(signal), width, ones(width))
    }

    pub fn unassigned(&mut self, signal: usize, width: u32) -> Expr {
        self.add(Kind::Unassigned(signal), width, ones(width))
    }

    /// The lowest `width` bits of `value`.
    pub fn number(&mut self, value: impl Into<BigUint>, width: u32) -> Expr {
        self.labelled(value.into(), width, None)
    }

    pub fn labelled(&mut self, value: BigUint, width: u32, label: Option<Label>) -> Expr {
        let value = value & ones(width);
        self.add(Kind::Number(value.clone(), label), width, value)
    }

    /// Gives `expr` a name, unless it has one that is as good. A signal or a number needs none.
    pub fn name(&mut self, expr: Expr, name: Name) {
        let is_leaf = self[expr].kind.operands().is_empty();
        let is_better = self.names.get(&expr).is_none_or(|old| name.is_own && !old.is_own);
        if !is_leaf && is_better && !name.text.is_empty() {
            self.names.insert(expr, name);
        }
    }

    /// `most` may be more than `width` bits hold, if the result wraps.
    fn add(&mut self, kind: Kind, width: u32, most: BigUint) -> Expr {
        let most = most.min(ones(width));
        if most == BigUint::ZERO && !matches!(kind, Kind::Number(..)) {
            return self.number(0_u8, width);
        }
        let unassigned = match kind {
            Kind::Unassigned(signal) => Some(signal),
            _ => kind.operands().into_iter().find_map(|operand| self[operand].unassigned),
        };
        *self.known.entry((kind.clone(), width)).or_insert_with(|| {
            self.nodes.push(Node { kind, width, most, unassigned });
            Expr(self.nodes.len() as u32 - 1)
        })
    }
}
