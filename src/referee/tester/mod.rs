//! The design in front of the referee: positions to go back to, trials, and what they found.
//!
//! Every move goes into a [`Log`], and going back restores the log with the design. So the log is
//! always the straight way from power-up to here, and as a script it repeats every cycle.

mod holding;
mod moves;

use std::collections::{BTreeMap, BTreeSet};

pub use self::moves::PATIENCE_MS;
use super::judge::Judge;
use super::log::Log;
use super::model::Slips;
use super::rule::{self, Rule};
use super::{Rules, Verdict};
use crate::design::panel::{DIGITS, LEDS};
use crate::hardware::Frequency;
use crate::sim::{ANSWER, Engine, Moment, VirtualPanel};
use crate::{Board, Design, Error, Result};

/// Why a trial ended early.
pub enum Stop {
    /// The panel has left the rules, so nothing more can be learnt down this path.
    Astray,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type Play = Result<(), Stop>;

/// A point in a game, to start trials from.
#[derive(Clone)]
pub struct Position {
    moment: Moment,
    pub judge: Judge,
    log: Log,
    rule: Rule,
}

/// How a rule was broken.
pub struct Finding {
    pub wanted: String,
    pub shown: String,
    /// The script's last line, which fails.
    pub expectation: String,
}

pub struct Tester {
    pub rules: Rules,
    pub clock: Frequency,
    pub panel: VirtualPanel,
    pub judge: Judge,
    pub log: Log,
    /// The cycles that each move is given. A slow design gets more, once that is on record.
    pace: u64,
    /// The rule on trial, unless each move answers to its own.
    on_trial: Option<Rule>,
    /// The rule that the last move came under.
    last_rule: Rule,
    /// Set once the display has had a slip. From then on its slips are overlooked.
    slips: Option<Slips>,
    held: BTreeSet<Rule>,
    broken: BTreeMap<Rule, (Log, Finding)>,
    /// Once one of these is broken, no more is tried.
    fatal_rules: Vec<Rule>,
}

impl Tester {
    pub fn new(
        design: &Design,
        board: Option<&Board>,
        rules: Rules,
        fatal_rules: Vec<Rule>,
    ) -> Result<Self> {
        let mut panel = VirtualPanel::unpowered(design, board, Engine::Compiled, 0)?;
        panel.forgive_ghosting();
        let (front, clock) = (panel.front(), panel.rate());
        if front.digits.len() < DIGITS.width || front.leds.len() < LEDS.width {
            let what = format!("{} has too few digits or LEDs for the game", front.name());
            return Err(Error::refused(what, "it needs four digits and eight LEDs"));
        }
        Ok(Self {
            rules,
            clock,
            panel: panel.power_up()?,
            judge: Judge::new(rules),
            log: Log::default(),
            pace: clock.cycles(ANSWER),
            on_trial: None,
            last_rule: rule::RESET,
            slips: None,
            held: BTreeSet::new(),
            broken: BTreeMap::new(),
            fatal_rules,
        })
    }

    pub fn position(&self) -> Result<Position> {
        let (judge, log) = (self.judge.clone(), self.log.clone());
        Ok(Position { moment: self.panel.moment()?, judge, log, rule: self.last_rule })
    }

    pub fn resume(&mut self, from: &Position) {
        self.panel.rewind(&from.moment);
        (self.judge, self.log, self.last_rule) = (from.judge.clone(), from.log.clone(), from.rule);
    }

    /// Makes plain moves, each under its own rule. Returns where they led, if the rules held.
    pub fn steer(
        &mut self,
        from: &Position,
        moves: impl FnOnce(&mut Self) -> Play,
    ) -> Result<Option<Position>> {
        self.attempt(None, from, moves)?.then(|| self.position()).transpose()
    }

