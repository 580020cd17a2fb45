//! Finds brackets, statements and assignments among tokens, and builds changed copies of them.
//!
//! Nothing here judges the code. On a mistake it finds less, and yosys then reports the mistake.

use std::ops::Range;

use super::token::{Kind, Token, lex};

/// Whether the token at `at` is one of `texts`, which spaces part.
pub fn is_at(tokens: &[Token], at: usize, texts: &str) -> bool {
    tokens.get(at).is_some_and(|token| token.is_any(texts))
}

pub fn name_at(tokens: &[Token], at: usize) -> Option<&str> {
    tokens.get(at)?.name()
}

/// How a token changes the depth of brackets.
fn nesting(token: &Token) -> i32 {
    match &*token.text {
        _ if token.kind != Kind::Symbol => 0,
        "(" | "[" | "{" | "'{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The first index at which the sum of `step` over `indices` is back at zero.
fn balanced(
    mut indices: impl Iterator<Item = usize>,
    step: impl Fn(usize) -> i32,
) -> Option<usize> {
    let mut depth = 0;
    indices.find(|&at| {
        depth += step(at);
        depth == 0
    })
}

/// The bracket that closes the one at `open`. For any other token it is `open` itself.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let found = balanced(open..tokens.len(), |at| nesting(&tokens[at]).max(-i32::from(at > open)));
    found.unwrap_or(tokens.len().saturating_sub(1).max(open))
}

/// The bracket that the one at `close` closes.
fn opening(tokens: &[Token], close: usize) -> usize {
    balanced((0..=close).rev(), |at| nesting(&tokens[at])).unwrap_or(0)
}

/// The indices from `start` on that lie in no further brackets, with each opening bracket.
pub fn outside_brackets(tokens: &[Token], start: usize) -> impl Iterator<Item = usize> {
    let all = std::iter::successors(Some(start), |&at| Some(closing(tokens, at) + 1));
    all.take_while(|&at| at < tokens.len())
}

/// The first of `texts` from `start` on that lies in no further brackets, or else the end.
pub fn find(tokens: &[Token], start: usize, texts: &str) -> usize {
    outside_brackets(tokens, start).find(|&at| tokens[at].is_any(texts)).unwrap_or(tokens.len())
}

pub fn split_at_commas(mut tokens: &[Token]) -> Vec<&[Token]> {
    let mut parts = Vec::new();
    loop {
        let end = find(tokens, 0, ",");
        parts.push(&tokens[..end]);
        match tokens.get(end + 1..) {
            Some(rest) => tokens = rest,
            None => return parts,
        }
    }
}

/// What lies within each `[...]` that follows the last from `at` on, and the index after them all.
pub fn selects(tokens: &[Token], mut at: usize) -> (Vec<Range<usize>>, usize) {
    let mut found = Vec::new();
    while is_at(tokens, at, "[") {
        let end = closing(tokens, at);
        found.push(at + 1..end.max(at + 1));
        at = end + 1;
    }
    (found, at)
}

/// The first of `texts` from `start` on, outside brackets, that is not the colon of a `?:`.
pub fn find_outside_choice(tokens: &[Token], start: usize, texts: &str) -> usize {
    let mut choices = 0;
    let found = outside_brackets(tokens, start).find(|&at| {
        let is_second_half = choices > 0 && tokens[at].is(":");
        choices += i32::from(tokens[at].is("?")) - i32::from(is_second_half);
        !is_second_half && tokens[at].is_any(texts)
    });
    found.unwrap_or(tokens.len())
}

/// The index after the `: name` at `at`, if there is one.
pub fn after_label(tokens: &[Token], at: usize) -> usize {
    if is_at(tokens, at, ":") && name_at(tokens, at + 1).is_some() { at + 2 } else { at }
}

/// The index after the statement that starts at `at`.
pub fn statement_end(tokens: &[Token], mut at: usize) -> usize {
    let mut open_ifs = 0;
    while let Some(token) = tokens.get(at) {
        let matching = |opens: &str, closes: &str| {
            let step = |it: usize| {
                i32::from(tokens[it].is_any(opens)) - i32::from(tokens[it].is_any(closes))
            };
            balanced(at..tokens.len(), step).unwrap_or(tokens.len()) + 1
        };
        if token.is_any("if for while repeat foreach @ #") {
            open_ifs += usize::from(token.is("if"));
            at = closing(tokens, at + 1) + 1;
            continue;
        }
        if token.is_any("unique unique0 priority") {
            at += 1;
            continue;
        }
        at = match token {
            _ if token.is("begin") => after_label(tokens, matching("begin", "end")),
            _ if token.is_any("case casex casez") => matching("case casex casez", "endcase"),
            _ => find(tokens, at, ";") + 1,
        };
        if open_ifs == 0 || !is_at(tokens, at, "else") {
            break;
        }
        (open_ifs, at) = (open_ifs - 1, at + 1);
    }
    at.min(tokens.len())
}

/// The statements of the `begin` block in `statement`, or else that statement alone.
pub fn statements_in(tokens: &[Token], statement: Range<usize>) -> Vec<Range<usize>> {
    if !is_at(tokens, statement.start, "begin") {
        return vec![statement];
    }
    let (mut found, mut at) = (Vec::new(), after_label(tokens, statement.start + 1));
    while at < statement.end && !tokens[at].is("end") {
        found.push(at..statement_end(tokens, at).min(statement.end));
        at = statement_end(tokens, at);
    }
    found
}

/// Where each item of the `case` at `start` has its labels, and where its statement.
pub fn case_items(tokens: &[Token], start: usize) -> Vec<(usize, usize)> {
    let (mut found, end) = (Vec::new(), statement_end(tokens, start));
    let mut item = closing(tokens, start + 1) + 1;
    while item + 1 < end {
        let has_colon = !tokens[item].is("default") || is_at(tokens, item + 1, ":");
        let body = if has_colon { find_outside_choice(tokens, item, ":") } else { item } + 1;
        found.push((item, body));
        item = statement_end(tokens, body).max(body);
    }
    found
}

/// A blocking, non-blocking or continuous assignment, or a declaration's initial value.
pub struct Assignment {
    pub target: Range<usize>,
    pub value: Range<usize>,
}

/// All the assignments outside brackets, in their order.
pub fn assignments(tokens: &[Token]) -> Vec<Assignment> {
    let (mut found, mut at) = (Vec::new(), find(tokens, 0, "= <="));
    while at < tokens.len() {
        let mut start = at;
        while start > 0 {
            start = opening(tokens, start - 1);
            if !tokens[start].is_any("[ .") && !is_at(tokens, start.wrapping_sub(1), ".") {
                break;
            }
        }
        let end = find_outside_choice(tokens, at + 1, "; , :");
        let has_delay = is_at(tokens, at + 1, "#");
        let value = if has_delay { closing(tokens, at + 2) + 1 } else { at + 1 };
        // Before a colon it was a comparison, in a label of a `case`.
        if start < at && value < end && is_at(tokens, end, "; ,") {
            found.push(Assignment { target: start..at, value: value..end });
        }
        at = find(tokens, end, "= <=");
    }
    found
}

/// Whether two runs of tokens are the same code.
pub fn is_same(a: &[Token], b: &[Token]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.kind == b.kind && a.text == b.text)
}

