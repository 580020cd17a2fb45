//! `gatecade play` in a real pseudo-terminal of 80×24, which sends no key releases.
#![cfg(unix)]

use std::io::{BufReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, SendError, Sender, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

const GATECADE: &str = env!("CARGO_BIN_EXE_gatecade");
/// Only so that a hang fails.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    child: Box<dyn Child + Send + Sync>,
    first_settings: String,
}

impl Terminal {
    fn play(args: &[&str]) -> Self {
        Self::play_with(args, ("NO_COLOR", ""))
    }

    fn play_with(args: &[&str], setting: (&str, &str)) -> Self {
        Self::start(GATECADE.as_ref(), args, setting)
    }

    /// Runs `play` of any program that has the command line.
    pub fn start(
        program: &std::path::Path,
        args: &[&str],
        (variable, value): (&str, &str),
    ) -> Self {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_settings = format!("{:?}", pty.master.get_termios().unwrap());
        let mut command = CommandBuilder::new(program);
        command.arg("play");
        command.args(args);
        command.cwd(env!("CARGO_TARGET_TMPDIR"));
        command.env("TERM", "xterm-256color");
        command.env(variable, value);
        let child = pty.slave.spawn_command(command).unwrap();

        let (sender, output) = channel();
        let reader = pty.master.try_clone_reader().unwrap();
        std::thread::spawn(move || send_frames(reader, &sender));
        let (keyboard, parser) = (pty.master.take_writer().unwrap(), vt100::Parser::new(24, 80, 0));
        Self { master: pty.master, keyboard, output, parser, child, first_settings }
    }

    fn text(&self) -> String {
        self.parser.screen().contents()
    }

    pub fn strike(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            let bytes =
                self.output.recv_timeout(PATIENCE).ok().filter(|_| start.elapsed() < PATIENCE);
            let Some(bytes) = bytes else { panic!("gave up at\n{}", self.text()) };
            self.parser.process(&bytes);
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(|terminal| terminal.text().contains(text));
    }

    /// Plays the keys out, and leaves the design paused under a whole frame.
    fn act(&mut self, keys: &str) {
        self.strike(keys);
        self.wait_for("to do");
        self.strike("p");
        self.wait_until(|t| t.text().contains("running") && !t.text().contains("to do"));
        self.pause();
    }

    fn pause(&mut self) {
        self.wait_for("q quit");
        self.strike("p");
        self.wait_for("paused");
    }

    /// The LEDs as they are drawn.
    fn leds(&self) -> u8 {
        let lights = self.text().chars().filter(|c| "●○".contains(*c)).collect::<Vec<_>>();
        lights.into_iter().fold(0, |leds, light| leds << 1 | u8::from(light == '●'))
    }

    fn register(&self, name: &str) -> u8 {
        let text = self.text();
        let (_, after) = text.split_once(&format!("│ {name} ")).unwrap();
        after.split_whitespace().next().unwrap().parse().unwrap()
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn is_restored(&self) -> bool {
        let settings = format!("{:?}", self.master.get_termios().unwrap());
        let screen = self.parser.screen();
        !screen.alternate_screen() && !screen.hide_cursor() && settings == self.first_settings
    }

    /// Waits for the exit, and checks that the terminal is as it was found.
    pub fn end(&mut self) -> ExitStatus {
        let start = Instant::now();
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.parser.process(&bytes);
            assert!(start.elapsed() < PATIENCE, "it is still running");
        }
        assert!(self.is_restored());
        self.child.wait().unwrap()
    }

    fn has_colour(&self) -> bool {
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        cells
            .filter_map(|(row, column)| self.parser.screen().cell(row, column))
            .any(|cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2])
    }
}

/// Each frame ends by hiding or showing the cursor. Cut there, no screen is seen half drawn.
fn send_frames(output: impl Read, sender: &Sender<Vec<u8>>) -> Result<(), SendError<Vec<u8>>> {
    let mut frame = Vec::new();
    for byte in BufReader::new(output).bytes().map_while(Result::ok) {
        frame.push(byte);
        if frame.ends_with(b"\x1b[?25l") || frame.ends_with(b"\x1b[?25h") {
            sender.send(std::mem::take(&mut frame))?;
        }
    }
    sender.send(frame)
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal("KILL");
        }
    }
}

/// Replays a recording, whose last lines check the result, and returns the script.
fn replay(design: &str, script: &str, engine: &str) -> String {
    let args = ["sim", design, "--script", script, "--engine", engine];
    assert_cmd::Command::new(GATECADE).args(args).assert().success();
    std::fs::read_to_string(script).unwrap()
}

