//! The referee's reasoning and its words, with no design in front of it.

use super::log::Log;
use super::model::{Sight, State, contacts};
use super::{Judge, Phase, Referee, Report, Rules};
use crate::Design;
use crate::games::crack_the_code::rules::{CrackTheCode, EDITING, SUBMITTING};
use crate::games::fifteen::rules::{ADD, Fifteen, PASS, TURNS};
use crate::hardware::panel::glyphs::{HEX, LETTER_T};
use crate::hardware::{Frequency, Variant};
use crate::sim::{Action, Contacts, VirtualPanel};
use crate::whyp::Program;

fn sight(display: &str, leds: u8) -> Sight {
    let shape = |place: usize| match display.as_bytes()[place] {
        b' ' => 0,
        b't' => LETTER_T,
        digit => HEX[usize::from(digit - b'0')],
    };
    Sight { segments: [0, 1, 2, 3].map(shape), leds }
}

/// In its first turn.
fn rolling(score: u8) -> Fifteen {
    let mut game = Fifteen::new(Variant::default());
    game.score = score;
    game.after(0, 1)[0]
}

fn landed(score: u8, face: usize) -> Fifteen {
    rolling(score).after(0, 0)[face - 1]
}

fn judge_after(rules: Rules, moves: &[(u8, u8)]) -> Judge {
    let mut judge = Judge::new(rules);
    moves.iter().for_each(|&(buttons, switches)| judge.follow(contacts(buttons, switches)));
    judge
}

#[test]
fn a_move_in_fifteen_answers_to_the_rule_that_the_panel_breaks() {
    let answer = |score, face, button| {
        (landed(score, face), landed(score, face).after(button, 0)[0], button)
    };
    let roll = |face| (rolling(0), landed(0, face), 0);
    for ((before, after, pressed), display, leds, rule) in [
        (roll(2), "2 00", 0x01, "roll"),
        (roll(2), "2 02", 0x01, "roll"),
        (roll(2), "2 00", 0x02, "turn-count"),
        (roll(6), "6 00", 0x01, "forced-face"),
        (roll(6), "0 06", 0x01, "roll"),
        ((rolling(0), rolling(0), ADD), "1 00", 0x00, ""),
        (answer(0, 2, TURNS), "t 01", 0x01, "show-turns"),
        (answer(0, 2, PASS), "2 00", 0x01, "pass"),
        (answer(0, 2, ADD), "2 02", 0x01, "add"),
        (answer(0, 2, ADD), "2 02", 0x81, "win"),
        (answer(0, 2, ADD), "2 02", 0x41, "lose"),
        (answer(13, 2, ADD), "2 13", 0x01, "add"),
        (answer(13, 2, ADD), "2 15", 0x81, "win"),
        (answer(13, 2, ADD), "2 15", 0x41, "win"),
        (answer(13, 2, ADD), "2 15", 0xC1, "lose"),
        (answer(13, 2, ADD), "2 15", 0x82, "turn-count"),
        (answer(14, 2, ADD), "2 16", 0x41, "lose"),
        (answer(14, 2, ADD), "2 16", 0x81, "lose"),
        (answer(14, 2, ADD), "2 16", 0xC1, "win"),
        (answer(14, 2, ADD), "2 16", 0x42, "turn-count"),
    ] {
        let found = before.rule_for(after, [pressed; 2], sight(display, leds));
        assert_eq!(found.map_or("", |it| it.name), rule, "{display} {leds:02X}");
    }
}

#[test]
fn a_move_in_crack_the_code_answers_to_the_rule_that_the_panel_breaks() {
    // The code is 2111.
    let editing = CrackTheCode::IDLE.after(1, 0)[1];
    let [edited, clue] = [EDITING, SUBMITTING].map(|switches| editing.after(1, switches)[0]);
    assert_eq!(clue.leds(), 0x78);
    for (before, after, leds, rule) in [
        (CrackTheCode::IDLE, editing, 0, "start"),
        (editing, editing, 0, ""),
        (editing, edited, 0, "edit"),
        (editing, clue, 0x70, "clues"),
        (editing, clue, 0x78, "tries"),
        (clue, clue.after(0, EDITING)[0], 0x78, "next-guess"),
    ] {
        assert_eq!(before.rule_for(after, sight("0000", leds)).map_or("", |it| it.name), rule);
    }
    let buttons = |game: CrackTheCode, winning, now| game.advice(winning, now).buttons;
    assert_eq!([buttons(editing, true, EDITING), buttons(editing, false, SUBMITTING)], [1, 2]);
    assert_eq!([buttons(edited, true, SUBMITTING), buttons(edited, false, EDITING)], [2, 8]);
    assert_eq!(clue.advice(true, SUBMITTING), contacts(0, EDITING));
}

#[test]
fn a_winner_adds_only_what_leaves_room_and_a_loser_all_but_the_winning_face() {
    for (score, face, winner, loser) in
        [(7, 3, ADD, ADD), (8, 3, PASS, ADD), (12, 3, ADD, PASS), (13, 3, PASS, ADD)]
    {
        let advice = [true, false].map(|winning| landed(score, face).advice(winning, 0).buttons);
        assert_eq!(advice, [winner, loser], "{face} on {score}");
    }
    assert_eq!(rolling(0).advice(true, 1), contacts(0, 0));
}

