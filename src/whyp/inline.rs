//! Replaces calls with the callee's body where that is shorter or costs nothing.

use super::effects::Effects;
use super::fold::fold;
use super::ir::{Body, Op, WordId};

/// A call takes up to two ROM words, and this many operations often fuse into as few.
const SMALL: usize = 6;
/// Even a word with one caller is copied, so a bound keeps long chains of them linear.
const LARGE: usize = 256;

/// Inlines and folds every body. `keep` stays a word of its own.
pub fn optimise(bodies: &mut [Body], effects: &[Effects], keep: WordId) {
    let mut callers = vec![0_usize; bodies.len()];
    bodies.iter().flat_map(Body::callees).for_each(|callee| callers[callee] += 1);
    // A program that touches return addresses must find them all where it expects.
    let may_move_calls = effects[keep].is_balanced();
    let may_underflow = !may_move_calls || !effects[keep].data.is_ok_and(|data| data.needs == 0);

    let mut inlined = vec![false; bodies.len()];
    for word in 0..bodies.len() {
        let mut body = Body { ops: Vec::new(), labels: bodies[word].labels };
        for &(op, at) in &bodies[word].ops {
            match op {
                Op::Call(callee) if inlined[callee] => body.splice(&bodies[callee], at),
                _ => body.ops.push((op, at)),
            }
        }
        let body = fold(body, may_underflow);
        let size = body.ops.iter().filter(|(op, _)| !matches!(op, Op::Label(_) | Op::Exit)).count();
        let stands_alone = body.ops.iter().any(|(op, _)| *op == Op::Call(word) || *op == Op::Delay);
        let worthwhile = size <= SMALL || (callers[word] == 1 && size <= LARGE);
        inlined[word] = may_move_calls && worthwhile && !stands_alone && word != keep;
        bodies[word] = body;
    }
}
