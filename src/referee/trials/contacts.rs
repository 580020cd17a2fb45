//! Bounce and glitches, slid along in time so that no way of sampling can miss them by luck.

use crate::Result;
use crate::referee::rule;
use crate::referee::tester::{Play, Position, Tester};
use crate::sim::{ANSWER, Action, BOUNCE, Button, Contacts};

/// Starts less than a millisecond apart, which cover a sampling period of 30 ms.
fn offsets(tester: &Tester) -> Vec<u64> {
    (0..34).map(|step| step * tester.micros(900)).collect()
}

/// Moves one contact to `to` and back, bouncing both times.
pub fn bounce(tester: &mut Tester, from: &Position, to: Contacts) -> Result<()> {
    let rest = from.judge.contacts;
    for offset in offsets(tester) {
        tester.test(rule::BOUNCE, from, |tester| {
            tester.wait(offset)?;
            [to, rest].into_iter().try_for_each(|to| one_slow_rebound(tester, to))
        })?;
    }
    for seed in 1..=12 {
        tester.test(rule::BOUNCE, from, |tester| {
            tester.perform(Action::Seed(seed))?;
            [to, rest].into_iter().try_for_each(|to| chatter(tester, to))
        })?;
    }
    Ok(())
}

/// The worst case for a filter that is too quick: each half lasts as long as it can.
fn one_slow_rebound(tester: &mut Tester, to: Contacts) -> Play {
    let (from, half) = (tester.contacts(), (tester.clock.cycles(BOUNCE) - 1) / 2);
    tester.touch(from, to, half)?;
    tester.touch(to, from, half)?;
    tester.touch(from, to, 0)?;
    tester.arrive(to, 2 * half, " with a bounce")
}

/// The bounce that `sim` and `play` give every move.
fn chatter(tester: &mut Tester, to: Contacts) -> Play {
    let moving = to.buttons ^ tester.contacts().buttons;
    let button = Button::Number(moving.trailing_zeros() as u8 + 1);
    tester.perform(match moving {
        0 => Action::Switches(tester.panel.with_panel_switches(to.switches)),
        _ if to.buttons & moving != 0 => Action::Hold(button),
        _ => Action::Release(button),
    })?;
    tester.arrive(to, tester.clock.cycles(ANSWER), " with a bounce")
}

/// Flicks one contact to `to` for just under a millisecond.
pub fn glitch(tester: &mut Tester, from: &Position, to: Contacts) -> Result<()> {
    let rest = from.judge.contacts;
    let contact = match to.buttons ^ rest.buttons {
        0 => "the roll switch".to_owned(),
        buttons => tester.names(buttons),
    };
    for offset in offsets(tester) {
        tester.test(rule::GLITCHES, from, |tester| {
            tester.wait(offset)?;
            tester.touch(rest, to, tester.millis(1) - 1)?;
            tester.touch(to, rest, tester.clock.cycles(ANSWER))?;
            tester.log.say(&format!("flicked {contact} for under 1 ms"));
            tester.look()
        })?;
    }
    Ok(())
}
