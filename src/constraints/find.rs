//! Finds the files of pins in a design's folder.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::{Format, parse, pin_list, tcl};
use crate::Result;
use crate::files::{Kind, files_beside, peek, users_files};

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
        let pins = count_pins(path);
        if pins != Some(0) {
            found.push((pins.is_none(), format, path.components().count(), Reverse(pins), path));
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(.., path)| path.clone()).collect())
}

/// Whether `path` is a user's file that puts a port on a pin, or fails in trying to.
pub(crate) fn has_pins(path: &Path) -> bool {
    count_pins(path) != Some(0)
}

/// How many port bits a user's file puts on pins. It is `None` if they cannot be read.
fn count_pins(path: &Path) -> Option<usize> {
    let source = peek(path).filter(|it| !Kind::GENERATED.begins(&it.text));
    match (Format::of(path), source) {
        (Some(Format::Tcl), Some(source)) if !tcl::mentions_pins(&source.text) => Some(0),
        (Some(Format::Csv), Some(source)) if pin_list::Heading::find(&source.text).is_none() => {
            Some(0)
        }
        (Some(format), Some(source)) => parse(source, format).ok().map(|it| it.assignments.len()),
        _ => Some(0),
    }
}
