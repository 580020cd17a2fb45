//! The seal: a comment in a file's last line that holds the checksum of all the lines before it.
//!
//! It shows that the file is as we wrote it, and it goes wherever the file is copied. Carriage
//! returns and a byte order mark do not count, since Git and editors add those unasked.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use crc::{CRC_64_XZ, Crc, Digest, Table};

static CRC: Crc<u64, Table<16>> = Crc::<u64, Table<16>>::new(&CRC_64_XZ);

/// No seal is longer than this, with its line end.
const LONGEST_SEAL: u64 = 128;

/// What opens and what closes a comment in some format.
#[derive(Clone, Copy)]
pub struct Comment(&'static str, &'static str);

impl Comment {
    pub const HASH: Self = Self("#", "");
    pub const SLASHES: Self = Self("//", "");
    pub const MARKUP: Self = Self("<!--", " -->");
    pub const VCD: Self = Self("$comment", " $end");
    const ALL: [Self; 4] = [Self::HASH, Self::SLASHES, Self::MARKUP, Self::VCD];

    /// The form of the header with which a generated text begins.
    pub(super) fn as_in(generated: &str) -> Self {
        if generated.starts_with("//") { Self::SLASHES } else { Self::HASH }
    }
}

/// The checksum of a text so far.
#[derive(Clone)]
pub(super) struct Seal {
    digest: Digest<'static, u64, Table<16>>,
    is_at_line_start: bool,
}

impl Seal {
    pub fn new() -> Self {
        Self { digest: CRC.digest(), is_at_line_start: true }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        bytes.split(|&byte| byte == b'\r').for_each(|piece| self.digest.update(piece));
        self.is_at_line_start = bytes.last().map_or(self.is_at_line_start, |&last| last == b'\n');
    }

    /// What must follow the text: the seal's line, after a line end if the text lacks one.
    pub fn ending(&self, Comment(open, close): Comment) -> String {
        let line_end = if self.is_at_line_start { "" } else { "\n" };
        let mut digest = self.digest.clone();
        digest.update(line_end.as_bytes());
        format!("{line_end}{open} Gatecade's checksum: {:016x}{close}\n", digest.finalize())
    }
}

/// Whether `file` ends in a seal that matches the rest of it.
pub(super) fn is_intact(mut file: &File) -> io::Result<bool> {
    let tail_start = file.seek(SeekFrom::End(0))?.saturating_sub(LONGEST_SEAL);
    file.seek(SeekFrom::Start(tail_start))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let Some(line_end) = tail.trim_ascii_end().iter().rposition(|&byte| byte == b'\n') else {
        return Ok(false);
    };

    file.rewind()?;
    let mut text = BufReader::new(file.take(tail_start + line_end as u64 + 1));
    let byte_order_mark = "\u{FEFF}".as_bytes();
    if text.fill_buf()?.starts_with(byte_order_mark) {
        text.consume(byte_order_mark.len());
    }
    let mut seal = Seal::new();
    while let piece @ [_, ..] = text.fill_buf()? {
        seal.add(piece);
        let length = piece.len();
        text.consume(length);
    }
    let last_line = tail[line_end..].trim_ascii();
    Ok(Comment::ALL.into_iter().any(|comment| seal.ending(comment).trim().as_bytes() == last_line))
}
