//! Takes out what speaks only to a simulator or a linter.

use super::syntax::{Edits, after_label, closing, is_at, name_at, quote, statement_end};
use super::token::{Kind, Token};

/// The starts of the names of the system tasks that print, or steer a simulator.
const IGNORED_TASKS: &str = "$display $write $monitor $strobe $fdisplay $fwrite $fmonitor $fstrobe \
    $fflush $fclose $finish $stop $dump $info $warning $error $fatal $timeformat $printtimescale";

/// `tokens` without such tasks, assertions and timing checks, and with each process a plain `always`.
///
/// `unique`, `priority` and `always_comb` promise that every case is covered. Where the promise is
/// broken a simulator keeps the old value, so that is what must be built.
pub fn leave_out(tokens: &[Token]) -> Vec<Token> {
    let tokens = &without_tasks(tokens);
    let mut edits = Edits::default();
    for (at, token) in tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Keyword) {
        match &*token.text {
            "always_comb" | "always_latch" => {
                edits.replace(at..at + 1, quote(token, "always @*", &[]))
            }
            "always_ff" => edits.replace(at..at + 1, quote(token, "always", &[])),
            "unique" | "unique0" | "priority" => edits.replace(at..at + 1, Vec::new()),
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
