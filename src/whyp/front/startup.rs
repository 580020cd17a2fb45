//! The code that runs after every reset: it fills memory, calls the program, and halts.
//!
//! Block RAM keeps its contents through a reset, and some chips spoil a cell as
//! they start, so first values cannot be left to the bitstream.

use super::module::Module;
use crate::whyp::ir::{Body, Op, Origin, WordId};
use crate::whyp::memory::Memory;

/// The cells that the library's `(STORE16)` takes from the stack.
const BLOCK: usize = 16;
/// From this many values in a block, one instruction for each cell is the shorter way.
const DENSE: usize = 5;

/// An upper bound on the cycles that optimised start-up code takes.
pub fn most_cycles(memory: &Memory) -> u64 {
    let cells = if memory.size() == 0 { 0 } else { memory.size() + BLOCK };
    8 + 20 * cells as u64
}

/// Stores the first values of `laid_out`, calls `entry`, and then loops for ever.
pub fn body(entry: WordId, laid_out: &Memory, module: &Module, at: Origin) -> Body {
    let (call, memory) = (|name: &str| module.call(name), &laid_out.cells);
    let mut ops = Vec::new();
    if memory.contains(&0) {
        ops.extend([Op::Literal(memory.len() as u16), call("(CLEAR)")]);
    }
    for (first, block) in (0..).step_by(BLOCK).zip(memory.chunks(BLOCK)) {
        let values: Vec<_> = (first..).zip(block).filter(|(_, value)| **value != 0).collect();
        if block.len() == BLOCK && values.len() >= DENSE {
            ops.extend(block.iter().rev().map(|&value| Op::Literal(value)));
            ops.extend([Op::Literal(first), call("(STORE16)")]);
        } else {
            for (address, &value) in values {
                ops.extend([Op::Literal(value), Op::Literal(address), Op::Store, Op::Drop]);
            }
        }
    }
    for (address, block) in laid_out.placed().filter(|(_, block)| block.is_filled) {
        for (first, values) in (address..).step_by(BLOCK).zip(block.values.chunks(BLOCK)) {
            ops.extend(values.iter().rev().chain([&first]).map(|&value| Op::Literal(value)));
            ops.extend(vec![call("(STORE4)"); values.len() / 4]);
            ops.extend(vec![call("(STORE1)"); values.len() % 4]);
            ops.push(Op::Drop);
        }
    }
    ops.extend([Op::Call(entry), Op::Label(0), Op::Jump(0)]);
    Body { ops: ops.into_iter().map(|op| (op, at)).collect(), labels: 1 }
}
