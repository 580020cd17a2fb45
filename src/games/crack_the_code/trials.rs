//! The trials of Crack the Code.

use super::rules::{CrackTheCode, Digits, EDITING, NEW_GAME, SUBMITTING, numbered};
use super::{draw, flashing};
use crate::Result;
use crate::referee::model::{Phase, State, contacts as at};
use crate::referee::tester::{Play, Position, Tester};
use crate::referee::trials::{contacts, lowest, one_in_each_phase};
use crate::referee::{Judge, rule};

const BUTTONS: [u8; 4] = [1, 2, 4, 8];

/// Returns the positions that plain moves have reached.
pub fn run(tester: &mut Tester, start: &Position) -> Result<Vec<Position>> {
    let mut positions = vec![start.clone()];
    for button in BUTTONS {
        let begin =
            |tester: &mut Tester| tester.press(button).and_then(|()| tester.switches(EDITING));
        positions.extend(tester.steer(start, begin)?);
    }
    if let Some(editing) = positions.get(1).cloned() {
        test_editing(tester, &editing)?;
        positions.extend(play_to_both_ends(tester, &editing)?);
        draw::sweep(tester, start, "first")?;
    }
    for position in one_in_each_phase(&positions) {
        test_rules(tester, position)?;
        if position.judge.phase().is_over() {
            flashing::test(tester, position)?;
            if let Some(idle) = tester.steer(position, |tester| tester.switches(NEW_GAME))? {
                // Whatever is left of the last game must not change the next.
                if let Some(editing) = tester.steer(&idle, |tester| tester.press(1))? {
                    play_to_both_ends(tester, &editing)?;
                }
                if position.judge.phase() == Phase::Won {
                    draw::sweep(tester, &idle, "second")?;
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
pub fn guess(tester: &mut Tester, goal: Digits, button: u8) -> Play {
    tester.switches(EDITING)?;
    while let wrong @ 1.. = game(&tester.judge).buttons_towards(goal) {
        tester.press(if tester.is_broken(rule::BOTH_DIGITS) { lowest(wrong) } else { wrong })?;
    }
    tester.switches(SUBMITTING)?;
    tester.press(button)
}

/// Takes each digit round, then several at once, and then makes every guess that there is.
pub(crate) fn test_editing(tester: &mut Tester, from: &Position) -> Result<()> {
    for button in BUTTONS {
        tester.steer(from, |tester| (0..5).try_for_each(|_| tester.press(button)))?;
    }
    for buttons in (1..16_u8).filter(|it| it.count_ones() > 1) {
        tester.test(rule::BOTH_DIGITS, from, |tester| {
            (0..4).try_for_each(|_| tester.press(buttons))
        })?;
    }
    // As in a Gray code, one press leads from each guess to a new one.
    let mut presses = (1..256_u32).map(|step| 1 << (step.trailing_zeros() / 2));
    tester.steer(from, |tester| presses.try_for_each(|button| tester.press(button))).map(drop)
}

/// Guesses wrongly until the game is lost, and on the way wins with each try.
pub(crate) fn play_to_both_ends(tester: &mut Tester, editing: &Position) -> Result<Vec<Position>> {
    let Some(solved) = tester.steer(editing, draw::find_code)? else { return Ok(Vec::new()) };
    let code = game(&solved.judge).code;
    let (mut positions, mut now) = (Vec::new(), editing.clone());
    // Back at the game's start, no clue has given the code away, so the judge has to be told.
    now.judge.assume(|state| matches!(state, State::Code(it) if it.code == code));
    let wrong = (0..16_u8).map(|step| numbered(step.wrapping_mul(37))).filter(|&it| it != code);
    for (wrong, button) in wrong.take(8).zip(BUTTONS.into_iter().cycle()) {
        let won = tester.steer(&now, |tester| guess(tester, code, button))?;
        let next = tester.steer(&now, |tester| guess(tester, wrong, button))?;
        positions.extend(won.into_iter().chain(next.clone()));
        let Some(next) = next else { break };
        now = next;
    }
    Ok(positions)
}

/// Makes a few moves. What a wrong move or a wait has done may show only then.
fn go_on(tester: &mut Tester) -> Play {
    (0..3).try_for_each(|_| {
        let advice = tester.judge.advice(false);
        tester.go(at(lowest(advice.buttons), advice.switches))
    })
}

/// Tries all that should, and should not, happen next.
pub(crate) fn test_rules(tester: &mut Tester, from: &Position) -> Result<()> {
    let (phase, switches) = (from.judge.phase(), from.judge.contacts.switches);
    tester.test(rule::RESET, from, |tester| tester.reset().and_then(|()| go_on(tester)))?;
    // Each setting that means something, and each that is one switch away from it.
    let near = |setting: u8| (0..8).map(move |bit| setting ^ 1 << bit).chain([setting]);
    let settings = [NEW_GAME, EDITING, SUBMITTING].into_iter().flat_map(near).chain([0xFF]);
    let is_idle = |&setting: &u8| from.judge.state().after(1, setting) == [from.judge.state()];
    for setting in settings.filter(is_idle) {
        tester.test(rule::STRAY_PRESSES, from, |tester| {
            tester.switches(setting)?;
            BUTTONS.into_iter().try_for_each(|button| tester.press(button))?;
            tester.switches(switches)?;
            go_on(tester)
        })?;
    }
    for button in BUTTONS.into_iter().filter(|_| !phase.is_over()) {
        tester.test(rule::ONE_PRESS, from, |tester| {
            tester.buttons(button)?;
            tester.watch(1000)?;
            [EDITING, SUBMITTING, EDITING].into_iter().try_for_each(|it| tester.switches(it))?;
            tester.buttons(0)
        })?;
        if phase == Phase::Idle {
            tester.test(rule::HELD_THROUGH_RESET, from, |tester| {
                tester.buttons(button)?;
                tester.reset()?;
                tester.buttons(0)
            })?;
        }
        if phase != Phase::Clue {
            contacts::bounce(tester, from, at(button, switches))?;
            contacts::glitch(tester, from, at(button, switches))?;
        }
    }
    Ok(())
}

/// Leaves the game alone, and while the guess is edited also with a button held down.
pub(crate) fn test_long_waits(tester: &mut Tester, from: &Position) -> Result<()> {
    let phase = from.judge.phase();
    let keeps_it_so = match phase {
        Phase::Editing => rule::EDIT,
        Phase::Clue => rule::TRIES,
        Phase::Won => rule::CRACKED,
        Phase::Lost => rule::OUT_OF_TRIES,
        _ => rule::START,
    };
    tester.test(keeps_it_so, from, |tester| {
        tester.hold(|tester| {
            if phase.is_over() && !tester.is_broken(rule::FLASHING) {
                flashing::one_round(tester)?;
            }
            go_on(tester)
        })
    })?;
    if phase == Phase::Editing && !tester.is_broken(rule::EDIT) {
        tester.test(rule::ONE_PRESS, from, |tester| {
            tester.buttons(1)?;
            tester.hold(go_on)
        })?;
    }
    Ok(())
}
