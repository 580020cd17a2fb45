//! What a tool said and how it ended, in a form that is safe to quote.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use super::text::harmless;
use crate::{Error, Result};

/// The most lines that an error quotes.
const QUOTED_LINES: usize = 8;
/// Of a very long output, this many lines are kept from each end.
const KEPT_LINES: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Running,
    Exited(ExitStatus),
    OutOfTime(Duration),
}

#[must_use = "a tool has not succeeded until its evidence is confirmed"]
pub struct Transcript {
    name: String,
    first: Vec<String>,
    last: VecDeque<String>,
    ending: Ending,
    log: Option<PathBuf>,
}

impl Transcript {
    pub(super) fn new(name: String, log: Option<PathBuf>) -> Self {
        Self { name, first: Vec::new(), last: VecDeque::new(), ending: Ending::Running, log }
    }

    /// Keeps a line, and returns it as it may be shown, unless nothing is left of it.
    pub(super) fn add(&mut self, line: &str) -> Option<&str> {
        let line = Some(harmless(line)).filter(|line| !line.is_empty())?;
        if self.first.len() < KEPT_LINES {
            self.first.push(line);
        } else {
            if self.last.len() == KEPT_LINES {
                self.last.pop_front();
            }
            self.last.push_back(line);
        }
        self.lines().next_back()
    }

    pub(super) fn ended(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.first.iter().chain(&self.last).map(String::as_str)
    }

    /// Whether it ended in time, with a status of 0. That alone is not success.
    pub fn exited_well(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }

    /// Whether it was stopped by our limit, or by the system's on processor time.
    pub fn ran_out_of_time(&self) -> bool {
        #[cfg(unix)]
        if let Ending::Exited(status) = self.ending {
            const SIGXCPU: i32 = 24;
            return std::os::unix::process::ExitStatusExt::signal(&status) == Some(SIGXCPU);
        }
        matches!(self.ending, Ending::OutOfTime(_))
    }

    /// Success is a good status and the tool's own `evidence` that it did its `task`.
    pub fn confirm(&self, evidence: bool, task: &str) -> Result<()> {
        if evidence && self.exited_well() {
            return Ok(());
        }
        let is_error = |line: &str| line.contains("ERROR") || line.starts_with("Error");
        let is_located = |line: &str| line.contains(" error") || line.starts_with("%Error");
        let mut quotes = [self.quote(is_error), self.quote(is_located), self.tail()].into_iter();
        let cause = quotes.find(|quote| !quote.is_empty()).unwrap_or_default();
        Err(Error::Tool(self.explain(&format!("{}{cause}", self.failure(task)))))
    }

    /// The evidence is a file with something in it, which must not have been there before.
    pub fn confirm_file(&self, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().display();
        self.confirm(path.metadata().is_ok_and(|file| file.len() > 0), &format!("write `{name}`"))
    }

    /// One line on how it ended without doing its `task`.
    pub fn failure(&self, task: &str) -> String {
        let how = match self.ending {
            Ending::OutOfTime(limit) => format!("was stopped after {} s", limit.as_secs_f64()),
            _ if self.ran_out_of_time() => "ran out of processor time".to_owned(),
            Ending::Exited(status) if !status.success() => format!("failed ({status})"),
            Ending::Exited(_) | Ending::Running => format!("did not {task}"),
        };
        format!("`{}` {how}", self.name)
    }

    /// The first lines that `wanted` picks, indented under a message.
    pub fn quote(&self, wanted: impl Fn(&str) -> bool) -> String {
        self.lines().filter(|line| wanted(line)).take(QUOTED_LINES).map(indent).collect()
    }

    /// The last lines, indented under a message.
    pub fn tail(&self) -> String {
        self.lines().skip(self.lines().count().saturating_sub(QUOTED_LINES)).map(indent).collect()
    }

    /// A message, and where to read more.
    pub fn explain(&self, message: &str) -> String {
        match &self.log {
            Some(log) => format!("{message}\nthe whole log is in `{}`", log.display()),
            None => message.to_owned(),
        }
    }
}

fn indent(line: &str) -> String {
    format!("\n    {}", line.trim_start())
}