#[test]
fn a_look_narrows_the_draw_down_or_says_what_was_wanted() {
    let fifteen = Rules::Fifteen(Variant::default());
    let complaint = |judge: &mut Judge, shown| {
        let wanted = judge.compare(shown, false).unwrap_err();
        judge.contrast(wanted, shown)
    };
    let mut judge = judge_after(fifteen, &[(0, 1), (0, 0)]);
    assert_eq!(
        complaint(&mut judge, sight("6 00", 0x82)),
        [
            r#"display "6 06", Win off, Lose off, turn count 1"#,
            r#"display "6 00", Win on, Lose off, turn count 2"#
        ]
    );
    assert!(complaint(&mut judge, sight("0 00", 1))[0].ends_with("(or likewise for another face)"));
    assert!(!judge.is_sure() && judge.compare(sight("3 00", 1), false).is_ok() && judge.is_sure());
    assert_eq!((judge.die_and_score(), judge.displays()), (Some((3, 0)), vec!["3 00".into()]));
    assert!(complaint(&mut judge, sight("0 00", 1))[0].ends_with("turn count 1"));

    assert_eq!(judge.advice(true), contacts(ADD, 0));
    judge.follow(contacts(TURNS, 2));
    assert_eq!(judge.advice(true), contacts(0, 2));
    let ignoring_turns = [("t 09", 9), ("t 09", 0x49), ("3 09", 9)]
        .map(|(display, leds)| judge.compare(sight(display, leds), true).is_ok());
    assert_eq!(ignoring_turns, [true, false, false]);
    assert!(judge.compare(sight("t 09", 1), false).is_err());
    // A button that is held through reset is no press, and a switch that is up starts a roll.
    judge.follow(Contacts { reset: true, ..contacts(0, 0) });
    assert!(judge.compare(sight("8888", 0xFF), false).is_ok());
    judge.follow(contacts(0, 1));
    assert_eq!((judge.phase(), judge.displays()), (Phase::Rolling, vec!["? 00".into()]));

    let mut judge = judge_after(Rules::CrackTheCode, &[(1, 0), (0, SUBMITTING), (1, SUBMITTING)]);
    let [wanted, shown] = complaint(&mut judge, sight("0007", 0xFF));
    assert!(wanted.ends_with("no code fits all that was shown)"), "{wanted}");
    assert_eq!(shown, r#"display "0007", LEDs FF"#);
    assert_eq!(complaint(&mut judge, sight("0008", 0x78))[0], r#"display "0007", LEDs 78"#);
    judge.assume(|state| matches!(state, State::Code(game) if game.code == [1; 4]));
    assert_eq!((judge.phase(), judge.is_sure()), (Phase::Won, true));
}

#[test]
fn a_log_is_told_from_its_end_and_written_in_full() {
    let mut log = Log::default();
    assert_eq!(log.story(), "switched it on");
    log.act(Action::Reset);
    log.act(Action::Wait(26));
    ["pressed reset", "waited"].into_iter().for_each(|words| log.say(words));
    log.act(Action::set_buttons(1));
    [20, 30].into_iter().for_each(|cycles| log.act(Action::Wait(cycles)));
    log.say("held Add");
    assert_eq!([log.unsay("held Pass"), log.unsay("held Add")], [false, true]);
    log.line("mark");
    let script = log.script([Frequency::MIN; 2], "expect leds 00");
    let words = Vec::from_iter(script.split([' ', '\n']).filter(|it| !it.is_empty())).join(" ");
    let set = Action::set_buttons(1);
    let moves = format!("reset # pressed reset, waited wait 26 cycles {set} for 2ms mark");
    assert_eq!(words, format!("clock {} seed 0 {moves} expect leds 00", Frequency::MIN));

    assert_eq!(log.story(), "pressed reset, waited");
    for deed in 'a'..='l' {
        log.line("mark");
        log.say(&deed.to_string());
    }
    assert_eq!(log.story(), "... a, b, c, d, e, f, g, h, i, j, k, l");
}

#[test]
fn a_report_of_no_rules_has_not_passed() {
    assert!(!Report::default().passed());
}

#[test]
fn a_design_that_is_no_game_is_told_so_and_judged_no_further() {
    let program = Program::parse("one.whyp", ": MAIN 1 DIG! ;").unwrap();
    let design = Design::from_program("one", &program, Frequency::MIN).unwrap();
    let report = Referee::new(Rules::Fifteen(Variant::default())).check(&design).unwrap();
    let told =
        "broken: reset: Reset starts the game afresh, from every state.\ndone:   pressed reset";
    assert!(report.to_string().starts_with(told), "{report}");
    let verdict = |name| report.rules.iter().find(|it| it.name == name);
    let unjudged =
        "A six is added to the score by itself. Not judged, since another rule is broken.";
    assert_eq!(verdict("forced-face").unwrap().message, unjudged);
    // Of the finer points, only ghosting binds a design that is not in Verilog or VHDL.
    assert!(verdict("ghosting").is_some() && verdict("glitches").is_none());

    let panel = VirtualPanel::new(&design, 0).unwrap();
    let error = Judge::new(Rules::CrackTheCode).look(&panel).unwrap_err().to_string();
    assert!(error.ends_with(r#"wanted display "0000", LEDs 00; shown display "0001", LEDs 00"#));
}
