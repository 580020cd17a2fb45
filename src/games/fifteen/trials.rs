//! The trials of Fifteen.

use std::collections::{BTreeSet, VecDeque};

use super::die;
use super::rules::{ADD, PASS, SPARE, TURN_LEDS, TURNS};
use crate::Result;
use crate::referee::model::{Phase, contacts as at};
use crate::referee::rule;
use crate::referee::table::{PATIENCE_MS, Play, Position, Table};
use crate::referee::trials::{contacts, one_in_each_phase};

/// Returns the positions that plain moves have reached.
pub fn run(table: &mut Table, start: &Position) -> Result<Vec<Position>> {
    // A long first roll shows whether the design is merely slow, before a short one gets lost.
    table.steer(start, |table| roll_for(table, table.millis(PATIENCE_MS)))?;
    let positions = explore(table, start)?;
    count_turns(table, start)?;
    for position in &positions {
        test_rules(table, position)?;
    }
    for position in one_in_each_phase(&positions) {
        test_contacts(table, position)?;
    }
    Ok(positions)
}

fn roll(table: &mut Table) -> Play {
    roll_for(table, 0)
}

/// Rolls every face from every score, and gives both answers. Returns all that it came through.
///
/// It searches breadth first, so the first way to a fault is a shortest one.
fn explore(table: &mut Table, start: &Position) -> Result<Vec<Position>> {
    let (mut positions, mut scores) = (Vec::new(), BTreeSet::new());
    let mut waiting = VecDeque::from([start.clone()]);
    while let Some(position) = waiting.pop_front() {
        let score = position.judge.die_and_score().map(|(_, score)| score);
        match position.judge.phase() {
            Phase::Idle if scores.insert(score) => {
                waiting.extend(table.steer(&position, |table| table.switches(1))?);
            }
            // However the game came to this score, it must be ready for the next roll.
            Phase::Idle => drop(table.steer(&position, roll)?),
            // The first run is long enough to meet a die that stumbles now and then.
            Phase::Rolling => {
                let run = if score == Some(0) { 300 } else { 7 };
                waiting.extend(die::each_face(table, &position, run)?);
            }
            Phase::Choosing => {
                for answer in [ADD, PASS] {
                    waiting.extend(table.steer(&position, |table| table.press(answer))?);
                }
            }
            _ => {}
        }
        positions.push(position);
    }
    Ok(positions)
}

pub(super) fn roll_for(table: &mut Table, longer: u64) -> Play {
    table.switches(1)?;
    table.wait(longer)?;
    table.switches(0)
}

/// Rolls any face that waits for an answer.
fn unforced_roll(table: &mut Table, idle: &Position) -> Result<Option<Position>> {
    for delay in die::delays(table, 6) {
        let landed = table.steer(idle, |table| roll_for(table, delay))?;
        if landed.as_ref().is_some_and(|it| it.judge.phase() == Phase::Choosing) {
            return Ok(landed);
        }
    }
    Ok(None)
}

/// Passes until the turn count has stopped, and reads it on the display each time.
pub(super) fn count_turns(table: &mut Table, start: &Position) -> Result<()> {
    let mut idle = start.clone();
    for _ in 0..TURN_LEDS + 3 {
        let Some(choosing) = unforced_roll(table, &idle)? else { return Ok(()) };
        let Some(passed) = table.steer(&choosing, |table| table.press(PASS))? else {
            return Ok(());
        };
        table.steer(&passed, |table| table.press(TURNS))?;
        idle = passed;
    }
    table.holds(rule::TURN_COUNT);
    table.test(rule::RESET, &idle, |table| table.reset().and_then(|()| roll(table)))
}

/// Makes the next move. What a wrong move or a wait has done may show only then.
fn go_on(table: &mut Table) -> Play {
    match table.judge.phase() {
        Phase::Choosing => table.press(ADD),
        Phase::Rolling => table.switches(0),
        _ => roll(table),
    }
}

