//! The one way to run an outside program.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::conversation::Conversation;
use super::leftovers::Scratch;
use super::process::{Heard, Process};
use super::text::{Digest, Lines};
use super::transcript::{Ending, Transcript};
use crate::{Error, Result};

/// A tool that loops on an error must not fill the disk.
const LOG_BYTES: usize = 64 << 20;

/// A program that is about to be run. It ends when we do, with all that it has started.
#[must_use]
pub struct Call {
    name: String,
    command: Command,
    time_limit: Option<Duration>,
    log: Option<(File, PathBuf)>,
    output: Option<File>,
}

impl Call {
    /// Messages call the program `name`.
    pub fn new(name: &str, program: &Path) -> Self {
        Self {
            name: name.to_owned(),
            command: Command::new(program),
            time_limit: None,
            log: None,
            output: None,
        }
    }

    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn in_folder(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    /// Runs it in `scratch`, with its own temporary files there too.
    pub fn in_scratch(self, scratch: &Scratch) -> Self {
        self.in_folder(scratch.path()).temporary_files_in(scratch)
    }

    /// Has its temporary files go with `scratch`, even if it is killed.
    pub fn temporary_files_in(mut self, scratch: &Scratch) -> Self {
        // yosys and others hand this name on unquoted. The working folder has one that is safe.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
        let plain = scratch.path().to_str().filter(|name| name.chars().all(is_plain));
        self.command.env("TMPDIR", plain.unwrap_or("."));
        self
    }

    /// Stops it after this long. In a [conversation](Self::converse), each answer has this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Bounds its processor time, its memory and each file that it writes. It must come before all else.
    ///
    /// Safe Rust cannot set a child's limits before it starts, so a shell does. Where there is no
    /// such shell, only the time is bounded, and by the clock.
    pub fn within(mut self, time: Duration, memory_mib: u64, file_mib: u64) -> Self {
        if !cfg!(unix) {
            return self.time_limit(time);
        }
        // Only a soft limit ends it with a signal that tells why. Memory counts in KiB, and a
        // file in blocks of 512 bytes.
        let limits = format!(
            "ulimit -c 0; ulimit -S -t {}; ulimit -d {}; ulimit -f {}; exec \"$0\" \"$@\"",
            time.as_secs(),
            memory_mib << 10,
            file_mib << 11
        );
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &limits]).arg(self.command.get_program());
        self.command = shell;
        self
    }

    /// Sends its standard output to `file`, so that only its standard error is heard.
    pub fn output_to(self, file: File) -> Self {
        Self { output: Some(file), ..self }
    }

    /// Keeps its output, as it came, in a file that messages point to.
    pub fn log_to(self, file: File, path: PathBuf) -> Self {
        Self { log: Some((file, path)), ..self }
    }

    /// Runs it to its end. Whether it succeeded is for [`Transcript::confirm`] to say.
    pub fn run(self) -> Result<Transcript> {
        self.run_showing(&mut |_| {})
    }

    /// The same, with a digest of its output for `progress` as it comes.
    pub fn run_showing(self, progress: &mut dyn FnMut(&str)) -> Result<Transcript> {
        let Self { name, command, time_limit, mut log, output } = self;
        let (mut process, program) = start(command, Stdio::null(), output)?;
        let mut transcript = Transcript::new(name, log.as_ref().map(|(_, path)| path.clone()));
        let (mut lines, mut digest) = (Lines::default(), Digest::default());
        let (mut timer, mut logged) = (Timer::new(time_limit), 0);
        let mut hear = |bytes: &[u8]| {
            for line in lines.feed(bytes) {
                if let Some(line) = transcript.add(&line).filter(|line| digest.admits(line)) {
                    progress(&format!("    {}", line.trim_start()));
                }
            }
        };
        let ending = loop {
            match process.listen().map_err(Error::file("run", &program))? {
                Heard::End(status) => break Ending::Exited(status),
                Heard::Nothing => {}
                Heard::Bytes(bytes) => {
                    if let Some((file, path)) = log.as_mut().filter(|_| logged < LOG_BYTES) {
                        file.write_all(&bytes).map_err(Error::file("write", path))?;
                        logged += bytes.len();
                    }
                    hear(&bytes);
                }
            }
            if let Some(limit) = timer.run_out() {
                break Ending::OutOfTime(limit);
            }
        };
        hear(b"\n");
        Ok(transcript.ended(ending))
    }

    /// Starts it as a server of requests. Its answers are the lines that begin with `mark`.
    pub fn converse(self, mark: &'static str) -> Result<Conversation> {
        let (process, _) = start(self.command, Stdio::piped(), None)?;
        Ok(Conversation::new(process, Transcript::new(self.name, None), mark, self.time_limit))
    }
}

fn start(mut command: Command, input: Stdio, output: Option<File>) -> Result<(Process, PathBuf)> {
    let program = PathBuf::from(command.get_program());
    command.stdin(input);
    Ok((Process::start(command, output).map_err(Error::file("run", &program))?, program))
}

/// Counts the time towards a limit.
pub(super) struct Timer {
    limit: Option<Duration>,
    spent: Duration,
    last_look: Instant,
}

impl Timer {
    pub fn new(limit: Option<Duration>) -> Self {
        Self { limit, spent: Duration::ZERO, last_look: Instant::now() }
    }

    /// The limit, once it has passed. Ask many times a second.
    pub fn run_out(&mut self) -> Option<Duration> {
        let now = Instant::now();
        // A longer gap means that we were suspended, which is no fault of the tool's.
        self.spent += (now - self.last_look).min(Duration::from_secs(1));
        self.last_look = now;
        self.limit.filter(|&limit| self.spent >= limit)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Call {
        Call::new("sh", Path::new("/bin/sh")).arguments(["-c", script])
    }

    #[test]
    fn a_time_limit_stops_a_silent_tool_and_a_flooding_one() {
        for script in ["exec sleep 600", "exec >&- 2>&-; sleep 600", "exec yes"] {
            let ran = shell(script).time_limit(Duration::from_millis(100)).run().unwrap();
            let error = ran.confirm(true, "end").unwrap_err().to_string();
            assert!(error.starts_with("`sh` was stopped after 0.1 s"), "{error}");
        }
    }

    #[test]
    fn a_limit_on_processor_time_stops_work_and_not_waiting() {
        let run = |script| {
            let call = Call::new("sh", Path::new("/bin/sh")).within(Duration::from_secs(1), 64, 1);
            call.arguments(["-c", script]).run().unwrap()
        };
        assert!(run("sleep 1.2").exited_well());
        let busy = run("while :; do :; done");
        assert_eq!(busy.failure("end"), "`sh` ran out of processor time");
    }

    #[test]
    fn what_a_tool_leaves_running_does_not_hold_us_up() {
        let ran = shell("sleep 600 & printf 'last words'").run().unwrap();
        assert!(ran.exited_well() && ran.lines().eq(["last words"]));
    }

    #[test]
    fn success_takes_both_a_good_status_and_evidence() {
        let verdict = |script, evidence| shell(script).run().unwrap().confirm(evidence, "sing");
        assert!(verdict("", true).is_ok() && verdict("exit 1", true).is_err());
        assert_eq!(verdict("echo hm", false).unwrap_err().to_string(), "`sh` did not sing\n    hm");
    }
}
