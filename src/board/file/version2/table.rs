//! The tables of a version 2 file, and its lists of words, such as `"seg[{0..6}] dp"`.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::board::file::format::{Checked, ONE_VALUE, SEE_TEMPLATE, Text, Value};
use crate::source::Source;

/// The most words in a list, and the most entries in a table.
const MOST: usize = 512;
/// The most bytes in a word.
const LONGEST: usize = 64;

/// A value of any type, at its place in the file.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    source: &'a Source,
    value: &'a Spanned<DeValue<'a>>,
}

/// A table's entries, in the order of the file.
pub(super) struct Table<'a> {
    source: &'a Source,
    pub at: Range<usize>,
    pub entries: Vec<(Value, Entry<'a>)>,
}

impl<'a> Table<'a> {
    pub fn new(source: &'a Source, at: Range<usize>, table: &'a DeTable<'a>) -> Checked<Self> {
        if table.len() > MOST {
            let message = format!("this table has more than {MOST} entries");
            return Err(source.error(at, &message, "leave some out"));
        }
        let mut entries = Vec::from_iter(table.iter().map(|(key, value)| {
            (Spanned::new(key.span(), Text(key.get_ref().to_string())), Entry { source, value })
        }));
        entries.sort_by_key(|(key, _)| key.span().start);
        Ok(Self { source, at, entries })
    }

    /// Fails at the first key that is none of `known`.
    pub fn allow(&self, known: &[&str]) -> Checked<()> {
        let mut keys = self.entries.iter().map(|(key, _)| key);
        let Some(key) = keys.find(|key| !known.contains(&&*key.get_ref().0)) else { return Ok(()) };
        let help = format!("expected one of `{}`", known.join("`, `"));
        Err(self.source.error(key.span(), &format!("unknown key `{}`", key.get_ref().0), &help))
    }

    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().find(|(it, _)| it.get_ref().0 == key).map(|&(_, entry)| entry)
    }

    pub fn require(&self, key: &str) -> Checked<Entry<'a>> {
        let message = format!("missing key `{key}`");
        self.get(key).ok_or_else(|| self.source.error(self.at.clone(), &message, SEE_TEMPLATE))
    }

    /// The entries of the table under `key`, if there is one.
    pub fn entries_of(&self, key: &str) -> Checked<Vec<(Value, Entry<'a>)>> {
        self.get(key).map_or(Ok(Vec::new()), |entry| Ok(entry.table()?.entries))
    }
}

impl<'a> Entry<'a> {
    pub fn span(self) -> Range<usize> {
        self.value.span()
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn table(self) -> Checked<Table<'a>> {
        match self.value.get_ref() {
            DeValue::Table(table) => Table::new(self.source, self.span(), table),
            _ => Err(self.source.error(self.span(), "expected a table", SEE_TEMPLATE)),
        }
    }

    pub fn flag(self) -> Checked<bool> {
        let help = "write it without quotes";
        let flag = self.value.get_ref().as_bool();
        flag.ok_or_else(|| self.source.error(self.span(), "expected `true` or `false`", help))
    }

    /// One text or number, spaces and all.
    pub fn value(self) -> Checked<Value> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => text.trim().to_owned(),
            DeValue::Integer(_) | DeValue::Float(_) => {
                self.source.text[self.span()].replace('_', "")
            }
            _ => return Err(self.source.error(self.span(), ONE_VALUE, SEE_TEMPLATE)),
        };
        Ok(Spanned::new(self.span(), Text(text)))
    }

    /// The elements of an array, or else this entry alone.
    pub fn elements(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(array) => array.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    /// The words of a text or of an array of texts, with their ranges spelled out.
    pub fn words(self) -> Checked<Vec<Value>> {
        let mut words = Vec::new();
        for element in self.elements() {
            let (text, mut rest) = (element.value()?.into_inner().0, element.span());
            let written = text.split(|c: char| c.is_whitespace() || c == ',');
            for word in written.filter(|word| !word.is_empty()) {
                // An escape in the file can hide a word, which then stands for all that is left.
                let found = self.source.text[rest.clone()].find(word).map(|it| rest.start + it);
                let at = found.map_or(rest.clone(), |start| start..start + word.len());
                rest.start = found.map_or(rest.start, |_| at.end);
                let expanded = expand(word).filter(|it| words.len() + it.len() <= MOST);
                let expanded = expanded.ok_or_else(|| {
                    let help = format!(
                        "write a range as in `SW{{0..7}}` or `C{{A..G}}`; \
                         a list holds up to {MOST} words of up to {LONGEST} characters"
                    );
                    self.source.error(at.clone(), &format!("cannot spell out `{word}`"), &help)
                })?;
                words.extend(expanded.into_iter().map(|it| Spanned::new(at.clone(), Text(it))));
            }
        }
        Ok(words)
    }

    /// One word for each of `count` things, called `noun`.
    pub fn one_each(self, count: usize, noun: &str) -> Checked<Vec<Value>> {
        let words = self.words()?;
        if words.len() != count {
            let message =
                format!("this list has a length of {}, and its {noun}s' is {count}", words.len());
            let help = format!("give one word for each {noun}");
            return Err(self.source.error(self.span(), &message, &help));
        }
        Ok(words)
    }

    /// As [`Self::one_each`], but a single word stands for them all.
    pub fn one_or_each(self, count: usize, noun: &str) -> Checked<Vec<Value>> {
        match &self.words()?[..] {
            [only] => Ok(vec![only.clone(); count]),
            _ => self.one_each(count, noun),
        }
    }
}

/// Spells out each `{FIRST..LAST}` of a word, as a shell does: the leftmost changes slowest.
fn expand(word: &str) -> Option<Vec<String>> {
    if word.len() > LONGEST {
        return None;
    }
    let Some((head, rest)) = word.split_once('{') else { return Some(vec![word.to_owned()]) };
    let (range, tail) = rest.split_once('}')?;
    let (items, tails) = (range_items(range)?, expand(tail)?);
    let join = |item| tails.iter().map(move |tail| format!("{head}{item}{tail}"));
    (items.len() * tails.len() <= MOST).then(|| items.iter().flat_map(join).collect())
}

/// The numbers or letters of `3..0` or `A..G`.
fn range_items(range: &str) -> Option<Vec<String>> {
    let (first, last) = range.split_once("..")?;
    let between = |first: u8, last: u8| {
        let rising = first.min(last)..=first.max(last);
        if first <= last { Vec::from_iter(rising) } else { rising.rev().collect() }
    };
    match (first.as_bytes(), last.as_bytes()) {
        (&[first], &[last]) if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => {
            Some(between(first, last).into_iter().map(|it| char::from(it).to_string()).collect())
        }
        _ => Some(
            between(first.parse().ok()?, last.parse().ok()?).iter().map(u8::to_string).collect(),
        ),
    }
}
