//! What the referee tries. Each game is first steered everywhere by plain moves, and then each
//! further rule is tested from the positions that were reached.

pub mod contacts;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::model::Slips;
use super::tester::{Play, Position, Stop, Tester};
use super::{Rules, rule};
use crate::Result;
use crate::games::crack_the_code::rules::{EDITING, NEW_GAME, SUBMITTING};
use crate::games::crack_the_code::trials as code;
use crate::games::fifteen::trials as fifteen;
use crate::parts::Ghost;
use crate::sim::Contacts;

pub fn run(tester: &mut Tester) -> Result<()> {
    let powered = tester.position()?;
    let Some(start) = tester.steer(&powered, first_look)? else { return Ok(()) };
    tester.holds(rule::DISPLAY);
    let positions = match tester.rules {
        Rules::Fifteen(_) => fifteen::run(tester, &start)?,
        Rules::CrackTheCode => code::run(tester, &start)?,
    };
    if tester.is_clean() {
        for seed in 0..8 {
            tester.test(rule::WHOLE_GAMES, &start, |tester| wander(tester, seed))?;
        }
    }
    tester.test(rule::POWER_UP, &powered, |tester| {
        tester.look()?;
        (0..4).try_for_each(|_| tester.go(tester.judge.advice(true)))
    })?;
    // These take the longest, so they come last.
    one_in_each_phase(&positions).into_iter().try_for_each(|position| match tester.rules {
        Rules::Fifteen(_) => fifteen::test_long_waits(tester, position),
        Rules::CrackTheCode => code::test_long_waits(tester, position),
    })
}

/// The first of `positions` in each phase.
pub fn one_in_each_phase<'a>(
    positions: impl IntoIterator<Item = &'a Position>,
) -> Vec<&'a Position> {
    let mut firsts = Vec::from_iter(positions);
    firsts.sort_by_key(|position| position.judge.phase());
    firsts.dedup_by_key(|position| position.judge.phase());
    firsts
}

/// Presses reset, and makes sure that the display can be read at all.
fn first_look(tester: &mut Tester) -> Play {
    tester.press_reset()?;
    let start = tester.position()?;
    // A dark digit may be a leading zero that is left out, or the sign of a scan that is stuck.
    if tester.compare().is_err() && lights_the_leftmost_digit(tester, &start)? {
        tester.note_slips(Slips { no_face: tester.shown().segments[0] });
    }
    for _ in 0..40 {
        if let Err(wanted) = tester.compare() {
            let (shown, text) = (tester.shown(), wanted.displays(0)[0]);
            let is_dark = |place: usize| shown.segments[place] == 0 && !shown.has(text, place);
            let mut finding = tester.finding(wanted, shown);
            finding.shown += &if tester.panel.ghost() == Some(Ghost::TwoDigitsLit) {
                "\nSeveral digits are lit at once. A 1 in `digits` lights a digit.".to_owned()
            } else if (0..4).any(is_dark) {
                format!(
                    "\nEach digit must be lit 100 times a second. This was played at {}; \
                     if the design counts on another clock, give it with `--clock`.",
                    tester.clock
                )
            } else if shown.display().contains(['?', '.']) {
                String::new()
            } else {
                return tester.fail(rule::RESET, finding);
            };
            return tester.fail(rule::DISPLAY, finding);
        }
        tester.wait(tester.millis(1))?;
    }
    tester.resume(&start);
    Ok(())
}

/// Whether it does so within a game's first two moves. Then goes back to `start`.
fn lights_the_leftmost_digit(tester: &mut Tester, start: &Position) -> Result<bool, Stop> {
    for _ in 0..2 {
        let to = tester.judge.advice(true);
        tester.touch(tester.contacts(), to, tester.pace())?;
        tester.judge.follow(to);
    }
    let is_lit = tester.shown().segments[0] != 0;
    tester.resume(start);
    Ok(is_lit)
}

/// Plays on through several games, with a senseless move now and then, one contact at a time.
fn wander(tester: &mut Tester, seed: u64) -> Play {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..120 {
        let [choice, pick, hesitation, ..] = random.next_u64().to_le_bytes();
        let (now, advice) = (tester.contacts(), tester.judge.advice(seed.is_multiple_of(2)));
        let switches = match tester.rules {
            Rules::Fifteen(_) => now.switches ^ 1,
            Rules::CrackTheCode => [NEW_GAME, EDITING, SUBMITTING][usize::from(pick % 3)],
        };
        tester.wait(hesitation.into())?;
        match choice % 8 {
            0 => tester.switches(switches)?,
            1 if now.buttons == 0 => tester.buttons(1 << (pick % 4))?,
            2 | 3 if now.buttons == 0 && tester.judge.phase().is_over() => tester.reset()?,
            _ => tester.go(Contacts { buttons: lowest(advice.buttons), ..advice })?,
        }
    }
    Ok(())
}

/// The leftmost of some buttons.
pub fn lowest(buttons: u8) -> u8 {
    buttons & buttons.wrapping_neg()
}

#[cfg(test)]
mod tests;
