//! The files of a design, and the way back to them from a tool's message.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::text::{find_word, pattern};
use super::vhdl;
use crate::files::Kind;
use crate::source::Source;
use crate::tools::harmless;
use crate::{Diagnostic, Error, Result};

const MOST_FILES: usize = 200;
const DEEPEST_FOLDER: usize = 6;
/// Where Quartus, Vivado and Gatecade keep their own copies and netlists.
const TOOLS_FOLDERS: &str = r"^(\..*|__MACOSX|build|target|db|incremental_db|simulation|output_files|.*\.(runs|sim|cache|gen|ip_user_files))$";
/// What GHDL's translation is called.
pub const TRANSLATION: &str = "ghdl.v";

pub struct File {
    pub source: Source,
    /// With every link followed.
    pub path: PathBuf,
    /// `v`, `sv` or `vhd`, or `txt` for a file that only another one names.
    pub language: &'static str,
}

pub struct Sources {
    /// Nothing outside this is read.
    folder: PathBuf,
    /// The same, as the user would write it.
    shown_folder: PathBuf,
    pub files: Vec<File>,
    /// GHDL's Verilog, whose comments say where each line comes from.
    pub translation: String,
}

fn language(path: &Path) -> Option<&'static str> {
    match &*path.extension()?.to_str()?.to_lowercase() {
        "v" => Some("v"),
        "sv" => Some("sv"),
        "vhd" | "vhdl" => Some("vhd"),
        _ => None,
    }
}

/// Whether `path` is a Verilog or VHDL file by its name, or a folder.
pub fn is_hdl(path: &Path) -> bool {
    language(path).is_some() || path.is_dir()
}

/// An error that shows its place, if that is known.
pub fn error_at(place: Option<(&Source, Range<usize>)>, message: &str, help: &str) -> Error {
    match place {
        Some((source, at)) => source.error(at, message, help).into(),
        None => Error::Design(format!("{message}\n{help}")),
    }
}

impl Sources {
    pub fn find(path: &Path) -> Result<Self> {
        let real = path.canonicalize().map_err(Error::file("read", path))?;
        let outer = |path: &Path| {
            if real.is_dir() { path } else { path.parent().unwrap_or(path) }.to_owned()
        };
        let shown_folder = outer(path);
        let folder =
            Path::new(".").join(&shown_folder).canonicalize().map_err(Error::file("read", path))?;
        let mut sources =
            Self { folder, shown_folder, files: Vec::new(), translation: String::new() };
        if real.is_dir() {
            sources.walk(&real, 0)?;
        } else if sources.add(&real)?.is_none() {
            let what =
                "is not a plain file in its own folder\ncopy the file there in place of the link";
            return Err(Error::Request(format!("`{}` {what}", path.display())));
        }
        if sources.files.is_empty() {
            let what = "holds no .v, .sv, .vhd or .vhdl file\nname a design's folder, or one file";
            return Err(Error::Request(format!("`{}` {what}", path.display())));
        }
        Ok(sources)
    }

