//! The trials of Fifteen.

use std::collections::{BTreeSet, VecDeque};

use super::die;
use super::rules::{ADD, PASS, SPARE, TURN_LEDS, TURNS};
use crate::Result;
use crate::referee::model::{Phase, contacts as at};
use crate::referee::rule;
use crate::referee::tester::{PATIENCE_MS, Play, Position, Tester};
use crate::referee::trials::{contacts, one_in_each_phase};

/// Returns the positions that plain moves have reached.
pub fn run(tester: &mut Tester, start: &Position) -> Result<Vec<Position>> {
    // A long first roll shows whether the design is merely slow, before a short one gets lost.
    tester.steer(start, |tester| roll_for(tester, tester.millis(PATIENCE_MS)))?;
    let positions = explore(tester, start)?;
    count_turns(tester, start)?;
    for position in &positions {
        test_rules(tester, position)?;
    }
    for position in one_in_each_phase(&positions) {
        test_contacts(tester, position)?;
    }
    Ok(positions)
}

fn roll(tester: &mut Tester) -> Play {
    roll_for(tester, 0)
}

/// Rolls every face from every score, and gives both answers. Returns all that it came through.
///
/// It searches breadth first, so the first way to a fault is a shortest one.
fn explore(tester: &mut Tester, start: &Position) -> Result<Vec<Position>> {
    let (mut positions, mut scores) = (Vec::new(), BTreeSet::new());
    let mut waiting = VecDeque::from([start.clone()]);
    while let Some(position) = waiting.pop_front() {
        let score = position.judge.die_and_score().map(|(_, score)| score);
        match position.judge.phase() {
            Phase::Idle if scores.insert(score) => {
                waiting.extend(tester.steer(&position, |tester| tester.switches(1))?);
            }
            // However the game came to this score, it must be ready for the next roll.
            Phase::Idle => drop(tester.steer(&position, roll)?),
            // The first run is long enough to meet a die that stumbles now and then.
            Phase::Rolling => {
                let run = if score == Some(0) { 300 } else { 7 };
                waiting.extend(die::each_face(tester, &position, run)?);
            }
            Phase::Choosing => {
                for answer in [ADD, PASS] {
                    waiting.extend(tester.steer(&position, |tester| tester.press(answer))?);
                }
            }
            _ => {}
        }
        positions.push(position);
    }
    Ok(positions)
}

pub(crate) fn roll_for(tester: &mut Tester, longer: u64) -> Play {
    tester.switches(1)?;
    tester.wait(longer)?;
    tester.switches(0)
}

/// Rolls any face that waits for an answer.
fn unforced_roll(tester: &mut Tester, idle: &Position) -> Result<Option<Position>> {
    for delay in die::delays(tester, 6) {
        let landed = tester.steer(idle, |tester| roll_for(tester, delay))?;
        if landed.as_ref().is_some_and(|it| it.judge.phase() == Phase::Choosing) {
            return Ok(landed);
        }
    }
    Ok(None)
}

/// Passes until the turn count has stopped, and reads it on the display each time.
pub(crate) fn count_turns(tester: &mut Tester, start: &Position) -> Result<()> {
    let mut idle = start.clone();
    for _ in 0..TURN_LEDS + 3 {
        let Some(choosing) = unforced_roll(tester, &idle)? else { return Ok(()) };
        let Some(passed) = tester.steer(&choosing, |tester| tester.press(PASS))? else {
            return Ok(());
        };
        tester.steer(&passed, |tester| tester.press(TURNS))?;
        idle = passed;
    }
    tester.holds(rule::TURN_COUNT);
    tester.test(rule::RESET, &idle, |tester| tester.reset().and_then(|()| roll(tester)))
}

/// Makes the next move. What a wrong move or a wait has done may show only then.
fn go_on(tester: &mut Tester) -> Play {
    match tester.judge.phase() {
        Phase::Choosing => tester.press(ADD),
        Phase::Rolling => tester.switches(0),
        _ => roll(tester),
    }
}

