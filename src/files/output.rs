//! An output file that is being written.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use super::lock::Lock;
use super::seal::{Comment, Seal};

/// An open output, which no other run can write until this is dropped.
///
/// Each write puts a new seal in place of the last, so even a killed run leaves a file that the
/// next one knows as ours.
pub struct Output {
    file: File,
    seal: Option<(Seal, Comment)>,
    _lock: Option<Lock>,
}

impl Output {
    /// `file` is empty. It gets a seal if there is a form of `comment` to write one in.
    pub(super) fn new(file: File, comment: Option<Comment>, lock: Option<Lock>) -> Self {
        Self { file, seal: comment.map(|comment| (Seal::new(), comment)), _lock: lock }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some((seal, comment)) = &mut self.seal else { return self.file.write(bytes) };
        seal.add(bytes);
        let ending = seal.ending(*comment);
        self.file.write_all(&[bytes, ending.as_bytes()].concat())?;
        self.file.seek(SeekFrom::Current(-(ending.len() as i64)))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
