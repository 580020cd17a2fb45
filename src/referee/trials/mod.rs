//! What the referee tries. Each game is first steered everywhere by plain moves, and then each
//! further rule is tested from the positions that were reached.

pub mod contacts;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::model::Slips;
use super::table::{Play, Position, Stop, Table};
use super::{Rules, rule};
use crate::Result;
use crate::games::crack_the_code::rules::{EDITING, NEW_GAME, SUBMITTING};
use crate::games::crack_the_code::trials as code;
use crate::games::fifteen::trials as fifteen;
use crate::parts::Ghost;
use crate::sim::Contacts;

pub fn run(table: &mut Table) -> Result<()> {
    let powered = table.position()?;
    let Some(start) = table.steer(&powered, first_look)? else { return Ok(()) };
    table.holds(rule::DISPLAY);
    let positions = match table.rules {
        Rules::Fifteen(_) => fifteen::run(table, &start)?,
        Rules::CrackTheCode => code::run(table, &start)?,
    };
    if table.is_clean() {
        for seed in 0..8 {
            table.test(rule::WHOLE_GAMES, &start, |table| wander(table, seed))?;
        }
    }
    table.test(rule::POWER_UP, &powered, |table| {
        table.look()?;
        (0..4).try_for_each(|_| table.go(table.judge.advice(true)))
    })?;
    // These take the longest, so they come last.
    one_in_each_phase(&positions).into_iter().try_for_each(|position| match table.rules {
        Rules::Fifteen(_) => fifteen::test_long_waits(table, position),
        Rules::CrackTheCode => code::test_long_waits(table, position),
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
fn first_look(table: &mut Table) -> Play {
    table.press_reset()?;
    let start = table.position()?;
    // A dark digit may be a leading zero that is left out, or the sign of a scan that is stuck.
    if table.compare().is_err() && lights_the_leftmost_digit(table, &start)? {
        table.note_slips(Slips { no_face: table.shown().segments[0] });
    }
    for _ in 0..40 {
        if let Err(wanted) = table.compare() {
            let (shown, text) = (table.shown(), wanted.displays(0)[0]);
            let is_dark = |place: usize| shown.segments[place] == 0 && !shown.has(text, place);
            let mut finding = table.finding(wanted, shown);
            finding.shown += &if table.panel.ghost() == Some(Ghost::TwoDigitsLit) {
                "\nSeveral digits are lit at once. A 1 in `digits` lights a digit.".to_owned()
            } else if (0..4).any(is_dark) {
                format!(
                    "\nEach digit must be lit 100 times a second. This was played at {}; \
                     if the design counts on another clock, give it with `--clock`.",
                    table.clock
                )
            } else if shown.display().contains(['?', '.']) {
                String::new()
            } else {
                return table.fail(rule::RESET, finding);
            };
            return table.fail(rule::DISPLAY, finding);
        }
        table.wait(table.millis(1))?;
    }
    table.resume(&start);
    Ok(())
}

/// Whether it does so within a game's first two moves. Then goes back to `start`.
fn lights_the_leftmost_digit(table: &mut Table, start: &Position) -> Result<bool, Stop> {
    for _ in 0..2 {
        let to = table.judge.advice(true);
        table.touch(table.contacts(), to, table.pace())?;
        table.judge.follow(to);
    }
    let is_lit = table.shown().segments[0] != 0;
    table.resume(start);
    Ok(is_lit)
}

/// Plays on through several games, with a senseless move now and then, one contact at a time.
fn wander(table: &mut Table, seed: u64) -> Play {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for _ in 0..120 {
        let [choice, pick, hesitation, ..] = random.next_u64().to_le_bytes();
        let (now, advice) = (table.contacts(), table.judge.advice(seed.is_multiple_of(2)));
        let switches = match table.rules {
            Rules::Fifteen(_) => now.switches ^ 1,
            Rules::CrackTheCode => [NEW_GAME, EDITING, SUBMITTING][usize::from(pick % 3)],
        };
        table.wait(hesitation.into())?;
        match choice % 8 {
            0 => table.switches(switches)?,
            1 if now.buttons == 0 => table.buttons(1 << (pick % 4))?,
            2 | 3 if now.buttons == 0 && table.judge.phase().is_over() => table.reset()?,
            _ => table.go(Contacts { buttons: lowest(advice.buttons), ..advice })?,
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
