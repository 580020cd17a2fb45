//! Leads back from the places and names in a tool's messages to the user's own files.

use std::ops::Range;

use super::sources::{File, Sources};
use crate::source::Source;
use crate::tools::harmless;
use crate::{Diagnostic, Error};

/// Some bytes of one of the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// Where the text of a preprocessed file came from.
#[derive(Default)]
pub struct Expansion {
    /// For each line, each token's column and its place.
    pub lines: Vec<Vec<(usize, Place)>>,
}

/// An error that shows its place, if that is known.
pub fn error_at(place: Option<(&Source, Range<usize>)>, message: &str, help: &str) -> Error {
    match place {
        Some((source, at)) => source.error(at, message, help).into(),
        None => Error::Design(format!("{message}\n{help}")),
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where `word` first stands by itself in `text`, in any letter case.
fn find_word(text: &str, word: &str) -> Option<Range<usize>> {
    let found = text
        .split(|c| !is_in_word(c))
        .find(|it| !it.is_empty() && it.eq_ignore_ascii_case(word))?;
    let start = found.as_ptr().addr() - text.as_ptr().addr();
    Some(start..start + found.len())
}

/// The same in all of `file` but the comments that end its lines.
fn find_in_code(file: &File, word: &str) -> Option<Range<usize>> {
    let (comment, mut start) = (if file.language == "vhd" { "--" } else { "//" }, 0);
    file.source.text.split_inclusive('\n').find_map(|line| {
        let found = find_word(line.split(comment).next().unwrap_or(line), word);
        let found = found.map(|it| start + it.start..start + it.end);
        start += line.len();
        found
    })
}

/// The letter and the number of a file's name as the tools have it, such as `f3.v` or `x12.sv`.
fn alias(name: &str) -> Option<(char, usize)> {
    let (stem, ending) = name.split_once('.')?;
    let number =
        stem.get(1..)?.parse().ok().filter(|_| ["v", "sv", "vhd", "txt"].contains(&ending))?;
    Some((stem.chars().next().filter(|it| matches!(it, 'f' | 'x'))?, number))
}

impl Sources {
    /// Notes where a preprocessed file came from, and returns the name that it must have.
    pub fn add_expansion(&mut self, expansion: Expansion) -> String {
        self.expansions.push(expansion);
        format!("x{}.sv", self.expansions.len() - 1)
    }

    pub fn line_of(&self, place: Place) -> usize {
        self.files[place.file].source.line_of(place.start)
    }

    /// A place as a tool would write it.
    pub fn spell(&self, place: Place) -> String {
        let column = place.start - self.files[place.file].source.line_around(place.start).start + 1;
        format!("{}:{}:{column}", self.alias(place.file), self.line_of(place))
    }

    pub fn error_in(&self, place: Place, message: &str, help: &str) -> Diagnostic {
        self.files[place.file].source.error(place.start..place.end, &harmless(message), help)
    }

    /// Each place that a tool's `text` names, as `f3.v:12`, `f3.vhd:12:5` or `x3.sv:12.5`.
    pub fn places(&self, text: &str) -> Vec<(&Source, Range<usize>)> {
        let place = |word: &str| {
            let (name, numbers) = word.trim_start_matches(':').split_once(':')?;
            let mut numbers = numbers.split([':', '.']).map(|it| it.parse::<usize>().ok());
            let (line, column) = (numbers.next()??.checked_sub(1)?, numbers.next().flatten());
            match alias(name)? {
                ('x', index) => self.in_expansion(index, line, column),
                (_, index) => self.in_file(index, line, column),
            }
        };
        text.split(|c| !is_in_word(c) && !matches!(c, '.' | ':')).filter_map(place).collect()
    }

    fn in_expansion(
        &self,
        index: usize,
        line: usize,
        column: Option<usize>,
    ) -> Option<(&Source, Range<usize>)> {
        let tokens = self.expansions.get(index)?.lines.get(line)?;
        let (first, last) = match column {
            Some(column) => tokens.iter().rfind(|it| it.0 <= column).map(|it| (it.1, it.1))?,
            None => (tokens.first()?.1, tokens.last()?.1),
        };
        Some((&self.files[first.file].source, first.start..last.end.max(first.end)))
    }

    fn in_file(
        &self,
        index: usize,
        line: usize,
        column: Option<usize>,
    ) -> Option<(&Source, Range<usize>)> {
        let file = self.files.get(index)?;
        let source = &file.source;
        let start: usize = source.text.split_inclusive('\n').take(line).map(str::len).sum();
        let whole = source.line_around(start);
        let code = &source.text[whole.clone()];
        // The tools count a tab as several columns, so with one the whole line is marked.
        let token = column.filter(|_| !code.contains('\t')).and_then(|column| {
            let at = column.checked_sub(1)?;

            let rest = code.get(at..).filter(|it| !it.is_empty())?;
            let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(1);
            Some(whole.start + at..whole.start + at + length)
        });
        Some((source, token.unwrap_or(whole.end - code.trim_start().len()..whole.end)))
    }

    /// Where `word` stands on a line that `hint` names; or else the first such place; or else
    /// wherever the word first stands; or else the top's name.
    pub fn place_of(&self, word: &str, hint: &str) -> Option<(&Source, Range<usize>)> {
        let hinted = self.places(hint);
        let on_a_line = hinted.iter().find_map(|(source, at)| {
            let line = source.line_around(at.start);
            let found = find_word(&source.text[line.clone()], word)?;
            Some((*source, line.start + found.start..line.start + found.end))
        });
        let anywhere = |word: &str| {
            self.files.iter().find_map(|it| Some((&it.source, find_in_code(it, word)?)))
        };
        on_a_line
            .or(hinted.into_iter().next())
            .or_else(|| anywhere(word))
            .or_else(|| anywhere(&self.top))
    }

    /// A warning at the place of `word`.
    pub fn warning(&self, word: &str, hint: &str, message: &str, help: &str) -> Diagnostic {
        let (source, at) = self.place_of(word, hint).unwrap_or((&self.files[0].source, 0..0));
        source.warning(at, message, help)
    }

    /// A tool's line without its place, and with the user's own names for files.
    pub fn in_users_terms(&self, line: &str) -> String {
        let is_prefix = |word: &&str| {
            let word = word.to_lowercase();
            ["error:", "warning:"].iter().any(|it| word.ends_with(it))
                || word.ends_with(':') && !self.places(&word).is_empty()
                || word.ends_with(":0:")
        };
        let respell = |word: &str| {
            let mut parts = word.split(|c| !is_in_word(c) && c != '.');
            let found = parts.find_map(|it| Some((it, alias(it.trim_end_matches('.'))?)));
            let Some((name, (letter, index))) = found else { return word.to_owned() };
            match self.places(word).first() {
                Some((source, at)) => format!("{}:{}", source.name, source.line_of(at.start)),
                None => {
                    let file = self.files.get(index).filter(|_| letter == 'f');
                    word.replace(name, file.map_or("the design", |it| &it.source.name))
                }
            }
        };
        let words = Vec::from_iter(line.split_whitespace().skip_while(is_prefix).map(respell));
        // yosys quotes a name as `\name'.
        let mut is_quoted = false;
        let message = words.join(" ").replace("`$abstract", "`").replace("`\\", "`");
        let requote = |c: char| {
            let closes = is_quoted && c == '\'';
            is_quoted ^= closes || c == '`';
            if closes { '`' } else { c }
        };
        harmless(&String::from_iter(message.chars().map(requote)))
    }
}

/// The first name that a message quotes.
pub fn quoted(message: &str) -> &str {
    let rest = message.split_once('`').map_or("", |it| it.1);
    rest.split(|c| !is_in_word(c)).next().unwrap_or_default()
}
