//! The checksums of files that cannot hold a seal: what tools wrote for us, and CSV tables.
//!
//! A line is what POSIX `cksum NAME` prints, so that `TOP.sh` can keep the same list.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crc::{CRC_32_CKSUM, Crc};

use super::lock::Lock;
use super::{Checksum, Kind};
use crate::{Error, Result};

const HEADER: &str = "# Written for Gatecade, which may replace these files.";
const KIND: Kind = Kind { noun: "a receipt", header: HEADER, checksum: Checksum::None };

pub struct Receipt {
    path: PathBuf,
}

impl Receipt {
    /// It lists files that stand beside `path`.
    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    /// The hidden receipt for just one file, and that file's path with every link followed.
    pub fn beside(file: &Path) -> Result<(Self, PathBuf)> {
        let file = file.canonicalize().map_err(Error::file("read", file))?;
        Ok((Self::at(file.with_file_name(format!(".{}.receipt", name(&file)))), file))
    }

    pub fn check(&self) -> Result<()> {
        super::check(&self.path, &KIND)
    }

    /// Whether `file` is still as we left it.
    pub fn lists(&self, file: &Path) -> Result<bool> {
        if !is_plain(file) || self.lines_about(file, true)?.is_empty() {
            return Ok(false);
        }
        self.lists_contents(file, &read(file)?)
    }

    /// The same, given what it holds.
    pub fn lists_contents(&self, file: &Path, contents: &[u8]) -> Result<bool> {
        Ok(self.lines_about(file, true)?.contains(&cksum(file, contents)))
    }

    /// Notes `files` as they are now, and forgets those that are not there.
    pub fn record(&self, files: &[PathBuf]) -> Result<()> {
        files.iter().try_for_each(|file| match is_plain(file) {
            true => self.record_contents(file, &read(file)?),
            false => self.set(file, None),
        })
    }

    /// Notes one file, given what it holds.
    pub fn record_contents(&self, file: &Path, contents: &[u8]) -> Result<()> {
        self.set(file, Some(cksum(file, contents)))
    }

    /// Has `files` recorded if this process is killed before the result is dropped, on Unix.
    pub fn record_if_killed(&self, files: &[PathBuf], lock: &Lock) -> Result<Option<Recorder>> {
        if !cfg!(unix) {
            return Ok(None);
        }
        self.record(files)?;
        let script = r#"read -r line || command -p cksum "$@" >>"$0""#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]).arg(name(&self.path)).args(files.iter().map(|it| name(it)));
        shell.current_dir(self.path.with_file_name(".")).env_clear();
        // In a group of its own, it is out of the reach of Ctrl-C.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        // It holds the folder's lock too, so that the next run finds the receipt complete.
        let started = lock.share().and_then(|lock| {
            shell.stdin(Stdio::piped()).stdout(lock).stderr(Stdio::null()).spawn()
        });
        Ok(Some(Recorder(started.map_err(Error::file("run", Path::new("/bin/sh")))?)))
    }

    fn set(&self, file: &Path, line: Option<String>) -> Result<()> {
        let others = self.lines_about(file, false)?;
        let lines = [HEADER.to_owned()].into_iter().chain(others).chain(line);
        super::write(&self.path, &KIND, lines.map(|line| line + "\n").collect::<String>())
    }

    /// The lines that are about `file`, or those that are not.
    fn lines_about(&self, file: &Path, wanted: bool) -> Result<Vec<String>> {
        if !self.path.is_file() {
            return Ok(Vec::new());
        }
        let bytes = read(&self.path)?;
        let (text, ending) = (String::from_utf8_lossy(&bytes), format!(" {}", name(file)));
        let lines = text.strip_prefix(HEADER).unwrap_or_default().lines().skip(1);
        Ok(lines.filter(|line| line.ends_with(&ending) == wanted).map(str::to_owned).collect())
    }
}

/// A shell that waits on a pipe from us. If we die the pipe closes, and it adds to the receipt.
pub struct Recorder(Child);

impl Drop for Recorder {
    fn drop(&mut self) {
        // If these fail, it has gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// No tool makes links or folders under these names.
fn is_plain(file: &Path) -> bool {
    file.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map_err(Error::file("read", file))
}

fn cksum(file: &Path, contents: &[u8]) -> String {
    static CKSUM: Crc<u32> = Crc::<u32>::new(&CRC_32_CKSUM);
    let (mut digest, length) = (CKSUM.digest(), contents.len());
    digest.update(contents);
    // `cksum` goes on over the length, in as few bytes as will hold it.
    let used = (usize::BITS - length.leading_zeros()).div_ceil(8) as usize;
    digest.update(&length.to_le_bytes()[..used]);
    format!("{} {length} {}", digest.finalize(), name(file))
}