    /// Puts one rule to a test, unless it is broken already.
    pub fn test(
        &mut self,
        rule: Rule,
        from: &Position,
        moves: impl FnOnce(&mut Self) -> Play,
    ) -> Result<()> {
        if !self.is_broken(rule) && self.attempt(Some(rule), from, moves)? {
            self.holds(rule);
        }
        Ok(())
    }

    fn attempt(
        &mut self,
        rule: Option<Rule>,
        from: &Position,
        moves: impl FnOnce(&mut Self) -> Play,
    ) -> Result<bool> {
        if self.is_done() {
            return Ok(false);
        }
        self.resume(from);
        self.on_trial = rule;
        let has_held = match moves(self) {
            Err(Stop::Failed(error)) => return Err(error),
            played => played.is_ok(),
        };
        match self.panel.ghosting().filter(|_| !self.is_broken(rule::GHOSTING)) {
            Some(flaw) => {
                let (wanted, shown) = ("a display without ghosts".to_owned(), flaw.to_owned());
                let expectation = "expect no ghosting".to_owned();
                self.record(rule::GHOSTING, Finding { wanted, shown, expectation });
            }
            None if has_held => self.holds(rule::GHOSTING),
            None => {}
        }
        Ok(has_held)
    }

    /// Shows that two tries, which start `delays` cycles from `from`, end alike.
    pub fn show_twins(
        &mut self,
        rule: Rule,
        from: &Position,
        delays: [u64; 2],
        moves: impl Fn(&mut Self) -> Play,
        [expectation, wanted]: [&'static str; 2],
        shown: String,
    ) -> Result<()> {
        self.test(rule, from, |tester| {
            tester.log.line("mark");
            tester.wait(delays[0])?;
            moves(tester)?;
            tester.log.line(expectation);
            tester.panel.rewind(&from.moment);
            tester.judge = from.judge.clone();
            tester.log.line("rewind");
            let later = crate::error::counted((delays[1] - delays[0]) as usize, "cycle");
            tester.log.say(&format!("went back to do the same {later} later"));
            tester.wait(delays[1])?;
            moves(tester)?;
            let (wanted, expectation) = (wanted.to_owned(), expectation.to_owned());
            tester.fail(rule, Finding { wanted, shown, expectation })
        })
    }

    /// Keeps a rule's first finding, which has the shortest way to it.
    pub fn record(&mut self, rule: Rule, finding: Finding) {
        self.broken.entry(rule).or_insert_with(|| (self.log.clone(), finding));
    }

    pub fn fail(&mut self, rule: Rule, finding: Finding) -> Play {
        self.record(rule, finding);
        Err(Stop::Astray)
    }

    /// Notes that a rule has come through a test.
    pub fn holds(&mut self, rule: Rule) {
        self.held.insert(rule);
    }

    pub fn is_broken(&self, rule: Rule) -> bool {
        self.broken.contains_key(&rule)
    }

    pub fn is_done(&self) -> bool {
        self.fatal_rules.iter().any(|&rule| self.is_broken(rule))
    }

    /// Whether all that was tried has held, but for finer points and slips of the display.
    pub fn is_clean(&self) -> bool {
        self.broken.keys().all(|&it| it.is_finer_point || it == rule::DISPLAY)
    }

    pub fn verdict(&self, rule: Rule) -> Verdict {
        let (name, says) = (rule.name.to_owned(), rule.says(self.rules));
        let Some((log, Finding { wanted, shown, expectation })) = self.broken.get(&rule) else {
            let passed = self.held.contains(&rule) && !self.is_done();
            let message = match passed {
                true => says,
                false => format!("{says} Not judged, since another rule is broken."),
            };
            return Verdict { name, passed, judged: passed, message, script: None };
        };
        let message = format!("{says}\ndone:   {}\nwanted: {wanted}\nshown:  {shown}", log.story());
        let script = Some(log.script([self.panel.clock(), self.clock], expectation));
        Verdict { name, passed: false, judged: true, message, script }
    }
}
