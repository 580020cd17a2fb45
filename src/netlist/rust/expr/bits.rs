//! Slicing, joining and widening, which take only wires.

use num_bigint::BigUint;

use super::{Expr, Exprs, Kind, Operator, ones};

impl Exprs {
    /// `width` bits from `offset` on, which all lie inside.
    ///
    /// Verilog can slice only a name. So a slice moves into an expression that has none, and an
    /// expression that has one stays whole, or its logic would be there twice.
    pub fn slice(&mut self, whole: Expr, offset: u32, width: u32) -> Expr {
        use Operator::{Add, And, Mul, Or, Shl, Shr, Sub, Xor};
        let (own_width, most) = (self.width(whole), &self[whole].most >> offset);
        if width == own_width {
            return whole;
        }
        match self[whole].kind.clone() {
            Kind::Number(value, label) => {
                let label = label.filter(|_| offset == 0 && value.bits() <= u64::from(width));
                self.labelled(value >> offset, width, label)
            }
            _ if width == 0 || most == BigUint::ZERO => self.number(0_u8, width),
            Kind::Join(parts) => {
                let (mut pieces, mut end) = (Vec::new(), 0);
                for part in parts {
                    let start = end;
                    end += self.width(part);
                    let (from, to) = (offset.max(start), (offset + width).min(end));
                    pieces.extend((from < to).then(|| self.slice(part, from - start, to - from)));
                }
                self.join(pieces)
            }
            Kind::SignExtend(inner) => {
                let from = offset.min(self.width(inner) - 1);
                let kept = self.slice(inner, from, width.min(self.width(inner) - from));
                self.resize(kept, width, true)
            }
            _ if self.names.contains_key(&whole) => {
                self.add(Kind::Slice(whole, offset), width, most)
            }
            Kind::Slice(inner, start) => self.slice(inner, start + offset, width),
            Kind::Invert(inner) => {
                let inner = self.slice(inner, offset, width);
                self.invert(inner)
            }
            Kind::Binary(operator @ (Shl | Shr), inner, places) if self.value(places).is_some() => {
                let places = self.value(places).and_then(|it| it.try_into().ok()).unwrap_or(0);
                let moved = self.moved(operator, inner, places);
                self.slice(moved, offset, width)
            }
            Kind::Binary(Shl, inner, places) if offset == 0 => {
                let inner = self.slice(inner, 0, width);
                self.binary(Shl, inner, places)
            }
            // A carry only runs upwards, so a sum's low bits need only its operands' low bits.
            Kind::Binary(operator @ (And | Or | Xor | Add | Sub | Mul), left, right)
                if offset == 0 || matches!(operator, And | Or | Xor) =>
            {
                let [left, right] = [left, right].map(|side| self.slice(side, offset, width));
                self.binary(operator, left, right)
            }
            _ => self.add(Kind::Slice(whole, offset), width, most),
        }
    }

    /// `whole` shifted by no more than its width, as a concatenation with zeros.
    pub fn moved(&mut self, shift: Operator, whole: Expr, places: u32) -> Expr {
        let (kept, zeros) = (self.width(whole) - places, self.number(0_u8, places));
        let parts = match shift {
            Operator::Shl => [zeros, self.slice(whole, 0, kept)],
            _ => [self.slice(whole, places, kept), zeros],
        };
        self.join(parts)
    }

    /// Joins parts that are given lowest first.
    pub fn join(&mut self, parts: impl IntoIterator<Item = Expr>) -> Expr {
        let mut joined: Vec<Expr> = Vec::new();
        for part in parts {
            let pieces = match &self[part].kind {
                _ if self.width(part) == 0 => Vec::new(),
                Kind::Join(inner) => inner.clone(),
                _ => vec![part],
            };
            for piece in pieces {
                let fused = joined.last().and_then(|&low| self.fuse(low, piece));
                joined.truncate(joined.len() - usize::from(fused.is_some()));
                joined.push(fused.unwrap_or(piece));
            }
        }
        let (mut width, mut most) = (0, BigUint::ZERO);
        for &part in &joined {
            most += &self[part].most << width;
            width += self.width(part);
        }
        if let [only] = joined[..] { only } else { self.add(Kind::Join(joined), width, most) }
    }

    /// Two neighbours as one, if both are numbers or they follow each other in one value.
    fn fuse(&mut self, low: Expr, high: Expr) -> Option<Expr> {
        let (below, width) = (self.width(low), self.width(low) + self.width(high));
        match (self[low].kind.clone(), self[high].kind.clone()) {
            (Kind::Number(low, _), Kind::Number(high, _)) => {
                Some(self.number(low | high << below, width))
            }
            (Kind::Slice(whole, from), Kind::Slice(other, next))
                if whole == other && from + below == next =>
            {
                Some(self.slice(whole, from, width))
            }
            _ => None,
        }
    }

    /// Cut to `width` bits, or filled up with zeros or with its sign.
    pub fn resize(&mut self, expr: Expr, width: u32, is_signed: bool) -> Expr {
        let own = self.width(expr);
        let may_be_negative = is_signed && own > 0 && self[expr].most.bits() == u64::from(own);
        match self[expr].kind.clone() {
            _ if width <= own => self.slice(expr, 0, width),
            Kind::Number(value, label) => {
                let fill = if may_be_negative { ones(width) << own } else { BigUint::ZERO };
                self.labelled(value | fill, width, label)
            }
            Kind::SignExtend(inner) if may_be_negative => self.resize(inner, width, true),
            _ if may_be_negative => self.add(Kind::SignExtend(expr), width, ones(width)),
            _ => {
                let zeros = self.number(0_u8, width - own);
                self.join([expr, zeros])
            }
        }
    }

    /// `width` bits from the offset that `offset` gives, with zeros beyond the top.
    /// Rust panics for an offset over `limit`, so that may give any bits.
    pub fn select(&mut self, whole: Expr, offset: Expr, width: u32, limit: u32) -> Expr {
        let needed = self[offset].most.clone().min(limit.into()).bits() as u32;
        let offset = self.resize(offset, needed, false);
        let highest = u32::try_from(&self[offset].most).unwrap_or(limit);
        let padded = self.resize(whole, self.width(whole).max(highest + width), false);
        if self.value(offset).is_some() || self[whole].most == BigUint::ZERO {
            return self.slice(padded, highest, width);
        }
        // Lint wants an index of just the bits that it takes to count the vector's.
        let offset = self.resize(offset, (self.width(padded) - 1).ilog2() + 1, false);
        self.add(Kind::Select(padded, offset), width, ones(width))
    }

    /// `whole` with `part` in place of its bits from the offset that `offset` gives.
    pub fn replace(&mut self, whole: Expr, offset: Expr, part: Expr) -> Expr {
        let (width, size) = (self.width(whole), self.width(part));
        if let Some(start) = self.value(offset).and_then(|it| u32::try_from(it).ok()) {
            let below = self.slice(whole, 0, start);
            let above = self.slice(whole, start + size, width - start - size);
            return self.join([below, part, above]);
        }
        let [mask, part] = [self.number(ones(size), size), part].map(|bits| {
            let bits = self.resize(bits, width, false);
            self.binary(Operator::Shl, bits, offset)
        });
        let hole = self.invert(mask);
        let kept = self.binary(Operator::And, whole, hole);
        self.binary(Operator::Or, kept, part)
    }
}
