//! One file of VHDL as tokens, cut into design units.

use std::ops::Range;

use super::tokens::{Kind, Token, lex};
use crate::source::{Source, is_odd, odd_character};
use crate::{Diagnostic, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum UnitKind {
    Entity,
    Architecture,
    Package,
    PackageBody,
    /// A configuration or a context.
    Other,
}

pub struct DesignUnit {
    pub kind: UnitKind,
    /// The token of its name. For an architecture, that of its entity's.
    pub name: usize,
    /// Its `library` and `use` clauses.
    pub context: Range<usize>,
    /// All that follows its first `is`.
    pub body: Range<usize>,
}

pub struct File<'a> {
    pub source: &'a Source,
    /// What the tools call it.
    pub alias: String,
    pub tokens: Vec<Token>,
    pub units: Vec<DesignUnit>,
}

impl<'a> File<'a> {
    pub fn new(source: &'a Source, alias: String) -> Self {
        let mut file = Self { source, alias, tokens: lex(&source.text), units: Vec::new() };
        // Where the run of context clauses began that leads up to this statement.
        let mut context = None;
        for at in 0..file.tokens.len() {
            if at > 0 && file.text(at - 1) != ";" {
                continue;
            }
            let (kind, name) = match file.texts::<5>(at) {
                ["entity", _, "is", ..] => (UnitKind::Entity, at + 1),
                ["architecture", _, "of", _, "is"] => (UnitKind::Architecture, at + 3),
                ["package", "body", _, "is", _] => (UnitKind::PackageBody, at + 2),
                ["package", _, "is", ..] => (UnitKind::Package, at + 1),
                ["configuration", _, "of", ..] | ["context", _, "is", ..] => {
                    (UnitKind::Other, at + 1)
                }
                [first, ..] => {
                    let is_clause = matches!(first, "library" | "use" | "context");
                    context = context.or(Some(at)).filter(|_| is_clause);
                    continue;
                }
            };
            let context = context.take().unwrap_or(at)..at;
            if let Some(last) = file.units.last_mut() {
                last.body.end = context.start;
            }
            let body = name + 2..file.tokens.len();
            file.units.push(DesignUnit { kind, name, context, body });
        }
        file
    }

