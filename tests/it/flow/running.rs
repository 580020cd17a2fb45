//! While tools run: signals, locks, pipes, and tools that hang or flood.

use std::io::{self, BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use super::programmers::ICEPROG;
use super::{Desk, Ran, assert_contains};

const BUILD: &str = "build fifteen --board alchitry-cu --out o";
/// A tool whose own child would run for ten minutes.
const HANG: &str = r#"sleep 600 & echo $! > "$DESK/new"; mv "$DESK/new" "$DESK/pid"; wait"#;

#[track_caller]
fn eventually(is_so: impl Fn() -> bool) {
    let pause = || thread::sleep(Duration::from_millis(10));
    assert!(
        (0..6000).any(|_| is_so() || {
            pause();
            false
        }),
        "it never happened"
    );
}

fn kill(signal: &str, process: &str) -> bool {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"kill -s "$0" "$1""#, signal, process]).stderr(Stdio::null());
    shell.status().unwrap().success()
}

/// A process that nobody has waited for still has its number, but runs no more.
fn has_ended(process: &str) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    status.contains(") Z ") || !kill("0", process)
}

impl Desk {
    fn with_scratch() -> Self {
        let desk = Self::new();
        fs::create_dir(desk.path("a b")).unwrap();
        ["sleep", "mv"].iter().for_each(|name| desk.real(name));
        desk
    }

    fn start(&self, arguments: &str, stdout: impl Into<Stdio>) -> Child {
        let mut command = self.plain_command(env!("CARGO_BIN_EXE_gatecade"));
        command.args(arguments.split(' ')).env("TMPDIR", self.path("a b"));
        command.stdout(stdout).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn assert_no_scratch(&self) {
        assert_eq!(fs::read_dir(self.path("a b")).unwrap().count(), 0);
    }
}

#[test]
fn a_signal_ends_the_tools_and_removes_their_scratch_folder() {
    let sim = "sim fifteen --script s.txt --engine icarus";
    for (command, signal, number) in
        [(BUILD, "TERM", 15), (BUILD, "KILL", 9), (sim, "INT", 2), (sim, "TERM", 15)]
    {
        let desk = Desk::with_scratch();
        desk.write("s.txt", "press 1");
        desk.quick_icestorm();
        desk.stand_in("icepack", &format!(r#"echo half > "$2"; {HANG}"#));
        desk.stand_in("iverilog", HANG);
        let mut running = desk.start(command, Stdio::null());
        eventually(|| desk.has("pid"));
        assert!(kill(signal, &running.id().to_string()));
        assert_eq!(running.wait().unwrap().signal(), Some(number));
        eventually(|| has_ended(desk.read("pid").trim()));
        if signal != "KILL" {
            desk.assert_no_scratch();
        }
        desk.quick_icestorm();
        desk.run(BUILD).succeeds();
    }
}

#[test]
fn what_is_put_in_place_of_a_killed_builds_file_is_the_users() {
    let desk = Desk::with_scratch();
    desk.quick_icestorm();
    desk.stand_in("icepack", &format!(r#"echo half > "$2"; {HANG}"#));
    let mut running = desk.start(BUILD, Stdio::null());
    eventually(|| desk.has("pid"));
    running.kill().unwrap();
    running.wait().unwrap();
    eventually(|| desk.read("o/fifteen.receipt").contains(" fifteen.bin"));
    desk.write("o/fifteen.bin", "mine");
    desk.run(BUILD).fails_with(&["it has changed since"]);
    assert_eq!(desk.read("o/fifteen.bin"), "mine");
}

#[test]
fn a_second_run_leaves_alone_a_waveform_that_is_being_written() {
    let desk = Desk::with_scratch();
    desk.write("long.txt", "wait 3600s");
    desk.write("short.txt", "expect leds 0");
    let sim = |script| format!("sim fifteen --script {script} --vcd w.vcd --signals leds");
    let mut first = desk.start(&sim("long.txt"), Stdio::null());
    eventually(|| desk.path("w.vcd").metadata().is_ok_and(|file| file.len() > 0));
    let second = desk.run(&sim("short.txt"));
    first.kill().unwrap();
    first.wait().unwrap();
    second.fails_with(&["another run is writing `w.vcd`"]);
}

#[test]
fn a_second_build_waits_until_the_first_has_been_flashed() {
    let desk = Desk::with_scratch();
    desk.quick_icestorm();
    desk.write("b.toml", &super::board_file("alchitry-cu").replace("0403:6010", "0000:0001"));
    let wait = r#": > "$DESK/flashing"; until [ -e "$DESK/go" ]; do sleep 0.01; done"#;
    let read = r#"read -r bits < "$3"; echo "$bits" > "$DESK/flashed""#;
    desk.stand_in("iceprog", &format!("{wait}\n{read}\nprintf %s '{ICEPROG}'"));
    let mut first = desk.start("flash fifteen --board b.toml --out o --force", Stdio::null());
    eventually(|| desk.has("flashing"));

    desk.stand_in("icepack", r#"echo second > "$2""#);
    let mut second = desk.start(BUILD, Stdio::null());
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines();
    assert_eq!(said.next().unwrap().unwrap(), "waiting for another run to finish in `o`");
    desk.write("go", "");
    assert!(first.wait().unwrap().success() && second.wait().unwrap().success());
    assert_eq!([desk.read("flashed"), desk.read("o/fifteen.bin")], ["fresh\n", "second\n"]);
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    let desk = Desk::with_scratch();
    desk.write("fails.whyp", "T{ 1 2 + -> 4 }T");
    desk.write("passes.whyp", "T{ 1 2 + -> 3 }T");
    desk.write("s.txt", "expect leds FF");
    for (command, code) in [
        ("test fails.whyp --trace", 1),
        ("test passes.whyp --trace", 0),
        ("sim fifteen --script s.txt --json", 1),
    ] {
        let (_, nobody_reads) = io::pipe().unwrap();
        let ended = desk.start(command, nobody_reads).wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(code), "{command}");
    }
}

#[test]
fn doctor_gives_up_on_a_hung_tool() {
    let desk = Desk::with_scratch();
    desk.stand_in("verilator", HANG);
    assert_contains(&desk.run("doctor").succeeds(), &["broken   verilator", "stopped after 10 s"]);
    eventually(|| has_ended(desk.read("pid").trim()));
}

#[test]
fn a_tools_words_are_trimmed_and_made_harmless() {
    let desk = Desk::new();
    desk.quick_icestorm();
    desk.write("s.txt", "expect leds 0");
    let flood = r"printf 'ERROR: \033[2J\033]0;title\007odd%5000000s\n' end; exit 1";
    ["yosys", "iverilog"].iter().for_each(|tool| desk.stand_in(tool, flood));
    for command in [BUILD, "doctor", "sim fifteen --script s.txt --engine icarus"] {
        let ran = desk.run(command);
        let said = ran.stdout + &ran.stderr;
        assert!(said.len() < 10_000 && !said.contains('\x1b'), "{command}");
        assert_contains(&said, &["ERROR: odd"]);
    }
}

#[test]
fn the_real_tools_work_under_a_temporary_folder_with_a_space() {
    let desk = Desk::with_scratch();
    desk.write("s.txt", "expect leds 0");
    let sim = "sim fifteen --script s.txt --engine";
    for command in [BUILD, &format!("{sim} icarus"), &format!("{sim} verilator")] {
        let mut command = desk.gatecade(command);
        Ran::of(command.envs(std::env::vars_os()).env("TMPDIR", desk.path("a b"))).succeeds();
        desk.assert_no_scratch();
    }
}
