//! Text files that users write, and messages that point into them.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{Error, Result};

/// The largest file that is read.
pub(crate) const MAX_BYTES: usize = 1 << 20;
/// What stands in a [`Source`] for bytes that are not text.
pub(crate) const UNDECODABLE: char = char::REPLACEMENT_CHARACTER;
/// The remedy for those.
pub(crate) const SAVE_AS_UTF_8: &str = "save the file as UTF-8, or use only plain ASCII here";

/// An error or a warning about a place in a file. It displays as rustc's do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{rendered}")]
pub struct Diagnostic {
    message: String,
    line: usize,
    rendered: String,
}

impl Diagnostic {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Shows `next` too. The message and the line stay those of the first.
    pub(crate) fn followed_by(self, next: Self) -> Self {
        Self { rendered: format!("{}\n\n{}", self.rendered, next.rendered), ..self }
    }
}

/// A named text whose lines end in `\n`.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, MAX_BYTES >> 20)
    }

    /// Reads a file of at most `mib` MiB.
    pub fn read_up_to(path: &Path, mib: usize) -> Result<Self> {
        crate::files::may_read(path)?;
        crate::files::note_input(path);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take((mib << 20) as u64 + 1).read_to_end(&mut bytes))
            .map_err(Error::file("read", path))?;
        Self::decode_up_to(&path.display().to_string(), &bytes, mib)
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::decode_up_to(name, bytes, MAX_BYTES >> 20)
    }

    fn decode_up_to(name: &str, bytes: &[u8], mib: usize) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let source = Self { name: name.to_owned(), text, line_starts };
        if bytes.len() > mib << 20 {
            let help = "check that this is the right file, or make it shorter";
            return Err(source
                .error(0..0, &format!("the file is larger than {mib} MiB"), help)
                .into());
        }
        Ok(source)
    }

    /// Where it first has bytes that are not text.
    pub fn undecodable(&self) -> Option<Range<usize>> {
        self.text.find(UNDECODABLE).map(|at| at..at + UNDECODABLE.len_utf8())
    }

    /// The text, for a file of which every character is shown to somebody.
    pub fn all_text(&self) -> Result<&str> {
        let Some(at) = self.undecodable() else { return Ok(&self.text) };
        Err(self.error(at, "these bytes are not UTF-8", SAVE_AS_UTF_8).into())
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let line = self.line_of(offset);
        let end = self.line_starts.get(line).map_or(self.text.len(), |next| next - 1);
        self.line_starts[line - 1]..end
    }

    pub fn error(&self, at: Range<usize>, message: &str, help: &str) -> Diagnostic {
        self.report(Level::ERROR, at, message, help)
    }

    pub fn warning(&self, at: Range<usize>, message: &str, help: &str) -> Diagnostic {
        self.report(Level::WARNING, at, message, help)
    }

    fn report(&self, level: Level<'_>, at: Range<usize>, message: &str, help: &str) -> Diagnostic {
        let start = self.text.floor_char_boundary(at.start);
        let whole = self.line_around(start);
        let end = self.text.floor_char_boundary(at.end.clamp(start, whole.end));
        let line = self.line_of(start);
        let snippet = Snippet::source(&self.text[whole.clone()])
            .line_start(line)
            .path(&self.name)
            .annotation(AnnotationKind::Primary.span(start - whole.start..end - whole.start));
        let message = shorten(message);
        let report = level.primary_title(&message).element(snippet);
        let rendered = Renderer::plain().render(&[report.element(Level::HELP.message(help))]);
        Diagnostic { message: message.clone(), line, rendered }
    }
}

/// What a design or a board is called, given its built-in name or its path.
pub(crate) fn stem(name_or_path: &str) -> String {
    let path = Path::new(name_or_path);
    // `.` and `..` stand for folders that have names.
    let whole = path.file_stem().is_none().then(|| path.canonicalize().ok()).flatten();
    whole.as_deref().unwrap_or(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a character is none that a plain keyboard types.
pub(crate) fn is_odd(c: char) -> bool {
    !c.is_ascii_graphic() && !c.is_ascii_whitespace()
}

/// Advice on such a character. It goes by its code, since the eye may not tell it apart.
pub(crate) fn odd_character(odd: char) -> String {
    let remedy = match odd {
        UNDECODABLE => return format!("it holds bytes that are not UTF-8; {SAVE_AS_UTF_8}"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "type a plain `-` in its place",
        '\u{2018}' | '\u{2019}' => "type a plain `'` in its place",
        '\u{201C}' | '\u{201D}' => "type a plain `\"` in its place",
        '\x1B' => "remove the terminal's colour codes",
        _ if odd.is_whitespace() => "type a plain space in its place",
        '\u{D7}' => "type a plain `*` in its place",
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => {
            "it is invisible, so type the word again"
        }
        _ => "type it again in plain ASCII",
    };
    format!("it holds the character U+{:04X}; {remedy}", u32::from(odd))
}

/// Messages quote the user's words, and a binary file has very long ones.
fn shorten(message: &str) -> String {
    match message.char_indices().nth(200) {
        Some((cut, _)) => format!("{}...", &message[..cut]),
        None => message.to_owned(),
    }
}
