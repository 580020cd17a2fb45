use super::Bench;
use crate::Result;
use crate::games::fifteen::die;
use crate::games::fifteen::rules::{ADD, TURNS};
use crate::games::fifteen::trials::{
    count_turns, roll_for, test_contacts, test_long_waits, test_rules,
};
use crate::hardware::Variant;
use crate::referee::model::contacts as at;
use crate::referee::tester::{PATIENCE_MS, Position, Tester};
use crate::referee::trials::{contacts, wander};
use crate::referee::{Rules, rule};

fn bench() -> Bench {
    Bench::new(Rules::Fifteen(Variant::default()), include_str!("fifteen.v"))
}

/// Rolls each of `faces`, and leaves the last unanswered.
fn after(tester: &mut Tester, start: &Position, faces: &[u8]) -> Result<Position> {
    faces.iter().try_fold(start.clone(), |from, &face| {
        let mut landings =
            (0..6).map(|delay| tester.steer(&from, |it| roll_for(it, delay)).unwrap().unwrap());
        Ok(landings.find(|it| it.judge.die_and_score().unwrap().0 == face).unwrap())
    })
}

#[test]
fn a_bad_display_or_die_is_found_at_the_start() {
    let mut bench = bench();
    for bug in "active_low no_scan inverted starts_at_one ghosts slow_die stumbles".split(' ') {
        bench.run(bug);
    }
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn a_wrong_score_or_count_is_found_by_plain_moves() {
    let mut bench = bench();
    bench.run("pass_adds");
    bench.trial("turns_wrap", count_turns);
    for bug in ["slow", "counts_twice"] {
        bench.trial(bug, |tester, start| {
            tester.steer(start, |tester| roll_for(tester, tester.millis(PATIENCE_MS)))?.unwrap();
            // Twice the 70 ms that the slow one has taken.
            assert_eq!(tester.pace(), tester.millis(if bug == "slow" { 140 } else { 40 }));
            let choosing = after(tester, start, &[2])?;
            tester.steer(&choosing, |it| it.press(TURNS).and_then(|()| it.press(ADD))).map(drop)
        });
    }
    bench.trial("adds_too_much", |tester, start| {
        let choosing = after(tester, start, &[2])?;
        tester.steer(&choosing, |tester| tester.press(ADD))?;
        test_rules(tester, &choosing)
    });
    bench.trial("tires", |tester, start| {
        (0..8).try_for_each(|seed| tester.test(rule::WHOLE_GAMES, start, |it| wander(it, seed)))
    });
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn a_move_that_should_do_nothing_is_tried_in_each_phase() {
    let mut bench = bench();
    for (bugs, faces) in [
        ("remembers spare_switch spare_button", &[][..]),
        ("rolls_again takes_both wants_an_edge no_edges hides_turns keeps_the_face", &[2]),
        ("plays_on adds_at_the_end", &[6, 6, 6]),
    ] {
        for bug in bugs.split(' ') {
            bench.trial(bug, |tester, start| {
                let position = after(tester, start, faces)?;
                test_rules(tester, &position)
            });
        }
    }
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn time_and_bad_contacts_are_tried_in_each_phase() {
    let mut bench = bench();
    let idle = ["hasty", "trusting"].map(|bug| (bug, &[][..]));
    let choosing = ["trusting", "repeats", "held_at_reset"];
    for (bug, faces) in idle.into_iter().chain(choosing.map(|bug| (bug, &[2][..]))) {
        bench.trial(bug, |tester, start| {
            let position = after(tester, start, faces)?;
            test_contacts(tester, &position)
        });
    }
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn a_roll_is_ended_and_disturbed_at_many_moments() {
    let mut bench = bench();
    let rolling = |tester: &mut Tester, start: &Position| tester.steer(start, |it| it.switches(1));
    bench.trial("loaded", |tester, start| {
        let rolling = rolling(tester, start)?.unwrap();
        assert_eq!(die::each_face(tester, &rolling, 6)?.len(), 6);
        Ok(())
    });
    bench.trial("samples", |tester, start| contacts::glitch(tester, start, at(0, 1)));
    for (bug, trial) in
        [("remembers", test_rules as fn(&mut Tester, &Position) -> _), ("samples", test_contacts)]
    {
        bench.trial(bug, |tester, start| {
            let rolling = rolling(tester, start)?.unwrap();
            trial(tester, &rolling)
        });
    }
    insta::assert_snapshot!(bench.findings);
}

#[test]
fn what_must_stay_is_left_alone() {
    let mut bench = bench();
    for (bug, faces) in [("impatient", &[2][..]), ("forgets", &[2]), ("forgets", &[6, 6, 6])] {
        bench.trial(bug, |tester, start| {
            let position = after(tester, start, faces)?;
            test_long_waits(tester, &position)
        });
    }
    insta::assert_snapshot!(bench.findings);
}
