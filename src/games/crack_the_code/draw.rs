//! Draws Crack the Code's codes, by starting one and the same game a cycle later each time.

use std::collections::BTreeSet;

use super::rules::{Digits, numbered, text};
use super::trials::{game, guess};
use crate::Result;
use crate::referee::model::{Phase, spelt};
use crate::referee::rule;
use crate::referee::tester::{Play, Position, Tester};

const CODES: usize = 256;
/// True chance leaves a code undrawn after this many once in 35,000 times.
const MOST_DRAWS: usize = 16 * CODES;

/// Guesses until the clues leave one code. A digit that is never right is an 8.
pub fn find_code(tester: &mut Tester) -> Play {
    for digit in [1, 2, 4] {
        if !tester.judge.is_sure() {
            guess(tester, [digit; 4], digit)?;
        }
    }
    Ok(())
}

/// Draws until every code has come, and plays each of the first game's to a win.
pub fn sweep(tester: &mut Tester, idle: &Position, which: &str) -> Result<()> {
    let (mut drawn, mut seen) = (Vec::new(), BTreeSet::new());
    while seen.len() < CODES && !tester.is_broken(rule::FAIR_CODE) {
        if is_hopeless(&drawn, seen.len()) {
            return show_a_repeat(tester, idle, &drawn, which);
        }
        let start = |tester: &mut Tester| {
            tester.wait(drawn.len() as u64)?;
            tester.press(1)?;
            find_code(tester)
        };
        let Some(solved) = tester.steer(idle, start)? else { return Ok(()) };
        tester.holds(rule::CLUES);
        let code = game(&solved.judge).code;
        drawn.push(code);
        let is_new = seen.insert(code);
        if is_new && which == "first" {
            // Each code meets another guess of mixed digits, and each such guess some code.
            let mixed = numbered((seen.len() * 77) as u8);
            tester.steer(&solved, |tester| {
                [mixed, code].into_iter().try_for_each(|goal| match tester.judge.phase() {
                    Phase::Clue => guess(tester, goal, 8),
                    _ => Ok(()),
                })
            })?;
        }
    }
    tester.holds(rule::FAIR_CODE);
    Ok(())
}

/// Whether more draws would be in vain.
pub(crate) fn is_hopeless(drawn: &[Digits], different: usize) -> bool {
    let repeats_after = |period: usize| drawn[period..] == drawn[..drawn.len() - period];
    match drawn.len() {
        // True chance gives about 162 different codes in as many draws, give or take 5.
        CODES => different < CODES / 2,
        MOST_DRAWS => true,
        count => count > CODES && count.is_multiple_of(CODES) && (1..=count / 2).any(repeats_after),
    }
}

fn show_a_repeat(
    tester: &mut Tester,
    idle: &Position,
    drawn: &[Digits],
    which: &str,
) -> Result<()> {
    let mut pairs = (1..drawn.len()).flat_map(|later| (0..later).map(move |it| [it, later]));
    let Some(pair) = pairs.find(|pair| drawn[pair[0]] == drawn[pair[1]]) else { return Ok(()) };
    let (code, different) = (drawn[pair[0]], BTreeSet::from_iter(drawn).len());
    let shown = format!(
        "the code {} again; in the {which} game, presses in {} cycles in a row drew only \
         {different} of the 256 codes",
        spelt(text(code)),
        drawn.len()
    );
    let win = |tester: &mut Tester| tester.press(1).and_then(|()| guess(tester, code, 1));
    let (delays, wish) = (pair.map(|it| it as u64), ["expect new leds", "another code"]);
    tester.show_twins(rule::FAIR_CODE, idle, delays, win, wish, shown)
}
