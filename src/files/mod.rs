//! The one rule for writing and deleting, which every command follows.
//!
//! - An input is never written or deleted, by whatever path or link it is reached.
//! - Nor is any other file, unless it is empty or we can show that it is ours: by the header of
//!   its [`Kind`], or for a tool's product, which has no header, by its folder's receipt.
//! - A [`Folder`] has one writer at a time.
//!
//! For a new kind of output, add a [`Kind`] and open its file with [`create`].

mod folder;
mod inputs;
mod kind;
mod lock;
mod project;
mod receipt;

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

pub use folder::Folder;
pub use inputs::{inputs, note_input};
pub use kind::Kind;
pub use project::write_new;

use crate::{Error, Result};

/// Opens an output for writing from its start. What is written must begin with `kind`'s header.
pub fn create(path: &Path, kind: &Kind) -> Result<File> {
    check(path, kind)?;
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    if let Some(folder) = folder.filter(|it| !it.exists()) {
        let (path, folder) = (path.display(), folder.display());
        return Err(Error::Request(format!(
            "cannot write `{path}`\nmake the folder `{folder}` first"
        )));
    }
    File::create(path).map_err(Error::file("write", path))
}

/// Writes a whole output.
pub fn write(path: &Path, kind: &Kind, text: &str) -> Result<()> {
    debug_assert!(kind.begins(text), "the next run would not know {} as ours", path.display());
    create(path, kind)?.write_all(text.as_bytes()).map_err(Error::file("write", path))
}

/// Whether [`create`] would accept `path`, for finding out before any long work.
pub fn check(path: &Path, kind: &Kind) -> Result<()> {
    let found = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        found => found.map_err(Error::file("write", path))?,
    };
    if keeps_nothing(found.file_type()) {
        return Ok(());
    }
    inputs::refuse(path)?;
    if found.is_file() && (found.len() == 0 || kind.marks(path)?) {
        return Ok(());
    }
    Err(foreign(path, &format!(" as {}", kind.noun)))
}

/// A pipe, a terminal or `/dev/null`, but not a disk.
#[cfg(unix)]
fn keeps_nothing(file: fs::FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;
    file.is_char_device() || file.is_fifo()
}

#[cfg(not(unix))]
fn keeps_nothing(file: fs::FileType) -> bool {
    !file.is_file() && !file.is_dir()
}

/// The refusal to replace `path`. `detail` ends its first line.
pub fn foreign(path: &Path, detail: &str) -> Error {
    Error::Request(format!(
        "`{}` exists, and Gatecade did not write it{detail}\n\
         move or delete it, or write somewhere else",
        path.display()
    ))
}
