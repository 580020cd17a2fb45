//! Expands macros, conditionals and includes.
//!
//! A mistake becomes a [`Kind::Fault`] token, so that it counts only if its module is used.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::syntax::{closing, split_at_commas};
use super::token::{Kind, Token, lex};
use crate::hdl::places::Place;
use crate::hdl::sources::{STAY_INSIDE, Sources};
use crate::source::odd_character;
use crate::{Diagnostic, Error};

/// How deep macros and includes may lie in one another.
const DEEPEST: usize = 200;
/// The tokens that expanding one file may go through.
const MOST_TOKENS: usize = 4_000_000;

struct Macro {
    /// Each one's name, and its default.
    parameters: Option<Vec<(Rc<str>, Vec<Token>)>>,
    body: Vec<Token>,
}

/// An `` `ifdef `` that has not ended.
struct Conditional {
    place: Place,
    is_active: bool,
    /// A branch has been taken, or none can be.
    is_decided: bool,
}

/// Its macros last from one file to the next.
pub struct Preprocessor<'a> {
    sources: &'a mut Sources,
    macros: HashMap<Rc<str>, Rc<Macro>>,
    /// What each [`Kind::Fault`] stands for.
    pub faults: Vec<Diagnostic>,
    /// The files that have been included.
    pub included: HashSet<usize>,
    output: Vec<Token>,
    /// What is left of [`MOST_TOKENS`].
    budget: usize,
}

impl<'a> Preprocessor<'a> {
    pub fn new(sources: &'a mut Sources) -> Self {
        let one = Rc::new(Macro { parameters: None, body: lex("1", 0) });
        let macros = ["SYNTHESIS", "YOSYS"].map(|name| (name.into(), one.clone())).into();
        let (faults, included, output) = Default::default();
        Self { sources, macros, faults, included, output, budget: 0 }
    }

    /// The tokens of a file, with no directive and no [`Kind::Word`] left.
    pub fn expand_file(&mut self, file: usize) -> Vec<Token> {
        self.budget = MOST_TOKENS;
        self.expand(&lex(&self.sources.files[file].source.text, file), 0);
        let is_system_verilog = self.sources.files[file].language == "sv";
        self.output.drain(..).map(|token| token.in_language(is_system_verilog)).collect()
    }

    fn fault(&mut self, at: &Token, message: &str, help: &str) {
        let fault = self.sources.error_in(at.place, message, help);
        self.output.push(Token { kind: Kind::Fault(self.faults.len()), ..at.clone() });
        self.faults.push(fault);
    }

    fn expand(&mut self, tokens: &[Token], depth: usize) {
        let (mut rest, mut open) = (tokens, Vec::<Conditional>::new());
        while let Some((token, after)) = rest.split_first().filter(|_| self.budget > 0) {
            (rest, self.budget) = (after, self.budget - 1);
            let is_active = open.iter().all(|it| it.is_active);
            match (token.kind, &*token.text) {
                _ if self.budget == 0 || depth > DEEPEST => {
                    let help = "look for a macro that uses itself, or a file that includes itself";
                    self.fault(token, "this does not stop expanding", help);
                    self.budget = 0;
                }
                (Kind::Directive, "ifdef" | "ifndef" | "elsif" | "else" | "endif") => {
                    self.conditional(token, &mut rest, &mut open);
                }
                // A macro's text may hold conditionals of its own.
                (Kind::Directive, "define") if !is_active => _ = take_line(&mut rest),
                _ if !is_active => {}
                (Kind::Directive, _) => self.directive(token, &mut rest, depth),
                (Kind::Stray, "/*") => self.fault(token, "this comment does not end", "add `*/`"),
                (Kind::Stray, "\"") => self.fault(token, "this string does not end", "add `\"`"),
                (Kind::Stray, text) => {
                    let help = text.chars().next().map(odd_character).unwrap_or_default();
                    self.fault(token, "a character that is not code", &help);
                }
                _ => self.output.push(token.clone()),
            }
        }
        if let Some((last, token)) = open.last().zip(tokens.first()).filter(|_| self.budget > 0) {
            let at = Token { place: last.place, ..token.clone() };
            self.fault(&at, "this conditional does not end", "add an `endif");
        }
    }

    fn conditional(&mut self, token: &Token, rest: &mut &[Token], open: &mut Vec<Conditional>) {
        let holds = match &*token.text {
            "else" | "endif" => true,
            directive => {
                let name = rest.split_off_first();
                name.is_some_and(|it| self.macros.contains_key(&it.text)) != (directive == "ifndef")
            }
        };
        match (&*token.text, open.last_mut()) {
            ("ifdef" | "ifndef", _) => {
                open.push(Conditional { place: token.place, is_active: holds, is_decided: holds });
            }
            (_, None) => self.fault(token, "no `ifdef comes before this", "remove it, or add one"),
            ("endif", _) => _ = open.pop(),
            (_, Some(last)) => {
                last.is_active = holds && !last.is_decided;
                last.is_decided |= holds;
            }
        }
    }

