//! Compares a vector with an integer that may not fit in it.
//!
//! GHDL cuts the integer to the vector's width, so four bits are never `< 16`. The cells that
//! convert the integer have the comparison's own place, and so the whole of it can be found again.

use super::dump::{Cell, Net};
use super::instance::Instance;
use super::logic::{Bit, Bits, number, resize};
use super::operators;
use crate::Result;

/// Holds every integer, and with a sign every vector that is narrower than one.
const WIDE: usize = 33;

/// An integer that GHDL has made as wide as a vector.
struct Integer {
    /// In [`WIDE`] bits.
    whole: Bits,
    /// Whether the vector is signed.
    signed: bool,
}

impl Instance<'_, '_> {
    /// The result of `cell`, if it is a comparison that has lost bits of an integer.
    pub(super) fn compare_whole(&mut self, cell: &Cell, inputs: &[Bits]) -> Result<Option<Bit>> {
        let relation = match cell.kind {
            "$eq" | "$ne" => cell.kind[1..].to_owned(),
            "$ult" | "$ule" | "$ugt" | "$uge" | "$slt" | "$sle" | "$sgt" | "$sge" => {
                format!("s{}", &cell.kind[2..])
            }
            _ => return Ok(None),
        };
        let (Some(place), [_, _]) = (cell.place, inputs) else { return Ok(None) };
        for side in 0..2 {
            let Some(net) =
                cell.input(side).filter(|net| net.width < 32 && net.width == inputs[side].len())
            else {
                continue;
            };
            let Some(Integer { whole, signed }) = self.integer(cell, net)? else { continue };
            if whole == resize(&inputs[side], WIDE, signed) {
                continue;
            }
            // The Synopsys packages do cut it: to the vector's width, and a sign if that has none.
            let is_synopsys = self.design.source.is_synopsys(place);
            let width = if is_synopsys { net.width + usize::from(!signed) } else { WIDE };
            let mut operands = [0, 1].map(|side| resize(&inputs[side], width, signed));
            operands[side] = resize(&whole, width, true);
            let [a, b] = operands;
            return Ok(operators::compare(&mut self.design.circuit.logic, &relation, &a, &b));
        }
        Ok(None)
    }

    /// The integer that the operand `net` of `comparison` was made from, if it was.
    fn integer(&mut self, comparison: &Cell, net: Net) -> Result<Option<Integer>> {
        let module = self.module;
        let converts = |cell: &Cell| {
            cell.place == comparison.place
                && matches!(cell.kind, "$utrunc" | "$strunc" | "$uextend" | "$sextend")
        };
        let last = module.cell(net);
        if last.place == comparison.place && matches!(last.kind, "$const_UB32" | "$const_SB32") {
            let (word, signed) = (last.parameter(0), last.kind == "$const_SB32");
            let value = if signed { word.cast_signed().into() } else { word.into() };
            return Ok(Some(Integer { whole: number(value, WIDE), signed }));
        }
        let mut origin = net;
        for _ in 0..2 {
            let cell = module.cell(origin);
            origin = cell.input(0).filter(|_| converts(cell)).unwrap_or(origin);
        }
        // An integer with a range is first widened to a `natural` or an `integer`. That cell is
        // left unused, but tells whether the integer has a sign.
        let mut readers = module.readers(origin).iter().map(|&it| &module.cells[it]);
        let widening =
            readers.find(|it| converts(it) && it.kind.ends_with("extend") && it.width() >= 31);
        let is_cut = converts(last) && last.kind.ends_with("trunc");
        let (has_sign, signed) = match widening {
            Some(cell) if is_cut => (cell.kind == "$sextend", last.kind == "$strunc"),
            Some(cell) if cell.width() > net.width => (cell.kind == "$sextend", cell.width() == 32),
            None if is_cut => (origin.width == 32, last.kind == "$strunc"),
            _ => return Ok(None),
        };
        Ok(Some(Integer { whole: resize(&self.value(origin)?, WIDE, has_sign), signed }))
    }
}
