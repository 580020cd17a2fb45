//! Reads one line of a script.

use std::time::Duration;

use super::Step;
use super::checks::{Check, SUBJECTS};
use super::values::{HEX_BITS, Hex, NAME_AND_LEVELS, QUOTED_TEXT, hex, quoted};
use crate::error::nearest;
use crate::hardware::Frequency;
use crate::hardware::panel::glyphs::POINT;
use crate::parts::{Key, shapes};
use crate::sim::{Action, Button};
use crate::source::{is_odd, odd_character};
use crate::whyp::parse_cell;

const VERBS: &[&str] = &[
    "press", "hold", "release", "switches", "reset", "wait", "expect", "seed", "clock", "set",
    "mark", "rewind", "type", "pins", "random", "key", "baud", "board",
];
/// As typed, and as a word processor changes them.
const QUOTES: [char; 6] = ['"', '\'', '\u{201C}', '\u{201D}', '\u{2018}', '\u{2019}'];
const BUTTON: &str = "one button, by its number from 1 or its name on the board";
const KEY: &str = "a key of a US keyboard, such as A, 7, space, enter, escape, left or F1";
/// A script types a byte every 40 ms.
const SLOWEST_BAUD: u32 = 300;
/// No board has more.
const MOST_DIGITS: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// What is wrong, and the remedy.
pub(super) type Refusal = (String, String);

fn split_word(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_lowercase(), rest.trim())
}

pub(super) fn parse_step(line: &str) -> Result<Step, Refusal> {
    let (verb, rest) = split_word(line);
    let (subject, value) = split_word(rest);
    let button = || button(rest);
    let key =
        |name: &str, make: fn(Key) -> Action| (Key::named(name).map(make).map(Step::Act), KEY);
    let (step, wanted) = match (verb.as_str(), subject.as_str()) {
        ("key", _) => key(rest, Action::Key),
        ("hold", "key") if !value.is_empty() => key(value, |key| Action::SetKey(key, true)),
        ("release", "key") if !value.is_empty() => key(value, |key| Action::SetKey(key, false)),
        ("baud", _) => {
            let baud = rest.parse().ok().filter(|baud| *baud >= SLOWEST_BAUD);
            (baud.map(Action::Baud).map(Step::Act), "a whole number from 300 up, such as 9600")
        }
        ("press", _) => (button().map(Action::Press).map(Step::Act), BUTTON),
        ("hold", _) => (button().map(Action::Hold).map(Step::Act), BUTTON),
        ("release", _) => (button().map(Action::Release).map(Step::Act), BUTTON),
        ("switches", _) => {
            (Hex::parse(rest).map(|hex| Step::Switches(hex, Action::Switches)), HEX_BITS)
        }
        ("reset", _) => (rest.is_empty().then_some(Step::Act(Action::Reset)), "nothing after it"),
        ("seed", _) => (rest.parse().ok().map(Action::Seed).map(Step::Act), "a whole number"),
        ("clock", _) => {
            (rest.parse().ok().map(Step::Clock), "a rate of 25 kHz to 250 MHz, such as 4MHz")
        }
        ("board", _) => (
            rest.eq_ignore_ascii_case("none").then_some(Step::NoBoard),
            "`none`; `--board` names a board",
        ),
        ("wait", _) => {
            (wait(rest), "a time of up to an hour, such as 50ms, 1.5s, 20us or 7 cycles")
        }
        ("expect", _) => return expectation(line, &subject, value),
        ("type", _) => (quoted(rest).map(Step::Type), QUOTED_TEXT),
        ("pins", _) => (
            hex(value, 4).map(|levels| Step::Act(Action::Pins(subject.as_str().into(), levels))),
            NAME_AND_LEVELS,
        ),
        ("random", _) => {
            let draws: Option<Vec<u16>> = rest.split_whitespace().map(parse_cell).collect();
            (
                draws.filter(|it| !it.is_empty()).map(Step::Random),
                "the numbers that `RANDOM` is to give",
            )
        }
        _ => {
            let steps = VERBS.join(", ");
            let help =
                odd_in(&verb).unwrap_or_else(|| match nearest(&verb, VERBS.iter().copied()) {
                    Some(guess) => format!("did you mean `{guess}`? The steps are {steps}"),
                    None => format!("the steps are {steps}"),
                });
            return Err((format!("unknown step `{verb}`"), help));
        }
    };
    step.ok_or_else(|| refusal(line, &verb, wanted))
}

