//! The trials of Crack the Code.

use super::rules::{CrackTheCode, Digits, EDITING, NEW_GAME, SUBMITTING, numbered};
use super::{draw, flashing};
use crate::Result;
use crate::referee::model::{Phase, State, contacts as at};
use crate::referee::table::{Play, Position, Table};
use crate::referee::trials::{contacts, lowest, one_in_each_phase};
use crate::referee::{Judge, rule};

const BUTTONS: [u8; 4] = [1, 2, 4, 8];

/// Returns the positions that plain moves have reached.
pub fn run(table: &mut Table, start: &Position) -> Result<Vec<Position>> {
    let mut positions = vec![start.clone()];
    for button in BUTTONS {
        let begin = |table: &mut Table| table.press(button).and_then(|()| table.switches(EDITING));
        positions.extend(table.steer(start, begin)?);
    }
    if let Some(editing) = positions.get(1).cloned() {
        test_editing(table, &editing)?;
        positions.extend(play_to_both_ends(table, &editing)?);
        draw::sweep(table, start, "first")?;
    }
    for position in one_in_each_phase(&positions) {
        test_rules(table, position)?;
        if position.judge.phase().is_over() {
            flashing::test(table, position)?;
            if let Some(idle) = table.steer(position, |table| table.switches(NEW_GAME))? {
                // Whatever is left of the last game must not change the next.
                if let Some(editing) = table.steer(&idle, |table| table.press(1))? {
                    play_to_both_ends(table, &editing)?;
                }
                if position.judge.phase() == Phase::Won {
                    draw::sweep(table, &idle, "second")?;
                }
            }
        }
    }
    Ok(positions)
}

/// One of the games that the judge thinks possible.
pub fn game(judge: &Judge) -> CrackTheCode {
    if let State::Code(game) = judge.state() { game } else { CrackTheCode::IDLE }
}

/// Edits the guess to `goal`, and submits it with `button`.
pub fn guess(table: &mut Table, goal: Digits, button: u8) -> Play {
    table.switches(EDITING)?;
    while let wrong @ 1.. = game(&table.judge).buttons_towards(goal) {
        table.press(if table.is_broken(rule::BOTH_DIGITS) { lowest(wrong) } else { wrong })?;
    }
    table.switches(SUBMITTING)?;
    table.press(button)
}

/// Takes each digit round, then several at once, and then makes every guess that there is.
pub(super) fn test_editing(table: &mut Table, from: &Position) -> Result<()> {
    for button in BUTTONS {
        table.steer(from, |table| (0..5).try_for_each(|_| table.press(button)))?;
    }
    for buttons in (1..16_u8).filter(|it| it.count_ones() > 1) {
        table
            .test(rule::BOTH_DIGITS, from, |table| (0..4).try_for_each(|_| table.press(buttons)))?;
    }
    // As in a Gray code, one press leads from each guess to a new one.
    let mut presses = (1..256_u32).map(|step| 1 << (step.trailing_zeros() / 2));
    table.steer(from, |table| presses.try_for_each(|button| table.press(button))).map(drop)
}

/// Guesses wrongly until the game is lost, and on the way wins with each try.
pub(super) fn play_to_both_ends(table: &mut Table, editing: &Position) -> Result<Vec<Position>> {
    let Some(solved) = table.steer(editing, draw::find_code)? else { return Ok(Vec::new()) };
    let code = game(&solved.judge).code;
    let (mut positions, mut now) = (Vec::new(), editing.clone());
    // Back at the game's start, no clue has given the code away, so the judge has to be told.
    now.judge.assume(|state| matches!(state, State::Code(it) if it.code == code));
    let wrong = (0..16_u8).map(|step| numbered(step.wrapping_mul(37))).filter(|&it| it != code);
    for (wrong, button) in wrong.take(8).zip(BUTTONS.into_iter().cycle()) {
        let won = table.steer(&now, |table| guess(table, code, button))?;
        let next = table.steer(&now, |table| guess(table, wrong, button))?;
        positions.extend(won.into_iter().chain(next.clone()));
        let Some(next) = next else { break };
        now = next;
    }
    Ok(positions)
}

/// Makes a few moves. What a wrong move or a wait has done may show only then.
fn go_on(table: &mut Table) -> Play {
    (0..3).try_for_each(|_| {
        let advice = table.judge.advice(false);
        table.go(at(lowest(advice.buttons), advice.switches))
    })
}

/// Tries all that should, and should not, happen next.
pub(super) fn test_rules(table: &mut Table, from: &Position) -> Result<()> {
    let (phase, switches) = (from.judge.phase(), from.judge.contacts.switches);
    table.test(rule::RESET, from, |table| table.reset().and_then(|()| go_on(table)))?;
    // Each setting that means something, and each that is one switch away from it.
    let near = |setting: u8| (0..8).map(move |bit| setting ^ 1 << bit).chain([setting]);
    let settings = [NEW_GAME, EDITING, SUBMITTING].into_iter().flat_map(near).chain([0xFF]);
    let is_idle = |&setting: &u8| from.judge.state().after(1, setting) == [from.judge.state()];
    for setting in settings.filter(is_idle) {
        table.test(rule::STRAY_PRESSES, from, |table| {
            table.switches(setting)?;
            BUTTONS.into_iter().try_for_each(|button| table.press(button))?;
            table.switches(switches)?;
            go_on(table)
        })?;
    }
    for button in BUTTONS.into_iter().filter(|_| !phase.is_over()) {
        table.test(rule::ONE_PRESS, from, |table| {
            table.buttons(button)?;
            table.watch(1000)?;
            [EDITING, SUBMITTING, EDITING].into_iter().try_for_each(|it| table.switches(it))?;
            table.buttons(0)
        })?;
        if phase == Phase::Idle {
            table.test(rule::HELD_THROUGH_RESET, from, |table| {
                table.buttons(button)?;
                table.reset()?;
                table.buttons(0)
            })?;
        }
        if phase != Phase::Clue {
            contacts::bounce(table, from, at(button, switches))?;
            contacts::glitch(table, from, at(button, switches))?;
        }
    }
    Ok(())
}

/// Leaves the game alone, and while the guess is edited also with a button held down.
pub(super) fn test_long_waits(table: &mut Table, from: &Position) -> Result<()> {
    let phase = from.judge.phase();
    let keeps_it_so = match phase {
        Phase::Editing => rule::EDIT,
        Phase::Clue => rule::TRIES,
        Phase::Won => rule::CRACKED,
        Phase::Lost => rule::OUT_OF_TRIES,
        _ => rule::START,
    };
    table.test(keeps_it_so, from, |table| {
        table.hold(|table| {
            if phase.is_over() && !table.is_broken(rule::FLASHING) {
                flashing::one_round(table)?;
            }
            go_on(table)
        })
    })?;
    if phase == Phase::Editing && !table.is_broken(rule::EDIT) {
        table.test(rule::ONE_PRESS, from, |table| {
            table.buttons(1)?;
            table.hold(go_on)
        })?;
    }
    Ok(())
}
