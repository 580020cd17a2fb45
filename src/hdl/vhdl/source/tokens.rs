//! The lexer of VHDL.

use std::ops::Range;

/// Delimiters of more than one character that the scans tell from their first.
const COMPOUND: [&str; 7] = [":=", "=>", "<=", ">=", "/=", "<>", "**"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An identifier, a reserved word, or the digits of a number.
    Word,
    /// A character literal or a string, with its quotes.
    Literal,
    Delimiter,
}

pub struct Token {
    pub kind: Kind,
    /// In lower case, where VHDL does not tell cases apart.
    pub text: String,
    /// Its bytes in the source.
    pub at: Range<usize>,
}

/// The tokens that synthesis reads: no comments, and nothing that a pragma turns off.
///
/// Any text has tokens. It is for GHDL to say what is wrong with them.
pub fn lex(text: &str) -> Vec<Token> {
    let (mut tokens, mut off_since, mut start) = (Vec::<Token>::new(), None, 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let line = || &rest[..rest.find('\n').unwrap_or(rest.len())];
        let follows_name =
            tokens.last().is_some_and(|it| it.kind == Kind::Word && it.at.end == start);
        let (kind, length) = match first {
            // A no-break space comes with code that is pasted from a handout.
            ' ' | '\t' | '\n' | '\x0C' | '\u{A0}' => (None, first.len_utf8()),
            char::REPLACEMENT_CHARACTER if is_latin_space(text, start) => (None, first.len_utf8()),
            '-' if rest.starts_with("--") => (None, line().len()),
            '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(end) => (None, end + 4),
                None => (Some(Kind::Delimiter), 2),
            },
            '"' => (Some(Kind::Literal), quoted(line(), '"')),
            '\\' => (Some(Kind::Word), quoted(line(), '\\')),
            '\'' => match rest.char_indices().nth(2) {
                // The `'('` in `bit'('1')` is no character.
                Some((end, '\'')) if !(follows_name && rest.starts_with("'(")) => {
                    (Some(Kind::Literal), end + 1)
                }
                _ => (Some(Kind::Delimiter), 1),
            },
            _ if is_in_word(first) => {
                (Some(Kind::Word), rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()))
            }
            _ if COMPOUND.iter().any(|it| rest.starts_with(it)) => (Some(Kind::Delimiter), 2),
            _ => (Some(Kind::Delimiter), first.len_utf8()),
        };
        let (spelling, at) = (&rest[..length], start..start + length);
        match (kind, kind.is_none().then(|| pragma(spelling)).flatten()) {
            (Some(kind), _) if is_in_word(first) => {
                tokens.push(Token { kind, text: spelling.to_ascii_lowercase(), at })
            }
            (Some(kind), _) => tokens.push(Token { kind, text: spelling.to_owned(), at }),
            (None, Some(Synthesis::Off)) => off_since = off_since.or(Some(tokens.len())),
            (None, Some(Synthesis::On)) => tokens.truncate(off_since.take().unwrap_or(usize::MAX)),
            (None, None) => {}
        }
        start += length;
    }
    tokens
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The length of what `quote` opens at the start of `line`. Two in a row stand for one.
fn quoted(line: &str, quote: char) -> usize {
    let mut end = 0;
    while line[end..].starts_with(quote) {
        end = line[end + 1..].find(quote).map_or(line.len(), |close| end + close + 2);
    }
    end
}

enum Synthesis {
    On,
    Off,
}

/// What a comment such as `-- synthesis translate_off` asks for.
fn pragma(comment: &str) -> Option<Synthesis> {
    let words: Vec<&str> = comment.split(|c| !is_in_word(c)).filter(|it| !it.is_empty()).collect();
    words.windows(2).find_map(|pair| {
        match (&*pair[0].to_ascii_lowercase(), &*pair[1].to_ascii_lowercase()) {
            ("synthesis" | "synopsys" | "pragma", "translate_off" | "synthesis_off") => {
                Some(Synthesis::Off)
            }
            ("synthesis" | "synopsys" | "pragma", "translate_on" | "synthesis_on") => {
                Some(Synthesis::On)
            }
            _ => None,
        }
    })
}

/// Whether the byte at `at`, which is not UTF-8, must be Latin-1's no-break space. A dash or a quotation
/// mark neither ends a line of valid code alone, nor comes several times in its indentation.
fn is_latin_space(text: &str, at: usize) -> bool {
    let is_blank = |c: char| matches!(c, ' ' | '\t' | char::REPLACEMENT_CHARACTER);
    let (before, after) =
        (text[..at].trim_end_matches(is_blank), text[at..].trim_start_matches(is_blank));
    let is_repeated = text[before.len()..text.len() - after.len()]
        .matches(char::REPLACEMENT_CHARACTER)
        .nth(1)
        .is_some();
    after.is_empty() || after.starts_with('\n') || before.ends_with('\n') && is_repeated
}

#[cfg(test)]
mod tests {
    fn spelt(text: &str) -> String {
        Vec::from_iter(super::lex(text).into_iter().map(|token| token.text)).join(" ")
    }

    #[test]
    fn quotes_ticks_and_comments_are_told_apart() {
        assert_eq!(spelt("A<=Bit'('-')-- \"\nb"), "a <= bit ' ( '-' ) b");
        assert_eq!(
            spelt("when '\"'=>\"a--\"\"b\"/* c\n*/\\X y\\"),
            "when '\"' => \"a--\"\"b\" \\X y\\"
        );
        assert_eq!(spelt("c'event \"open\n\\"), "c ' event \"open \\");
        assert_eq!(spelt("a -- pragma translate_off\nb --Synthesis TRANSLATE_ON\nc"), "a c");
    }
}
