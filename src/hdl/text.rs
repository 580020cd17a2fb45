//! What the two languages' texts have in common.

use std::ops::Range;

use regex::Regex;

use crate::Result;
use crate::source::{Source, is_odd, odd_character};

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub(super) use pattern;

/// The files of one language as its tool should see them, and what they define.
#[derive(Default)]
pub struct Texts {
    pub files: Vec<Copy>,
    pub units: Vec<Unit>,
}

/// A file under a name of our own. Every line is where it was.
#[derive(Clone)]
pub struct Copy {
    pub name: String,
    pub text: String,
}

/// A module or an entity that has ports.
pub struct Unit {
    pub name: String,
    pub is_vhdl: bool,
    /// The names in its header, which include those of its ports.
    pub ports: Vec<String>,
    /// The modules or entities of which it has instances.
    pub instances: Vec<String>,
    /// Its text is cut short or cannot be read, so it is the top only if nothing else can be.
    pub is_broken: bool,
}

/// Puts spaces in place of part of `text`, so that all else keeps its line and its offset.
pub fn blank(text: &mut String, part: Range<usize>) {
    let spaces: String =
        text[part.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(part, &spaces);
}

/// The code of `source` alone. `tokens` matches strings and comments, the latter as `comment`.
pub fn without_comments(source: &Source, tokens: &Regex) -> Result<String> {
    // A no-break space comes with code that is pasted from a handout.
    let mut text = source.text.replace('\u{A0}', "  ");
    let (mut hidden_from, mut blanks, mut strings) = (None, Vec::new(), Vec::new());
    for token in tokens.captures_iter(&text) {
        let Some(comment) = token.name("comment") else {
            strings.push(token.get_match().range());
            continue;
        };
        blanks.push(comment.range());
        match pattern!(r"(?i)(?:synthesis|synopsys|pragma)\s+translate_(on|off)")
            .captures(comment.as_str())
        {
            Some(pragma) if pragma[1].eq_ignore_ascii_case("off") => {
                hidden_from = Some(comment.end())
            }
            Some(_) => blanks.extend(hidden_from.take().map(|start| start..comment.start())),
            None => {}
        }
    }
    blanks.into_iter().for_each(|part| blank(&mut text, part));
    let is_in_code = |at: usize| strings.iter().all(|string| !string.contains(&at));
    match text.char_indices().find(|&(at, c)| is_odd(c) && is_in_code(at)) {
        Some((at, c)) => Err(source
            .error(at..at + c.len_utf8(), "a character that is not code", &odd_character(c))
            .into()),
        None => Ok(text),
    }
}

/// Where `word` first stands by itself in `text`, in any letter case.
pub fn find_word(text: &str, word: &str) -> Option<Range<usize>> {
    let found = words(text).find(|found| found.as_str().eq_ignore_ascii_case(word));
    found.map(|found| found.range())
}

pub fn words(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    pattern!(r"[A-Za-z_][A-Za-z0-9_$]*").find_iter(text)
}
