//! Tells from the text whether a value that GHDL gives as zero can be zero.

use std::ops::Range;

use super::choices::bit_pattern;
use super::tokens::Kind;
use super::{Design, File, Place};

/// Constants that are defined by each other more deeply than this are not followed.
const DEEPEST: usize = 8;

impl Design<'_> {
    /// Whether the declaration at `name` gives a value that is not plainly zero.
    pub fn starts_other_than_zero(&self, name: Place) -> bool {
        let file = self.files[name.file];
        !self.is_zero(file, value_after(file, name.token), 0)
    }

    /// Whether the object declared at `name` is assigned constants, of which none is plainly zero.
    pub fn is_never_cleared(&self, name: Place) -> bool {
        let file = self.files[name.file];
        let assigns = |&at: &usize| {
            file.text(at) == self.text(name) && matches!(file.text(at + 1), "<=" | ":=")
        };
        let mut values = Vec::new();
        for at in (name.token..file.tokens.len()).filter(assigns) {
            let starts = (at + 1..file.find(at, &[";"]))
                .filter(|&it| it == at + 1 || file.text(it) == "else");
            values.extend(starts.map(|it| it + 1..file.find(it + 1, &[";", "when"])));
        }
        let is_constant = |value: &Range<usize>| {
            value.clone().any(|at| file.text(at) == "others")
                || value.len() == 1 && self.constant(file.text(value.start)).is_some()
        };
        values.iter().any(is_constant)
            && !values.into_iter().any(|value| self.is_zero(file, value, 0))
    }

    /// A literal of `width` bits that has ones in its first 32, and nowhere else.
    pub fn literal_with_only_leading_ones(&self, width: usize) -> Option<Place> {
        self.files.iter().enumerate().find_map(|(index, file)| {
            let is_such = |&at: &usize| {
                let has_base = !file.is_apart(at) && file.tokens[at - 1].kind == Kind::Word;
                let bits = bit_pattern(&file.code(at - usize::from(has_base)..at + 1));
                bits.is_some_and(|bits| {
                    bits.len() == width && bits.rfind('1').is_some_and(|last| last < 32)
                })
            };
            let mut literals =
                (0..file.tokens.len()).filter(|&at| file.tokens[at].kind == Kind::Literal);
            Some(Place { file: index, token: literals.find(is_such)? })
        })
    }

    fn is_zero(&self, file: &File, mut value: Range<usize>, depth: usize) -> bool {
        while let Some(at) = value.next() {
            let choice_end = file.find(at, &["=>", ",", ";"]);
            match file.texts::<4>(at) {
                ["(" | ")" | "," | "'" | "false", ..]
                | ["x" | "b" | "std_logic_vector" | "signed" | "unsigned", ..] => {}
                _ if file.text(choice_end) == "=>" && choice_end < value.end => {
                    value.start = choice_end + 1
                }
                [_, "(", "0", ","] if file.text(at).starts_with("to_") => {
                    value.start = file.find(at + 2, &[])
                }
                [text, ..]
                    if text.trim_matches(['"', '\'', '0', '_', 'U', 'X', 'Z', '-']).is_empty() => {}
                [name, ..] => {
                    let is_zero = |(file, at)| self.is_zero(file, value_after(file, at), depth + 1);
                    let is_first_name = |file: &&File| {
                        (0..file.tokens.len()).any(|at| file.texts(at) == ["is", "(", name])
                    };
                    if !(depth < DEEPEST && self.constant(name).is_some_and(is_zero)
                        || self.files.iter().any(is_first_name))
                    {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// The declaration of the constant `name`.
    fn constant(&self, name: &str) -> Option<(&File<'_>, usize)> {
        self.files.iter().find_map(|&file| {
            Some((file, (0..file.tokens.len()).rfind(|&at| file.texts(at) == ["constant", name])?))
        })
    }
}

/// The value in the declaration that has the token `at`. It is empty if there is none.
fn value_after(file: &File, at: usize) -> Range<usize> {
    file.find(at, &[":=", ";"]) + 1..file.find(at, &[";"])
}
