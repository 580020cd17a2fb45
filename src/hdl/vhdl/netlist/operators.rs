//! What GHDL's constants and operators mean. Its `netlists-gates.ads` is the definition.

use super::dump::Cell;
use super::logic::{Bit, Bits, FLOATING, Logic, ONE, Op, UNKNOWN, ZERO, number, resize, value};

/// The bits in which GHDL computes with every integer, whatever its range.
const INTEGER: usize = 32;

/// The value of `cell`, if it is a constant.
pub fn constant(cell: &Cell) -> Option<Bits> {
    let width = cell.width();
    // `const_log` has two words for each 32 bits, of which the second marks `Z` and `X`.
    let words = |stride: usize| {
        let is_set = |word: usize, at: usize| cell.parameter(word) >> (at % 32) & 1 == 1;
        let digit = |at: usize| match (
            is_set(at / 32 * stride, at),
            stride == 2 && is_set(at / 32 * 2 + 1, at),
        ) {
            (false, false) => ZERO,
            (true, false) => ONE,
            (false, true) => FLOATING,
            (true, true) => UNKNOWN,
        };
        (0..width).map(digit).collect()
    };
    Some(match cell.kind {
        "$const_UB32" | "$const_bit" => words(1),
        "$const_UL32" | "$const_log" => words(2),
        "$const_SB32" => number(cell.parameter(0).cast_signed().into(), width),
        "$const_X" => vec![UNKNOWN; width],
        "$const_Z" => vec![FLOATING; width],
        _ => return None,
    })
}

/// The output of a cell that has no state, or nothing if its kind or its widths are not known.
pub fn apply(logic: &mut Logic, cell: &Cell, inputs: &[Bits]) -> Option<Bits> {
    let (kind, width) = (cell.kind.strip_prefix('$')?, cell.width());
    let fit = |values: &[Bits]| values.iter().all(|value| value.len() == width);
    let result = match (kind, inputs) {
        ("nop" | "port", [a]) => a.clone(),
        ("concat2" | "concat3" | "concat4" | "concatn", _) => {
            inputs.iter().rev().flatten().copied().collect()
        }
        ("extract", [a]) => a.get(cell.parameter(0) as usize..)?.get(..width)?.to_vec(),
        ("uextend" | "utrunc", [a]) => resize(a, width, false),
        ("sextend" | "strunc", [a]) => resize(a, width, true),
        ("posedge" | "negedge", [a]) if a.len() == 1 => {
            logic.add(Op::Edge { rising: kind == "posedge" }, vec![a.clone()], 1)
        }
        ("red_or", [a]) => logic.add(Op::Any, vec![a.clone()], 1),
        ("red_and", [a]) => vec![logic.equal(a, &vec![ONE; a.len()])],
        ("red_xor", [a]) => {
            logic.add(Op::Other { cell: "$reduce_xor", signed: false }, vec![a.clone()], 1)
        }
        ("mux2" | "mux4", [selector, values @ ..]) if fit(values) => tree(logic, selector, values)?,
        ("bmux", [all, index]) if width > 0 && all.len() % width == 0 => {
            tree(logic, index, &Vec::from_iter(all.chunks(width).map(<[Bit]>::to_vec)))?
        }
        ("pmux", [selectors, values @ ..])
            if fit(values) && values.len() == selectors.len() + 1 =>
        {
            logic.add(Op::Select, inputs.to_vec(), width)
        }
        ("tri", [enable, a]) if a.len() == width => {
            logic.choose(*enable.first()?, a, &vec![FLOATING; width])
        }
        ("lsl" | "lsr" | "asr" | "rol" | "ror", [a, amount]) => shift(logic, kind, a, amount),
        ("not", [a]) if a.len() == width => logic.add(Op::Not, vec![a.clone()], width),
        ("neg", [a]) => negate(logic, a),
        ("abs", [a]) => {
            let opposite = negate(logic, a);
            logic.choose(*a.last()?, &opposite, a)
        }
        (_, [a, b]) if a.len() == b.len() => match compare(logic, kind, a, b) {
            Some(holds) => vec![holds],
            None => binary(logic, kind, a, b)?,
        },
        _ => return None,
    };
    (result.len() == width).then_some(result)
}

/// The one of `values` that `index` names. An index beyond the last gives one of the others.
pub fn tree(logic: &mut Logic, index: &[Bit], values: &[Bits]) -> Option<Bits> {
    let mut level = values.to_vec();
    for &bit in index {
        let choose = |pair: &[Bits]| logic.choose(bit, &pair[pair.len() - 1], &pair[0]);
        level = level.chunks(2).map(choose).collect();
    }
    level.into_iter().next()
}

/// The result of a comparison, or nothing if `kind` is none. `a` and `b` are equally wide.
pub fn compare(logic: &mut Logic, kind: &str, a: &[Bit], b: &[Bit]) -> Option<Bit> {
    let signed = kind.starts_with('s');
    let holds = match kind {
        "eq" | "ne" => logic.equal(a, b),
        "ult" | "slt" | "uge" | "sge" => logic.less(a, b, signed),
        "ugt" | "sgt" | "ule" | "sle" => logic.less(b, a, signed),
        _ => return None,
    };
    Some(if kind.ends_with('e') { logic.not(holds) } else { holds })
}

