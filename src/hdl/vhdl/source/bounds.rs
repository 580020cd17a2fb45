//! The indices of a port that is an array.

use super::{Design, Place};

/// A chain of subtypes or constants that is longer than this refers to itself.
const DEEPEST: usize = 16;

impl Design<'_> {
    /// If the port that is declared at `name` is an array of `width` single bits: the index of its
    /// rightmost bit, and whether the indices go up from there.
    pub fn indices(&self, name: Place, width: usize) -> Option<(i64, bool)> {
        let Place { file, token: start } = self.index_range(self.subtype_of(name))?;
        let tokens = self.files[file];
        let (way, span) = (tokens.find(start, &["to", "downto"]), width as i64 - 1);
        let (end, step) = match tokens.text(way) {
            "downto" => (tokens.find(way, &[]), 1),
            "to" => (tokens.find(way, &[]), -1),
            _ => return None,
        };
        // The width is known, so one bound is enough. A number is surer than a generic's default.
        let bounds = |depth| {
            let left = self.integer(Place { file, token: start }, way, depth);
            (left, self.integer(Place { file, token: way + 1 }, end, depth))
        };
        let known = [0, DEEPEST].into_iter().map(bounds).find(|it| *it != (None, None))?;
        match known {
            (Some(left), Some(right)) if left != right + step * span => None,
            (left, right) => Some((right.or(left.map(|it| it - step * span))?, step == 1)),
        }
    }

    /// The first token of the index range of `subtype`.
    fn index_range(&self, mut subtype: Place) -> Option<Place> {
        for _ in 0..DEEPEST {
            let (mark, declaration) = self.declaration(subtype);
            if self.files[mark.file].text(mark.token + 1) == "(" {
                let file = self.files[mark.file];
                let has_type = file.text(mark.token + 3) == "range";
                return Some(Place { token: mark.token + if has_type { 4 } else { 2 }, ..mark });
            }
            subtype = declaration.map(|it| Place { token: it.token + 3, ..it })?;
        }
        None
    }

    /// The value of the sum from `start` up to the token `end`, through at most `depth` names.
    fn integer(&self, start: Place, end: usize, depth: usize) -> Option<i64> {
        let (mut sum, mut sign) = (0_i64, 1);
        for token in start.token..end {
            match self.text(Place { token, ..start }) {
                "+" => sign = 1,
                "-" => sign = -1,
                term => {
                    let value = term.parse().ok().or_else(|| self.named_integer(term, depth))?;
                    sum = sum.checked_add(value.checked_mul(sign)?)?;
                }
            }
        }
        Some(sum)
    }

    /// The value of the constant or generic `name`, which is looked for in the top's file first.
    fn named_integer(&self, name: &str, depth: usize) -> Option<i64> {
        let depth = depth.checked_sub(1)?;
        [self.top.file].into_iter().chain(0..self.files.len()).find_map(|file| {
            let tokens = self.files[file];
            let at = (0..tokens.tokens.len()).find(|&at| tokens.texts(at) == [name, ":"])?;
            let token = tokens.find(at, &[":=", ";"]) + 1;
            self.integer(Place { file, token }, tokens.find(token, &[";"]), depth)
        })
    }
}
