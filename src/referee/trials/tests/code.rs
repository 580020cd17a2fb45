use super::Bench;
use crate::Result;
use crate::games::crack_the_code::rules::{Digits, EDITING, numbered};
use crate::games::crack_the_code::trials::{
    game, guess, play_to_both_ends, test_editing, test_rules,
};
use crate::games::crack_the_code::{draw, flashing};
use crate::referee::model::contacts as at;
use crate::referee::tester::{Position, Tester};
use crate::referee::trials::{contacts, first_look, wander};
use crate::referee::{Phase, Rules, rule};

fn bench() -> Bench {
    Bench::new(Rules::CrackTheCode, include_str!("code.v"))
}

fn editing(tester: &mut Tester, start: &Position) -> Result<Position> {
    tester.steer(start, |it| it.press(1).and_then(|()| it.switches(EDITING))).map(Option::unwrap)
}

/// The end of a game in which the last guess is 8888, or else the code.
fn over(tester: &mut Tester, start: &Position, phase: Phase) -> Result<Position> {
    let editing = editing(tester, start)?;
    let over = tester.steer(&editing, |tester| {
        draw::find_code(tester)?;
        while tester.judge.phase() != phase {
            guess(tester, if phase == Phase::Won { game(&tester.judge).code } else { [8; 4] }, 1)?;
        }
        Ok(())
    });
    over.map(Option::unwrap)
}

#[test]
fn every_guess_and_every_try_is_made() {
    let mut bench = bench();
    for bug in ["one_at_a_time", "sticks"] {
        bench.trial(bug, |tester, start| {
            let editing = editing(tester, start)?;
            test_editing(tester, &editing)
        });
    }
    bench.trial("eighth_loses", |tester, start| {
        let editing = editing(tester, start)?;
        play_to_both_ends(tester, &editing).map(drop)
    });
    bench.note("unwinnable", &[rule::CRACKED], |tester| {
        let idle = tester.steer(&tester.position()?, first_look)?.unwrap();
        draw::sweep(tester, &idle, "first")
    });
    bench.trial("keeps_the_clues", |tester, start| {
        (0..8).try_for_each(|seed| tester.test(rule::WHOLE_GAMES, start, |it| wander(it, seed)))
    });
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn a_press_that_should_not_count_is_tried() {
    let mut bench = bench();
    bench.trial("held_at_reset", test_rules);
    for bug in ["ignores_a_switch", "repeats"] {
        bench.trial(bug, |tester, start| {
            let editing = editing(tester, start)?;
            test_rules(tester, &editing)
        });
    }
    bench.trial("trusting", |tester, start| {
        let editing = editing(tester, start)?;
        contacts::bounce(tester, &editing, at(1, EDITING))
    });
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn each_way_to_flash_wrongly_is_told_apart() {
    let mut bench = bench();
    for (bugs, phase) in [
        ("flashes_slowly flashes_quickly half_dark deaf_in_the_dark", Phase::Won),
        ("never_dark no_guess no_code", Phase::Lost),
    ] {
        for bug in bugs.split(' ') {
            bench.trial(bug, |tester, start| {
                let over = over(tester, start, phase)?;
                flashing::test(tester, &over)
            });
        }
    }
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn drawing_is_given_up_for_few_codes_for_a_period_or_at_the_limit() {
    let drawn = |count: usize, period: usize| -> Vec<Digits> {
        (0..count).map(|it| numbered((it % period % 251) as u8)).collect()
    };
    for (count, period, different, is_hopeless) in [
        (255, 1, 1, false),
        (256, 127, 127, true),
        (256, 128, 128, false),
        (300, 128, 128, false),
        (512, 256, 251, true),
        (512, 257, 251, false),
        (768, 257, 251, true),
        (4095, 5000, 251, false),
        (4096, 5000, 251, true),
    ] {
        let mut drawn = drawn(count, period);
        if period == 257 && count == 512 || period == 5000 {
            drawn[count - 1] = numbered(255);
        }
        assert_eq!(draw::is_hopeless(&drawn, different), is_hopeless, "{count} {period}");
    }
}