    fn walk(&mut self, folder: &Path, depth: usize) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let mut entries = entries.map_err(Error::file("read", folder))?;
        entries.retain(|entry| {
            !pattern!(TOOLS_FOLDERS).is_match(&entry.file_name().to_string_lossy())
        });
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            if entry.file_type().is_ok_and(|it| it.is_dir()) && depth < DEEPEST_FOLDER {
                self.walk(&path, depth + 1)?;
            } else if language(&path).is_some() && path.is_file() && !Kind::GENERATED.is_ours(&path)
            {
                self.add(&path)?;
            }
        }
        Ok(())
    }

    /// The index of the file at `path`, unless it lies outside the folder or is no plain file.
    fn add(&mut self, path: &Path) -> Result<Option<usize>> {
        let Some(path) = path.canonicalize().ok().filter(|path| path.is_file()) else {
            return Ok(None);
        };
        let Ok(inside) = path.strip_prefix(&self.folder) else { return Ok(None) };
        if let Some(index) = self.files.iter().position(|file| file.path == path) {
            return Ok(Some(index));
        }
        if self.files.len() == MOST_FILES {
            return Err(Error::Request(format!(
                "`{}` holds more than {MOST_FILES} sources\nname the folder of one design",
                self.shown_folder.display()
            )));
        }
        let source = Source::read(&self.shown_folder.join(inside))?;
        self.files.push(File { source, language: language(&path).unwrap_or("txt"), path });
        Ok(Some(self.files.len() - 1))
    }

    /// The file that the one at `from` calls `name`: beside it, or else at the top of the folder.
    pub fn named_by(&mut self, from: usize, name: &str) -> Result<Option<usize>> {
        let name = name.replace('\\', "/");
        match self.add(&self.files[from].path.with_file_name("").join(&name))? {
            None => self.add(&self.folder.join(name)),
            found => Ok(found),
        }
    }

    /// What the tools call a file.
    pub fn alias(&self, index: usize) -> String {
        format!("f{index}.{}", self.files[index].language)
    }

    /// Each place that a tool's `text` names, as `f3.v:12` or `f3.vhd:12:5`.
    pub fn places(&self, text: &str) -> Vec<(&Source, Range<usize>)> {
        let place = |found: regex::Captures| {
            let line: usize = found["line"].parse().ok()?;
            let Some(index) = found.name("file") else {
                // A line of the translation comes from the last place that its comments name.
                let before = self.translation.lines().take(line).collect::<Vec<_>>();
                return before
                    .iter()
                    .rev()
                    .filter(|it| !it.contains(TRANSLATION))
                    .find_map(|it| self.places(it).pop());
            };
            let File { source, language, .. } =
                self.files.get(index.as_str().parse::<usize>().ok()?)?;
            let start: usize =
                source.text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
            let whole = source.line_around(start.min(source.text.len()));
            let code = &source.text[whole.clone()];
            let column = found.name("column").and_then(|it| it.as_str().parse::<usize>().ok());
            // The tools count a tab as several columns, so with one the whole line is marked.
            let token = column.filter(|_| !code.contains('\t')).and_then(|column| {
                let at = column.checked_sub(1)?;
                let at = if *language == "vhd" { vhdl::offset_as_written(code, at) } else { at };
                let token = pattern!(r"^(\w+|.)").find(code.get(at..)?)?;
                Some(whole.start + at..whole.start + at + token.len())
            });
            Some((source, token.unwrap_or(whole.end - code.trim_start().len()..whole.end)))
        };
        let places =
            pattern!(r"(?:\bf(?<file>\d+)\.\w+|ghdl\.v):(?<line>\d+)(?:[:.](?<column>\d+))?");
        places.captures_iter(text).filter_map(place).collect()
    }

    /// Where `word` stands: on a line that `hint` names, or else wherever it first does.
    pub fn place_of(&self, word: &str, hint: &str) -> Option<(&Source, Range<usize>)> {
        let lines = self
            .places(hint)
            .into_iter()
            .map(|(source, at)| (source, source.line_around(at.start)));
        let files = self.files.iter().map(|file| (&file.source, 0..file.source.text.len()));
        lines.chain(files).find_map(|(source, within)| {
            let found = find_word(&source.text[within.clone()], word)?;
            Some((source, within.start + found.start..within.start + found.end))
        })
    }

    /// A warning at the place of `word`.
    pub fn warning(&self, word: &str, hint: &str, message: &str, help: &str) -> Diagnostic {
        let (source, at) = self.place_of(word, hint).unwrap_or((&self.files[0].source, 0..0));
        source.warning(at, message, help)
    }

    /// A tool's line about the sources, as an error at the place that it names.
    pub fn error(&self, line: &str, help: &str) -> Error {
        let message = self.in_users_terms(line);
        let quoted =
            pattern!(r"`\\?(\w+)").captures(line).and_then(|found| self.place_of(&found[1], ""));
        error_at(self.places(line).into_iter().next().or(quoted), &message, help)
    }

    /// A tool's line without its place, and with the user's own names for files.
    pub fn in_users_terms(&self, line: &str) -> String {
        let message =
            pattern!(r"^(\S+:\d+(:\d+)?:)?\s*(ERROR:|warning:|error:)?\s*").replace(line, "");
        let message = pattern!(r"\bf(\d+)\.(?:s?v|vhd|txt)\b").replace_all(
            &message,
            |found: &regex::Captures| {
                let file = found[1].parse().ok().and_then(|index: usize| self.files.get(index));
                file.map_or(found[0].to_owned(), |file| file.source.name.clone())
            },
        );
        harmless(
            &pattern!(r"`(?:\$abstract)?\\?([^`']*)'")
                .replace_all(&message, "`$1`")
                .replace(vhdl::SUFFIX, ""),
        )
    }
}
