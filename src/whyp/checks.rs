//! The errors and warnings that follow from stack effects.

use super::effects::{Effect, Effects, Varies};
use super::ir::{Op, Word, WordId, reachable};
use super::parser::Module;
use super::sources::{Mistake, Span};
use crate::source::Diagnostic;

/// After this many, more warnings only bury the first.
const MAX_WARNINGS: usize = 20;

pub fn warnings(module: &Module, effects: &[Effects]) -> Vec<Diagnostic> {
    // A test case states its own result, and has no stack comment.
    let is_checked = |word: &Word| !word.span.in_library() && word.name != "T{";
    let own = module.words.iter().zip(effects).filter(|(word, _)| is_checked(word));
    own.flat_map(|(word, effects)| {
        let comment = word.stack_comment.map(|span| (span, module.sources.text(span)));
        [data_warning(word, effects, comment), return_warning(word, effects)]
    })
    .flatten()
    .take(MAX_WARNINGS)
    .map(|warning| module.sources.warning(warning.span, &warning.message, &warning.help))
    .collect()
}

/// Checks that `entry` can run on the CPU from empty stacks.
pub fn check_entry(module: &Module, effects: &[Effects], entry: WordId) -> Result<(), Mistake> {
    let (needs, span) = effects[entry].surely_needs;
    if needs > 0 && effects[entry].is_balanced() {
        let word = module.sources.text(span);
        let message = format!("stack underflow: `{word}` needs more cells than the stack holds");
        return Err(Mistake::new(span, message, "push the missing values before it"));
    }

    let used = reachable(entry, |word| &module.words[word].body);
    let calls =
        [",", "CREATE", "VARIABLE"].map(|name| Op::Call(module.dictionary.library_word(name)));
    let bodies = module.words.iter().zip(used).filter(|(_, used)| *used);
    let mut ops = bodies.flat_map(|(word, _)| &word.body.ops);
    let lays_out =
        |op: Op| calls.contains(&op) || matches!(op, Op::Here | Op::Allot | Op::Constant);
    match ops.find(|(op, origin)| lays_out(*op) && !origin.span.in_library()) {
        Some((_, origin)) => Err(Mistake::new(
            origin.span,
            format!("`{}` works only at compile time", module.sources.text(origin.span)),
            "lay out memory outside definitions, or in words that `MAIN` does not use",
        )),
        None => Ok(()),
    }
}

fn data_warning(word: &Word, effects: &Effects, comment: Option<(Span, &str)>) -> Option<Mistake> {
    let has_choices = comment.is_some_and(|(_, text)| text.contains('|'));
    match effects.data {
        Err(Varies::At(span)) if !has_choices => Some(Mistake::new(
            span,
            format!("the paths through `{}` leave different stack depths here", word.name),
            "if that is meant, show the choices in its stack comment, as in `( -- n true | false )`",
        )),
        Ok(Effect { needs, net: Some(net), .. }) => {
            let (span, text) = comment?;
            let counts = [stated_cells(text, 1)?, stated_cells(text, 2)?];
            let agrees = counts.iter().any(|&(taken, left)| taken >= needs && left - taken == net);
            (!agrees).then(|| {
                let message = format!("the stack comment of `{}` disagrees with it", word.name);
                Mistake::new(span, message, format!("it takes {needs} and leaves {}", needs + net))
            })
        }
        _ => None,
    }
}

fn return_warning(word: &Word, effects: &Effects) -> Option<Mistake> {
    let own_fault = !effects.is_balanced() && effects.returns != Err(Varies::Inherited);
    own_fault.then(|| {
        Mistake::new(
            word.span,
            format!("`{}` does not leave the return stack as it found it", word.name),
            "pair each `>R` with an `R>`, use `I` only in a loop, and `UNLOOP` before `EXIT`",
        )
    })
}

/// The cells on each side of `( a b -- c )`, unless the comment is open to interpretation.
/// Names such as `d` and `ud1` may mean double numbers, and count as `double` cells.
fn stated_cells(comment: &str, double: i32) -> Option<(i32, i32)> {
    let lower = comment[1..comment.len() - 1].to_lowercase();
    let data = lower.split("r:").next()?;
    let items: Vec<&str> = data.split_whitespace().collect();
    let is_vague = |item: &&str| item.contains('|') || item.contains("..") || item.contains("*x");
    let cells = |side: &[&str]| -> i32 {
        let is_double = |item: &str| matches!(item.trim_end_matches(char::is_numeric), "d" | "ud");
        side.iter().map(|item| if is_double(item) { double } else { 1 }).sum()
    };
    match items.split(|item| matches!(*item, "--" | "---")).collect::<Vec<_>>()[..] {
        [taken, left] if !items.iter().any(is_vague) => Some((cells(taken), cells(left))),
        _ => None,
    }
}
