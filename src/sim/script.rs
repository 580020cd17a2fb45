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
use self::values::Hex;
use super::{ANSWER, Action, VirtualPanel};
use crate::hardware::Frequency;
use crate::source::Source;
use crate::{Design, Error, Result};

#[derive(Clone, Debug)]
enum Step {
    Act(Action),
    Wait(Duration),
    Check(Check),
    Type(Vec<u8>),
    /// A setting, and the action that moves the switches to it.
    Switches(Hex, fn(u64) -> Action),
    Random(Vec<u16>),
    Clock(Frequency),
    /// `board none`
    NoBoard,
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

    /// Whether it says `board none`.
    pub(crate) fn is_for_bare_ports(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.0, Step::NoBoard))
    }

    /// The script without its `clock` line, to be played at any clock.
    pub fn at_any_clock(mut self) -> Self {
        self.steps.retain(|step| !matches!(step.0, Step::Clock(_)));
        self
    }

    /// `design` as the script needs it: with `RANDOM` fixed if it has `random` lines, with its
    /// clocks as plain inputs if it sets one, and with no panel if it says `board none`.
    pub fn prepare(&self, design: &Design) -> Result<Design> {
        let draws = self.draws();
        let design = if draws.is_empty() { design.clone() } else { design.drawing(&draws)? };
        let design = if self.is_for_bare_ports() { design.bare() } else { design };
        let mut prepared = design.clone();
        let is_clock =
            |name: &str| design.find_port(name).is_some_and(|port| design.port(port).is_clock);
        prepared.has_manual_clocks = self
            .steps
            .iter()
            .any(|step| matches!(&step.0, Step::Act(Action::SetPort(name, _)) if is_clock(name)));
        Ok(prepared)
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
    /// If its `clock` line is not the panel's clock, or if a step needs what the panel lacks, no step is played.
    pub fn play(&self, panel: &mut VirtualPanel) -> Result<()> {
        self.suits(panel)?;
        let mut player = Player::new(panel, &self.draws());
        for (step, at) in &self.steps {
            player.play(step).map_err(|error| self.located(error, at))?;
        }
        player.check_fault()
    }

    /// Fails at the first step that cannot be played on `panel`.
    pub(crate) fn suits(&self, panel: &VirtualPanel) -> Result<()> {
        let suits = |step: &Step| match step {
            Step::Clock(named) if *named != panel.clock() => Err(Error::refused(
                format!("the script is for {named}, but the design runs at {}", panel.clock()),
                "make the design for `Script::clock`, or play `Script::at_any_clock`",
            )),
            Step::NoBoard if !panel.front().is_plain => Err(Error::refused(
                format!("the script is for bare ports, and not for {}", panel.front().name()),
                "leave out `--board`; from Rust, make the panel from `Script::prepare`",
            )),
            Step::Act(action) => panel.contacts_of(action).map(drop),
            Step::Switches(hex, action) => {
                panel.contacts_of(&action(0))?;
                check_width(panel, *hex, panel.front().switches.len(), "switches")?;
                panel.contacts_of(&action(hex.value)).map(drop)
            }
            Step::Type(_) => panel.contacts_of(&Action::Type(0)).map(drop),
            Step::Check(check) => check.suits(panel),
            _ => Ok(()),
        };
        self.steps
            .iter()
            .try_for_each(|(step, at)| suits(step).map_err(|error| self.located(error, at)))
    }

    /// A refusal, as a mistake of the step at `at`. Any other error is the design's.
    fn located(&self, error: Error, at: &Range<usize>) -> Error {
        match error {
            Error::Refused { what, help } => self.source.error(at.clone(), &what, &help).into(),
            other => other,
        }
    }

    pub(crate) fn expectations(&self) -> usize {
        self.steps.iter().filter(|(step, _)| matches!(step, Step::Check(_))).count()
    }

    /// About how many cycles it takes.
    pub(crate) fn length(&self, clock: Frequency) -> u64 {
        let answer = clock.cycles(ANSWER);
        let length = |step: &Step| match step {
            Step::Act(Action::Press(_) | Action::Reset | Action::Key(_)) => 2 * answer,
            Step::Act(Action::Hold(_) | Action::Release(_) | Action::Pins(..)) => answer,
            Step::Switches(_, action) if !action(0).is_clean_move() => answer,
            Step::Act(Action::Wait(cycles)) => *cycles,
            Step::Wait(time) => clock.cycles(*time),
            Step::Type(text) => answer * text.len() as u64,
            _ => 0,
        };
        self.steps.iter().fold(0, |sum, step| length(&step.0).saturating_add(sum))
    }
}

/// Fails if `hex` is not written for a row of `count` of `parts`.
fn check_width(panel: &VirtualPanel, hex: Hex, count: usize, parts: &str) -> Result<()> {
    if hex.digits <= Hex::digits_for(count) && hex.value.unbounded_shr(count as u32) == 0 {
        return Ok(());
    }
    let most = format!("{:02X}", crate::netlist::mask(count as u32));
    let what = format!("this is too long for the {count} {parts} of {}", panel.front().name());
    Err(Error::refused(what, format!("write them in hex, from 00 to {most}")))
}
