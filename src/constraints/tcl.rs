//! Reads Tcl as far as constraints need it: words, quotes, braces, brackets, variables and `if`.

use std::collections::HashMap;
use std::ops::Range;

use super::Checked;
use crate::source::Source;

/// How deep brackets and the bodies of `if` may nest.
const DEEPEST: usize = 32;
/// The most lines of broken Tcl that are passed over, as each may have been read to the file's end.
const MOST_BROKEN: usize = 20;
/// The most bytes in a variable.
const LONGEST_VALUE: usize = 4096;

/// What a word stands for.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    /// The result of `get_ports`: names, or patterns for them.
    Ports(Vec<String>),
    /// The result of some other command, or of a variable that is not known.
    Unknown,
}

pub(super) struct Word {
    pub value: Value,
    pub at: Range<usize>,
}

impl Word {
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }
}

pub(super) struct Command {
    /// Never empty.
    pub words: Vec<Word>,
    pub at: Range<usize>,
}

impl Command {
    pub fn name(&self) -> &str {
        self.words[0].text().unwrap_or_default()
    }
}

/// Calls `apply` with each command of the file that is not Tcl's own.
pub(super) fn run(source: &Source, apply: &mut dyn FnMut(&Command) -> Checked<()>) -> Checked<()> {
    let mut reader =
        Reader { source, rest: 0..source.text.len(), variables: HashMap::new(), broken: 0 };
    reader.script(apply, 0)
}

/// Whether some Tcl, comments aside, may put a port on a pin.
pub(super) fn mentions_pins(text: &str) -> bool {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    code.map(str::to_lowercase)
        .any(|line| line.contains("package_pin") || line.contains("set_location_assignment"))
}

/// The elements of a Tcl list whose elements hold no spaces, as names and properties do not.
pub(super) fn elements(list: &str) -> Vec<String> {
    let plain = |it: &str| it.trim_matches(['{', '}', '"']).replace('\\', "");
    let words = list.split_whitespace().filter(|it| !matches!(*it, "\\" | "{" | "}"));
    words.map(plain).collect()
}

/// Why some text is not Tcl.
type Broken = &'static str;

struct Reader<'a> {
    source: &'a Source,
    /// What is left of the script that is being read.
    rest: Range<usize>,
    variables: HashMap<String, Value>,
    broken: usize,
}

impl<'a> Reader<'a> {
    fn script(
        &mut self,
        apply: &mut dyn FnMut(&Command) -> Checked<()>,
        depth: usize,
    ) -> Checked<()> {
        loop {
            self.skip(|c| c.is_whitespace() || c == ';');
            if self.rest.is_empty() {
                return Ok(());
            }
            let start = self.rest.start;
            match self.words(false, depth) {
                Ok(words) => {
                    let Some(last) = words.last() else { continue };
                    self.execute(&Command { at: start..last.at.end, words }, apply, depth)?;
                }
                // The tools go on after a broken line, and it matters here only if it has a pin.
                Err(reason) => {
                    let line = start..self.source.line_around(start).end.min(self.rest.end);
                    self.broken += 1;
                    if self.broken > MOST_BROKEN || mentions_pins(&self.source.text[line.clone()]) {
                        let help =
                            "pair each bracket, brace and quote, and put spaces between words";
                        return Err(self.source.error(line, reason, help));
                    }
                    self.rest.start = line.end;
                }
            }
        }
    }

    fn execute(
        &mut self,
        command: &Command,
        apply: &mut dyn FnMut(&Command) -> Checked<()>,
        depth: usize,
    ) -> Checked<()> {
        match (command.name(), &command.words[1..]) {
            ("set", [name, value]) => {
                let is_long = value.text().is_some_and(|it| it.len() > LONGEST_VALUE);
                let value = if is_long { Value::Unknown } else { value.value.clone() };
                self.variables.extend(name.text().map(|name| (name.to_owned(), value)));
            }
            ("if", [condition, body] | [condition, body, _, _])
                if depth < DEEPEST
                    && let Some(holds) = self.holds(condition) =>
            {
                let otherwise = command.words.get(4);
                if let Some(body) = if holds { Some(body) } else { otherwise } {
                    let is_braced = self.source.text[body.at.clone()].starts_with('{');
                    let inside = if is_braced { body.at.start + 1..body.at.end - 1 } else { 0..0 };
                    let after = std::mem::replace(&mut self.rest, inside);
                    self.script(apply, depth + 1)?;
                    self.rest = after;
                }
            }
            (
                name @ ("if" | "for" | "foreach" | "while" | "proc" | "switch" | "catch" | "eval"),
                _,
            ) => {
                let text = &self.source.text[command.at.clone()];
                if mentions_pins(text) {
                    let message =
                        format!("pins that are assigned under this `{name}` cannot be read");
                    let help = "give each pin a plain line of its own";
                    return Err(self.source.error(command.at.clone(), &message, help));
                }
                // It may change any variable that it names.
                text.split_whitespace().for_each(|word| drop(self.variables.remove(word)));
            }
            ("incr" | "append" | "lappend" | "unset", [name, ..]) => {
                self.variables.remove(name.text().unwrap_or_default());
            }
            _ => apply(command)?,
        }
        Ok(())
    }

    /// The value of a condition that is a number or one variable.
    fn holds(&self, condition: &Word) -> Option<bool> {
        let value = match condition.text()?.trim() {
            // A script that Quartus exports clears this only if another project is open.
            "$make_assignments" => "1",
            text => match text.strip_prefix('$').map(|name| self.variables.get(name)) {
                Some(Some(Value::Text(value))) => value,
                _ => text,
            },
        };
        value.parse::<i64>().map(|number| number != 0).ok().or_else(|| value.parse().ok())
    }

