//! Bounce and glitches, slid along in time so that no way of sampling can miss them by luck.

use crate::Result;
use crate::referee::rule;
use crate::referee::table::{Play, Position, Table};
use crate::sim::{ANSWER, Action, BOUNCE, Button, Contacts};

/// Starts less than a millisecond apart, which cover a sampling period of 30 ms.
fn offsets(table: &Table) -> Vec<u64> {
    (0..34).map(|step| step * table.micros(900)).collect()
}

/// Moves one contact to `to` and back, bouncing both times.
pub fn bounce(table: &mut Table, from: &Position, to: Contacts) -> Result<()> {
    let rest = from.judge.contacts;
    for offset in offsets(table) {
        table.test(rule::BOUNCE, from, |table| {
            table.wait(offset)?;
            [to, rest].into_iter().try_for_each(|to| one_slow_rebound(table, to))
        })?;
    }
    for seed in 1..=12 {
        table.test(rule::BOUNCE, from, |table| {
            table.perform(Action::Seed(seed))?;
            [to, rest].into_iter().try_for_each(|to| chatter(table, to))
        })?;
    }
    Ok(())
}

/// The worst case for a filter that is too quick: each half lasts as long as it can.
fn one_slow_rebound(table: &mut Table, to: Contacts) -> Play {
    let (from, half) = (table.contacts(), (table.clock.cycles(BOUNCE) - 1) / 2);
    table.touch(from, to, half)?;
    table.touch(to, from, half)?;
    table.touch(from, to, 0)?;
    table.arrive(to, 2 * half, " with a bounce")
}

/// The bounce that `sim` and `play` give every move.
fn chatter(table: &mut Table, to: Contacts) -> Play {
    let moving = to.buttons ^ table.contacts().buttons;
    let button = Button::Number(moving.trailing_zeros() as u8 + 1);
    table.perform(match moving {
        0 => Action::Switches(table.panel.with_panel_switches(to.switches)),
        _ if to.buttons & moving != 0 => Action::Hold(button),
        _ => Action::Release(button),
    })?;
    table.arrive(to, table.clock.cycles(ANSWER), " with a bounce")
}

/// Flicks one contact to `to` for just under a millisecond.
pub fn glitch(table: &mut Table, from: &Position, to: Contacts) -> Result<()> {
    let rest = from.judge.contacts;
    let contact = match to.buttons ^ rest.buttons {
        0 => "the roll switch".to_owned(),
        buttons => table.names(buttons),
    };
    for offset in offsets(table) {
        table.test(rule::GLITCHES, from, |table| {
            table.wait(offset)?;
            table.touch(rest, to, table.millis(1) - 1)?;
            table.touch(to, rest, table.clock.cycles(ANSWER))?;
            table.log.say(&format!("flicked {contact} for under 1 ms"));
            table.look()
        })?;
    }
    Ok(())
}