fn scratch(folder: &tempfile::TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

#[test]
fn crack_the_code_is_won_from_the_screen_alone_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let script = scratch(&folder, "my $game.script");
    let mut terminal = Terminal::play(&["crack-the-code", "--record", &script]);
    terminal.pause();
    assert!(terminal.text().contains("Guess four secret digits") && terminal.has_colour());
    terminal.act("n1t1");
    for _ in 0..3 {
        let clues = terminal.leds();
        let wrong = "1234".chars().zip(0..).filter(|(_, k)| clues << k & 0x80 == 0);
        terminal.act(&format!("e{}t1", wrong.map(|(key, _)| key).collect::<String>()));
    }
    assert_eq!(terminal.leds(), 0xF0);
    terminal.strike("q");
    assert!(terminal.end().success());
    assert!(terminal.text().contains("gatecade sim crack-the-code --script '"));
    assert!(
        replay("crack-the-code", &script, "compiled")
            .contains("expect leds F0\n# Gatecade's checksum")
    );
}

#[test]
fn fifteen_is_played_to_its_end_and_replays_on_the_verilog() {
    let folder = tempfile::tempdir().unwrap();
    let script = scratch(&folder, "game.script");
    let mut terminal = Terminal::play(&["fifteen-mealy", "--record", &script]);
    terminal.pause();
    let mut total = 0;
    while total < 15 {
        terminal.act(" 1");
        total += terminal.register("face");
        assert_eq!(terminal.register("score"), total);
    }
    assert_eq!(terminal.leds() & 0xC0, if total == 15 { 0x80 } else { 0x40 });
    let shown = format!("expect display \"{} {total}\"", terminal.register("face"));
    terminal.strike("q");
    assert!(terminal.end().success());
    assert!(replay("fifteen-mealy", &script, "icarus").contains(&shown));
}

#[test]
fn every_exit_restores_the_terminal_and_finishes_the_recording() {
    let folder = tempfile::tempdir().unwrap();
    let script = scratch(&folder, "game.script");
    for exit in ["q", "\x03", "\x04", "\x1c", "INT", "TERM", "HUP"] {
        let mut terminal = Terminal::play(&["crack-the-code", "--record", &script]);
        terminal.pause();
        terminal.strike("1");
        terminal.wait_for("to do");
        assert!(!terminal.is_restored());
        let is_key = exit.len() == 1;
        if is_key {
            terminal.strike(exit)
        } else {
            terminal.signal(exit)
        }
        let status = terminal.end();
        assert_eq!((status.success(), status.signal().is_some()), (is_key, !is_key), "{exit:?}");
        assert!(replay("crack-the-code", &script, "compiled").contains("expect display \"1111\""));
    }
}

#[test]
fn suspending_hands_the_terminal_over_until_it_is_continued() {
    let mut terminal = Terminal::play(&["fifteen"]);
    terminal.pause();
    terminal.strike("\x1a");
    terminal.wait_until(Terminal::is_restored);
    // The process stops a moment after it has restored the terminal.
    while terminal.is_restored() {
        terminal.signal("CONT");
        std::thread::sleep(Duration::from_millis(20));
    }
    terminal.wait_for("Reach exactly 15");
    terminal.strike("q");
    assert!(terminal.end().success());
}

#[test]
fn it_works_without_colour_and_follows_a_resize() {
    let flagged = Terminal::play(&["fifteen", "--no-color"]);
    for mut terminal in [flagged, Terminal::play_with(&["fifteen"], ("NO_COLOR", "1"))] {
        terminal.pause();
        assert!(!terminal.has_colour());
        // Only the two zeros of the score are drawn.
        assert_eq!(terminal.text().matches("▀▄▄▄▄▄▀").count(), 2);
        terminal.master.resize(PtySize { rows: 20, cols: 79, ..PtySize::default() }).unwrap();
        terminal.wait_for("this terminal is 79×20");
        terminal.master.resize(PtySize::default()).unwrap();
        terminal.wait_for("Reach exactly 15");
    }
}

#[test]
fn a_users_program_shows_its_rules_stops_at_a_word_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = scratch(&folder, "mine.whyp");
    let text = "\u{FEFF}\\ Press\tany \x1b[?1049lbutton.\r\n: GLOW 5 LD! ;\r\n: MAIN BEGIN BTN? UNTIL GLOW ;";
    std::fs::write(&path, text).unwrap();
    let mut terminal = Terminal::play(&[&path, "--break", "glow"]);
    terminal.wait_for("Press any [?1049lbutton.");
    terminal.strike("3");
    terminal.wait_for("at the breakpoint");
    assert!(terminal.text().contains("mine.whyp:2"));

    let mut terminal = Terminal::play(&[&path, "--record", &path]);
    assert_eq!(terminal.end().exit_code(), 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn what_cannot_be_played_is_refused_with_a_remedy() {
    let refusals: [(&[&str], &str); 3] = [
        (&["fifteen"], "gatecade sim fifteen --script"),
        (&["fifteen", "--break", "MAIN"], "not a program"),
        (&["crack-the-code", "--break", "COMPAER"], "did you mean `COMPARE`?"),
    ];
    for (args, remedy) in refusals {
        let run =
            assert_cmd::Command::new(GATECADE).arg("play").args(args).assert().code(1).stdout("");
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(message.contains(remedy), "{message}");
    }
    let mut dumb = Terminal::play_with(&["fifteen"], ("TERM", "dumb"));
    assert_eq!(dumb.end().exit_code(), 1);
    assert!(dumb.text().contains("gatecade sim"));
}
