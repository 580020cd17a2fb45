//! Results go to standard output, and everything else to standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::{Diagnostic, Error};

/// Writes why a command failed to standard error.
pub fn report_failure(error: &anyhow::Error) {
    note(failure_text(error));
}

/// Why a command failed, under the heading `error`.
pub fn failure_text(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(Error::Source(diagnostic)) => diagnostic.to_string(),
        Some(error) => format!("error: {error}"),
        None => format!("error: {error:#}"),
    }
}

/// Writes an error of the library's. One with a place has its own heading.
pub fn report(error: &Error) {
    match error {
        Error::Source(diagnostic) => note(diagnostic),
        _ => note(format_args!("error: {error}")),
    }
}

/// Ends as for any wrong usage, in a case that clap cannot see.
pub fn misuse(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// Writes a line to standard error.
pub fn note(text: impl std::fmt::Display) {
    // With standard error gone, there is nowhere to say so.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Why standard output takes no more.
static OUTPUT_ERROR: OnceLock<io::Error> = OnceLock::new();

/// Writes a result to standard output, ending its last line if need be.
///
/// If that fails, the command still runs to its end, so that its exit status is the real one.
pub fn print(text: impl AsRef<str>) {
    let text = text.as_ref();
    emit(format!("{}\n", text.strip_suffix('\n').unwrap_or(text)).as_bytes());
}

/// Writes bytes to standard output as they are, and at once.
pub fn emit(bytes: &[u8]) {
    if OUTPUT_ERROR.get().is_none()
        && let Err(error) = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    {
        let _ = OUTPUT_ERROR.set(error);
    }
}

/// Fails if a result was lost, unless a reader such as `head` had merely seen enough.
pub fn finish() -> anyhow::Result<()> {
    match OUTPUT_ERROR.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        Some(error) => anyhow::bail!("cannot write the result: {error}"),
        None => Ok(()),
    }
}

pub fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| note(format_args!("{warning}\n")));
}

/// Lists the steps of `work` on standard error, above a running clock if that is a terminal.
pub fn with_progress<T>(work: impl FnOnce(&dyn Fn(&str)) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&|step| note(step));
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed}").expect("a valid template");
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(Duration::from_millis(120));
    let result = work(&|step| spinner.suspend(|| note(step)));
    spinner.finish_and_clear();
    result
}

/// One word of a shell command, on one line.
pub fn quoted(text: &str) -> String {
    let text = text.replace(char::is_control, "?");
    shlex::try_quote(&text).map_or_else(|_| text.clone(), String::from)
}

/// Only a design from Verilog or VHDL gets this far with a display that ghosts.
pub fn warn_of_ghosting(ghosting: Option<&str>) {
    if let Some(flaw) = ghosting {
        note(format_args!("warning: {flaw}; a real display would ghost"));
    }
}