fn binary(logic: &mut Logic, kind: &str, a: &[Bit], b: &[Bit]) -> Option<Bits> {
    let (signed, width) = (kind.starts_with('s'), a.len());
    let mut bitwise = |op| logic.add(op, vec![a.to_vec(), b.to_vec()], width);
    Some(match kind {
        "and" => bitwise(Op::And),
        "or" => bitwise(Op::Or),
        "xor" => bitwise(Op::Xor),
        "nand" | "nor" | "xnor" => {
            let plain = binary(logic, &kind.replacen('n', "", 1), a, b)?;
            logic.add(Op::Not, vec![plain], width)
        }
        "add" | "sub" | "smul" if width == INTEGER => on_integers(logic, kind, a, b),
        "add" => logic.cell("$add", false, a, b),
        "sub" => logic.cell("$sub", false, a, b),
        "umul" | "smul" => logic.cell("$mul", signed, a, b),
        "udiv" | "umod" | "sdiv" | "srem" | "smod" => divide(logic, kind, a, b)?,
        "umin" | "smin" | "umax" | "smax" => {
            let is_less = logic.less(a, b, signed);
            if kind.ends_with("min") {
                logic.choose(is_less, a, b)
            } else {
                logic.choose(is_less, b, a)
            }
        }
        _ => return None,
    })
}

fn negate(logic: &mut Logic, a: &[Bit]) -> Bits {
    logic.add(Op::Other { cell: "$neg", signed: false }, vec![a.to_vec()], a.len())
}

/// The fewest bits that hold `a` as a signed number.
fn significant(a: &[Bit]) -> usize {
    a.iter().rposition(|bit| Some(bit) != a.last()).map_or(1, |at| at + 2)
}

/// A sum, a difference or a product in no more bits than its operands can fill.
/// The rest are wiring, so that a division that follows is as small as it can be.
fn on_integers(logic: &mut Logic, kind: &str, a: &[Bit], b: &[Bit]) -> Bits {
    let (cell, needed) = match kind {
        "add" => ("$add", significant(a).max(significant(b)) + 1),
        "sub" => ("$sub", significant(a).max(significant(b)) + 1),
        _ => ("$mul", significant(a) + significant(b)),
    };
    let signed = kind == "sub" || a.last() != Some(&ZERO) || b.last() != Some(&ZERO);
    let width = (needed - usize::from(!signed)).min(a.len());
    resize(&logic.cell(cell, signed && kind == "smul", &a[..width], &b[..width]), a.len(), signed)
}

fn divide(logic: &mut Logic, kind: &str, a: &[Bit], b: &[Bit]) -> Option<Bits> {
    let (cell, whole) = (if kind.ends_with("div") { "$div" } else { "$mod" }, a.len());
    let (a_sign, b_sign) = (*a.last()?, *b.last()?);
    // A divider grows with the square of its width, so it gets only the bits that are used.
    if kind.starts_with('u') || a_sign == ZERO && b_sign == ZERO {
        let used = (0..whole).rfind(|&at| a[at] != ZERO || b[at] != ZERO).unwrap_or(0);
        return Some(resize(&logic.cell(cell, false, &a[..=used], &b[..=used]), whole, false));
    }
    let used = (significant(a).max(significant(b)) + 1).min(whole);
    let mut result = logic.cell(cell, true, &a[..used], &b[..used]);
    if kind == "smod" {
        // `mod` takes the sign of its divisor, and `rem` that of its dividend.
        let signs_differ = logic.add(Op::Xor, vec![vec![a_sign], vec![b_sign]], 1)[0];
        let is_inexact = logic.add(Op::Any, vec![result.clone()], 1)[0];
        let wraps = logic.and(signs_differ, is_inexact);
        let wrapped = logic.cell("$add", false, &result, &b[..used]);
        result = logic.choose(wraps, &wrapped, &result);
    }
    Some(resize(&result, whole, true))
}

fn shift(logic: &mut Logic, kind: &str, a: &[Bit], amount: &[Bit]) -> Bits {
    let width = a.len();
    if matches!(kind, "rol" | "ror") && width > 0 {
        let turn = match value(amount) {
            Some(amount) => number(amount % width as i64, 32),
            None if width.is_power_of_two() => resize(amount, width.ilog2() as usize, false),
            None => {
                let wide = amount.len().max(32);
                divide(logic, "umod", &resize(amount, wide, false), &number(width as i64, wide))
                    .unwrap_or_default()
            }
        };
        let twice = shift(logic, if kind == "rol" { "lsl" } else { "lsr" }, &a.repeat(2), &turn);
        return twice[if kind == "rol" { width..2 * width } else { 0..width }].to_vec();
    }
    match (kind, value(amount).map(|amount| (amount as usize).min(width))) {
        ("lsl", Some(by)) => [&vec![ZERO; by], &a[..width - by]].concat(),
        (_, Some(by)) => resize(a, width + by, kind == "asr").split_off(by),
        ("lsl", None) => logic.cell("$shl", false, a, amount),
        ("asr", None) => logic.cell("$sshr", true, a, amount),
        (_, None) => logic.cell("$shr", false, a, amount),
    }
}
