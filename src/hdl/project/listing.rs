//! What a project file says, whichever tool wrote it, and where the files that it lists are.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{has_ending, quartus, vivado};
use crate::Diagnostic;
use crate::files::may_read;
use crate::source::Source;

/// What an `.xpr` or a `.qsf` says.
#[derive(Default)]
pub(super) struct Listing {
    pub device: Option<String>,
    pub top: Option<String>,
    /// Each as it is written, from the project's folder, after where the project names it.
    pub files: Vec<(Range<usize>, String)>,
    /// Verilog's macros, as `NAME` or `NAME=VALUE`.
    pub macros: Vec<String>,
    /// The top's parameters: where each is set, its name and its value.
    pub parameters: Vec<(Range<usize>, String, String)>,
}

impl Listing {
    pub fn of(file: &Path, source: &Source) -> Result<Self, Diagnostic> {
        if has_ending(file, &["xpr"]) { vivado::read(file, source) } else { quartus::read(source) }
    }
}

/// The file that a project in `folder` calls `name`. If it is not there, as when the project was
/// moved, it is the one among `entries` whose path ends most like it.
pub(super) fn locate(folder: &Path, name: &str, entries: &[PathBuf]) -> Option<PathBuf> {
    let name = name.replace('\\', "/");
    let path = folder.join(&name);
    if Path::new(&name).is_relative() && may_read(&path).is_ok() && path.is_file() {
        return Some(path);
    }
    let likeness = |entry: &PathBuf| {
        let parts = entry.iter().rev().zip(name.rsplit('/'));
        parts.take_while(|(own, written)| own.eq_ignore_ascii_case(written)).count()
    };
    let best = entries.iter().map(likeness).max().filter(|&it| it > 0)?;
    let mut found = entries.iter().filter(|it| likeness(it) == best);
    found.next().filter(|_| found.next().is_none()).cloned()
}
