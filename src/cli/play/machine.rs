//! The running design: its queue of actions, and the means to stop and step it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::breakpoint::Breakpoint;
use super::recording::Recording;
use crate::cli::bench::Bench;
use crate::netlist::Shape;
use crate::sim::{Action, Engine, VirtualPanel, debugger};
use crate::{Design, Result};

/// Keys beyond this many actions are dropped, so that a held key cannot build a long backlog.
const LONGEST_QUEUE: usize = 24;
/// A clock that is too fast for this computer must not keep the keys waiting for longer.
const LONGEST_RUN: Duration = Duration::from_millis(250);
/// The cycles between two looks at the time.
const SLICE: u64 = 1 << 14;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Running,
    /// Running until the landmark of its place is another than this.
    Leaving(Option<String>),
    Paused,
    AtBreakpoint,
}

pub struct Machine {
    engine: Engine,
    seed: u64,
    baud: Option<u32>,
    panel: VirtualPanel,
    queue: VecDeque<Action>,
    /// The cycle at which the last action is over.
    free_at: u64,
    recording: Option<Recording>,
    pub mode: Mode,
    pub breakpoint: Option<Breakpoint>,
}

impl Machine {
    /// Without a `baud`, the serial terminal gets the rate that the design seems to have.
    pub fn new(bench: &Bench, engine: Engine, seed: u64, baud: Option<u32>) -> Result<Self> {
        let mut panel = VirtualPanel::unpowered(&bench.design, bench.board.as_ref(), engine, seed)?;
        let chosen =
            baud.filter(|_| panel.baud().is_some()).or(panel.likely_baud()).map(Action::Baud);
        chosen.iter().try_for_each(|action| panel.begin(action))?;
        let panel = panel.power_up()?;
        Ok(Self {
            free_at: panel.cycle(),
            engine,
            seed,
            baud,
            panel,
            queue: Vec::from_iter(chosen).into(),
            recording: None,
            mode: Mode::Running,
            breakpoint: None,
        })
    }

    /// A fresh machine for another design, which keeps the breakpoint if it has that word.
    pub fn with_design(&self, bench: &Bench) -> Result<Self> {
        let breakpoint =
            self.breakpoint.as_ref().and_then(|old| Breakpoint::on(&bench.design, &old.word).ok());
        Ok(Self { breakpoint, ..Self::new(bench, self.engine, self.seed, self.baud)? })
    }

    pub fn design(&self) -> &Design {
        self.panel.design()
    }

    pub fn panel(&self) -> &VirtualPanel {
        &self.panel
    }

    /// The value of one of the design's highlights.
    pub fn probe(&self, name: &str) -> Option<u16> {
        let (_, path) = self.design().highlights().into_iter().find(|it| it.0 == name)?;
        debugger::read(self.panel.simulator(), [path]).map(|[value]| value)
    }

    /// The data stack and the return stack, each bottom first.
    pub fn stacks(&self) -> [Vec<u16>; 2] {
        [debugger::data_stack, debugger::return_stack]
            .map(|stack| stack(self.panel.simulator()).unwrap_or_default())
    }

    /// The controller's states, each with its code.
    pub fn states(&self) -> &[(u64, String)] {
        let path = self.design().highlights().first().map(|it| it.1);
        let signal = self.panel.simulator().signals().iter().find(|it| Some(&*it.path) == path);
        match signal.map(|signal| &signal.kind.shape) {
            Some(Shape::Enum(states)) => states,
            _ => &[],
        }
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
            self.queue.extend(actions.iter().cloned());
        }
        fits
    }

    /// Runs for `cycles`, or until something pauses it or its time is up. Says how many it left undone.
    pub fn run(&mut self, cycles: u64) -> Result<u64> {
        let (end, start) = (self.panel.cycle() + cycles, Instant::now());
        self.panel.stop_at(self.stops());
        while self.panel.cycle() < end && !self.is_paused() {
            if cycles > SLICE && start.elapsed() > LONGEST_RUN {
                return Ok(end - self.panel.cycle());
            }
            // The compiled engine leaps over idle time best in long slices.
            let slice = if self.engine == Engine::Compiled { 64 * SLICE } else { SLICE };
            self.advance(slice.min(end - self.panel.cycle()))?;
        }
        Ok(0)
    }

    /// Pauses, one cycle further on.
    pub fn step(&mut self) -> Result<()> {
        self.mode = Mode::Paused;
        self.advance(1)
    }

    /// Runs on, and pauses at the next state or source line.
    pub fn run_to_next(&mut self) {
        if self.design().image().is_none() && self.states().is_empty() {
            return;
        }
        self.mode = Mode::Leaving(self.panel.place().and_then(|place| self.landmark(place)));
    }

    /// The controller's state, or the line of the user's source, that `place` stands for.
    fn landmark(&self, place: u16) -> Option<String> {
        match self.design().image() {
            Some(image) => Some(image.locate(place).filter(|_| image.is_users(place))?.place),
            None => self.states().iter().find(|it| it.0 == u64::from(place)).map(|it| it.1.clone()),
        }
    }

    fn ends_leaving(&self, place: u16) -> bool {
        let Mode::Leaving(old) = &self.mode else { return false };
        self.landmark(place).is_some_and(|new| Some(&new) != old.as_ref())
    }

    /// The places at which it may have to pause.
    fn stops(&self) -> Vec<u16> {
        let places: Vec<u16> = match self.design().image() {
            Some(image) => (0..image.rom_words() as u16).collect(),
            None => self.states().iter().map(|state| state.0 as u16).collect(),
        };
        let breaks = self.breakpoint.iter().flat_map(|it| it.addresses.iter().copied());
        places.into_iter().filter(|&place| self.ends_leaving(place)).chain(breaks).collect()
    }

    /// Runs for up to `cycles`, and no further than the start of the next action or a stop.
    fn advance(&mut self, mut cycles: u64) -> Result<()> {
        let start = self.panel.cycle();
        if let Some(idle) = start.checked_sub(self.free_at)
            && let Some(action) = self.queue.pop_front()
        {
            if let Some(recording) = &mut self.recording {
                recording.add(idle, &action)?;
            }
            self.panel.begin(&action)?;
            self.free_at = start + self.panel.busy_for();
        }
        // An action that takes no time is followed by the next at once.
        if self.free_at == start && !self.queue.is_empty() {
            return self.advance(cycles);
        }
        if self.backlog() > 0 {
            cycles = cycles.min(self.free_at.saturating_sub(start)).max(1);
        }
        let before = self.panel.place();
        self.panel.run_to_stop(cycles)?;

        let Some(place) = self.panel.place() else { return Ok(()) };
        if self.ends_leaving(place) {
            self.mode = Mode::Paused;
        }
        // After a longer run, the place before was no stop, or the run would have ended there.
        let before = before.filter(|_| self.panel.cycle() == start + 1);
        if self.breakpoint.as_ref().is_some_and(|it| it.is_entered(before, place)) {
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
        self.panel.stop_at(Vec::new());
        while self.is_recording() && self.backlog() > 0 {
            self.advance(1.max(self.panel.busy_for()))?;
        }
        let finish =
            |recording: Recording| recording.finish(self.panel.cycle() - self.free_at, &self.panel);
        self.recording.take().map(finish).transpose()
    }
}
