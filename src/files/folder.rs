//! The files of one design in an output folder, which may also hold the user's own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::receipt::Receipt;
use super::seal::{Comment, Seal};
use super::{Checksum, Kind, foreign, inputs};
use crate::{Error, Result};

/// The files named `TOP.*` in a folder, which is locked until this is dropped.
///
/// Its methods name files by their extensions. A *product* is a file that a tool writes.
pub struct Folder {
    path: PathBuf,
    top: String,
    receipt: Receipt,
    lock: Lock,
}

impl Folder {
    /// Creates the folder if need be. If another writer has it, tells `progress` and waits.
    pub fn open(path: &Path, top: &str, progress: &mut dyn FnMut(&str)) -> Result<Self> {
        let lock = Lock::on_folder(path, progress)?;
        let receipt = Receipt::at(path.join(format!("{top}.receipt")));
        Ok(Self { path: path.to_owned(), top: top.to_owned(), receipt, lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.path.join(format!("{}.{extension}", self.top))
    }

    fn files(&self, extensions: &[&str]) -> Vec<PathBuf> {
        extensions.iter().map(|extension| self.file(extension)).collect()
    }

    /// Writes all of the generated texts, or none. If any has changed, the `stale` products go.
    pub fn write(&self, texts: &[(&str, String)], stale: &[&str]) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for (extension, text) in texts {
            let path = self.file(extension);
            // A tool may have rewritten it, header and all.
            let is_product = self.owns(&path)?;
            if !is_product {
                super::check(&path, &Kind::GENERATED)?;
            }
            if !(path.is_file() && fs::read(&path).is_ok_and(|old| old == sealed(text))) {
                changed.push((*extension, text));
            }
        }
        if !changed.is_empty() {
            self.discard(stale)?;
        }
        for (extension, text) in changed {
            let path = self.file(extension);
            self.discard(&[extension])?;
            let checksum = Checksum::Seal(Comment::as_in(text));
            super::write(&path, &Kind { checksum, ..Kind::GENERATED }, text)?;
            #[cfg(unix)]
            if extension == "sh" && path.is_file() {
                use std::os::unix::fs::PermissionsExt;
                // Some file systems have no modes, and `sh TOP.sh` works there too.
                let _ = fs::set_permissions(&path, fs::Permissions::from_mode(0o755));
            }
        }
        Ok(texts.iter().map(|(extension, _)| self.file(extension)).collect())
    }

    /// Deletes those of the products that are ours, and leaves any others.
    pub fn discard(&self, products: &[&str]) -> Result<()> {
        for path in self.files(products) {
            if self.owns(&path)? {
                fs::remove_file(&path).map_err(Error::file("remove", &path))?;
                self.receipt.record(&[path])?;
            }
        }
        Ok(())
    }

    /// Fails if a tool that wrote these products would replace a file that is not ours.
    pub fn check(&self, products: &[&str]) -> Result<()> {
        self.receipt.check()?;
        for path in self.files(products) {
            let Ok(found) = path.symlink_metadata() else { continue };
            if found.is_file() {
                inputs::refuse(&path)?;
            }
            if !(found.is_file() && found.len() == 0 || self.receipt.lists(&path)?) {
                return Err(foreign(&path, ", or it has changed since"));
            }
        }
        Ok(())
    }

    /// Runs `tool`, which may write the `products` afresh, and may edit the generated files in
    /// `edited`. It is given the product `log`, opened. All are ours afterwards, even if it fails.
    pub fn produce<T>(
        &self,
        log: &str,
        products: &[&str],
        edited: &[&str],
        tool: impl FnOnce(File, PathBuf) -> Result<T>,
    ) -> Result<T> {
        let products = [products, &[log]].concat();
        self.check(&products)?;
        self.discard(&products)?;
        let files = self.files(&[&products, edited].concat());
        let _recorder = self.receipt.record_if_killed(&files, &self.lock)?;
        let log = self.file(log);
        let opened = File::create(&log).map_err(Error::file("write", &log));
        let result = opened.and_then(|file| tool(file, log));
        let recorded = self.receipt.record(&files);
        result.and_then(|value| recorded.map(|()| value))
    }

    /// Lists generated files in the receipt, so that `TOP.sh` can tell whether they are still
    /// ours before it lets a tool rewrite them.
    pub fn record(&self, generated: &[&str]) -> Result<()> {
        self.receipt.record(&self.files(generated))
    }

    fn owns(&self, path: &Path) -> Result<bool> {
        Ok(self.receipt.lists(path)? && inputs::refuse(path).is_ok())
    }
}

/// A generated text as it stands in its file.
fn sealed(text: &str) -> Vec<u8> {
    let mut seal = Seal::new();
    seal.add(text.as_bytes());
    [text, &seal.ending(Comment::as_in(text))].concat().into_bytes()
}
