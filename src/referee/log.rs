//! The moves since power-up, which can be told as a story or written as a script.

use std::rc::Rc;
use std::time::Duration;

use crate::hardware::Frequency;
use crate::sim::Action;

/// A longer story is told from its end.
const MOST_DEEDS: usize = 12;

#[derive(Clone)]
enum Step {
    Act(Action),
    /// A script's line that moves nothing.
    Line(&'static str),
}

#[derive(Clone)]
struct Entry {
    step: Step,
    /// The cycles that pass after it.
    pause: u64,
    words: Option<Rc<str>>,
}

#[derive(Clone, Default)]
pub struct Log(Vec<Entry>);

impl Log {
    pub fn act(&mut self, action: Action) {
        match (action, self.0.last_mut()) {
            (Action::Wait(cycles), Some(last)) => last.pause += cycles,
            (action, _) => self.0.push(Entry { step: Step::Act(action), pause: 0, words: None }),
        }
    }

    pub fn line(&mut self, line: &'static str) {
        self.0.push(Entry { step: Step::Line(line), pause: 0, words: None });
    }

    /// Puts the last step into words, after any that it has.
    pub fn say(&mut self, words: &str) {
        if let Some(last) = self.0.last_mut() {
            let longer = last.words.as_ref().map(|earlier| format!("{earlier}, {words}"));
            last.words = Some(longer.as_deref().unwrap_or(words).into());
        }
    }

    /// Takes back the last words that were said, if they are these.
    pub fn unsay(&mut self, words: &str) -> bool {
        let last = self.0.iter_mut().rev().find(|entry| entry.words.is_some());
        last.and_then(|entry| entry.words.take_if(|said| **said == *words)).is_some()
    }

    pub fn story(&self) -> String {
        let deeds = Vec::from_iter(self.0.iter().filter_map(|entry| entry.words.as_deref()));
        match deeds.len().saturating_sub(MOST_DEEDS) {
            _ if deeds.is_empty() => "switched it on".to_owned(),
            0 => deeds.join(", "),
            skipped => format!("... {}", deeds[skipped..].join(", ")),
        }
    }

    /// The script that makes these moves, and ends with `expectation`. Its cycles come at `rate`.
    pub fn script(&self, [clock, rate]: [Frequency; 2], expectation: &str) -> String {
        let mut lines = vec![format!("clock {clock}"), Action::Seed(0).to_string()];
        for Entry { step, pause, words } in &self.0 {
            let time = (*pause > 0).then(|| spelt(*pause, rate));
            let (line, time) = match (step, time) {
                (Step::Act(it), Some(time)) if it.is_clean_move() => {
                    (format!("{it} for {time}"), None)
                }
                (Step::Act(action), time) => (action.to_string(), time),
                (Step::Line(line), time) => (line.to_string(), time),
            };
            lines.push(words.as_ref().map_or(line.clone(), |it| format!("{line:<32} # {it}")));
            lines.extend(time.map(|time| format!("wait {time}")));
        }
        format!("{}\n{expectation}\n", lines.join("\n"))
    }
}

fn spelt(cycles: u64, clock: Frequency) -> String {
    match cycles * 1000 / clock.hertz() {
        // A script takes more than an hour only in cycles.
        ms @ ..=3_600_000 if clock.cycles(Duration::from_millis(ms)) == cycles => format!("{ms}ms"),
        _ => format!("{cycles} cycles"),
    }
}
