//! Reads the steps for experiments: clean moves at exact cycles, and two tries from one state.

use std::ops::Range;

use super::Step;
use super::checks::Check;
use super::parse::{Refusal, button, odd_in, wait};
use super::values::{Hex, number};
use crate::sim::Action;

/// The steps of a line that comes after the steps `earlier`, if it is one of these.
pub(super) fn parse(
    line: &str,
    earlier: &[(Step, Range<usize>)],
) -> Option<Result<Vec<Step>, Refusal>> {
    let lower = line.to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    let is_marked = || earlier.iter().any(|step| matches!(step.0, Step::Mark));
    let only = |step| Ok(vec![step]);
    let steps = match words[..] {
        ["mark"] => only(Step::Mark),
        ["rewind"] if is_marked() => only(Step::Rewind),
        ["rewind"] => Err("`rewind` goes back to a `mark`; put one on an earlier line"),
        ["mark" | "rewind", ..] => Err("this step takes nothing after it"),
        ["expect", "new", "display"] => only(Step::Check(Check::NewDisplay)),
        ["expect", "new", "leds"] => only(Step::Check(Check::NewLeds)),
        ["expect", "new", ..] => Err("`expect new` takes `display` or `leds`, and no value"),
        ["expect", "no", "ghosting"] => only(Step::Check(Check::NoGhosting)),
        ["expect", "no", ..] => Err("did you mean `expect no ghosting`?"),
        ["set", ..] => set(&Vec::from_iter(line.split_whitespace().skip(1))).ok_or(
            "write `set switches 01`, `set buttons 1 4`, `set buttons none`, `set reset on` or \
             `set port a 0x1F`, and perhaps `for 40ms`",
        ),
        _ => return None,
    };
    let help = |help: &str| odd_in(line).unwrap_or_else(|| help.to_owned());
    Some(steps.map_err(|advice| (format!("cannot read `{line}`"), help(advice))))
}

fn set(words: &[&str]) -> Option<Vec<Step>> {
    // A port may be called `for`.
    let length = words
        .iter()
        .skip(2)
        .position(|word| word.eq_ignore_ascii_case("for"))
        .map_or(words.len(), |at| at + 2);
    let ((subject, values), time) = (words[..length].split_first()?, &words[length..]);
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    let step = match (&*subject.to_lowercase(), values) {
        ("reset", [level]) if is(level, "on") || is(level, "off") => {
            Step::Act(Action::SetReset(is(level, "on")))
        }
        ("switches", [setting]) => Step::Switches(Hex::parse(setting)?, Action::SetSwitches),
        ("buttons", [word]) if is(word, "none") => Step::Act(Action::set_buttons(0)),
        ("buttons", [_, ..]) => Step::Act(Action::SetButtons(
            values.iter().map(|it| button(it)).collect::<Option<_>>()?,
        )),
        ("port", &[name, value]) => Step::Act(Action::SetPort(name.into(), number(value)?.into())),
        _ => return None,
    };
    let pause = if time.is_empty() { None } else { Some(wait(&time[1..].join(" "))?) };
    Some([step].into_iter().chain(pause).collect())
}
