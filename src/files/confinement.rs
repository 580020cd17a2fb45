//! Keeps a process that works on a stranger's submission from reading any other file.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::{Error, Result};

/// The files and folders that may be read, with every link followed.
static ALLOWED: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// From now on, the only users' files that this process reads are `paths` and those in them.
pub fn read_only_within<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let real = |path: &Path| path.canonicalize().map_err(Error::file("read", path));
    let allowed = paths.into_iter().map(real).collect::<Result<_>>()?;
    ALLOWED.get_or_init(|| allowed);
    Ok(())
}

/// Fails if the process is confined, and `path` is not a plain file that it may read.
///
/// `Source::read` calls this; so must whoever reads a user's file in another way. The message is
/// the same whether or not there is such a file elsewhere.
pub fn may_read(path: &Path) -> Result<()> {
    let Some(allowed) = ALLOWED.get() else { return Ok(()) };
    let is_allowed =
        |real: PathBuf| real.is_file() && allowed.iter().any(|it| real.starts_with(it));
    if path.canonicalize().is_ok_and(is_allowed) {
        return Ok(());
    }
    let reason =
        "it is no part of this submission; check a whole folder, or name it with `--allow`";
    Err(Error::file("read", path)(io::Error::new(ErrorKind::PermissionDenied, reason)))
}
