//! Boards and the flow, through the command, with real tools or with stand-ins for them.

#![cfg(unix)]

mod board_files;
mod board_parts;
mod build;
mod flash;
mod further_pins;
mod generate;
mod needs;
mod open_tools;
mod own_files;
mod programmers;
mod running;
mod toolbox;
mod top_module;
mod vendors;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::json;
use tempfile::TempDir;

const BOARDS: [&str; 16] = [
    "alchitry-cu",
    "alchitry-cu-v2",
    "alchitry-au",
    "alchitry-au-v2",
    "basys3",
    "de2",
    "de2-27mhz",
    "de2-115",
    "de1-soc",
    "de10-lite",
    "nexys-a7",
    "icestick",
    "icebreaker",
    "ulx3s-85f",
    "ulx3s-85f-v3-1",
    "tang-nano-9k",
];

/// Text that would do harm if any tool took it for more than text.
const HOSTILE: &str = r#"a "b" 'c' $d $(exit 9) [exit 9] {e `f` */ {{top}}; \"#;

/// A scratch folder to run in, whose PATH holds only what a test puts there.
struct Desk(TempDir);

/// How a command ended.
#[derive(Debug)]
struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("bin")).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Puts a shell script on the PATH. It notes its arguments, one a line, in `NAME.args`.
    fn stand_in(&self, name: &str, script: &str) {
        let file = format!("bin/{name}");
        let record = format!(r#"printf '%s\n' "$@" > "$DESK/{name}.args""#);
        self.write(&file, &format!("#!/bin/sh\n{record}\n{script}\n"));
        fs::set_permissions(self.path(&file), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn arguments(&self, name: &str) -> String {
        self.read(&format!("{name}.args")).lines().collect::<Vec<_>>().join(" ")
    }

    /// Puts an installed program on the PATH.
    fn real(&self, name: &str) {
        let program = which::which(name).unwrap_or_else(|_| panic!("this test needs `{name}`"));
        symlink(program, self.path(&format!("bin/{name}"))).unwrap();
    }

    /// Stand-ins for the three iCE40 tools, which build `fifteen` in no time.
    fn quick_icestorm(&self) {
        self.stand_in("yosys", "echo '{}' > fifteen.netlist.json");
        self.nextpnr_reaches(123.456);
        self.stand_in("icepack", r#"echo fresh > "$2""#);
    }

    fn nextpnr_reaches(&self, megahertz: f64) {
        self.stand_in("nextpnr-ice40", &placed_at(megahertz));
    }

    /// What `TOP.sh` needs besides the toolchain.
    fn shell_tools(&self) {
        ["rm", "dirname", "grep", "cksum"].iter().for_each(|name| self.real(name));
    }

    fn plain_command(&self, program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(self.0.path()).env_clear().env("PATH", self.path("bin"));
        command.env("DESK", self.0.path()).env("GATECADE_CACHE", self.path("cache"));
        command
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        Command::from_std(self.plain_command(program))
    }

    /// The command, with arguments written as in a shell.
    fn gatecade(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_gatecade"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.gatecade(arguments))
    }

    /// Runs with the user's own environment, and so with the installed tools.
    fn run_installed(&self, arguments: &str) -> Ran {
        Ran::of(self.gatecade(arguments).env_clear().envs(std::env::vars_os()))
    }
}

/// A script that leaves what nextpnr leaves.
fn placed_at(megahertz: f64) -> String {
    let report = json!({ "utilization": {}, "fmax": { "clock": { "achieved": megahertz } } });
    format!("echo '{report}' > fifteen.report.json; echo .device 8k > fifteen.asc")
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails_with(self, texts: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (Some(1), ""), "{}", self.stderr);
        assert_contains(&self.stderr, texts);
    }
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

fn board_file(name: &str) -> String {
    fs::read_to_string(format!("{}/constraints/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A built-in board in version 1 of the format.
fn version_1(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/flow/version_1");
    fs::read_to_string(format!("{folder}/{name}.toml")).unwrap()
}

/// Such a file with one piece of text replaced.
#[track_caller]
fn edited(board: &str, old: &str, new: &str) -> String {
    let file = version_1(board);
    assert_contains(&file, &[old]);
    file.replacen(old, new, 1)
}
