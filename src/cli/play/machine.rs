//! The running design: its queue of actions, and the means to stop and step it.

use std::collections::VecDeque;

use super::breakpoint::Breakpoint;
use super::recording::Recording;
use crate::sim::{Action, VirtualPanel};
use crate::{Design, Result};

/// Keys beyond this many actions are dropped, so that a held key cannot build a long backlog.
const LONGEST_QUEUE: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Running,
    /// Running until [`Machine::landmark`] is another than this.
    Leaving(Option<String>),
    Paused,
    AtBreakpoint,
}

pub struct Machine {
    design: Design,
    panel: VirtualPanel,
    queue: VecDeque<Action>,
    /// The cycle at which the last action is over.
    free_at: u64,
    recording: Option<Recording>,
    pub mode: Mode,
    pub breakpoint: Option<Breakpoint>,
}

impl Machine {
    pub fn new(design: Design, seed: u64) -> Result<Self> {
        let panel = VirtualPanel::new(&design, seed)?;
        Ok(Self {
            free_at: panel.cycle(),
            design,
            panel,
            queue: VecDeque::new(),
            recording: None,
            mode: Mode::Running,
            breakpoint: None,
        })
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    pub fn panel(&self) -> &VirtualPanel {
        &self.panel
    }

    pub fn probe(&self, name: &str) -> Option<u16> {
        let index = self.design.probes().iter().position(|probe| probe.name == name)?;
        Some(self.panel.probes()[index])
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.mode, Mode::Paused | Mode::AtBreakpoint)
    }

    /// How many actions are waiting or under way.
    pub fn backlog(&self) -> usize {
        self.queue.len() + usize::from(self.panel.cycle() < self.free_at)
    }

    /// Queues all of `actions`, or none of them if there is no room.
    pub fn enqueue(&mut self, actions: &[Action]) -> bool {
        let fits = self.queue.len() + actions.len() <= LONGEST_QUEUE;
        if fits {
            self.queue.extend(actions);
        }
        fits
    }

    /// Runs for `cycles`, or until something pauses it.
    pub fn run(&mut self, cycles: u64) -> Result<()> {
        for _ in 0..cycles {
            if self.is_paused() {
                break;
            }
            self.cycle()?;
        }
        Ok(())
    }

    /// Pauses, one cycle further on.
    pub fn step(&mut self) -> Result<()> {
        self.mode = Mode::Paused;
        self.cycle()
    }

    /// Runs on, and pauses at the next state or source line.
    pub fn run_to_next(&mut self) {
        self.mode = Mode::Leaving(self.landmark());
    }

    /// The controller's state, or the line of the user's source that is running.
    fn landmark(&self) -> Option<String> {
        let Some(image) = self.design.image() else {
            return self.design.state_name(self.probe("state")?);
        };
        let address = self.probe("position").filter(|&address| image.is_users(address))?;
        Some(image.locate(address)?.place)
    }

    fn cycle(&mut self) -> Result<()> {
        if let Some(idle) = self.panel.cycle().checked_sub(self.free_at)
            && let Some(action) = self.queue.pop_front()
        {
            if let Some(recording) = &mut self.recording {
                recording.add(idle, action)?;
            }
            self.panel.begin(action);
            self.free_at = self.panel.cycle() + self.panel.busy_for();
        }
        let before = self.breakpoint.as_ref().and_then(|_| self.probe("position"));
        self.panel.run(1)?;

        if let Mode::Leaving(old) = &self.mode
            && self.landmark().is_some_and(|new| Some(&new) != old.as_ref())
        {
            self.mode = Mode::Paused;
        }
        if let (Some(breakpoint), Some(from)) = (&self.breakpoint, before)
            && self.probe("position").is_some_and(|to| breakpoint.is_entered(from, to))
        {
            self.mode = Mode::AtBreakpoint;
        }
        Ok(())
    }

    pub fn record(&mut self, recording: Recording) {
        self.recording = Some(recording);
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Plays out the keys already struck and ends the script. Returns the command to replay it.
    pub fn finish_recording(&mut self) -> Result<Option<String>> {
        while self.is_recording() && self.backlog() > 0 {
            self.cycle()?;
        }
        let finish =
            |recording: Recording| recording.finish(self.panel.cycle() - self.free_at, &self.panel);
        self.recording.take().map(finish).transpose()
    }
}