    /// The token at `index`, or nothing beyond the last.
    pub fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.text)
    }

    /// The tokens from `index` on.
    pub fn texts<const N: usize>(&self, index: usize) -> [&str; N] {
        std::array::from_fn(|offset| self.text(index + offset))
    }

    /// The token at `index`, in its author's letter case.
    pub fn spelling(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.source.text[token.at.clone()])
    }

    /// Some tokens as code on one line.
    pub fn code(&self, tokens: Range<usize>) -> String {
        let gap = |at: usize| if self.is_apart(at) { " " } else { "" };
        tokens.flat_map(|at| [gap(at), self.spelling(at)]).collect()
    }

    /// Whether a space or a comment stands before the token at `index`.
    pub fn is_apart(&self, index: usize) -> bool {
        let pair = index.checked_sub(1).and_then(|before| self.tokens.get(before..=index));
        pair.is_none_or(|pair| pair[0].at.end < pair[1].at.start)
    }

    /// The first of `wanted` from `start` on, outside any brackets that open after `start`.
    /// The search ends at a bracket that closes one from before, or at the end of the file.
    pub fn find(&self, start: usize, wanted: &[&str]) -> usize {
        let mut depth = 0;
        let is_end = |&at: &usize| {
            let text = self.text(at);
            let is_end = depth == 0 && (text == ")" || wanted.contains(&text));
            depth += i32::from(text == "(") - i32::from(text == ")");
            is_end
        };
        (start..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len().max(start))
    }

    /// The parts of the list that begins at `start`, up to the bracket that closes it.
    pub fn list(&self, mut start: usize, separator: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        loop {
            let end = self.find(start, &[separator]);
            parts.push(start..end);
            if self.text(end) != separator {
                return parts;
            }
            start = end + 1;
        }
    }

    /// The last word of a name such as `work.types.byte` that begins at `start`.
    pub fn last_of_name(&self, mut start: usize) -> usize {
        while self.text(start + 1) == "." {
            start += 2;
        }
        start
    }

    /// The design unit that holds the token at `index`.
    pub fn unit_of(&self, index: usize) -> Option<&DesignUnit> {
        self.units.iter().rfind(|unit| unit.context.start <= index)
    }

    /// The declarations of an entity's ports, each as `a, b : in bit`.
    pub fn ports(&self, entity: &DesignUnit) -> Vec<Range<usize>> {
        let at = self.find(entity.body.start, &["port", "end"]);
        if self.texts(at) == ["port", "("] { self.list(at + 2, ";") } else { Vec::new() }
    }

    /// The names of the generics of the entity whose own name is the token `name`.
    pub fn generics(&self, name: usize) -> Vec<&'a str> {
        let has_any = self.texts(name + 2) == ["generic", "("];
        let declarations = if has_any { self.list(name + 4, ";") } else { Vec::new() };
        let names = declarations.into_iter().flat_map(|it| self.declared(it.start));
        names.filter(|&at| self.text(at) != "constant").map(|at| self.spelling(at)).collect()
    }

    /// The tokens of the names that a declaration lists before its colon.
    pub fn declared(&self, start: usize) -> impl Iterator<Item = usize> {
        let is_name = |&at: &usize| !matches!(self.text(at), "," | "signal");
        (start..self.find(start, &[":", ";"])).filter(is_name)
    }

    /// The token that names the entity or the component, if the one at `label` labels an instance.
    pub fn instantiated(&self, label: usize) -> Option<usize> {
        match self.texts(label + 1) {
            [":", "entity" | "component" | "configuration"] => Some(self.last_of_name(label + 3)),
            [":", _] => Some(self.last_of_name(label + 2))
                .filter(|name| matches!(self.texts(name + 1), ["port" | "generic", "map"])),
            _ => None,
        }
    }

    /// The parts of every `port map`.
    pub fn associations(&self) -> impl Iterator<Item = Range<usize>> {
        let maps = (0..self.tokens.len()).filter(|&at| self.texts(at) == ["port", "map", "("]);
        maps.flat_map(|at| self.list(at + 3, ","))
    }

    /// The `begin` that ends the declarations at the start of `tokens`.
    /// Each subprogram among those has one of its own.
    pub fn own_begin(&self, mut tokens: Range<usize>) -> usize {
        let mut open = 0;
        let is_own = |&at: &usize| {
            match self.text(at) {
                "function" | "procedure" if self.text(at - 1) != "end" => {
                    open += i32::from(self.text(self.find(at, &["is", ";"])) == "is")
                }
                "begin" => open -= 1,
                _ => {}
            }
            open < 0
        };
        tokens.find(is_own).unwrap_or(tokens.end)
    }

    /// Whether `unit` ends with an `end` of its own, as one that is cut short does not.
    pub fn is_closed(&self, unit: &DesignUnit) -> bool {
        let last = unit.body.clone().rev().take(4).find(|&at| self.text(at) == "end");
        last.is_some_and(|at| !matches!(self.text(at + 1), "if" | "case" | "loop" | "process"))
    }

    /// Whether it has entities, and none of them has ports.
    pub fn is_testbench(&self) -> bool {
        let mut entities = self.units.iter().filter(|it| it.kind == UnitKind::Entity).peekable();
        entities.peek().is_some() && entities.all(|entity| self.ports(entity).is_empty())
    }

    /// Refuses what GHDL must not see, or would describe badly.
    pub fn check(&self) -> Result<()> {
        for (index, Token { kind, text, .. }) in self.tokens.iter().enumerate() {
            if let Some(odd) = text.chars().find(|&c| is_odd(c) && *kind == Kind::Delimiter) {
                let message = "a character that is not code";
                return Err(self.error(index, message, &odd_character(odd)).into());
            }
            // GHDL would open a file, or a library of machine code, while it works out a constant.
            // Strings are searched too, so that this holds even if GHDL ends one elsewhere.
            let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let reaches_out =
                |word: &&str| matches!(&*word.to_lowercase(), "file" | "file_open" | "foreign");
            if let Some(word) = words.find(reaches_out) {
                let help = "a chip has no files; write the values in a constant, and keep testbenches in files of their own";
                return Err(self.error(index, &format!("`{word}` is not read"), help).into());
            }
        }
        Ok(())
    }

    /// The bytes of the token at `index`.
    pub fn span(&self, index: usize) -> Range<usize> {
        self.tokens.get(index).or(self.tokens.last()).map_or(0..0, |token| token.at.clone())
    }

    pub fn error(&self, token: usize, message: &str, help: &str) -> Diagnostic {
        self.source.error(self.span(token), message, help)
    }
}
