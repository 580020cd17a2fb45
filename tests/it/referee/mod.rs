//! The referee: right designs pass, and wrong ones are told why.

mod command;
mod mutation;

use gatecade::Design;
use gatecade::hardware::{Frequency, Variant};
use gatecade::referee::{Referee, Report, Rules};
use gatecade::sim::{Script, VirtualPanel};

const MOORE: &str = include_str!("designs/moore.v");
const CAREFUL: &str = include_str!("designs/careful.v");
const FIRST_COURSE: &str = include_str!("designs/first_course.v");
const CRACK_THE_CODE: &str = include_str!("../../../programs/crack_the_code.whyp");

fn fifteen() -> Referee {
    Referee::new(Rules::Fifteen(Variant::default()))
}

fn load(file: &str, text: &str) -> gatecade::Result<Design> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    std::fs::write(&path, text).unwrap();
    Design::load(path.to_str().unwrap(), Frequency::MIN)
}

fn changed(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

/// The broken rules' names, once each one's script has failed, and in its last line.
fn broken(design: &Design, report: &Report) -> Vec<String> {
    for rule in report.broken() {
        let text = rule.script.as_ref().unwrap();
        let mut panel = VirtualPanel::new(design, 99).unwrap();
        match Script::parse("script", text).unwrap().play(&mut panel) {
            Err(gatecade::Error::Source(at)) if at.line() == text.lines().count() => {}
            other => panic!("{other:?} from\n{text}\nfor {}", rule.message),
        }
    }
    report.broken().map(|rule| rule.name.clone()).collect()
}

#[test]
fn the_built_in_games_keep_even_the_finer_points() {
    let code = Referee::new(Rules::CrackTheCode);
    for (name, referee) in [("fifteen-mealy", fifteen()), ("crack-the-code", code)] {
        let report = referee.strict(true).check(&Design::load(name, Frequency::MIN).unwrap());
        assert!(report.as_ref().unwrap().passed(), "{name}: {report:#?}");
    }
}

#[test]
fn a_first_course_game_passes_with_warnings_that_are_failures_if_strict() {
    let design = load("game.v", FIRST_COURSE).unwrap();
    let report = fifteen().check(&design).unwrap();
    assert!(report.passed(), "{report}");
    let warnings = Vec::from_iter(report.warnings.iter().map(|it| it.name.clone()));
    assert_eq!(warnings, ["glitches", "ghosting", "both-buttons"]);
    assert_eq!(broken(&design, &fifteen().strict(true).check(&design).unwrap()), warnings);
}

#[test]
fn a_usual_slip_in_fifteen_is_blamed_on_its_own_rule() {
    for (text, from, to, rule) in [
        (MOORE, "six ? ADDING : CHOOSING", "CHOOSING", "forced-face"),
        (MOORE, "count = state == ROLLED", "count = state == ADDING", "turn-count"),
        (CAREFUL, "{score == 15,", "{score >= 15,", "win"),
        (CAREFUL, "level & ~earlier", "level", "one-press"),
        (CAREFUL, "die - 1 : 6", "die - 1 : 5", "fair-die"),
        (CAREFUL, "quiet == 150", "quiet == 30", "bounce"),
        (FIRST_COURSE, "HERTZ = 25000", "HERTZ = 50000000", "display"),
    ] {
        let design = load("slip.v", &changed(text, from, to)).unwrap();
        let report = fifteen().check(&design).unwrap();
        assert_eq!(broken(&design, &report), [rule], "{report}");
    }
}

#[test]
fn a_referee_that_stops_at_the_first_failure_judges_nothing_else() {
    let design = load("slip.v", &changed(CAREFUL, "turns + 1", "turns + 2")).unwrap();
    let report = fifteen().until_first_failure().check(&design).unwrap();
    let judged = Vec::from_iter(report.rules.iter().filter(|it| it.judged).map(|it| &it.name));
    assert_eq!(judged, ["turn-count"]);
}

#[test]
fn a_usual_slip_in_crack_the_code_is_blamed_on_its_own_rule() {
    for (from, to, rule) in [
        ("8 TRIES !", "7 TRIES !", "tries"),
        ("IF SHIFT3", "IF SHIFT2", "edit"),
        ("RND@ CODE", "$1248 CODE", "fair-code"),
    ] {
        let design = load("slip.whyp", &changed(CRACK_THE_CODE, from, to)).unwrap();
        let report =
            Referee::new(Rules::CrackTheCode).until_first_failure().check(&design).unwrap();
        assert_eq!(broken(&design, &report), [rule], "{report}");
    }
}

#[test]
fn flashing_that_is_too_quick_or_too_slow_is_found() {
    for naps in ["20 BEGIN", "150 BEGIN"] {
        let design = load("slip.whyp", &changed(CRACK_THE_CODE, "66 BEGIN", naps)).unwrap();
        let report =
            Referee::new(Rules::CrackTheCode).until_first_failure().check(&design).unwrap();
        assert_eq!(broken(&design, &report), ["flashing"], "{report}");
    }
}
