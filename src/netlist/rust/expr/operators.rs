//! Arithmetic, logic and comparisons. What numbers alone decide is worked out at once.

use num_bigint::{BigInt, BigUint};

use super::{Comparison, Expr, Exprs, Kind, Operator, Reduction, ones};

impl Comparison {
    /// By its symbol, which is the same in Rust and in Verilog.
    pub const ALL: [(&str, Self); 6] = [
        ("==", Self::Eq),
        ("!=", Self::Ne),
        ("<", Self::Lt),
        ("<=", Self::Le),
        (">", Self::Gt),
        (">=", Self::Ge),
    ];

    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }
}

impl Operator {
    /// By its symbol, which is the same in Rust and in Verilog.
    pub const ALL: [(&str, Self); 10] = [
        ("+", Self::Add),
        ("-", Self::Sub),
        ("*", Self::Mul),
        ("/", Self::Div),
        ("%", Self::Rem),
        ("&", Self::And),
        ("|", Self::Or),
        ("^", Self::Xor),
        ("<<", Self::Shl),
        (">>", Self::Shr),
    ];

    /// The result before it is cut to `width` bits.
    fn apply(self, a: &BigUint, b: &BigUint, width: u32) -> BigUint {
        let places = u32::try_from(b).unwrap_or(width).min(width);
        match self {
            Self::Add => a + b,
            Self::Sub => a + ones(width) + 1_u8 - b,
            Self::Mul => a * b,
            Self::Div | Self::Rem if *b == BigUint::ZERO => BigUint::ZERO,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << places,
            Self::Shr => a >> places,
        }
    }
}

impl Exprs {
    /// The value, if it is a number, read in two's complement if `is_signed`.
    pub fn integer(&self, expr: Expr, is_signed: bool) -> Option<BigInt> {
        let (value, width) = (self.value(expr)?, self.width(expr));
        let is_negative = is_signed && width > 0 && value.bits() == u64::from(width);
        Some(BigInt::from(value.clone()) - (BigInt::from(is_negative) << width))
    }

    /// No value of it is lower.
    fn least(&self, expr: Expr) -> BigUint {
        self.value(expr).cloned().unwrap_or_default()
    }

    pub fn invert(&mut self, expr: Expr) -> Expr {
        let width = self.width(expr);
        match self[expr].kind.clone() {
            Kind::Number(value, _) => self.number(value ^ ones(width), width),
            _ if self.names.contains_key(&expr) => self.add(Kind::Invert(expr), width, ones(width)),
            Kind::Invert(inner) => inner,
            Kind::Compare(comparison, is_signed, a, b) => {
                self.compare(comparison.opposite(), is_signed, a, b)
            }
            _ => self.add(Kind::Invert(expr), width, ones(width)),
        }
    }

    pub fn negate(&mut self, expr: Expr) -> Expr {
        let zero = self.number(0_u8, self.width(expr));
        self.binary(Operator::Sub, zero, expr)
    }

    pub fn reduce(&mut self, reduction: Reduction, expr: Expr) -> Expr {
        let width = self.width(expr);
        match (self.value(expr), reduction) {
            (Some(value), Reduction::All) => self.number(*value == ones(width), 1),
            (Some(value), Reduction::Any) => self.number(*value != BigUint::ZERO, 1),
            (Some(value), Reduction::Parity) => self.number(value.count_ones() % 2, 1),
            _ if width == 1 => expr,
            _ => self.add(Kind::Reduce(reduction, expr), 1, ones(1)),
        }
    }

    /// The highest value of an operation's result, if it does not wrap.
    pub(super) fn most_of(&self, operator: Operator, a: Expr, b: Expr) -> BigUint {
        let (width, [most_a, most_b]) = (self.width(a), [a, b].map(|side| &self[side].most));
        match operator {
            Operator::Add | Operator::Mul | Operator::Shl => operator.apply(most_a, most_b, width),
            Operator::Sub if self.least(a) >= *most_b => most_a - self.least(b),
            Operator::Sub => ones(width),
            Operator::Div => most_a / self.least(b).max(ones(1)),
            Operator::Rem => most_a.clone().min(most_b.clone().max(ones(1)) - 1_u8),
            Operator::And => most_a.min(most_b).clone(),
            Operator::Or | Operator::Xor => ones(most_a.max(most_b).bits() as u32),
            Operator::Shr => operator.apply(most_a, &self.least(b), width),
        }
    }

    pub fn binary(&mut self, operator: Operator, a: Expr, b: Expr) -> Expr {
        use Operator::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
        let width = self.width(a);
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.number(operator.apply(a, b, width), width);
        }
        let is_full = |side: Expr| self.value(side) == Some(&ones(width));
        match operator {
            Add | Sub | Or | Xor | Shl | Shr if self.is(b, 0) => a,
            Add | Or | Xor if self.is(a, 0) => b,
            Mul | Div if self.is(b, 1) => a,
            Mul if self.is(a, 1) => b,
            And if is_full(b) || a == b => a,
            And if is_full(a) => b,
            Or if is_full(a) || a == b => a,
            Or if is_full(b) => b,
            Sub | Xor if a == b => self.number(0_u8, width),
            Shl | Shr if self.least(b) >= width.into() => self.number(0_u8, width),
            Div | Rem if self.value(b).is_none() => {
                // Rust panics on a divisor of zero, and Verilog gives X. This gives zero.
                let quotient =
                    self.add(Kind::Binary(operator, a, b), width, self.most_of(operator, a, b));
                let (is_defined, zero) = (self.reduce(Reduction::Any, b), self.number(0_u8, width));
                self.choose(is_defined, quotient, zero)
            }
            _ => self.add(Kind::Binary(operator, a, b), width, self.most_of(operator, a, b)),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, is_signed: bool, a: Expr, b: Expr) -> Expr {
        let is_equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
        if let (Some(a), Some(b)) = (self.integer(a, is_signed), self.integer(b, is_signed)) {
            return self.number(comparison.holds(a, b), 1);
        }
        if a == b {
            return self.number(comparison.holds(0, 0), 1);
        }
        // Lint objects to a comparison that always comes out one way.
        let at_lowest = comparison.holds(&self.least(a), &self[b].most);
        let at_highest = comparison.holds(&self[a].most, &self.least(b));
        let are_apart = self.least(a) > self[b].most || self[a].most < self.least(b);
        match is_equality {
            true if are_apart => self.number(comparison == Comparison::Ne, 1),
            false if !is_signed && at_lowest == at_highest => self.number(at_lowest, 1),
            true if self.width(a) == 1 && matches!(self[b].kind, Kind::Number(_, None)) => {
                if self.is(b, 1) == (comparison == Comparison::Eq) { a } else { self.invert(a) }
            }
            _ => self.add(Kind::Compare(comparison, is_signed && !is_equality, a, b), 1, ones(1)),
        }
    }

    /// Whether each of these bits is set. With `Operator::Or`, whether any is.
    pub fn fold(&mut self, operator: Operator, tests: impl IntoIterator<Item = Expr>) -> Expr {
        let start = self.number(operator == Operator::And, 1);
        tests.into_iter().fold(start, |so_far, test| self.binary(operator, so_far, test))
    }
}
