//! One run of a tool, with its output kept in a log.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::tools::Tool;
use crate::{Error, Result};

/// The most lines of a log that an error quotes.
const QUOTED_LINES: usize = 8;

/// A tool and its arguments. File names are relative, because YoWASP cannot see all others.
pub(super) struct Step {
    pub tool: Tool,
    pub arguments: Vec<String>,
}

impl Step {
    pub fn new<T: Into<String>>(tool: Tool, arguments: impl IntoIterator<Item = T>) -> Self {
        Self { tool, arguments: arguments.into_iter().map(Into::into).collect() }
    }
}

/// Words as they would be typed into a POSIX shell.
pub(super) fn shell_words(words: &[String]) -> String {
    // Quoting fails only on a NUL, which no board file, path or argument can hold.
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// How a tool ended, and all that it said.
pub(super) struct Log {
    pub status: ExitStatus,
    pub text: String,
    pub path: PathBuf,
}

impl Log {
    pub fn capture(command: &mut Command, path: PathBuf) -> Result<Self> {
        let file = File::create(&path).map_err(Error::file("write", &path))?;
        let same_file = file.try_clone().map_err(Error::file("write", &path))?;
        let status = command.stdin(Stdio::null()).stdout(file).stderr(same_file).status();
        let status = status.map_err(Error::file("run", Path::new(command.get_program())))?;
        let bytes = fs::read(&path).map_err(Error::file("read", &path))?;
        Ok(Self { status, text: String::from_utf8_lossy(&bytes).into_owned(), path })
    }

    /// The lines that `wanted` picks, indented under a message.
    pub fn quote(&self, wanted: impl Fn(&str) -> bool) -> String {
        indent(self.text.lines().filter(|line| wanted(line)).take(QUOTED_LINES))
    }

    /// The log's last lines, indented under a message.
    pub fn tail(&self) -> String {
        // Progress bars end their lines with a bare carriage return.
        let lines = self.text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let lines: Vec<_> = lines.collect();
        indent(lines[lines.len().saturating_sub(QUOTED_LINES)..].iter().copied())
    }

    /// Says that `name` failed, in the words of its error lines or else of its last ones.
    pub fn failure(&self, name: &str) -> String {
        let errors = self.quote(|line| line.contains("ERROR") || line.starts_with("Error"));
        let cause = if errors.is_empty() { self.tail() } else { errors };
        self.explain(&format!("`{name}` failed ({}){cause}", self.status))
    }

    /// A message, and where to read more.
    pub fn explain(&self, message: &str) -> String {
        format!("{message}\nthe whole log is in `{}`", self.path.display())
    }
}

fn indent<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("\n    {}", line.trim())).collect()
}
