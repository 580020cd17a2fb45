//! A submission earns its own verdict: it borrows no other's, and quotes no other file.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::MOORE;
use super::command::{gatecade, rows};

const SECRET: &str = "hidden_word";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Each row's error, or nothing if the design was read.
fn errors(folder: &Path, arguments: &str) -> Vec<String> {
    let line = format!("check {arguments} --rules fifteen --json");
    let rows = rows(&mut gatecade(folder, &line), 1);
    assert!(!format!("{rows:?}").contains(SECRET), "{rows:?}");
    rows.iter().map(|row| row["error"].as_str().unwrap_or_default().to_owned()).collect()
}

#[test]
fn a_submission_reads_only_itself_and_what_is_allowed() {
    let desk = folder(&[
        ("private.txt", SECRET),
        ("all/ada.v", MOORE),
        ("all/ada.whyp", ": MAIN ;"),
        ("all/notes.hex", SECRET),
        ("all/bob.v", "`include \"ada.v\"\n"),
        ("all/cy/top.v", "`include \"../ada.v\"\n"),
        ("all/di.whyp", "INCLUDE ../private.txt"),
        ("all/ed.whyp", "INCLUDE ada.whyp"),
        ("all/flo.whyp", "INCLUDE ../absent.txt"),
        (
            "all/gus.v",
            "module m(input a, output b); reg r [0:1]; initial $readmemh(\"notes.hex\", r);
             assign b = r[a]; endmodule",
        ),
    ]);
    let said =
        errors(desk.path(), "all/bob.v all/di.whyp all/ed.whyp all/flo.whyp all/gus.v all/cy");
    for error in &said[..5] {
        assert!(error.contains("no part of this submission"), "{error}");
    }
    assert!(said[5].contains("ada.v"), "{}", said[5]);

    let said = errors(desk.path(), "all/ed.whyp all/bob.v --allow all/ada.whyp");
    assert!(said[0].is_empty() && said[1].contains("no part of"), "{said:?}");
    gatecade(desk.path(), "check all/bob.v --rules fifteen --allow all").assert().success();
}

#[test]
#[cfg(unix)]
fn a_submission_that_is_a_link_is_refused_but_not_the_instructors_link_to_them_all() {
    let desk = folder(&[("store/all/ada/game.whyp", ": MAIN ;"), ("store/model/game.whyp", "")]);
    for (link, target) in [
        ("all", "store/all"),
        ("all/bob", "ada"),
        ("all/cy", "../model"),
        ("all/di.whyp", "ada/game.whyp"),
    ] {
        std::os::unix::fs::symlink(target, desk.path().join(link)).unwrap();
    }
    let links = "all/bob all/bob/ all/bob/. all/bob/game.whyp all/cy/game.whyp all/di.whyp";
    let said = errors(desk.path(), &format!("all/ada/game.whyp {links}"));
    assert_eq!(said[0], "");
    for error in said[1..].iter().chain(&errors(desk.path(), "all/bob/game.whyp")) {
        assert!(error.contains("is a link") && !error.contains("`all`"), "{error}");
    }
}

#[test]
fn a_name_that_is_also_a_path_is_never_guessed_at() {
    let desk = folder(&[
        ("fifteen/mine.v", MOORE),
        ("fifteen-mealy/notes.txt", ""),
        ("moore/mine.v", MOORE),
        ("self-test", ": MAIN ;"),
        ("crack-the-code", ": MAIN ;"),
        ("de2", ""),
        ("s.txt", "expect leds 0"),
    ]);
    for error in errors(desk.path(), "fifteen fifteen-mealy self-test") {
        assert!(error.contains("is both"), "{error}");
    }
    for line in [
        "sim fifteen --script s.txt",
        "play fifteen",
        "diagram fifteen",
        "diagram moore",
        "export fifteen",
        "export ./fifteen --rules crack-the-code",
        "generate fifteen --clock 25kHz",
        "generate live --board de2",
        "build fifteen --board basys3",
        "flash fifteen --board basys3 --dry-run",
        "setup de2",
        "run self-test",
        "test self-test",
        "compile self-test",
    ] {
        let done = gatecade(desk.path(), line).assert().code(1);
        let said = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(said.contains("is both") && said.contains("write `./"), "{line}: {said}");
    }
    for line in ["sim ./fifteen --script s.txt", "run ./self-test", "diagram mealy"] {
        gatecade(desk.path(), line).assert().success();
    }
}

#[test]
fn a_build_folder_may_have_its_designs_name_but_earns_no_pass() {
    let desk = folder(&[]);
    for _ in 0..2 {
        gatecade(desk.path(), "generate fifteen --board de2 --out fifteen").assert().success();
    }
    assert!(errors(desk.path(), "fifteen")[0].contains("is both"));
}
