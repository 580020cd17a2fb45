//! Takes out what speaks only to a simulator or a linter.

use super::syntax::{
    Edits, after_label, assignments, case_items, closing, is_at, is_same, name_at, quote,
    statement_end,
};
use super::token::{Kind, Token};

/// The starts of the names of the system tasks that print, or steer a simulator.
const IGNORED_TASKS: &str = "$display $write $monitor $strobe $fdisplay $fwrite $fmonitor $fstrobe \
    $fflush $fclose $finish $stop $dump $info $warning $error $fatal $timeformat $printtimescale";

/// `tokens` without such tasks, assertions and timing checks, and with each process a plain `always`.
pub fn leave_out(tokens: &[Token]) -> Vec<Token> {
    let tokens = &without_tasks(tokens);
    let mut edits = Edits::default();
    for (at, token) in tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Keyword) {
        match &*token.text {
            "always_comb" | "always_latch" => {
                edits.replace(at..at + 1, quote(token, "always @*", &[]))
            }
            "always_ff" => edits.replace(at..at + 1, quote(token, "always", &[])),
            "unique0" => edits.replace(at..at + 1, Vec::new()),
            "unique" | "priority" => {
                edits.replace(at..at + 1, Vec::new());
                complete_case(tokens, at + 1, &mut edits);
            }
            "assert" | "assume" | "cover" => {
                let is_concurrent = is_at(tokens, at + 1, "property");
                let has_label = is_concurrent && at > 2 && tokens[at - 1].is(":");
                let has_label = has_label && name_at(tokens, at - 2).is_some();
                let start = if has_label { at - 2 } else { at };
                edits.replace(start..assertion_end(tokens, at), quote(token, ";", &[]));
            }
            "property" | "sequence" | "specify" => {
                let closer = format!("end{}", token.text);
                if let Some(end) = (at..tokens.len()).find(|&it| tokens[it].is(&closer)) {
                    edits.replace(at..after_label(tokens, end + 1), Vec::new());
                }
            }
            _ => {}
        }
    }
    edits.apply(tokens)
}

/// The `case` at `start` is promised to list every value that occurs, so it makes no latch.
///
/// yosys would drop an earlier assignment for the values that are not listed, which a simulator
/// does not. So only what logic would otherwise have to hold gets a default, of zero.
fn complete_case(tokens: &[Token], start: usize, edits: &mut Edits) {
    let is_process =
        |it: &Token| it.is_any("always always_comb always_ff always_latch initial function task");
    let Some(process) = tokens[..start].iter().rposition(is_process) else { return };
    let (before, end) = (&tokens[process..start], statement_end(tokens, start));
    let is_logic = before[0].is_any("always always_comb")
        && !before.iter().any(|it| it.is_any("posedge negedge"));
    if !is_logic || !is_at(tokens, start, "case casex casez") || !is_at(tokens, end - 1, "endcase")
    {
        return;
    }
    if case_items(tokens, start).iter().any(|it| tokens[it.0].is("default")) {
        return;
    }
    let case = &tokens[start..end];
    let mut assigned = Vec::from_iter(assignments(before).into_iter().map(|it| &before[it.target]));
    let mut defaults = Vec::new();
    for target in assignments(case).into_iter().map(|it| it.target) {
        let (operator, target) = (&case[target.end..=target.end], &case[target]);
        // A select whose index is a name may be that of a loop within the case.
        let is_fixed = target[0].is("{") || target[1..].iter().all(|it| it.kind != Kind::Name);
        if is_fixed && !assigned.iter().any(|it| is_same(it, target) || is_same(it, &target[..1])) {
            assigned.push(target);
            defaults.extend(quote(&target[0], "$0 $1 '0;", &[target, operator]));
        }
    }
    edits.insert(end - 1, quote(&tokens[end - 1], "default: begin $0 end", &[&defaults]));
}

/// Each call's semicolon stays, as an empty statement.
fn without_tasks(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    for (at, token) in tokens.iter().enumerate().filter(|it| it.1.kind == Kind::System) {
        if IGNORED_TASKS.split(' ').any(|start| token.text.starts_with(start)) {
            let last = if is_at(tokens, at + 1, "(") { closing(tokens, at + 1) } else { at };
            edits.replace(at..last + 1, Vec::new());
        }
    }
    edits.apply(tokens)
}

/// The index after an assertion, with what it does on success and on failure.
fn assertion_end(tokens: &[Token], start: usize) -> usize {
    let open = (start..tokens.len()).find(|&at| tokens[at].is("(")).unwrap_or(start);
    let mut at = closing(tokens, open) + 1;
    if is_at(tokens, at, ";") {
        return at + 1;
    } else if !is_at(tokens, at, "else") {
        at = statement_end(tokens, at);
    }
    if is_at(tokens, at, "else") { statement_end(tokens, at + 1) } else { at }
}
