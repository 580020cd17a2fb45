//! The referee's hand and eye: moves, the words for them, and the look after each.

use std::time::Duration;

use super::{Finding, Play, Stop, Tester};
use crate::referee::judge::wrong_digits;
use crate::referee::model::{Phase, Sight, Slips, State, Text, spelt};
use crate::referee::{Rules, rule};
use crate::sim::{Action, Contacts};

/// How long an answer is waited for, to tell a slow design from a wrong one.
pub const PATIENCE_MS: u64 = 200;
const RAISED: &str = "raised the roll switch";

impl Tester {
    pub fn micros(&self, time: u64) -> u64 {
        self.clock.cycles(Duration::from_micros(time))
    }

    pub fn millis(&self, time: u64) -> u64 {
        self.micros(1000 * time)
    }

    pub fn pace(&self) -> u64 {
        self.pace
    }

    pub fn contacts(&self) -> Contacts {
        self.judge.contacts
    }

    /// The panel, with the display's slips put right once they are on record.
    pub fn shown(&self) -> Sight {
        let shown = Sight::of(&self.panel);
        self.slips.map_or(shown, |slips| slips.put_right(shown, self.judge.state()))
    }

    pub fn perform(&mut self, action: Action) -> Play {
        self.log.act(action.clone());
        Ok(self.panel.perform(&action)?)
    }

    pub fn wait(&mut self, cycles: u64) -> Play {
        if cycles == 0 { Ok(()) } else { self.perform(Action::Wait(cycles)) }
    }

    /// Moves contacts cleanly and lets time pass, without telling the judge.
    pub fn touch(&mut self, from: Contacts, to: Contacts, cycles: u64) -> Play {
        if from.reset != to.reset {
            self.perform(Action::SetReset(to.reset))?;
        }
        if (from.buttons ^ to.buttons) & 0xF != 0 {
            self.perform(Action::set_buttons(to.buttons & 0xF))?;
        }
        if from.switches != to.switches {
            self.perform(Action::SetSwitches(self.panel.with_panel_switches(to.switches)))?;
        }
        self.wait(cycles)
    }

    /// Moves contacts cleanly, and looks when the answer is due.
    pub fn go(&mut self, to: Contacts) -> Play {
        self.touch(self.contacts(), to, 0)?;
        self.arrive(to, 0, "")
    }

    pub fn buttons(&mut self, buttons: u8) -> Play {
        self.go(Contacts { buttons, ..self.contacts() })
    }

    pub fn switches(&mut self, switches: u8) -> Play {
        self.go(Contacts { switches, ..self.contacts() })
    }

    /// Presses and releases, beside any buttons that are held.
    pub fn press(&mut self, buttons: u8) -> Play {
        let held = self.contacts().buttons;
        self.buttons(held | buttons)?;
        self.buttons(held)
    }

    /// Presses and releases reset, without a look.
    pub fn press_reset(&mut self) -> Play {
        self.perform(Action::Reset)?;
        self.log.say("pressed reset");
        let rest = self.contacts();
        self.judge.follow(Contacts { reset: true, ..rest });
        self.judge.follow(rest);
        self.last_rule = rule::RESET;
        Ok(())
    }

    pub fn reset(&mut self) -> Play {
        self.press_reset()?;
        self.look()
    }

    /// Ends a move to `to` that began `spent` cycles ago, in the given `manner`.
    pub fn arrive(&mut self, to: Contacts, spent: u64, manner: &str) -> Play {
        let (from, before) = (self.contacts(), self.judge.state());
        if from == to {
            return Ok(());
        }
        self.wait(self.pace.saturating_sub(spent))?;
        self.judge.follow(to);
        let slip = self.overlook_slips(Slips::default());
        let (shown, mut seen) = (self.shown(), self.compare());
        let after = seen.err().unwrap_or(self.judge.state());
        self.tell(from, [before, after], shown, manner);
        slip.into_iter().for_each(|finding| self.record(rule::DISPLAY, finding));
        let own_rule = before.rule_for(after, [to.buttons & !from.buttons, to.buttons], shown);
        self.last_rule = own_rule.unwrap_or(self.last_rule);
        if let Err(wanted) = seen
            && own_rule.is_some()
            // A flashing display comes right by itself, when it goes dark.
            && (self.is_fifteen() || !wanted.phase().is_over())
        {
            seen = if self.is_only_late(wanted, shown)? { Ok(()) } else { seen };
        }
        let Err(wanted) = seen else {
            self.held.extend(own_rule.into_iter().chain([rule::SPEED]));
            return Ok(());
        };
        match (self.on_trial, own_rule) {
            // One fault should cost one rule, and not every test that happens to pass its way.
            (Some(_), Some(own)) if self.is_broken(own) => Err(Stop::Astray),
            // With the turn count ignored from now on, the rest of the game can still be judged.
            (None, Some(rule::TURN_COUNT)) => {
                self.record(rule::TURN_COUNT, self.finding(wanted, shown));
                self.look()
            }
            _ => self.fail(self.on_trial.unwrap_or(self.last_rule), self.finding(wanted, shown)),
        }
    }

