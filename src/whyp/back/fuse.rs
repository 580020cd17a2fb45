//! Picks instructions, each time for the longest run of operations that has some.

use super::step::{Step, Then};
use super::window::{push_return, translate};
use crate::hardware::cpu::instruction::Instruction;
use crate::whyp::ir::Body;

/// The most operations that are tried as one instruction.
const WINDOW: usize = 8;

/// Selects instructions for `body`, for one operation at a time unless `fusing`.
pub fn select(body: &Body, fusing: bool) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut rest = &body.ops[..];
    while let Some(&(first, _)) = rest.first() {
        let longest = if fusing { WINDOW.min(rest.len()) } else { 1 };
        let (length, (mut instructions, then)) = (1..=longest)
            .rev()
            .find_map(|length| Some((length, translate(&rest[..length])?)))
            .unwrap_or_else(|| unreachable!("{first:?} alone has an instruction"));
        if instructions == [Instruction::default()] {
            instructions.clear();
        }
        let step = Step::new(&instructions, then, rest[length - 1].1);
        rest = &rest[length..];
        match steps.last_mut() {
            Some(last) if fusing && can_overlap(last, &step) => {
                last.instructions.pop();
                let first = last.instructions.len();
                last.instructions.extend(step.instructions);
                last.instructions[first].0.r_push = true;
                (last.then, last.origin) = (step.then, step.origin);
            }
            _ => steps.push(step),
        }
    }
    steps
}

/// About how many ROM words `body` takes, fused and without its return.
pub fn weigh(body: &Body) -> usize {
    // A call is an instruction, and a copy of the callee's first beside the one to return to.
    let words = |step: &Step| match step.then {
        Then::Call(_) => step.instructions.len() + 2,
        _ => step.instructions.len(),
    };
    select(body, true).iter().map(words).sum()
}

/// `>R` ends on an instruction with an idle second stage, which the next step can use.
fn can_overlap(last: &Step, next: &Step) -> bool {
    let uses_returns = |word: Instruction| word.reads_return_stack() || word.moves_return_stack();
    last.then == Then::Continue
        && last.instructions.last().is_some_and(|(word, _)| *word == push_return())
        && next.instructions.first().is_some_and(|(word, _)| !uses_returns(*word))
}
