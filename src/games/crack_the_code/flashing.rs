//! The flashing at the end of Crack the Code.

use super::rules::{DARK, NEW_GAME, text};
use super::trials::game;
use crate::Result;
use crate::referee::model::{Text, spelt};
use crate::referee::rule;
use crate::referee::tester::{Finding, Play, Position, Stop, Tester};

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
pub fn test(tester: &mut Tester, over: &Position) -> Result<()> {
    tester.test(rule::FLASHING, over, one_round)?;
    for delay in (0..2400).step_by(110) {
        tester.test(rule::NEW_GAME, over, |tester| {
            tester.wait(tester.millis(delay))?;
            tester.switches(NEW_GAME)
        })?;
    }
    Ok(())
}

/// Watches a whole round of the flashing, from whatever step it is at.
pub fn one_round(tester: &mut Tester) -> Play {
    let start = tester.position()?;
    let steps = watch(tester)?;
    tester.resume(&start);
    tester.log.say("watched");
    judge(tester, &steps)
}

fn watch(tester: &mut Tester) -> Result<Vec<Step>, Stop> {
    let (texts, mut steps) = (tester.judge.state().displays(0), Vec::<Step>::new());
    for now in (0..WATCH_MS).step_by(GLANCE_MS as usize) {
        tester.look()?;
        match (texts.iter().find(|&&text| tester.shown().reads(text)), steps.last_mut()) {
            (Some(&text), Some(step)) if step.text == text => step.last = now,
            (Some(&text), _) => steps.push(Step { text, first: now, last: now }),
            (None, _) => {}
        }
        tester.wait(tester.millis(GLANCE_MS))?;
    }
    Ok(steps)
}

/// Starts where the watch did, and goes only as far as the first wrong step.
fn judge(tester: &mut Tester, steps: &[Step]) -> Play {
    let game = game(&tester.judge);
    let [code, guess] = [game.code, game.guess].map(text);
    for (index, &Step { text, first, last }) in steps.iter().enumerate() {
        let lasted = format!("\"{}\" for about {} ms", spelt(text), last - first + GLANCE_MS);
        if last - first > LONGEST_MS {
            pass(tester, first)?;
            tester.log.line("expect new display");
            pass(tester, last - first)?;
            let (wanted, expectation) =
                ("a step of at most 0.6 s".into(), "expect new display".into());
            return tester.fail(rule::FLASHING, Finding { wanted, shown: lasted, expectation });
        }
        let due = match &steps[..index] {
            [.., lit] if lit.text != DARK => DARK,
            [.., lit, _] if lit.text == code => guess,
            [.., _, _] => code,
            _ => text,
        };
        if text != due {
            let wanted = format!("\"{}\" as the next step", spelt(due));
            return expect(tester, first, due, wanted, lasted);
        }
        if (1..steps.len() - 1).contains(&index) && last - first < SHORTEST_MS {
            return expect(
                tester,
                last + GLANCE_MS,
                text,
                "a step of 0.2 s or more".into(),
                lasted,
            );
        }
    }
    if steps.len() < 4 {
        let absent = [code, guess, DARK].into_iter().find(|&text| !tester.shown().reads(text));
        let (wanted, shown) = ("whole texts in turn".into(), "a mixture of their digits".into());
        return expect(tester, 0, absent.unwrap_or(DARK), wanted, shown);
    }
    Ok(())
}

/// In the same glances as the watch, which rounded each to whole cycles.
fn pass(tester: &mut Tester, milliseconds: u64) -> Play {
    tester.wait(milliseconds / GLANCE_MS * tester.millis(GLANCE_MS))
}

fn expect(tester: &mut Tester, when: u64, text: Text, wanted: String, shown: String) -> Play {
    pass(tester, when)?;
    let expectation = tester.expect_display(text);
    tester.fail(rule::FLASHING, Finding { wanted, shown, expectation })
}
