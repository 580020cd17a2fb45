//! Takes out the writes that put back what is already there.
//!
//! For `ram(i) <= x when c;`, GHDL always writes the word: `x` or else what it has just read from
//! it. That is turned into a choice between the array with `x` written, and the array as it was,
//! which is what GHDL makes of an `if`, and what `storage` and `arrays` look for.

use super::dump::{Cell, Module, Net};

/// No assignment has a longer chain of `when ... else`.
const DEEPEST: usize = 1000;

pub fn simplify(module: &mut Module) {
    for index in 0..module.cells.len() {
        let write = module.cells[index].clone();
        if let ("$dyn_insert", Some(data)) = (write.kind, write.input(1))
            && let Some(array) = written(module, &write, data, 0)
        {
            module.cells[index] = Cell { kind: "$nop", inputs: vec![Some(array)], ..write };
        }
    }
    module.connect();
}

/// The array after `write` with `data`, if `data` may be what the word already holds.
fn written<'a>(module: &mut Module<'a>, write: &Cell<'a>, data: Net, depth: usize) -> Option<Net> {
    let source = module.cell(data).clone();

    match source.kind {
        "$dyn_extract" => {
            let is_same_word = source.inputs == [write.input(0), write.input(2)];
            write.input(0).filter(|_| is_same_word && source.parameters == write.parameters)
        }
        "$mux2" if depth < DEEPEST => {
            // An assignment without a last `else` holds at the end of its chain.
            let held = written(module, write, source.input(1)?, depth + 1)?;
            let inputs = vec![write.input(0), source.input(2), write.input(2)];
            let changed = module.add(Cell { inputs, ..write.clone() }, held.width);
            let inputs = vec![source.input(0), Some(held), Some(changed)];
            Some(module.add(Cell { inputs, ..source }, held.width))
        }
        _ => None,
    }
}
