//! `gatecade check`: batches, their tables and their limits.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

use super::{FIRST_COURSE, MOORE, changed};

pub fn gatecade(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gatecade"));
    command.current_dir(folder).args(line.split(' '));
    command
}

pub fn rows(command: &mut Command, code: i32) -> Vec<Value> {
    serde_json::from_slice(&command.assert().code(code).get_output().stdout).unwrap()
}

#[test]
fn a_batch_gives_each_submission_its_row_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("right.vhd"), include_str!("designs/mealy.vhd")).unwrap();
    fs::write(at("wrong.v"), changed(MOORE, "score = state == ADDING", "score = 0")).unwrap();
    fs::write(at("=1+1&.v"), "module broken(").unwrap();
    let line = "check right.vhd wrong.v =1+1&.v --rules fifteen --target 9 --forced 2 \
                --time-limit 600 --json --csv t.csv --junit t.xml --out out";
    let rows = rows(&mut gatecade(folder.path(), line), 1);

    assert_eq!([0, 1, 2].map(|row| rows[row]["passed"] == true), [true, false, false], "{rows:?}");
    assert_eq!([0, 1, 2].map(|row| rows[row]["error"].is_null()), [true, true, false]);
    assert_eq!(rows[0]["warnings"][0]["name"], "both-buttons");
    let add = rows[1]["rules"].as_array().unwrap().iter().find(|it| it["name"] == "add").unwrap();
    let script = add["script"].as_str().unwrap();
    let sim = |design| format!("sim {design} --target 9 --forced 2 --script {script}");
    gatecade(folder.path(), &sim("wrong.v")).assert().code(1);
    gatecade(folder.path(), &sim("right.vhd")).assert().success();

    let [csv, xml] = ["t.csv", "t.xml"].map(|name| fs::read_to_string(at(name)).unwrap());
    let names = Vec::from_iter(csv.lines().filter_map(|line| line.split(',').next()));
    assert_eq!(names, ["design", "right.vhd", "wrong.v", "'=1+1&.v"]);
    assert!(
        xml.contains("<testsuite name=\"=1+1&amp;.v\" tests=\"1\" failures=\"0\" errors=\"1\"")
    );

    // Our own tables are replaced, but not one that has marks added.
    let again =
        || gatecade(folder.path(), "check none.v --rules fifteen --csv t.csv --junit t.xml");
    again().assert().code(1);
    assert!(fs::read_to_string(at("t.xml")).unwrap().contains("none.v"));
    let marked = csv.replacen("warnings\n", "warnings,mark\n", 1);
    fs::write(at("t.csv"), &marked).unwrap();
    again().assert().code(1);
    assert_eq!(fs::read_to_string(at("t.csv")).unwrap(), marked);
}

#[test]
fn a_design_that_goes_over_a_limit_is_an_error_in_its_row() {
    let folder = tempfile::tempdir().unwrap();
    let error = |limit: &str| {
        let line = format!("check crack-the-code --rules crack-the-code --json {limit}");
        rows(&mut gatecade(folder.path(), &line), 1)[0]["error"].as_str().unwrap().to_owned()
    };
    assert!(error("--clock 250MHz --time-limit 1").starts_with("stopped after 1 s"));
    if cfg!(target_os = "linux") {
        assert!(error("--memory-limit 1").starts_with("it needs more than 1 MB"));
    }
}

#[test]
fn the_row_says_what_will_not_build() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, logic: &str| {
        let text = changed(MOORE, "assign win = state == WON;", logic);
        fs::write(folder.path().join(name), text).unwrap();
    };
    write(
        "latch.v",
        "reg lit; always @* if (reset) lit = 0; else if (state == WON) lit = 1; assign win = lit;",
    );
    write("loop.v", "wire lit = !reset && (lit || state == WON); assign win = lit;");
    write("unused.v", "reg idle; always @* if (roll) idle = add; assign win = state == WON;");
    let line = "check latch.v loop.v unused.v --rules fifteen --csv t.csv --time-limit 600";
    let done = gatecade(folder.path(), line).assert().success();
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    let csv = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    for (table, words) in [(&*text, "passed, but will not build"), (&csv, "will-not-build")] {
        let rows = Vec::from_iter(table.lines().rev().take(3).map(|row| row.contains(words)));
        assert_eq!(rows, [false, true, true], "{table}");
    }
}

#[test]
fn ghosting_in_hdl_is_only_a_warning_in_sim() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.v"), FIRST_COURSE).unwrap();
    fs::write(folder.path().join("s.txt"), "reset\nexpect display \"  00\"").unwrap();
    let done = gatecade(folder.path(), "sim game.v --script s.txt").assert().success();
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("would ghost"));
}
