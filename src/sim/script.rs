//! Scripts: one move or expectation a line. See `docs/scripts.md`.

mod checks;
mod exact;
mod parse;
mod player;
pub(crate) mod values;

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use self::checks::Check;
use self::parse::parse_step;
use self::player::Player;
use super::VirtualPanel;
use super::action::{Action, Hand};
use crate::hardware::Frequency;
use crate::source::Source;
use crate::{Design, Error, Result};

#[derive(Clone, Debug)]
enum Step {
    Act(Action),
    Wait(Duration),
    Check(Check),
    Type(Vec<u8>),
    Pins(String, u16),
    Random(Vec<u16>),
    Clock(Frequency),
    Mark,
    Rewind,
}

/// A script whose every line has been checked.
///
/// ```
/// use gatecade::{Design, hardware::Frequency, sim::{Script, VirtualPanel}};
///
/// let script = Script::parse("start", "press 1\nexpect display \"1111\"")?;
/// script.play(&mut VirtualPanel::new(&Design::load("crack-the-code", Frequency::MIN)?, 0)?)?;
/// # Ok::<(), gatecade::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Script {
    source: Source,
    steps: Vec<(Step, Range<usize>)>,
}

impl Script {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Source::read(path.as_ref())?)
    }

    /// Reads text, which messages call `name`.
    pub fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Self> {
        Self::new(Source::decode(name, text.as_ref())?)
    }

    fn new(source: Source) -> Result<Self> {
        let (mut steps, mut offset) = (Vec::new(), 0);
        for line in source.text.split_inclusive('\n') {
            let whole = values::without_comment(line);
            let code = whole.trim_start_matches('\u{FEFF}');
            let start = offset + whole.len() - code.trim_start().len();
            let at = start..start + code.trim().len();
            offset += line.len();
            if !at.is_empty() {
                let parsed = exact::parse(code.trim(), &steps)
                    .unwrap_or_else(|| parse_step(code.trim()).map(|step| vec![step]))
                    .map_err(|(what, help)| source.error(at.clone(), &what, &help))?;
                steps.extend(parsed.into_iter().map(|step| (step, at.clone())));
            }
        }
        let script = Self { source, steps };
        let is_other = |step: &Step| matches!(step, Step::Clock(it) if Some(*it) != script.clock());
        match script.steps.iter().find(|step| is_other(&step.0)) {
            Some((_, at)) => {
                let help = "a script runs at one clock; keep one of the lines";
                Err(script.source.error(at.clone(), "a second clock", help).into())
            }
            None => Ok(script),
        }
    }

    /// The clock that the script was written for, if it has a `clock` line.
    pub fn clock(&self) -> Option<Frequency> {
        self.steps
            .iter()
            .find_map(|step| if let Step::Clock(it) = step.0 { Some(it) } else { None })
    }

    /// The script without its `clock` line, to be played at any clock.
    pub fn at_any_clock(mut self) -> Self {
        self.steps.retain(|step| !matches!(step.0, Step::Clock(_)));
        self
    }

    /// `design` as the script needs it: with `RANDOM` fixed, if it has `random` lines.
    pub fn prepare(&self, design: &Design) -> Result<Design> {
        let draws = self.draws();
        if draws.is_empty() { Ok(design.clone()) } else { design.drawing(&draws) }
    }

    fn draws(&self) -> Vec<u16> {
        let lists = self.steps.iter().filter_map(|step| match &step.0 {
            Step::Random(draws) => Some(draws),
            _ => None,
        });
        lists.flatten().copied().collect()
    }

    /// Plays every step. It stops at the first failed expectation, and names its line.
    ///
    /// A stack fault fails it too, unless the script expects what the display then shows.
    /// If its `clock` line is not the panel's clock, no step is played.
    pub fn play(&self, panel: &mut VirtualPanel) -> Result<()> {
        let clock = panel.clock();
        for (step, at) in &self.steps {
            if let Step::Clock(named) = *step
                && named != clock
            {
                let what = format!("the script is for {named}, but the design runs at {clock}");
                let help = "make the design for `Script::clock`, or play `Script::at_any_clock`";
                return Err(self.source.error(at.clone(), &what, help).into());
            }
        }
        let mut player = Player::new(panel, &self.draws());
        for (step, at) in &self.steps {
            player.play(step).map_err(|error| match error {
                Error::Request(text) => {
                    let (what, help) =
                        text.split_once('\n').unwrap_or((&text, "see docs/scripts.md"));
                    self.source.error(at.clone(), what, help).into()
                }
                other => other,
            })?;
        }
        player.check_fault()
    }

    pub(crate) fn expectations(&self) -> usize {
        self.steps.iter().filter(|(step, _)| matches!(step, Step::Check(_))).count()
    }

    /// About how many cycles it takes.
    pub(crate) fn length(&self, clock: Frequency) -> u64 {
        let mut hand = Hand::new(clock, 0, 0);
        for (step, _) in &self.steps {
            match *step {
                Step::Act(action) => hand.plan(0, action),
                Step::Type(ref text) => {
                    text.iter().for_each(|&byte| hand.plan(0, Action::Type(byte)))
                }
                Step::Pins(_, levels) => hand.plan(0, Action::Pins(0, levels)),
                Step::Wait(time) => hand.plan(0, Action::Wait(clock.cycles(time))),
                _ => {}
            }
            hand.flips.clear();
        }
        hand.free_at
    }
}