/// The tokens of `code`, at the place of `near`, with `parts` in place of `$0`, `$1` and so on.
pub fn quote(near: &Token, code: &str, parts: &[&[Token]]) -> Vec<Token> {
    let fill = |token: Token| {
        let hole = token.text.strip_prefix('$').and_then(|it| parts.get(it.parse::<usize>().ok()?));
        match hole {
            Some(part) => part.to_vec(),
            None => vec![Token { place: near.place, ..token.in_language(true) }],
        }
    };
    lex(code, 0).into_iter().flat_map(fill).collect()
}

/// Changes to some tokens, by their indices from before any change.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Vec<Token>)>);

impl Edits {
    pub fn replace(&mut self, old: Range<usize>, new: Vec<Token>) {
        self.0.push((old, new));
    }

    pub fn insert(&mut self, before: usize, new: Vec<Token>) {
        self.replace(before..before, new);
    }

    /// `tokens` with the changes made. One that lies within another is left out.
    pub fn apply(mut self, tokens: &[Token]) -> Vec<Token> {
        self.0.sort_by_key(|(old, _)| (old.start, !old.is_empty()));
        let (mut result, mut done) = (Vec::with_capacity(tokens.len()), 0);
        for (old, new) in self.0 {
            if let Some(kept) = tokens.get(done..old.start) {
                result.extend(kept.iter().cloned().chain(new));
                done = old.end.min(tokens.len());
            }
        }
        result.extend_from_slice(&tokens[done..]);
        result
    }
}
