//! The list of what tools wrote for us, which stands in for the header that those files lack.
//!
//! A line is what POSIX `cksum NAME` prints, so that `TOP.sh` can keep the same list. While a
//! tool runs, its files are listed as `pending NAME`, so that a killed build can be run again.

use std::fs;
use std::path::{Path, PathBuf};

use crc::{CRC_32_CKSUM, Crc};

use super::Kind;
use crate::{Error, Result};

const HEADER: &str = "# Written for Gatecade, which may replace these files.";
const KIND: Kind = Kind { noun: "a receipt", headers: &[HEADER] };

pub struct Receipt {
    path: PathBuf,
}

impl Receipt {
    /// It lists files that stand beside `path`.
    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn check(&self) -> Result<()> {
        super::check(&self.path, &KIND)
    }

    /// Whether `file` is still as a tool of ours left it.
    pub fn lists(&self, file: &Path) -> Result<bool> {
        let lines = self.lines_about(file, true)?;
        if lines.is_empty() || !is_plain(file) {
            return Ok(false);
        }
        Ok(lines.contains(&pending(file)) || lines.contains(&checksum(file)?))
    }

    /// Notes that a tool is about to write `files`.
    pub fn expect(&self, files: &[PathBuf]) -> Result<()> {
        files.iter().try_for_each(|file| self.set(file, Some(pending(file))))
    }

    /// Notes `files` as they are now, and forgets those that are not there.
    pub fn record(&self, files: &[PathBuf]) -> Result<()> {
        let record =
            |file: &PathBuf| self.set(file, is_plain(file).then(|| checksum(file)).transpose()?);
        files.iter().try_for_each(record)
    }

    fn set(&self, file: &Path, line: Option<String>) -> Result<()> {
        let others = self.lines_about(file, false)?;
        let lines = [HEADER.to_owned()].into_iter().chain(others).chain(line);
        super::write(&self.path, &KIND, &lines.map(|line| line + "\n").collect::<String>())
    }

    /// The lines that are about `file`, or those that are not.
    fn lines_about(&self, file: &Path, wanted: bool) -> Result<Vec<String>> {
        if !self.path.is_file() {
            return Ok(Vec::new());
        }
        let bytes = fs::read(&self.path).map_err(Error::file("read", &self.path))?;
        let (text, ending) = (String::from_utf8_lossy(&bytes), format!(" {}", name(file)));
        let lines = text.strip_prefix(HEADER).unwrap_or_default().lines().skip(1);
        Ok(lines.filter(|line| line.ends_with(&ending) == wanted).map(str::to_owned).collect())
    }
}

/// No tool makes links or folders under these names.
fn is_plain(file: &Path) -> bool {
    file.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn pending(file: &Path) -> String {
    format!("pending {}", name(file))
}

fn checksum(file: &Path) -> Result<String> {
    static CKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_CKSUM);
    let mut bytes = fs::read(file).map_err(Error::file("read", file))?;
    let length = bytes.len();
    // `cksum` goes on over the length, in as few bytes as will hold it.
    let used = (usize::BITS - length.leading_zeros()).div_ceil(8) as usize;
    bytes.extend(&length.to_le_bytes()[..used]);
    Ok(format!("{} {length} {}", CKSUM.checksum(&bytes), name(file)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_killed_tool_has_left_is_ours_and_a_strangers_receipt_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [path, product] = ["top.receipt", "top.bin"].map(|name| folder.path().join(name));
        let receipt = Receipt::at(path.clone());
        fs::write(&product, "half a bitstream").unwrap();
        assert!(!receipt.lists(&product).unwrap());
        receipt.expect(std::slice::from_ref(&product)).unwrap();
        assert!(receipt.lists(&product).unwrap() && receipt.check().is_ok());
        fs::write(path, "two boards, paid").unwrap();
        assert!(receipt.check().is_err());
    }
}