/// Tries all that should, and should not, happen next.
pub(super) fn test_rules(table: &mut Table, from: &Position) -> Result<()> {
    let (phase, switches) = (from.judge.phase(), from.judge.contacts.switches);
    if phase.is_over() {
        table.test(rule::GAME_OVER, from, |table| {
            [ADD, PASS].into_iter().try_for_each(|it| table.press(it))?;
            roll(table)?;
            [PASS, ADD].into_iter().try_for_each(|it| table.press(it))
        })?;
    }
    if phase == Phase::Choosing {
        table.test(rule::WAITING, from, |table| roll(table).and_then(|()| go_on(table)))?;
        table.test(rule::BOTH_ANSWERS, from, |table| {
            table.press(ADD | PASS)?;
            go_on(table)
        })?;
    }
    for answer in [ADD, PASS] {
        if phase == Phase::Choosing && !table.is_broken(rule::WAITING) {
            // After an answer that ends the game, the fault would be a roll that does start.
            let is_last = from.judge.state().after(answer, 1)[0].phase().is_over();
            table.test(if is_last { rule::GAME_OVER } else { rule::NEXT_ROLL }, from, |table| {
                table.switches(1)?;
                table.press(answer)?;
                table.switches(0)
            })?;
        }
        if phase == Phase::Choosing {
            table.test(rule::ONE_PRESS, from, |table| {
                table.buttons(answer)?;
                roll(table)?;
                table.buttons(0)?;
                go_on(table)
            })?;
        } else if !phase.is_over() {
            table.test(rule::STRAY_ANSWERS, from, |table| {
                table.press(answer)?;
                go_on(table)?;
                if table.judge.phase() == Phase::Choosing { go_on(table) } else { Ok(()) }
            })?;
        }
    }
    table.test(rule::SHOW_TURNS, from, |table| {
        table.buttons(TURNS)?;
        // The turn count hides the score, so a wrong one would be blamed on this rule too.
        if phase == Phase::Choosing && !table.is_broken(rule::ADD) {
            go_on(table)?;
        }
        table.buttons(0)
    })?;
    table.test(rule::SPARE_CONTACTS, from, |table| {
        table.go(at(SPARE, switches | 0xFE))?;
        table.go(at(0, switches))
    })?;
    if switches != 0 {
        table.test(rule::RESET, from, Table::reset)?;
    }
    let is_resets_fault = switches == 0 || table.is_broken(rule::RESET);
    let rule = if is_resets_fault { rule::RESET } else { rule::NEXT_ROLL };
    table.test(rule, from, |table| table.reset().and_then(|()| go_on(table)))
}

/// Bounce, glitches and long presses, which are tried once in each phase.
pub(super) fn test_contacts(table: &mut Table, from: &Position) -> Result<()> {
    let (phase, switches) = (from.judge.phase(), from.judge.contacts.switches);
    if phase == Phase::Idle {
        contacts::bounce(table, from, at(0, 1))?;
    }
    if matches!(phase, Phase::Idle | Phase::Rolling) {
        contacts::glitch(table, from, at(0, switches ^ 1))?;
    }
    for answer in [ADD, PASS].into_iter().filter(|_| phase == Phase::Choosing) {
        contacts::bounce(table, from, at(answer, 0))?;
        contacts::glitch(table, from, at(answer, 0))?;
        // Two faces, since the forced one would hide a press that counts again.
        for delay in 0..2 {
            let roll_and_release = |table: &mut Table| {
                roll_for(table, delay)?;
                table.watch(1000)?;
                table.buttons(0)
            };
            table.test(rule::ONE_PRESS, from, |table| {
                table.buttons(answer)?;
                roll_and_release(table)
            })?;
            table.test(rule::HELD_THROUGH_RESET, from, |table| {
                table.buttons(answer)?;
                table.reset()?;
                roll_and_release(table)
            })?;
        }
    }
    Ok(())
}

/// Leaves the game alone, and then with each button that matters held down.
pub(super) fn test_long_waits(table: &mut Table, from: &Position) -> Result<()> {
    let keeps_it_so = match from.judge.phase() {
        Phase::Idle | Phase::Rolling => rule::ROLL,
        Phase::Choosing => rule::WAITING,
        _ => rule::GAME_OVER,
    };
    table.test(keeps_it_so, from, |table| table.hold(go_on))?;
    // A game that forgets by itself would break these too.
    if keeps_it_so != rule::WAITING || table.is_broken(rule::WAITING) {
        return Ok(());
    }
    let release = |table: &mut Table| table.buttons(0).and_then(|()| go_on(table));
    table.test(rule::SHOW_TURNS, from, |table| {
        table.buttons(TURNS)?;
        table.hold(release)
    })?;
    for answer in [ADD, PASS] {
        let Some(answered) = table.steer(from, |table| table.buttons(answer))? else { continue };
        // With the button still down, a press that counts again would answer this face.
        if !table.is_broken(rule::ONE_PRESS)
            && let Some(choosing) = unforced_roll(table, &answered)?
        {
            table.test(rule::ONE_PRESS, &choosing, |table| table.hold(release))?;
        }
    }
    Ok(())
}
