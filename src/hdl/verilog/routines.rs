//! Rewrites what `read_verilog` misreads or does not know in functions and tasks.

use std::ops::Range;

use super::declarations::{Declarations, Sort};
use super::syntax::{
    Edits, case_items, closing, find, is_at, quote, split_at_commas, statement_end, statements_in,
};
use super::token::Token;

pub fn rewrite(tokens: &[Token], declared: &Declarations) -> Vec<Token> {
    let mut edits = Edits::default();
    for routine in declared.all.iter().filter(|it| it.sort == Sort::Routine) {
        let end =
            (routine.index..tokens.len()).find(|&at| tokens[at].is_any("endfunction endtask"));
        let Some(end) = end else { continue };
        if tokens[routine.statement].is("task") {
            copy_out(tokens, routine.index..end, declared, &mut edits);
        } else {
            count_repeats(tokens, routine.index..end, declared, &mut edits);
            assign_results(tokens, routine.index..end, &mut edits);
        }
    }
    edits.apply(tokens)
}

/// It copies an `inout` argument in, but never out. So each gets an output beside it.
///
/// `task` runs from the task's name to its `endtask`.
fn copy_out(tokens: &[Token], task: Range<usize>, declared: &Declarations, edits: &mut Edits) {
    let inside = declared.all.iter().filter(|it| task.contains(&it.statement));
    let arguments =
        Vec::from_iter(inside.filter(|it| tokens[it.statement].is_any("input output inout")));
    let inouts = arguments.iter().enumerate().filter(|it| tokens[it.1.statement].is("inout"));
    for (position, argument) in inouts {
        let (name, near) = (&tokens[task.start], &argument.name);
        let first =
            arguments.iter().find(|it| it.statement == argument.statement).unwrap_or(argument);
        let copy = [Token { text: format!("{}$out", near.text).into(), ..near.clone() }];
        let parts =
            [&tokens[argument.statement + 1..first.index], &copy, std::slice::from_ref(near)];
        if is_at(tokens, task.start + 1, "(") {
            edits.insert(closing(tokens, task.start + 1), quote(near, ", output $0 $1", &parts));
        } else {
            let last = arguments[arguments.len() - 1].index;
            edits.insert(find(tokens, last, ";"), quote(near, "; output $0 $1", &parts));
        }
        edits.insert(task.end, quote(near, "$1 = $2;", &parts));
        let calls =
            (0..tokens.len()).filter(|&at| at != task.start && tokens[at].name() == name.name());
        for open in calls.map(|at| at + 1).filter(|&at| is_at(tokens, at, "(")) {
            let close = closing(tokens, open);
            let given = split_at_commas(tokens.get(open + 1..close).unwrap_or_default());
            if let Some(given) = given.get(position) {
                edits.insert(close, quote(&tokens[open], ", $0", &[given]));
            }
        }
    }
}

/// It takes a function with `repeat` only for a constant one, so a fixed count becomes a `for`.
fn count_repeats(
    tokens: &[Token],
    function: Range<usize>,
    declared: &Declarations,
    edits: &mut Edits,
) {
    let is_signal = |name: &str| declared.get(name).is_some_and(|it| it.sort == Sort::Signal);
    for at in function.filter(|&at| tokens[at].is("repeat")) {
        let end = closing(tokens, at + 1) + 1;
        let Some(count) = tokens.get(at + 1..end) else { continue };
        if !count.iter().filter_map(Token::name).any(is_signal) {
            let code = "for (integer $0 = 0; $0 < $1; $0 = $0 + 1)";
            let counter = quote(&tokens[at], &format!("round${at}"), &[]);
            edits.replace(at..end, quote(&tokens[at], code, &[&counter, count]));
        }
    }
}

/// It knows no `return`. One after which nothing else would run is an assignment to the function.
fn assign_results(tokens: &[Token], function: Range<usize>, edits: &mut Edits) {
    let name = &tokens[function.start..=function.start];
    let first = find(tokens, function.start, ";") + 1;
    let starts =
        std::iter::successors(Some(first), |&at| Some(statement_end(tokens, at).max(at + 1)));
    let mut last_ones = Vec::from_iter(starts.take_while(|&at| at < function.end).last());
    while let Some(at) = last_ones.pop().filter(|&at| at < function.end) {
        let (token, end) = (&tokens[at], statement_end(tokens, at));
        if token.is("return") && !is_at(tokens, at + 1, ";") {
            edits.replace(at..at + 1, quote(token, "$0 =", &[name]));
        } else if token.is("begin") {
            last_ones.extend(statements_in(tokens, at..end).pop().map(|it| it.start));
        } else if token.is("if") {
            let then = closing(tokens, at + 1) + 1;
            let middle = statement_end(tokens, then);
            last_ones.extend(
                [then].into_iter().chain(is_at(tokens, middle, "else").then_some(middle + 1)),
            );
        } else if token.is_any("case casex casez") {
            last_ones.extend(case_items(tokens, at).into_iter().map(|it| it.1));
        }
    }
}
