//! The flashing at the end of Crack the Code.

use super::rules::{DARK, NEW_GAME, text};
use super::trials::game;
use crate::Result;
use crate::referee::model::{Text, spelt};
use crate::referee::rule;
use crate::referee::table::{Finding, Play, Position, Stop, Table};

/// Time for a whole round of the slowest steps, wherever it starts.
const WATCH_MS: u64 = 3700;
const GLANCE_MS: u64 = 5;
/// The rule's 0.2 to 0.6 s, with room for a scan of the display and the eye's afterglow.
const SHORTEST_MS: u64 = 175;
const LONGEST_MS: u64 = 615;

/// A text, and the first and the last millisecond in which it was seen whole.
#[derive(Clone, Copy)]
struct Step {
    text: Text,
    first: u64,
    last: u64,
}

/// `over` is a game that has just ended, and whose code the judge knows.
pub fn test(table: &mut Table, over: &Position) -> Result<()> {
    table.test(rule::FLASHING, over, one_round)?;
    for delay in (0..2400).step_by(110) {
        table.test(rule::NEW_GAME, over, |table| {
            table.wait(table.millis(delay))?;
            table.switches(NEW_GAME)
        })?;
    }
    Ok(())
}

/// Watches a whole round of the flashing, from whatever step it is at.
pub fn one_round(table: &mut Table) -> Play {
    let start = table.position()?;
    let steps = watch(table)?;
    table.resume(&start);
    table.log.say("watched");
    judge(table, &steps)
}

fn watch(table: &mut Table) -> Result<Vec<Step>, Stop> {
    let (texts, mut steps) = (table.judge.state().displays(0), Vec::<Step>::new());
    for now in (0..WATCH_MS).step_by(GLANCE_MS as usize) {
        table.look()?;
        match (texts.iter().find(|&&text| table.shown().reads(text)), steps.last_mut()) {
            (Some(&text), Some(step)) if step.text == text => step.last = now,
            (Some(&text), _) => steps.push(Step { text, first: now, last: now }),
            (None, _) => {}
        }
        table.wait(table.millis(GLANCE_MS))?;
    }
    Ok(steps)
}

/// Starts where the watch did, and goes only as far as the first wrong step.
fn judge(table: &mut Table, steps: &[Step]) -> Play {
    let game = game(&table.judge);
    let [code, guess] = [game.code, game.guess].map(text);
    for (index, &Step { text, first, last }) in steps.iter().enumerate() {
        let lasted = format!("\"{}\" for about {} ms", spelt(text), last - first + GLANCE_MS);
        if last - first > LONGEST_MS {
            pass(table, first)?;
            table.log.line("expect new display");
            pass(table, last - first)?;
            let (wanted, expectation) =
                ("a step of at most 0.6 s".into(), "expect new display".into());
            return table.fail(rule::FLASHING, Finding { wanted, shown: lasted, expectation });
        }
        let due = match &steps[..index] {
            [.., lit] if lit.text != DARK => DARK,
            [.., lit, _] if lit.text == code => guess,
            [.., _, _] => code,
            _ => text,
        };
        if text != due {
            let wanted = format!("\"{}\" as the next step", spelt(due));
            return expect(table, first, due, wanted, lasted);
        }
        if (1..steps.len() - 1).contains(&index) && last - first < SHORTEST_MS {
            return expect(table, last + GLANCE_MS, text, "a step of 0.2 s or more".into(), lasted);
        }
    }
    if steps.len() < 4 {
        let absent = [code, guess, DARK].into_iter().find(|&text| !table.shown().reads(text));
        let (wanted, shown) = ("whole texts in turn".into(), "a mixture of their digits".into());
        return expect(table, 0, absent.unwrap_or(DARK), wanted, shown);
    }
    Ok(())
}

/// In the same glances as the watch, which rounded each to whole cycles.
fn pass(table: &mut Table, milliseconds: u64) -> Play {
    table.wait(milliseconds / GLANCE_MS * table.millis(GLANCE_MS))
}

fn expect(table: &mut Table, when: u64, text: Text, wanted: String, shown: String) -> Play {
    pass(table, when)?;
    let expectation = table.expect_display(text);
    table.fail(rule::FLASHING, Finding { wanted, shown, expectation })
}
