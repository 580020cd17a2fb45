//! Reads the steps for experiments: clean moves at exact cycles, and two tries from one state.

use std::ops::Range;

use super::Step;
use super::checks::Check;
use super::parse::{Refusal, odd_in, wait};
use super::values::byte;
use crate::sim::{Action, Port};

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
        ["set", ref rest @ ..] => set(rest).ok_or(
            "write `set switches 01`, `set buttons 1 4`, `set buttons none` or `set reset on`, \
             and perhaps `for 40ms`",
        ),
        _ => return None,
    };
    let help = |help: &str| odd_in(line).unwrap_or_else(|| help.to_owned());
    Some(steps.map_err(|advice| (format!("cannot read `{line}`"), help(advice))))
}

fn set(words: &[&str]) -> Option<Vec<Step>> {
    let (what, time) = words.split_at(words.iter().take_while(|&&word| word != "for").count());
    let bit = |word: &&str| Some(1_u8 << ["1", "2", "3", "4"].iter().position(|it| it == word)?);
    let (port, levels) = match what {
        ["reset", "on"] => (Port::Reset, 1),
        ["reset", "off"] => (Port::Reset, 0),
        ["switches", setting] => (Port::Switches, byte(setting)?),
        ["buttons", "none"] => (Port::Buttons, 0),
        ["buttons", down @ ..] if !down.is_empty() => {
            (Port::Buttons, down.iter().try_fold(0, |levels, word| Some(levels | bit(word)?))?)
        }
        _ => return None,
    };
    let pause = if time.is_empty() { None } else { Some(wait(&time[1..].join(" "))?) };
    Some([Step::Act(Action::Set(port, levels))].into_iter().chain(pause).collect())
}
