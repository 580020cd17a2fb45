//! From a ROM address back to the source.

use std::collections::{BTreeMap, BTreeSet};

use crate::Error;
use crate::hardware::cpu::instruction::Instruction;
use crate::source::Source;
use crate::whyp::image::Image;
use crate::whyp::ir::{Op, WordId};
use crate::whyp::sources::Span;

/// What is known of one ROM address.
pub struct Location<'a> {
    pub instruction: Instruction,
    /// The definition that it was written in.
    pub word: &'a str,
    /// `file:line`, or nothing for start-up code.
    pub place: String,
    /// The source line before the token, the token, and the rest of the line.
    pub line: [&'a str; 3],
    /// The token's offset in its file.
    pub offset: u32,
    /// Which of [`Image::own_files`] it is in, unless it is the library's.
    pub file: Option<usize>,
}

impl Image {
    pub(super) fn name(&self, word: WordId) -> &str {
        self.module.words.get(word).map_or("(start-up)", |word| &word.name)
    }

    /// The definition that `address` was written in.
    pub fn word_at(&self, address: u16) -> &str {
        self.slots.get(usize::from(address)).map_or("(unused)", |slot| self.name(slot.origin.word))
    }

    /// Whether the program knows a word, even one that has left no code.
    pub fn defines(&self, name: &str) -> bool {
        self.module.dictionary.find(name).is_some()
    }

    /// Whether `address` holds the user's own code, not the library's or start-up's.
    pub fn is_users(&self, address: u16) -> bool {
        self.slots.get(usize::from(address)).is_some_and(|slot| !slot.origin.span.in_library())
    }

    pub fn locate(&self, address: u16) -> Option<Location<'_>> {
        let slot = self.slots.get(usize::from(address))?;
        let (sources, span) = (&self.module.sources, slot.origin.span);
        let has_source = span != Span::default();
        Some(Location {
            instruction: slot.instruction,
            word: self.name(slot.origin.word),
            place: if has_source { sources.place(span) } else { String::new() },
            line: if has_source { sources.split_line(span) } else { [""; 3] },
            offset: span.start,
            file: (span.file as usize).checked_sub(1),
        })
    }

    /// The files that the user wrote, in the order in which they were opened.
    pub fn own_files(&self) -> impl Iterator<Item = &Source> {
        self.module.sources.own()
    }

    /// An error that names the word at `address` and shows its line.
    pub fn error_at(&self, address: u16, what: &str, help: &str) -> Error {
        let message = format!("{what} in `{}`", self.word_at(address));
        match self.slots.get(usize::from(address)).map(|slot| slot.origin.span) {
            Some(span) if span != Span::default() => {
                self.module.sources.error(span, &message, help)
            }
            _ => Error::Design(format!("{message}\n{help}")),
        }
    }

    /// The names that stand for cells of memory, each with its address, in order of definition.
    pub fn variables(&self) -> Vec<(&str, u16)> {
        let is_current = |&&(ref name, address): &&(String, u16)| {
            let ops = self.module.dictionary.find(name).and_then(|meaning| meaning.ops());
            ops.is_some_and(|ops| ops[0] == Op::Literal(address))
                && usize::from(address) < self.module.memory.cells.len()
        };
        self.module.variables.iter().filter(is_current).map(|it| (it.0.as_str(), it.1)).collect()
    }

    /// What `RANDOM` has been told to give, if anything.
    pub fn draws(&self) -> &[u16] {
        &self.module.draws
    }

    /// For each cell of a return stack, bottom first, the word that it leads back into.
    ///
    /// A loop's index looks like any address. So a cell counts only if it follows a call in the
    /// word that the cell below it has entered, or in one that this word jumps to.
    pub fn callers(&self, returns: &[u16]) -> Vec<Option<&str>> {
        let mut entry = 0;
        let mut name = |cell: u16| {
            let caller = *self.calls_from(entry).get(&cell)?;
            entry = cell - 1;
            Some(caller)
        };
        returns.iter().map(|&cell| name(cell)).collect()
    }

    /// The calls that the code from `entry` on can make: each return address, and the word that
    /// it leads back into. A call enters at the address before its return address.
    pub fn calls_from(&self, entry: u16) -> BTreeMap<u16, &str> {
        let call = |at: usize| {
            let word = self.slots[at].instruction;
            (word.r_link && word.r_push)
                .then(|| (word.target.to_u16() + 1, self.word_at(at as u16)))
        };
        self.reached_from(entry.into()).into_iter().rev().filter_map(call).collect()
    }

    /// The addresses that can run from `start` on, without entering a call.
    fn reached_from(&self, start: usize) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(address) = pending.pop() {
            let word = self.slots[address].instruction;
            if reached.insert(address) && !(word.r_link && word.r_pop) {
                let target = usize::from(word.target.to_u16());
                pending.extend((!word.r_link).then_some(target));
                pending.extend((word.r_link || word.branch).then_some(target + 1));
            }
        }
        reached
    }
}
