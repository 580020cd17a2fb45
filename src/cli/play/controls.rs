//! What each key does.

use std::ops::ControlFlow;
use std::time::Duration;

use ratatui::crossterm::event::KeyCode;

use super::breakpoint::{self, Breakpoint};
use super::devices::Entry;
use super::fitted::Fitted;
use super::machine::{Machine, Mode};
use crate::Result;
use crate::sim::Action;
use crate::sim::guide::{Guide, Move};

/// Long enough to see the die spin.
const FLICK: Duration = Duration::from_millis(200);

pub struct Controls {
    pub guide: Guide,
    pub fitted: Fitted,
    /// The word being typed for a breakpoint.
    pub prompt: Option<String>,
    pub entry: Option<Entry>,
    /// Why the last key did nothing.
    pub complaint: Option<String>,
    /// The switches and the held buttons as they will be when the queue is empty.
    switches: u8,
    latched: u8,
}

impl Controls {
    pub fn new(guide: Guide) -> Self {
        Self {
            guide,
            fitted: Fitted::default(),
            prompt: None,
            entry: None,
            complaint: None,
            switches: 0,
            latched: 0,
        }
    }

    /// Breaks if the key means quit.
    pub fn handle(&mut self, key: KeyCode, machine: &mut Machine) -> Result<ControlFlow<()>> {
        self.complaint = None;
        if let Some(typed) = self.prompt.take() {
            self.edit_prompt(typed, key, machine);
        } else if let Some(entry) = &mut self.entry {
            match entry.handle(key, machine) {
                Ok(true) => {}
                Ok(false) => self.entry = None,
                Err(complaint) => self.complaint = Some(complaint),
            }
        } else if let Some(entry) = Entry::opened_by(key, machine.panel()) {
            self.entry = Some(entry);
        } else if let KeyCode::Char(key) = key {
            match key.to_ascii_lowercase() {
                'q' => return Ok(ControlFlow::Break(())),
                'p' if machine.is_paused() => machine.mode = Mode::Running,
                'p' => machine.mode = Mode::Paused,
                '.' => machine.step()?,
                ',' => machine.run_to_next(),
                'b' if machine.design().image().is_some() => self.prompt = Some(String::new()),
                key => self.move_of(key).into_iter().for_each(|found| self.make(found, machine)),
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn move_of(&self, key: char) -> Option<Move> {
        self.guide.keys().find(|it| it.0 == key).map(|it| it.1)
    }

    fn make(&mut self, wanted: Move, machine: &mut Machine) {
        self.complaint = self.fitted.objection(wanted);
        if self.complaint.is_some() {
            return;
        }
        let (mut switches, mut latched) = (self.switches, self.latched);
        let actions = match wanted {
            Move::Press(button) | Move::Latch(button) if latched >> button & 1 == 1 => {
                latched ^= 1 << button;
                vec![Action::Release(button)]
            }
            Move::Press(button) => vec![Action::Press(button)],
            Move::Latch(button) => {
                latched ^= 1 << button;
                vec![Action::Hold(button)]
            }
            Move::Flip(switch) => {
                switches ^= 1 << switch;
                vec![Action::Switches(switches)]
            }
            Move::SetSwitches(setting) => {
                switches = setting;
                vec![Action::Switches(switches)]
            }
            Move::Flick(switch) => {
                switches &= !(1 << switch);
                // No hand lets go after a fixed time, so the moment of the key varies it.
                let time = machine.design().clock().cycles(FLICK) + machine.panel().cycle() % 600;
                let up = Action::Switches(switches | 1 << switch);
                vec![up, Action::Wait(time), Action::Switches(switches)]
            }
            Move::Reset => vec![Action::Reset],
        };
        if machine.enqueue(&actions) {
            (self.switches, self.latched) = (switches, latched);
        } else {
            self.complaint = Some("too many moves are waiting, so that key was dropped".into());
        }
    }

    fn edit_prompt(&mut self, mut typed: String, key: KeyCode, machine: &mut Machine) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter if typed.is_empty() => return machine.breakpoint = None,
            KeyCode::Enter => match Breakpoint::on(machine.design(), &typed) {
                Ok(breakpoint) => return machine.breakpoint = Some(breakpoint),
                Err(error) => self.complaint = error.to_string().lines().next().map(str::to_owned),
            },
            KeyCode::Tab => {
                typed = completions(machine, &typed).first().map_or(typed, |&word| word.to_owned());
            }
            KeyCode::Backspace => drop(typed.pop()),
            KeyCode::Char(letter) if !letter.is_whitespace() => typed.push(letter),
            _ => {}
        }
        self.prompt = Some(typed);
    }
}

/// The words that start with what has been typed.
pub fn completions<'a>(machine: &'a Machine, typed: &str) -> Vec<&'a str> {
    let mut words = breakpoint::words(machine.design());
    words.retain(|word| word.to_uppercase().starts_with(&typed.to_uppercase()));
    words
}
