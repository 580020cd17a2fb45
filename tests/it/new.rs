//! `gatecade new`: each project plays, and passes what its README and its workflow say to run.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::play::Terminal;

const GATECADE: &str = env!("CARGO_BIN_EXE_gatecade");
const WORKFLOW: &str = ".github/workflows/check.yml";

fn new(folder: &Path, template: &str, flags: &[&str]) -> Output {
    let mut command = Command::new(GATECADE);
    command.arg("new").arg(folder).args(["--template", template]).args(flags).output().unwrap()
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

struct Project {
    folder: PathBuf,
    _parent: TempDir,
}

impl Project {
    fn start(template: &str, flags: &[&str]) -> Self {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("Zoë's lab 1");
        succeeded(new(&folder, template, flags));
        Self { folder, _parent: parent }
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.join(file)).unwrap()
    }

    /// The workflow's commands, from the first that runs the design.
    fn checks(&self) -> Vec<String> {
        let workflow = self.read(WORKFLOW);
        let steps = workflow.lines().filter_map(|line| line.strip_prefix("      - run: "));
        let is_check = |line: &&str| {
            ["gatecade", "cargo test", "cargo run"].iter().any(|it| line.starts_with(it))
        };
        steps.filter(is_check).map(str::to_owned).collect()
    }

    /// The README's commands, which include the checks. `play` needs a terminal, and `flash` a board.
    fn commands(&self) -> Vec<String> {
        let readme = self.read("README.md");
        let block = readme.lines().skip_while(|line| *line != "```sh").skip(1);
        let lines = Vec::from_iter(block.take_while(|line| *line != "```"));
        let checks = self.checks();
        assert!(checks.len() >= 2 && checks.iter().all(|check| lines.contains(&check.as_str())));
        let lines = lines.into_iter().filter(|line| !line.contains(" play"));
        lines.map(|line| line.replace(" --board", " --dry-run --board")).collect()
    }

    /// Runs a line in which `gatecade` is `program`.
    fn shell(&self, program: &Path, line: &str) -> Output {
        let script = format!("gatecade() {{ \"$PROGRAM\" \"$@\"; }}; {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).env("PROGRAM", program);
        shell.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("new"));
        shell.current_dir(&self.folder).output().unwrap()
    }
}

fn plays(program: &Path, args: &[&str], keys: &str, shown: &[&str]) {
    let mut terminal = Terminal::start(program, args, ("NO_COLOR", "1"));
    terminal.wait_for("how to play");
    terminal.strike(keys);
    shown.iter().for_each(|text| terminal.wait_for(text));
    terminal.strike("q");
    assert!(terminal.end().success());
}

/// A right design passes, and one in which `right` has become `wrong` fails a check.
fn works(template: &str, file: &str, keys: &str, shown: &[&str], [right, wrong]: [&str; 2]) {
    let (project, program) = (Project::start(template, &[]), Path::new(GATECADE));
    for line in project.commands() {
        succeeded(project.shell(program, &line));
    }
    let path = project.folder.join(file);
    plays(program, &[path.to_str().unwrap()], keys, shown);

    fs::write(path, project.read(file).replace(right, wrong)).unwrap();
    let last = project.shell(program, project.checks().last().unwrap());
    assert_eq!(last.status.code(), Some(1));
}

#[test]
fn the_whyp_project_works() {
    works(
        "whyp",
        "game.whyp",
        "jk1",
        &["Set the switches to that number", "●   ●   ●   ●"],
        ["1+", "2 +"],
    );
}

#[test]
fn the_verilog_project_works() {
    let shown = ["Reach exactly 15", "SPINNING", "turns  1"];
    works("verilog", "controller.v", " ", &shown, ["state <= LOST", "state <= IDLE"]);
}

#[test]
fn the_vhdl_project_works() {
    let shown = ["Reach exactly 15", "spinning", "turns  1"];
    works("vhdl", "controller.vhd", " ", &shown, ["state <= lost", "state <= idle"]);
}

#[test]
fn a_handout_has_no_answer_and_passes_once_it_is_given_one() {
    for (template, file) in [("verilog", "controller.v"), ("vhdl", "controller.vhd")] {
        let project = Project::start(template, &["--handout", "--target", "21", "--forced", "1"]);
        let [check] = &project.checks()[..] else { panic!("{:?}", project.checks()) };
        assert!(
            check.ends_with("--target 21 --forced 1") && !project.folder.join("game.txt").exists()
        );
        assert!(!project.read(file).to_lowercase().contains("idle"));
        let empty = project.shell(GATECADE.as_ref(), check);
        assert!(String::from_utf8_lossy(&empty.stdout).contains("BROKEN  roll"), "{empty:?}");
        if template == "verilog" {
            fs::copy(Path::new("templates").join(file), project.folder.join(file)).unwrap();
            succeeded(project.shell(GATECADE.as_ref(), check));
        }
    }
}