    /// The words up to the end of a command, which is `]` if it `is_nested`.
    fn words(&mut self, is_nested: bool, depth: usize) -> Result<Vec<Word>, Broken> {
        let mut words = Vec::new();
        loop {
            self.skip(|c| c.is_whitespace() && (is_nested || c != '\n'));
            let start = self.rest.start;
            let ends_word = |c: char| c.is_whitespace() || c == ';' || (is_nested && c == ']');
            let value = match self.peek() {
                Some(']') if is_nested && self.eat("]") => return Ok(words),
                None | Some(';') if is_nested => return Err("a `[` is not closed"),
                None | Some('\n' | ';') => return Ok(words),
                // Tcl wants `;#` after a command, but Quartus does not, and the meaning is plain.
                Some('#') if !is_nested => {
                    self.skip(|c| c != '\n');
                    return Ok(words);
                }
                Some('{') => Value::Text(self.braced()?.replace("\\\n", " ")),
                Some('"') => {
                    self.eat("\"");
                    let value = self.substituted(&|c| c == '"', depth)?;
                    self.eat("\"").then_some(value).ok_or("a `\"` is not closed")?
                }
                Some(_) => self.substituted(&ends_word, depth)?,
            };
            if !self.peek().is_none_or(ends_word) && !self.text().starts_with("\\\n") {
                return Err("a word goes on after its closing brace or quote");
            }
            words.push(Word { value, at: start..self.rest.start });
        }
    }

    /// What stands between a `{` and its `}`.
    fn braced(&mut self) -> Result<&'a str, Broken> {
        let (start, mut nesting) = (self.rest.start, 0);
        while let Some(c) = self.next() {
            match c {
                '\\' => drop(self.next()),
                '{' => nesting += 1,
                '}' if nesting == 1 => return Ok(&self.source.text[start + 1..self.rest.start - 1]),
                '}' => nesting -= 1,
                _ => {}
            }
        }
        Err("a `{` is not closed")
    }

    /// Text with its escapes, variables and commands worked out, up to a character that `ends` it.
    fn substituted(&mut self, ends: &dyn Fn(char) -> bool, depth: usize) -> Result<Value, Broken> {
        let mut value = Value::Text(String::new());
        while let Some(c) = self.peek().filter(|&c| !ends(c)) {
            if ends(' ') && self.text().starts_with("\\\n") {
                break;
            }
            self.next();
            let piece = match c {
                '\\' => Value::Text(self.next().into_iter().collect()),
                '$' => self.variable()?,
                '[' => self.bracketed(depth)?,
                _ => Value::Text(c.into()),
            };
            value = match (value, piece) {
                (Value::Text(text), piece) if text.is_empty() => piece,
                (Value::Text(text), Value::Text(more)) if text.len() <= LONGEST_VALUE => {
                    Value::Text(text + &more)
                }
                _ => Value::Unknown,
            };
        }
        Ok(value)
    }

    /// The value of the variable after a `$`.
    fn variable(&mut self) -> Result<Value, Broken> {
        let name = match self.peek() {
            Some('{') => self.braced()?,
            _ => self.take(|c| c.is_ascii_alphanumeric() || c == '_' || c == ':'),
        };
        if name.is_empty() {
            return Ok(Value::Text("$".to_owned()));
        }
        Ok(self.variables.get(name).cloned().unwrap_or(Value::Unknown))
    }

    /// The value of what follows a `[`.
    fn bracketed(&mut self, depth: usize) -> Result<Value, Broken> {
        if depth >= DEEPEST {
            return Err("brackets nest too deeply");
        }
        let words = self.words(true, depth + 1)?;
        let Some(texts) = words.iter().map(Word::text).collect::<Option<Vec<_>>>() else {
            return Ok(Value::Unknown);
        };
        Ok(match texts[..] {
            // Both vendors read the index of a bus as text, where plain Tcl would see a command.
            [index] if index.chars().all(|c| c.is_ascii_digit() || "*?.:-".contains(c)) => {
                Value::Text(format!("[{index}]"))
            }
            ["get_ports" | "get_port", ref arguments @ ..] => {
                let names = arguments.iter().filter(|it| !matches!(**it, "-quiet" | "-verbose"));
                let names = Vec::from_iter(names.flat_map(|list| elements(list)));
                let has_filter = names.iter().any(|name| name.starts_with('-'));
                let is_long = names.iter().map(|it| it.len() + 1).sum::<usize>() > LONGEST_VALUE;
                match () {
                    () if has_filter || is_long => Value::Unknown,
                    () if arguments.is_empty() => Value::Ports(vec!["*".to_owned()]),
                    () => Value::Ports(names),
                }
            }
            ["list", ref items @ ..] => Value::Text(items.join(" ")),
            _ => Value::Unknown,
        })
    }

    fn text(&self) -> &'a str {
        &self.source.text[self.rest.clone()]
    }

    fn peek(&self) -> Option<char> {
        self.text().chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.rest.start += c.len_utf8())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.text().starts_with(prefix);
        self.rest.start += if is_there { prefix.len() } else { 0 };
        is_there
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let text = self.text();
        let taken = &text[..text.find(|c| !wanted(c)).unwrap_or(text.len())];
        self.rest.start += taken.len();
        taken
    }

    /// Passes over the `wanted` characters, and over line continuations among them.
    fn skip(&mut self, wanted: impl Fn(char) -> bool) {
        while self.eat("\\\n") || (self.peek().is_some_and(&wanted) && self.next().is_some()) {}
    }
}