/// Tries all that should, and should not, happen next.
pub(crate) fn test_rules(tester: &mut Tester, from: &Position) -> Result<()> {
    let (phase, switches) = (from.judge.phase(), from.judge.contacts.switches);
    if phase.is_over() {
        tester.test(rule::GAME_OVER, from, |tester| {
            [ADD, PASS].into_iter().try_for_each(|it| tester.press(it))?;
            roll(tester)?;
            [PASS, ADD].into_iter().try_for_each(|it| tester.press(it))
        })?;
    }
    if phase == Phase::Choosing {
        tester.test(rule::WAITING, from, |tester| roll(tester).and_then(|()| go_on(tester)))?;
        tester.test(rule::BOTH_ANSWERS, from, |tester| {
            tester.press(ADD | PASS)?;
            go_on(tester)
        })?;
    }
    for answer in [ADD, PASS] {
        if phase == Phase::Choosing && !tester.is_broken(rule::WAITING) {
            // After an answer that ends the game, the fault would be a roll that does start.
            let is_last = from.judge.state().after(answer, 1)[0].phase().is_over();
            tester.test(
                if is_last { rule::GAME_OVER } else { rule::NEXT_ROLL },
                from,
                |tester| {
                    tester.switches(1)?;
                    tester.press(answer)?;
                    tester.switches(0)
                },
            )?;
        }
        if phase == Phase::Choosing {
            tester.test(rule::ONE_PRESS, from, |tester| {
                tester.buttons(answer)?;
                roll(tester)?;
                tester.buttons(0)?;
                go_on(tester)
            })?;
        } else if !phase.is_over() {
            tester.test(rule::STRAY_ANSWERS, from, |tester| {
                tester.press(answer)?;
                go_on(tester)?;
                if tester.judge.phase() == Phase::Choosing { go_on(tester) } else { Ok(()) }
            })?;
        }
    }
    tester.test(rule::SHOW_TURNS, from, |tester| {
        tester.buttons(TURNS)?;
        // The turn count hides the score, so a wrong one would be blamed on this rule too.
        if phase == Phase::Choosing && !tester.is_broken(rule::ADD) {
            go_on(tester)?;
        }
        tester.buttons(0)
    })?;
    tester.test(rule::SPARE_CONTACTS, from, |tester| {
        tester.go(at(SPARE, switches | 0xFE))?;
        tester.go(at(0, switches))
    })?;
    if switches != 0 {
        tester.test(rule::RESET, from, Tester::reset)?;
    }
    let is_resets_fault = switches == 0 || tester.is_broken(rule::RESET);
    let rule = if is_resets_fault { rule::RESET } else { rule::NEXT_ROLL };
    tester.test(rule, from, |tester| tester.reset().and_then(|()| go_on(tester)))
}

/// Bounce, glitches and long presses, which are tried once in each phase.
pub(crate) fn test_contacts(tester: &mut Tester, from: &Position) -> Result<()> {
    let (phase, switches) = (from.judge.phase(), from.judge.contacts.switches);
    if phase == Phase::Idle {
        contacts::bounce(tester, from, at(0, 1))?;
    }
    if matches!(phase, Phase::Idle | Phase::Rolling) {
        contacts::glitch(tester, from, at(0, switches ^ 1))?;
    }
    for answer in [ADD, PASS].into_iter().filter(|_| phase == Phase::Choosing) {
        contacts::bounce(tester, from, at(answer, 0))?;
        contacts::glitch(tester, from, at(answer, 0))?;
        // Two faces, since the forced one would hide a press that counts again.
        for delay in 0..2 {
            let roll_and_release = |tester: &mut Tester| {
                roll_for(tester, delay)?;
                tester.watch(1000)?;
                tester.buttons(0)
            };
            tester.test(rule::ONE_PRESS, from, |tester| {
                tester.buttons(answer)?;
                roll_and_release(tester)
            })?;
            tester.test(rule::HELD_THROUGH_RESET, from, |tester| {
                tester.buttons(answer)?;
                tester.reset()?;
                roll_and_release(tester)
            })?;
        }
    }
    Ok(())
}

/// Leaves the game alone, and then with each button that matters held down.
pub(crate) fn test_long_waits(tester: &mut Tester, from: &Position) -> Result<()> {
    let keeps_it_so = match from.judge.phase() {
        Phase::Idle | Phase::Rolling => rule::ROLL,
        Phase::Choosing => rule::WAITING,
        _ => rule::GAME_OVER,
    };
    tester.test(keeps_it_so, from, |tester| tester.hold(go_on))?;
    // A game that forgets by itself would break these too.
    if keeps_it_so != rule::WAITING || tester.is_broken(rule::WAITING) {
        return Ok(());
    }
    let release = |tester: &mut Tester| tester.buttons(0).and_then(|()| go_on(tester));
    tester.test(rule::SHOW_TURNS, from, |tester| {
        tester.buttons(TURNS)?;
        tester.hold(release)
    })?;
    for answer in [ADD, PASS] {
        let Some(answered) = tester.steer(from, |tester| tester.buttons(answer))? else { continue };
        // With the button still down, a press that counts again would answer this face.
        if !tester.is_broken(rule::ONE_PRESS)
            && let Some(choosing) = unforced_roll(tester, &answered)?
        {
            tester.test(rule::ONE_PRESS, &choosing, |tester| tester.hold(release))?;
        }
    }
    Ok(())
}
