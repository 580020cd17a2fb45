//! Forth's outer interpreter: compiles words inside a definition, and runs them outside one.

use std::path::{Path, PathBuf};

use super::advice;
use super::control::{Definition, MAX_NESTING};
use super::dictionary::{Dictionary, Directive, Meaning};
use super::evaluator::Evaluator;
use super::ir::{Op, Origin, Word, WordId};
use super::lexer::{Lexer, Token};
use super::number::{self, Number};
use super::sources::{Mistake, Sources, Span};
use crate::Result;
use crate::source::{MAX_BYTES, Source};

/// `T{ actual -> expected }T`, each half compiled as a word.
#[derive(Clone, Copy, Debug)]
pub struct TestCase {
    pub span: Span,
    pub actual: WordId,
    pub expected: WordId,
}

/// A parsed program.
#[derive(Debug)]
pub struct Module {
    pub sources: Sources,
    pub dictionary: Dictionary,
    pub words: Vec<Word>,
    pub memory: Vec<u16>,
    pub tests: Vec<TestCase>,
    /// What pushed the lowest cell that is still on the compile-time stack.
    pub left_over: Option<Span>,
}

/// Parses the library and then `source`, which was read from `path` if from any.
pub fn parse(source: Source, path: Option<&Path>) -> Result<Module> {
    let mut parser = Parser {
        module: Module {
            sources: Sources::default(),
            dictionary: Dictionary::new(),
            words: Vec::new(),
            memory: Vec::new(),
            tests: Vec::new(),
            left_over: None,
        },
        evaluator: Evaluator::default(),
        files: Vec::new(),
        bytes: 0,
        base: 10,
        defining: None,
    };
    parser.read(Source::decode("library.whyp", include_bytes!("library.whyp"))?, None)?;
    parser.module.dictionary.close_library();
    parser.bytes = 0;
    parser.read(source, path)?;
    Ok(Module { memory: parser.evaluator.memory, ..parser.module })
}

