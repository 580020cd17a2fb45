//! The files of one design in an output folder, which may also hold the user's own.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The extensions of every toolchain's bitstreams.
const BITSTREAMS: [&str; 4] = ["bin", "bit", "sof", "pof"];
/// Every generated file says this near its top, after a `G` or a `g`.
const MARK: &str = "enerated by Gatecade";

/// The files named `TOP.*` in a folder.
pub(crate) struct Folder<'a> {
    pub path: &'a Path,
    top: &'a str,
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path, top: &'a str) -> Self {
        Self { path, top }
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.path.join(format!("{}.{extension}", self.top))
    }

    /// Writes each extension's text. If that changes anything, the bitstream is stale and goes.
    pub fn write(&self, files: &[(&str, String)]) -> Result<Vec<PathBuf>> {
        // Quartus rewrites its project files, so beside our own Verilog they need no mark.
        let is_ours = self.file("v").is_file() && !self.is_foreign("v");
        let rewritten = |extension| is_ours && matches!(extension, "qsf" | "qpf");
        let mut extensions = files.iter().map(|&(extension, _)| extension);
        if let Some(foreign) = extensions.find(|&it| self.is_foreign(it) && !rewritten(it)) {
            return Err(Error::Request(format!(
                "`{}` exists, and Gatecade did not write it\nmove it, or choose another folder",
                self.file(foreign).display()
            )));
        }
        fs::create_dir_all(self.path).map_err(Error::file("create the folder", self.path))?;
        for (extension, text) in files {
            let path = self.file(extension);
            if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                continue;
            }
            if is_ours {
                self.discard_bitstreams()?;
            }
            fs::write(&path, text).map_err(Error::file("write", &path))?;
            #[cfg(unix)]
            if *extension == "sh" {
                use std::os::unix::fs::PermissionsExt;
                // Some file systems have no modes, and `sh TOP.sh` works there too.
                let _ = fs::set_permissions(&path, fs::Permissions::from_mode(0o755));
            }
        }
        Ok(files.iter().map(|(extension, _)| self.file(extension)).collect())
    }

    /// Removes the bitstreams, unless they stand beside somebody else's Verilog.
    pub fn discard_bitstreams(&self) -> Result<()> {
        if self.is_foreign("v") { Ok(()) } else { self.remove(&BITSTREAMS) }
    }

    pub fn remove(&self, extensions: &[&str]) -> Result<()> {
        for path in extensions.iter().map(|extension| self.file(extension)) {
            match fs::remove_file(&path) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                result => result.map_err(Error::file("remove", &path))?,
            }
        }
        Ok(())
    }

    fn is_foreign(&self, extension: &str) -> bool {
        let text = fs::read(self.file(extension)).unwrap_or_default();
        !text.is_empty() && !String::from_utf8_lossy(&text).contains(MARK)
    }
}
