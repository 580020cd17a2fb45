//! Rewrites what slang misreads, and restores it in the cells that come back.

use std::collections::HashSet;

use super::declarations::{Declarations, Sort};
use super::outline::Item;
use super::resets;
use super::syntax::{
    Edits, assignments, closing, find, is_at, name_at, outside_brackets, quote, split_at_commas,
};
use super::token::{Kind, Token};
use crate::hdl::json::{Bit, Module};

/// The wire that stands for `z`, which slang would make an `x`.
const RELEASED: &str = "released$z";

pub fn rewrite(item: &Item, outer: &Declarations) -> Vec<Token> {
    let tokens = with_single_outputs(&resets::for_slang(&item.tokens));
    if item.is_module() { with_released_wire(&tokens, outer) } else { tokens }
}

/// It drives only the first output of `buf (a, b, in)`, so each gets a gate of its own.
fn with_single_outputs(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    for gate in (0..tokens.len()).filter(|&at| tokens[at].is_any("buf not")) {
        let lists = outside_brackets(tokens, gate).take_while(|&at| !tokens[at].is(";"));
        for open in lists.filter(|&at| tokens[at].is("(") && !tokens[at - 1].is("#")) {
            let close = closing(tokens, open);
            let terminals = split_at_commas(tokens.get(open + 1..close).unwrap_or_default());
            if let [outputs @ .., input] = &terminals[..] {
                let gates = outputs.iter().map(|it| quote(&tokens[open], "($0, $1)", &[it, input]));
                let gates = gates.reduce(|a, b| quote(&tokens[open], "$0, $1", &[&a, &b]));
                gates.into_iter().for_each(|it| edits.replace(open..close + 1, it));
            }
        }
    }
    edits.apply(tokens)
}

/// Puts [`RELEASED`] in place of each `z` that is assigned.
fn with_released_wire(tokens: &[Token], outer: &Declarations) -> Vec<Token> {
    let (declared, mut edits) = (Declarations::of(tokens, outer), Edits::default());
    let mut is_needed = false;
    for assignment in assignments(tokens) {
        let start = assignment.target.start;
        let found = name_at(tokens, start).and_then(|name| declared.get(name));
        let is_constant = found.is_some_and(|it| it.sort != Sort::Signal);
        // There a `z` is a wildcard, or is asked about.
        let asks =
            tokens[assignment.value.clone()].iter().any(|it| it.is_any("inside ==? !=? === !=="));
        for at in assignment.value.filter(|_| !is_constant && !asks) {
            let has_size = tokens[at - 1].kind == Kind::Number && !is_at(tokens, at - 2, "#");
            let size = if has_size { &tokens[at - 1].text } else { "32" };
            if let Some(code) = released(&tokens[at], size) {
                edits.replace(at - usize::from(has_size)..at + 1, quote(&tokens[at], &code, &[]));
                is_needed = true;
            }
        }
    }
    let end = find(tokens, 0, "endmodule");
    if let Some(near) = tokens.get(end).filter(|_| is_needed) {
        edits.insert(end, quote(near, &format!("wire {RELEASED} = 1'b0;"), &[]));
    }
    edits.apply(tokens)
}

/// The concatenation for a number of `size` bits, if all its digits are `z`, or some binary ones.
fn released(number: &Token, size: &str) -> Option<String> {
    let text = number.text.strip_prefix('\'').filter(|_| number.kind == Kind::Number)?;
    let text = text.to_lowercase().replace(['_', ' ', 's'], "").replace('?', "z");
    let digits = text.strip_prefix(['b', 'o', 'd', 'h']).unwrap_or(&text);
    if !digits.contains('z') {
        None
    } else if digits.chars().all(|it| it == 'z') {
        Some(format!("{{{size}{{{RELEASED}}}}}"))
    } else {
        let bit =
            |digit: char| if digit == 'z' { RELEASED.to_owned() } else { format!("1'b{digit}") };
        text.starts_with('b')
            .then(|| format!("{{{}}}", Vec::from_iter(digits.chars().map(bit)).join(", ")))
    }
}

/// Drives each [`RELEASED`] with `z`.
pub fn restore_released(module: &mut Module) {
    let wires = module.netnames.iter().filter(|it| it.0.ends_with(RELEASED));
    let bits: HashSet<Bit> = wires.flat_map(|it| it.1.bits.clone()).collect();
    for cell in module.cells.values_mut().filter(|it| it.is_buffer()) {
        if matches!(cell.output(), [only] if bits.contains(only)) {
            cell.connections.insert("A".to_owned(), vec![Bit::Constant('z')]);
        }
    }
}