    fn directive(&mut self, token: &Token, rest: &mut &[Token], depth: usize) {
        match &*token.text {
            "define" => self.define(token, take_line(rest)),
            "undef" => _ = rest.split_off_first().and_then(|name| self.macros.remove(&name.text)),
            "undefineall" => self.macros.clear(),
            "include" => self.include(token, rest, depth),
            "timescale" => {
                let is_part = |it: &&Token| {
                    it.kind == Kind::Number
                        || ["/", "s", "ms", "us", "ns", "ps", "fs"].contains(&&*it.text)
                };
                *rest = &rest[rest.iter().take_while(is_part).count()..];
            }
            "default_nettype" | "unconnected_drive" | "begin_keywords" => {
                _ = rest.split_off_first()
            }
            "line" | "pragma" => _ = take_line(rest),
            "resetall"
            | "celldefine"
            | "endcelldefine"
            | "nounconnected_drive"
            | "end_keywords"
            | "protect"
            | "endprotect" => {}
            "__FILE__" => self.output.push(respelt(token, Kind::String, "\"\"")),
            "__LINE__" => {
                let line = self.sources.line_of(token.place).to_string();
                self.output.push(respelt(token, Kind::Number, &line));
            }
            _ => self.call(token, rest, depth),
        }
    }

    fn define(&mut self, directive: &Token, line: &[Token]) {
        let Some((name, mut body)) = line.split_first().filter(|it| it.0.kind == Kind::Word) else {
            return self.fault(directive, "this macro has no name", "write one after `define");
        };
        let has_parameters = body.first().is_some_and(|it| it.is("(") && !it.follows_space);
        let parameter = |tokens: &[Token]| {
            Some((tokens.first()?.text.clone(), tokens.get(2..).unwrap_or_default().to_vec()))
        };
        let parameters = has_parameters
            .then(|| take_arguments(&mut body).into_iter().filter_map(parameter).collect());
        self.macros.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
    }

    fn include(&mut self, directive: &Token, rest: &mut &[Token], depth: usize) {
        let Some((at, name)) = rest.split_off_first().and_then(|it| Some((it, it.string()?)))
        else {
            let message = "an `include must name its file in quotes, and not through a macro";
            return self.fault(directive, message, STAY_INSIDE);
        };
        match self.sources.named_by(at.place, name) {
            Ok(file) => {
                self.included.insert(file);
                self.expand(&lex(&self.sources.files[file].source.text, file), depth + 1);
            }
            Err(Error::Source(fault)) => {
                self.output.push(Token { kind: Kind::Fault(self.faults.len()), ..at.clone() });
                self.faults.push(fault);
            }
            Err(other) => self.fault(at, &other.to_string(), STAY_INSIDE),
        }
    }

    fn call(&mut self, token: &Token, rest: &mut &[Token], depth: usize) {
        let Some(called) = self.macros.get(&token.text).cloned() else {
            let help = "`define it above this line, or `include the file that does";
            return self.fault(token, &format!("undefined macro `{}`", token.text), help);
        };
        let parameters = called.parameters.as_deref().unwrap_or_default();
        let mut arguments = Vec::new();
        if called.parameters.is_some() {
            if rest.first().is_some_and(|it| it.is("(")) {
                arguments = take_arguments(rest);
            }
            if arguments.is_empty() || arguments.len() > parameters.len().max(1) {
                let message = format!("`{}` takes {}", token.text, {
                    crate::error::counted(parameters.len(), "argument")
                });
                return self.fault(token, &message, "give each in the brackets after its name");
            }
        }
        let mut text = Vec::new();
        for part in &called.body {
            let index =
                parameters.iter().position(|it| part.kind == Kind::Word && it.0 == part.text);
            let given = index.and_then(|it| arguments.get(it).copied()).filter(|it| !it.is_empty());
            let tokens = given.or(index.map(|it| &parameters[it].1[..]));
            let tokens = tokens.unwrap_or(std::slice::from_ref(part));
            // More than the budget would only be thrown away.
            let tokens = tokens.iter().take(self.budget.saturating_sub(text.len()));
            text.extend(tokens.map(|it| Token {
                place: token.place,
                starts_line: false,
                ..it.clone()
            }));
        }
        self.expand(&pasted(&text), depth + 1);
    }
}

fn respelt(token: &Token, kind: Kind, text: &str) -> Token {
    Token { kind, text: text.into(), ..token.clone() }
}

fn take_line<'t>(rest: &mut &'t [Token]) -> &'t [Token] {
    let (line, after) = rest.split_at(rest.iter().take_while(|it| !it.starts_line).count());
    *rest = after;
    line
}

/// Takes `(a, b)` from the start of `rest`.
fn take_arguments<'t>(rest: &mut &'t [Token]) -> Vec<&'t [Token]> {
    let end = closing(rest, 0);
    let inside = &rest[1..end.max(1)];
    *rest = rest.get(end + 1..).unwrap_or_default();
    split_at_commas(inside)
}

/// A macro's text with ``` a``b ``` joined into one token, and `` `"a`" `` made a string.
fn pasted(tokens: &[Token]) -> Vec<Token> {
    /// A macro that doubles a name in each round would otherwise fill the memory.
    const LONGEST_NAME: usize = 1024;
    let (mut result, mut rest) = (Vec::<Token>::new(), tokens.iter());
    while let Some(token) = rest.next() {
        if token.is("`\"") {
            let inside =
                rest.by_ref().take_while(|it| !it.is("`\"")).flat_map(|it| it.text.chars());
            let text: String =
                inside.filter(|c| !"\"\\`".contains(*c)).take(LONGEST_NAME).collect();
            result.push(respelt(token, Kind::String, &format!("\"{text}\"")));
        } else if !token.is("``") {
            result.push(token.clone());
        } else if let Some(right) = rest.next() {
            let Some(left) = result.pop_if(|it| it.text.len() < LONGEST_NAME) else { continue };
            let accent = if left.kind == Kind::Directive { "`" } else { "" };
            let joined = lex(&format!("{accent}{}{}", left.text, right.text), 0);
            result.extend(joined.iter().map(|it| respelt(&left, it.kind, &it.text)));
        }
    }
    result
}
