//! Finds the files of pins in a design's folder.

use std::cmp::Reverse;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Format, parse, pin_list, tcl};
use crate::Result;
use crate::files::{Kind, files_beside, may_read, users_files};
use crate::source::{MAX_BYTES, Source};

/// The files under `folder` that put a port on a pin, best first: by their format, then the
/// nearest, then the fullest. One whose pins cannot be read is last, so that its error can be shown.
/// For a design that is one file, they are those beside it.
pub(crate) fn find(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = if folder.is_dir() { users_files(folder)? } else { files_beside(folder) };
    // An IP core keeps its own constraints beside its `.xci`.
    let is_core = |path: &&PathBuf| path.extension().is_some_and(|it| it == "xci");
    let cores = Vec::from_iter(files.iter().filter(is_core).map(|it| it.with_extension("")));
    let mut found = Vec::new();
    for path in &files {
        let Some(format) = Format::of(path) else { continue };
        let is_of_a_core = |core: &PathBuf| {
            let is_in_its_folder = core.parent().is_some_and(|it| {
                it != folder && it.file_name() == core.file_name() && path.starts_with(it)
            });
            is_in_its_folder || path.with_extension("") == *core
        };
        if cores.iter().any(is_of_a_core) {
            continue;
        }
        let Some(source) = peek(path).filter(|it| !Kind::GENERATED.begins(&it.text)) else {
            continue;
        };
        let may_have_pins = match format {
            Format::Tcl => tcl::mentions_pins(&source.text),
            Format::Csv => pin_list::Heading::find(&source.text).is_some(),
            _ => true,
        };
        if !may_have_pins {
            continue;
        }
        let pins = parse(source, format).ok().map(|it| it.assignments.len());
        if pins != Some(0) {
            found.push((pins.is_none(), format, path.components().count(), Reverse(pins), path));
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(.., path)| path.clone()).collect())
}

/// A file's text, without noting it as an input: it may be an output that is to be replaced.
fn peek(path: &Path) -> Option<Source> {
    may_read(path).ok()?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    Source::decode("", &bytes).ok()
}