/// The directive that ends what is being compiled, and how it is spelt.
type Ending = (Directive, &'static str);

struct OpenFile {
    lexer: Lexer,
    path: Option<PathBuf>,
    /// The same file has the same one under any spelling of its path.
    identity: Option<PathBuf>,
}

struct Parser {
    module: Module,
    evaluator: Evaluator,
    /// The file being read is last, after those that included it.
    files: Vec<OpenFile>,
    bytes: usize,
    base: u32,
    defining: Option<(Definition, Ending)>,
}

impl Parser {
    fn read(&mut self, source: Source, path: Option<&Path>) -> Result<()> {
        self.open(source, path);
        self.read_open_files().map_err(|mistake| mistake.render(&self.module.sources))
    }

    fn open(&mut self, source: Source, path: Option<&Path>) {
        self.bytes += source.text.len();
        self.files.push(OpenFile {
            lexer: Lexer::new(self.module.sources.add(source)),
            path: path.map(Path::to_owned),
            identity: path.and_then(|path| path.canonicalize().ok()),
        });
    }

    fn read_open_files(&mut self) -> Result<(), Mistake> {
        while let Some(OpenFile { lexer, .. }) = self.files.last_mut() {
            match (lexer.next(&self.module.sources.file(lexer.file).text)?, &mut self.defining) {
                (Some(Token::Word(span)), _) => self.word(span)?,
                (Some(Token::Comment(span)), Some((definition, _))) => {
                    if definition.word.body.ops.is_empty() {
                        definition.word.stack_comment.get_or_insert(span);
                    }
                }
                (Some(Token::Comment(_)), None) => {}
                (None, Some((definition, ending))) => return Err(unclosed(definition, *ending)),
                (None, None) => drop(self.files.pop()),
            }
        }
        Ok(())
    }

    fn word(&mut self, span: Span) -> Result<(), Mistake> {
        let meaning = self.meaning(span)?;
        let at = Origin { word: self.module.words.len(), span };
        let Module { words, dictionary, sources, .. } = &self.module;
        match (meaning, &mut self.defining) {
            (Meaning::Directive(directive), _) => return self.directive(directive, at),
            (Meaning::Op(op), Some((definition, _))) => definition.emit([op], at),
            (Meaning::Macro(word), Some((definition, _))) => {
                definition.body().splice(&words[word].body, at);
            }
            (Meaning::Structure(word), Some((definition, _))) => {
                definition.structure(word, at, dictionary, words)?;
            }
            (Meaning::Op(op), None) => self.evaluate(op, span)?,
            (Meaning::Macro(word), None) => self.evaluate(Op::Call(word), span)?,
            (Meaning::Structure(_), None) => {
                let message = format!("`{}` works only inside a definition", sources.text(span));
                return Err(Mistake::new(span, message, "put it between `: NAME` and `;`"));
            }
        }
        Ok(())
    }

    fn meaning(&self, span: Span) -> Result<Meaning, Mistake> {
        let text = self.module.sources.text(span);
        if let Some(meaning) = self.module.dictionary.find(text) {
            return Ok(meaning);
        }
        match number::parse(text, self.base) {
            Number::Cell(value) => Ok(Meaning::Op(Op::Literal(value))),
            Number::OutOfRange => {
                let help = "a cell holds -32768 to 65535, which is $FFFF";
                Err(Mistake::new(span, format!("the number `{text}` is out of range"), help))
            }
            Number::Other => {
                let Module { sources, dictionary, .. } = &self.module;
                let defining = self.defining.as_ref().map(|(definition, _)| definition);
                let help = advice::for_unknown(span, defining, sources, dictionary);
                Err(Mistake::new(span, format!("unknown word `{text}`"), help))
            }
        }
    }

    fn directive(&mut self, directive: Directive, at: Origin) -> Result<(), Mistake> {
        let span = at.span;
        if let Some((definition, ending)) = self.defining.take() {
            return match directive {
                _ if directive == ending.0 => self.close(definition, directive, at),
                Directive::Colon | Directive::TestStart | Directive::TestEnd => {
                    Err(unclosed(&definition, ending))
                }
                _ => {
                    let (word, inside) = (self.module.sources.text(span), definition.word.name);
                    let message = format!("`{word}` cannot be used inside `{inside}`");
                    let help = format!("move it out, or add the missing `{}` before it", ending.1);
                    Err(Mistake::new(span, message, help))
                }
            };
        }
        match directive {
            Directive::Colon => {
                let (name, span) = self.name_after(span, Lexer::word)?;
                self.defining = Some((Definition::new(name, span), (Directive::Semicolon, ";")));
            }
            Directive::TestStart => {
                let actual = Definition::new("T{".to_owned(), span);
                self.defining = Some((actual, (Directive::TestArrow, "->")));
            }
            Directive::Include => self.include(span)?,
            Directive::Base(base) => self.base = base,
            Directive::Macro => {
                let last = at.word - 1;
                self.module.dictionary.define(&self.module.words[last].name, Meaning::Macro(last));
            }
            Directive::Semicolon | Directive::TestArrow | Directive::TestEnd => {
                let opener = if directive == Directive::Semicolon { ":" } else { "T{" };
                let message =
                    format!("`{}` has no matching `{opener}`", self.module.sources.text(span));
                return Err(Mistake::new(
                    span,
                    message,
                    format!("add the `{opener}`, or remove it"),
                ));
            }
        }
        Ok(())
    }

    fn close(&mut self, definition: Definition, by: Directive, at: Origin) -> Result<(), Mistake> {
        let word = definition.finish(at)?;
        match by {
            Directive::TestArrow => {
                let expected = Definition::new(word.name.clone(), word.span);
                self.defining = Some((expected, (Directive::TestEnd, "}T")));
            }
            Directive::TestEnd => {
                let case = TestCase { span: word.span, actual: at.word - 1, expected: at.word };
                self.module.tests.push(case);
            }
            _ => self.module.dictionary.define(&word.name, Meaning::Op(Op::Call(at.word))),
        }
        self.module.words.push(word);
        Ok(())
    }

    /// Runs `op` now, and reads a name for each constant that it made.
    fn evaluate(&mut self, op: Op, span: Span) -> Result<(), Mistake> {
        self.evaluator.run(op, &self.module.words).map_err(|stop| {
            let (message, help) = stop.explain(self.module.sources.text(span));
            Mistake::new(span, message, help)
        })?;
        let first = self.module.left_over.unwrap_or(span);
        self.module.left_over = (!self.evaluator.data.is_empty()).then_some(first);
        for value in std::mem::take(&mut self.evaluator.unnamed) {
            let (name, _) = self.name_after(span, Lexer::word)?;
            self.module.dictionary.define(&name, Meaning::Op(Op::Literal(value)));
        }
        Ok(())
    }

    fn name_after(
        &mut self,
        keyword: Span,
        read: fn(&mut Lexer, &str) -> Option<Span>,
    ) -> Result<(String, Span), Mistake> {
        let sources = &self.module.sources;
        let text = &sources.file(keyword.file).text;
        match self.files.last_mut().and_then(|file| read(&mut file.lexer, text)) {
            Some(span) => Ok((sources.text(span).to_owned(), span)),
            None => {
                let message = format!("`{}` needs a name after it", sources.text(keyword));
                Err(Mistake::new(keyword, message, "add the name"))
            }
        }
    }

    fn include(&mut self, keyword: Span) -> Result<(), Mistake> {
        let (name, span) = self.name_after(keyword, Lexer::file_name)?;
        let refuse = |message: String, help: &str| Err(Mistake::new(span, message, help));
        let includer = self.files.last().and_then(|file| file.path.as_deref()?.parent());
        let path =
            includer.unwrap_or(Path::new("")).join(name.trim_matches('"').replace('\\', "/"));

        let identity = path.canonicalize().ok();
        if identity.is_some() && self.files.iter().any(|file| file.identity == identity) {
            let message = format!("circular `INCLUDE`: `{name}` is already being read");
            return refuse(message, "move what both files need into a third");
        }
        if self.files.len() > MAX_NESTING {
            let message = format!("`INCLUDE`s nest deeper than {MAX_NESTING}");
            return refuse(message, "include the files side by side");
        }
        match Source::read(&path) {
            Ok(source) if self.bytes + source.text.len() <= MAX_BYTES => {
                self.open(source, Some(&path));
                Ok(())
            }
            Err(error @ crate::Error::File { .. }) => {
                refuse(error.to_string(), "the path counts from the folder of the including file")
            }
            _ => refuse("the source is larger than 1 MiB in all".into(), "include each file once"),
        }
    }
}

fn unclosed(definition: &Definition, ending: Ending) -> Mistake {
    let message = format!("unclosed definition of `{}`", definition.word.name);
    Mistake::new(definition.word.span, message, format!("it needs `{}`", ending.1))
}