pub(super) fn button(word: &str) -> Option<Button> {
    let is_name = word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_graphic());
    if is_name {
        Some(Button::Named(word.into()))
    } else {
        word.parse().ok().filter(|&it| it > 0).map(Button::Number)
    }
}

fn expectation(line: &str, subject: &str, value: &str) -> Result<Step, Refusal> {
    let Some((_, wanted)) = SUBJECTS.iter().find(|it| it.0 == subject) else {
        let [others @ .., last] = SUBJECTS.map(|it| format!("`{}`", it.0));
        let wanted = format!("{} or {last}, and then the value", others.join(", "));
        return Err(refusal(line, "expect", &wanted));
    };
    let check = match subject {
        "display" => display(value).map_err(|help| (format!("cannot read `{line}`"), help))?,
        _ => Check::parse(subject, value),
    };
    check.map(Step::Check).ok_or_else(|| refusal(line, &format!("expect {subject}"), wanted))
}

/// For a `line` whose `step` is not followed by what is `wanted`.
fn refusal(line: &str, step: &str, wanted: &str) -> Refusal {
    let help = odd_in(line).unwrap_or_else(|| format!("`{step}` takes {wanted}"));
    (format!("cannot read `{line}`"), help)
}

/// Advice on a character that no step takes.
pub(super) fn odd_in(text: &str) -> Option<String> {
    let is_taken =
        |c: char| c.is_whitespace() || QUOTES.contains(&c) || "\u{B5}\u{3BC}".contains(c);
    text.chars().find(|&c| is_odd(c) && !is_taken(c)).map(odd_character)
}

pub(super) fn wait(text: &str) -> Option<Step> {
    let lower = text.to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic)?);
    let seconds = match unit {
        "cycle" | "cycles" => {
            let cycles = number.trim().parse().ok()?;
            return (cycles <= Frequency::MAX.cycles(LONGEST_WAIT))
                .then_some(Step::Act(Action::Wait(cycles)));
        }
        "s" => 1.0,
        "ms" => 1e-3,
        "us" | "\u{B5}s" | "\u{3BC}s" => 1e-6,
        _ => return None,
    };
    let time = Duration::try_from_secs_f64(number.trim().parse::<f64>().ok()? * seconds).ok()?;
    (time <= LONGEST_WAIT).then_some(Step::Wait(time))
}

/// The error is for a letter that no digit can show.
fn display(value: &str) -> Result<Option<Check>, String> {
    let text = value.trim_matches(QUOTES).replace('\u{A0}', " ");
    let mut digits: Vec<Vec<u8>> = Vec::new();
    for letter in text.chars() {
        match (letter, shapes::shapes_of(letter), digits.last_mut()) {
            ('?', ..) => digits.push(Vec::new()),
            ('.', _, Some(digit)) => digit.iter_mut().for_each(|shape| *shape |= POINT),
            (_, drawn, _) if !drawn.is_empty() => digits.push(drawn),
            _ if letter == '.' || QUOTES.contains(&letter) => return Ok(None),
            _ if !letter.is_ascii_graphic() => return Err(odd_character(letter)),
            _ => {
                let drawn = ('!'..='~').filter(|c| !c.is_ascii_lowercase());
                let drawn = String::from_iter(drawn.filter(|&c| !shapes::shapes_of(c).is_empty()));
                return Err(format!(
                    "seven segments have no shape for `{letter}`; write `?` for it, or one of {drawn}"
                ));
            }
        }
    }
    Ok((1..=MOST_DIGITS).contains(&digits.len()).then_some(Check::Display(text, digits)))
}