/// `examples/lab.rs` as a program. Cargo builds it only as a test unless it is asked.
fn example() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    // In the tests' own profile, all that it needs has been built already.
    cargo.args([
        "build",
        "--frozen",
        "--profile=test",
        "--example",
        "lab",
        "--message-format=json",
    ]);
    let messages = succeeded(cargo.output().unwrap());
    let executable = |line| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into())
    };
    messages.lines().rev().find_map(executable).unwrap()
}

#[test]
fn the_rust_projects_source_has_the_whole_command_line() {
    let (project, lab) = (Project::start("rust", &[]), example());
    assert_eq!(project.read("src/main.rs"), fs::read_to_string("examples/lab.rs").unwrap());
    for line in project.commands().iter().filter(|line| *line != "cargo test") {
        succeeded(project.shell(&lab, &line.replace("cargo run --", "gatecade")));
    }
    assert!(project.read("states.svg").contains("Spinning"));
    let list = succeeded(project.shell(&lab, "gatecade list"));
    assert!(list.contains("  lab ") && list.contains("  fifteen "), "{list}");
    for (line, status, reason) in
        [("gatecade play lob", 1, "did you mean `lab`?"), ("gatecade generate", 2, "`--clock`")]
    {
        let output = project.shell(&lab, line);
        assert_eq!(output.status.code(), Some(status));
        assert!(String::from_utf8_lossy(&output.stderr).contains(reason), "{line}");
    }

    // The second recording replaces the first, and each says how to replay it.
    let script = project.folder.join("played.txt");
    for target in ["21", "9"] {
        let args = ["--target", target, "--forced", "1", "--record", script.to_str().unwrap()];
        plays(&lab, &args, " ", &[&format!("exactly {target}"), "Spinning", "turns  1"]);
        let played = project.read("played.txt");
        let (_, replay) = played.lines().next().unwrap().split_once("To replay it: ").unwrap();
        assert!(replay.contains(&format!("lab sim lab --target {target} --forced 1")), "{replay}");
        succeeded(project.shell(&lab, replay));
    }
}

#[test]
#[ignore = "builds Gatecade and its dependencies again, under target/tmp/new"]
fn long_the_rust_project_builds_and_passes_as_a_crate_of_its_own() {
    let project = Project::start("rust", &[]);
    for line in project.commands() {
        succeeded(project.shell(GATECADE.as_ref(), &line));
    }
    let handout = Project::start("rust", &["--handout"]);
    let empty = handout.shell(GATECADE.as_ref(), handout.checks().last().unwrap());
    assert!(String::from_utf8_lossy(&empty.stdout).contains("BROKEN  roll"), "{empty:?}");
}

#[test]
fn a_rust_project_finds_gatecade_at_home_and_in_its_workflow() {
    let source = |project: &Project, key: &str| {
        let manifest: toml::Table = project.read("Cargo.toml").parse().unwrap();
        manifest["dependencies"]["gatecade"].get(key).map(|it| it.as_str().unwrap().to_owned())
    };
    let (url, project) = ("https://example.org/course/gatecade.git", Project::start("rust", &[]));
    assert_eq!(source(&project, "path").unwrap(), env!("CARGO_MANIFEST_DIR"));
    let workflow = project.read(WORKFLOW);
    let step = &workflow[workflow.find("sed -i").unwrap()..].lines().next().unwrap();
    succeeded(project.shell(GATECADE.as_ref(), &format!("GATECADE_GIT={url}; {step}")));
    assert_eq!([source(&project, "path"), source(&project, "git")], [None, Some(url.into())]);

    let project = Project::start("rust", &["--git", url]);
    assert_eq!(source(&project, "git").unwrap(), url);
    assert!(project.read(WORKFLOW).contains(&format!("${{{{ vars.GATECADE_GIT || '{url}' }}}}")));
    let other = project.folder.join("other");
    assert_eq!(new(&other, "rust", &["--git", "https://a/' }}"]).status.code(), Some(2));
    assert_eq!(new(&other, "rust", &["--path", "docs"]).status.code(), Some(1));
    assert!(!other.exists());
}

#[test]
fn a_project_is_written_whole_or_not_at_all_and_replaces_nothing() {
    let names = |folder: &Path| fs::read_dir(folder).unwrap().count();
    // The last is a file where a folder must go, which is found only on the way.
    for name in ["controller.v", "README.md", ".gitignore", ".github"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        assert_eq!(new(folder.path(), "verilog", &[]).status.code(), Some(1), "{name}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "mine");
        assert_eq!(names(folder.path()), 1, "{name}");
    }
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("elsewhere", folder.path().join("game.txt")).unwrap();
    assert_eq!(new(folder.path(), "whyp", &[]).status.code(), Some(1));
    fs::rename(folder.path().join("game.txt"), folder.path().join("notes")).unwrap();
    succeeded(new(folder.path(), "whyp", &[]));
    assert!(!folder.path().join("elsewhere").exists());
}
