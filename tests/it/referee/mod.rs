//! The referee: right designs pass, and wrong ones are told why.

pub mod command;
mod mutation;
mod submissions;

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
        (
            MOORE,
            "READY: if (fifteen)",
            "READY: if (roll) state <= ROLLING; else if (fifteen)",
            "game-over",
        ),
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

/// The controller, with a timer that runs out after `seconds` in `state`.
fn with_timer(state: &str, seconds: u64) -> String {
    let timer = format!(
        "reg [27:0] timer; wire is_late = timer == {};
        always @(posedge clock) if (state != {state}) timer <= 0; else if (!is_late) timer <= timer + 1;
        // Logic.",
        seconds * Frequency::MIN.hertz()
    );
    changed(MOORE, "// Logic.", &timer)
}

#[test]
fn a_timer_that_spoils_what_must_stay_is_found_up_to_an_hour_later() {
    let forgets = ["if (reset)", "if (reset || is_late)"];
    for (state, seconds, [from, to], rule) in [
        ("CHOOSING", 2, forgets, "waiting"),
        ("CHOOSING", 3500, forgets, "waiting"),
        ("WON", 10, ["win = state == WON", "win = state == WON && !is_late"], "game-over"),
        ("LOST", 3500, ["lose = state == LOST", "lose = state == LOST && !is_late"], "game-over"),
        ("ROLLING", 20, ["if (!roll)", "if (!roll || is_late)"], "roll"),
    ] {
        let design = load("slip.v", &changed(&with_timer(state, seconds), from, to)).unwrap();
        let report = fifteen().check(&design).unwrap();
        // A script watches every scan of the display, so an hour of it is too slow to play here.
        let names = match seconds {
            ..100 => broken(&design, &report),
            _ => report.broken().map(|it| it.name.clone()).collect(),
        };
        assert_eq!(names, [rule], "{state} {seconds}: {report}");
    }
    let harmless = load("right.v", &with_timer("CHOOSING", 3500)).unwrap();
    assert!(fifteen().strict(true).check(&harmless).unwrap().passed());
}

#[test]
fn a_fast_clock_gets_the_same_tests() {
    // Few positions meet this: the roll switch adds the face, but only in the third turn.
    let text =
        changed(MOORE, "if (add && !pass)", "if (add && !pass || roll && count_of_rolls == 3)");
    let counter = "reg [3:0] count_of_rolls;
        always @(posedge clock) count_of_rolls <= reset ? 0 : count_of_rolls + count;\n// Logic.";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slip.v");
    std::fs::write(&path, changed(&text, "// Logic.", counter)).unwrap();
    let [slow, fast] = ["25kHz", "1.1MHz"].map(|clock| {
        let design = Design::load(path.to_str().unwrap(), clock.parse().unwrap()).unwrap();
        let report = fifteen().until_first_failure().check(&design).unwrap();
        Vec::from_iter(report.broken().map(|it| it.name.clone()))
    });
    assert_eq!([slow, fast], [["waiting"]; 2]);
}

#[test]
fn the_die_may_show_a_zero_before_the_first_roll() {
    let design = load("zero.v", &changed(CAREFUL, "face == 0 ? 11 : face", "face")).unwrap();
    let report = fifteen().strict(true).check(&design).unwrap();
    assert!(report.passed(), "{report}");
}

#[test]
fn a_slip_of_the_display_costs_one_rule_and_the_others_are_judged() {
    for (from, to) in [
        ("face == 0 ? 11", "face == 0 ? 1"),
        ("2: shown = 11", "2: shown = 0"),
        ("shown = number / 10", "shown = number < 10 ? 11 : number / 10"),
        ("_7D_", "_7C_"),
        ("<= GLYPHS[", "<= (place == 3) << 7 | GLYPHS["),
    ] {
        let design = load("slip.v", &changed(CAREFUL, from, to)).unwrap();
        let report = fifteen().check(&design).unwrap();
        assert_eq!(broken(&design, &report), ["display"], "{to}: {report}");
        assert!(report.rules.iter().all(|rule| rule.judged), "{to}");
    }
    let text = changed(&changed(CAREFUL, "_7D_", "_7C_"), "{score == 15,", "{score >= 15,");
    let design = load("slips.v", &text).unwrap();
    assert_eq!(broken(&design, &fifteen().check(&design).unwrap()), ["display", "win"]);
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
