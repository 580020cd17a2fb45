//! Guesses what the author of an unknown word meant.

use super::control::Definition;
use super::dictionary::Dictionary;
use super::lexer::{Lexer, Token};
use super::sources::{Sources, Span};
use crate::error::nearest;

/// Words that other Forths use to talk to a terminal.
const TERMINAL: [&str; 9] = [".", "U.", ".S", ".\"", "EMIT", "CR", "TYPE", "SPACE", "KEY"];
/// Words from other languages and other Forths, whose nearest spelling here would mislead.
const BORROWED: [(&[&str], &str); 7] = [
    (&["ENDIF", "FI"], "`THEN` ends an `IF`"),
    (&["NOT"], "use `0=` for a flag, or `INVERT` for every bit"),
    (&["!=", "/="], "\"not equal\" is `<>`"),
    (&["&", "&&", "|", "||", "^"], "use `AND`, `OR` or `XOR`"),
    (&["<<", ">>"], "use `LSHIFT` or `RSHIFT`"),
    (&["//", "/*", "#", "--"], "a comment is `( ... )`, or `\\` and the rest of its line"),
    (&["VALUE", "TO"], "use a `VARIABLE`, with `@` and `!`"),
];
/// The words that are followed by a new name.
const DEFINING: [&str; 4] = [":", "CONSTANT", "VARIABLE", "CREATE"];

pub fn for_unknown(
    span: Span,
    defining: Option<&Definition>,
    sources: &Sources,
    dictionary: &Dictionary,
) -> String {
    let word = sources.text(span).to_uppercase();
    let is_hex = |digits: &str| digits.len() <= 4 && digits.chars().all(|c| c.is_ascii_hexdigit());
    let guess = nearest(&word, dictionary.names()).unwrap_or_default();
    let before = sources.split_line(span)[0];
    if before.ends_with(['\0', '\x1B']) {
        "the file holds colour codes or other control bytes; save it as plain UTF-8 text".to_owned()
    } else if defining.is_some_and(|open| open.word.name.to_uppercase() == word) {
        "a word calls itself with `RECURSE`".to_owned()
    } else if let Some(name) = definition_of(&word, span.file, sources) {
        if name.start == span.start {
            "define it outside this definition, or add the missing `;` before it".into()
        } else {
            format!(
                "it is defined only later, at {}; move that above its first use",
                sources.place(name)
            )
        }
    } else if word.starts_with(['(', '\\', ':']) {
        format!("put a space after `{}`", &word[..1])
    } else if word.ends_with(';') {
        "put a space before `;`".to_owned()
    } else if TERMINAL.contains(&word.as_str()) {
        "there is no terminal; use `DIG!`, or leave values for `gatecade run` to print".to_owned()
    } else if let Some((_, advice)) = BORROWED.iter().find(|entry| entry.0.contains(&&*word)) {
        (*advice).to_owned()
    } else if word.contains('.') && word.parse::<f64>().is_ok() {
        "a cell holds a whole number; scale a fraction with `*/`".to_owned()
    } else if let Some(digits) = word.strip_prefix("0X").filter(|digits| is_hex(digits)) {
        format!("a hex number is written `${digits}`")
    } else if is_hex(&word) {
        format!("did you mean `{guess}`, or the hex number `${word}`?")
    } else {
        format!("did you mean `{guess}`?")
    }
}

/// Where `file` first gives `name` a meaning.
fn definition_of(name: &str, file: u32, sources: &Sources) -> Option<Span> {
    let mut lexer = Lexer::new(file);
    let mut is_new = false;
    loop {
        let Token::Word(span) = lexer.next(&sources.file(file).text).ok()?? else { continue };
        let word = sources.text(span).to_uppercase();
        if is_new && word == name {
            return Some(span);
        }
        is_new = DEFINING.contains(&word.as_str());
    }
}