    /// Judges the panel as it is now.
    pub fn look(&mut self) -> Play {
        self.note_slips(Slips::default());
        let Err(wanted) = self.compare() else { return Ok(()) };
        self.fail(self.on_trial.unwrap_or(self.last_rule), self.finding(wanted, self.shown()))
    }

    /// Touches nothing, and looks again and again.
    pub fn watch(&mut self, milliseconds: u64) -> Play {
        self.log.say("waited");
        // Out of step with any likely scan or blink.
        (0..milliseconds / 7).try_for_each(|_| self.wait(self.millis(7)).and_then(|()| self.look()))
    }

    pub fn compare(&mut self) -> Result<(), State> {
        self.judge.compare(self.shown(), self.is_broken(rule::TURN_COUNT))
    }

    /// If all that is wrong is among `slips`, it costs the rule `display`, and the game goes on.
    pub fn note_slips(&mut self, slips: Slips) {
        if let Some(finding) = self.overlook_slips(slips) {
            self.record(rule::DISPLAY, finding);
        }
    }

    /// The finding, if this is the display's first slip and nothing else is wrong.
    fn overlook_slips(&mut self, slips: Slips) -> Option<Finding> {
        if self.slips.is_some() {
            return None;
        }
        let (wanted, shown) = (self.compare().err()?, self.shown());
        self.slips = Some(slips);
        if self.compare().is_err() {
            self.slips = None;
            return None;
        }
        Some(self.finding(if self.judge.is_sure() { self.judge.state() } else { wanted }, shown))
    }

    /// Waits on for `wanted`. If it comes, that is a finding, and later moves get more time.
    fn is_only_late(&mut self, wanted: State, shown: Sight) -> Result<bool, Stop> {
        let (due, mut finding) = (self.position()?, self.finding(wanted, shown));
        for late in (5..=PATIENCE_MS).step_by(5) {
            self.wait(self.millis(5))?;
            if self.compare().is_ok() {
                finding.shown += &format!("; it was right {late} ms later");
                self.broken.entry(rule::SPEED).or_insert((due.log, finding));
                self.pace = self.millis(PATIENCE_MS).min(2 * (self.pace + self.millis(late)));
                return Ok(true);
            }
        }
        self.resume(&due);
        Ok(false)
    }

    fn is_fifteen(&self) -> bool {
        matches!(self.rules, Rules::Fifteen(_))
    }

    /// The step that checks the rightmost four digits.
    pub fn expect_display(&self, text: Text) -> String {
        format!(
            "expect display \"{:?>digits$}\"",
            spelt(text),
            digits = self.panel.front().digits.len()
        )
    }

    pub fn finding(&self, wanted: State, shown: Sight) -> Finding {
        let texts = wanted.displays(self.contacts().buttons);
        let expectation = match wrong_digits(&texts, shown) {
            0 => {
                // A board's further LEDs are the design's to use as it likes.
                let leds = self.panel.all_leds() & !0xFF | u64::from(wanted.leds());
                format!("expect leds {}", self.panel.spell_leds(leds))
            }
            _ => self.expect_display(texts[0]),
        };
        // The words are for the display as it is, slips and all.
        let shown = Sight::of(&self.panel);
        let has_odd_shape = shown.display().contains('?');
        let [wanted, mut shown] = self.judge.contrast(wanted, shown);
        if has_odd_shape {
            shown += "; ? is no digit's shape: bits 0-6 are segments a-g, and 1 lights one";
        }
        if let Some(fault) = self.panel.fault() {
            shown += &format!("\n{fault}");
        }
        Finding { wanted, shown, expectation }
    }

    /// Puts the move from `from` into words.
    fn tell(&mut self, from: Contacts, [before, after]: [State; 2], shown: Sight, manner: &str) {
        let to = self.contacts();
        let (down, up) = (to.buttons & !from.buttons, from.buttons & !to.buttons);
        let words = match (down, up, from.switches ^ to.switches, after) {
            (1.., ..) => format!("held {}", self.names(down)),
            (_, 1.., ..) if self.log.unsay(&format!("held {}", self.names(up))) => {
                format!("pressed {}", self.names(up))
            }
            (_, 1.., ..) => format!("released {}", self.names(up)),
            (.., 1, State::Fifteen(_)) if to.switches & 1 == 1 => RAISED.to_owned(),
            (.., 1, State::Fifteen(game))
                if before.phase() == Phase::Rolling && shown.has(game.display(0), 0) =>
            {
                let verb = if self.log.unsay(RAISED) { "rolled" } else { "lowered the switch on" };
                format!("{verb} a {}", game.face)
            }
            (.., 1, State::Fifteen(_)) => "lowered the roll switch".to_owned(),
            _ => format!("set the switches to {:02X}", to.switches),
        };
        let is_double = from.buttons != to.buttons && from.switches != to.switches;
        let also = format!(" with the switches at {:02X}", to.switches);
        self.log.say(&(words + if is_double { &also } else { manner }));
    }

    pub fn names(&self, buttons: u8) -> String {
        let name = |bit: u8| match bit {
            0 if self.is_fifteen() => "Add".to_owned(),
            3 if self.is_fifteen() => "Pass".to_owned(),
            _ => format!("button {}", bit + 1),
        };
        Vec::from_iter((0..4).filter(|bit| buttons >> bit & 1 == 1).map(name)).join(" and ")
    }
}
