//! A hand and an eye at a design's pins.

mod inside;
mod moment;
mod waiting;

use std::time::Duration;

use super::action::{Action, Hand};
use super::devices::pitch_path;
use super::eye::{self, Eye, Lights};
use super::waveform::Waveform;
use super::wires::Wires;
use super::{Contacts, debugger};
use crate::design::simulation;
use crate::engine::{Engine, Simulator};
use crate::hardware::Frequency;
use crate::whyp::Image;
use crate::{Design, Error, Result};

pub(crate) use moment::Moment;

/// Power-up is over within this long.
const POWER_UP: Duration = Duration::from_millis(50);
/// The most cycles between two reports of progress.
const LONGEST_STRETCH: u64 = 1 << 20;

/// A design under test, with bouncing contacts and a display that is read as an eye reads it.
///
/// Each constructor waits out power-up. Each move hesitates, bounces for up to 5 ms,
/// and then waits until 40 ms after its first edge, by when the panel must have answered.
/// The same seed gives the same cycles on every [`Engine`]. A display that would ghost is an
/// error, except in a design from Verilog or VHDL: see [`ghosting`](Self::ghosting).
///
/// ```
/// use gatecade::{Design, hardware::Frequency, sim::VirtualPanel};
///
/// let mut panel = VirtualPanel::new(&Design::load("fifteen", Frequency::MIN)?, 7)?;
/// assert_eq!(panel.display(), "  00");
/// panel.set_switches(0x01)?;
/// panel.set_switches(0x00)?;
/// assert_eq!(panel.leds(), 1); // One turn.
/// # Ok::<(), gatecade::Error>(())
/// ```
pub struct VirtualPanel {
    simulator: Box<dyn Simulator>,
    design: Option<Design>,
    clock: Frequency,
    hand: Hand,
    eye: Eye,
    contacts: Contacts,
    pub(super) wires: Wires,
    /// The contacts and the further inputs as the simulator has them.
    driven: Option<(Contacts, u32)>,
    cycle: u64,
    /// The values of the first highlight at which a debugger wants to pause.
    stops: Vec<u16>,
    waveform: Option<Waveform>,
    progress: Box<dyn FnMut(u64)>,
}

impl VirtualPanel {
    /// The design on the compiled engine.
    pub fn new(design: &Design, seed: u64) -> Result<Self> {
        Self::on(design, Engine::Compiled, seed)
    }

    /// The design on the Rust stepper, with every cycle kept for [`replay`](Self::replay).
    pub fn recording(design: &Design, seed: u64) -> Result<Self> {
        Self::around(design.record(), Some(design), design.clock(), seed).power_up()
    }

    /// The design on any engine.
    pub fn on(design: &Design, engine: Engine, seed: u64) -> Result<Self> {
        Self::unpowered(design, engine, seed)?.power_up()
    }

    /// Any Verilog whose module `top` has the plain panel ports, on Icarus or Verilator.
    pub fn on_verilog(
        engine: Engine,
        verilog: &str,
        top: &str,
        clock: Frequency,
        seed: u64,
    ) -> Result<Self> {
        let simulator = Box::new(simulation::of_verilog(engine, verilog, top)?);
        Self::around(simulator, None, clock, seed).power_up()
    }

    pub(crate) fn unpowered(design: &Design, engine: Engine, seed: u64) -> Result<Self> {
        let mut simulator = design.simulate(engine)?;
        let pitch = design.image().and_then(pitch_path);
        let is_highlight = |path: &str| {
            design.highlights().iter().any(|it| it.1 == path) || pitch.as_deref() == Some(path)
        };
        let signals = simulator.signals().iter().enumerate();
        simulator.expose(&Vec::from_iter(
            signals.filter(|it| is_highlight(&it.1.path)).map(|it| it.0),
        ))?;
        Ok(Self::around(simulator, Some(design), design.clock(), seed))
    }

    fn around(
        mut simulator: Box<dyn Simulator>,
        design: Option<&Design>,
        clock: Frequency,
        seed: u64,
    ) -> Self {
        let image = design.and_then(Design::image);
        let mut hand = Hand::new(clock, image.map_or(0, |image| image.startup_cycles), seed);
        hand.plan(0, Action::Wait(power_up_cycles(clock, image)));
        let mut eye = Eye::new(clock);
        eye.is_forgiving = design.is_some_and(Design::is_hdl);
        simulator.mark(&debugger::marks(image, &[]));
        Self {
            simulator,
            design: design.cloned(),
            clock,
            hand,
            eye,
            contacts: Contacts::default(),
            wires: design
                .and_then(Design::fitting)
                .map(|fitting| Wires::new(fitting, clock))
                .unwrap_or_default(),
            driven: None,
            cycle: 0,
            stops: Vec::new(),
            waveform: None,
            progress: Box::new(drop),
        }
    }

    pub(crate) fn power_up(mut self) -> Result<Self> {
        self.run(self.busy_for()).map(|()| self)
    }

    /// Presses and releases a button, 1 to 4.
    pub fn press(&mut self, button: u8) -> Result<()> {
        self.perform(Action::Press(checked(button)?))
    }

    /// Presses a button, and keeps it down.
    pub fn hold(&mut self, button: u8) -> Result<()> {
        self.perform(Action::Hold(checked(button)?))
    }

    /// Lets a button go.
    pub fn release(&mut self, button: u8) -> Result<()> {
        self.perform(Action::Release(checked(button)?))
    }

    /// Moves the switches to a setting, all at one instant.
    pub fn set_switches(&mut self, setting: u8) -> Result<()> {
        self.perform(Action::Switches(setting))
    }

    /// Presses and releases reset.
    pub fn reset(&mut self) -> Result<()> {
        self.perform(Action::Reset)
    }

    /// Lets time pass.
    pub fn wait(&mut self, time: Duration) -> Result<()> {
        self.run(self.clock.cycles(time))
    }

    /// Sets every contact at once, with no bounce and no wait: for glitches and exact timing.
    pub fn drive(&mut self, contacts: Contacts) {
        self.hand.flips.clear();
        self.hand.target = contacts.pack();
        self.contacts = Contacts::unpack(self.hand.target);
    }

    /// Lets a number of clock cycles pass.
    pub fn run(&mut self, cycles: u64) -> Result<()> {
        let end = self.cycle.saturating_add(cycles);
        while self.cycle < end {
            self.run_to_stop(end - self.cycle)?;
        }
        self.waveform.as_mut().map_or(Ok(()), Waveform::flush)
    }

    /// Lets `cycles` pass, or fewer if the design comes to one of its [stops](Self::stop_at).
    pub(crate) fn run_to_stop(&mut self, cycles: u64) -> Result<()> {
        let end = self.cycle.saturating_add(cycles);
        while self.cycle < end {
            while let Some((_, bits)) = self.hand.flips.pop_front_if(|flip| flip.0 <= self.cycle) {
                self.contacts = Contacts::unpack(self.contacts.pack() ^ bits);
            }
            let until = self.hand.flips.front().map_or(end, |flip| flip.0.min(end));
            let until = self.wires.advance(self.cycle).map_or(until, |next| next.min(until));
            let until = until.min(self.cycle + LONGEST_STRETCH);
            while self.cycle < until {
                self.run_to_change(until - self.cycle)?;
                if !self.stops.is_empty() && self.place().is_some_and(|it| self.stops.contains(&it))
                {
                    return Ok(());
                }
            }
            (self.progress)(self.cycle);
        }
        Ok(())
    }

    /// Runs for up to `cycles` with the contacts still, and looks at the lights.
    fn run_to_change(&mut self, cycles: u64) -> Result<()> {
        let (inputs, has_pins) = ((self.contacts, self.wires.sense), !self.wires.pins.is_empty());
        let has_moved = self.driven.replace(inputs) != Some(inputs);
        if has_moved {
            self.simulator
                .drive(&simulation::inputs_with(inputs.0.inputs(), has_pins.then_some(inputs.1)))?;
        }
        self.cycle += match &mut self.waveform {
            Some(waveform) => {
                waveform.half(self.cycle, false, &*self.simulator)?;
                self.simulator.run(1)?;
                waveform.half(self.cycle, true, &*self.simulator).map(|()| 1)?
            }
            // A light that is wired straight to a contact has changed already.
            None => self.simulator.run(if has_moved { 1 } else { cycles })?,
        };
        if has_pins {
            self.wires.see(self.cycle, simulation::drive_of(&*self.simulator));
        }
        self.eye.see(self.cycle, self.lights())
    }

    /// The levels of the lights' pins.
    fn lights(&self) -> Lights {
        let [leds, segments, digits] =
            std::array::from_fn(|port| self.simulator.watched()[port] as u8);
        Lights { leds, segments, digits }
    }

    /// The four digits as text. A dark digit is a space, a shape with no name is `?`,
    /// and a lit point is a `.` after its digit.
    pub fn display(&self) -> String {
        self.segments().map(eye::read).concat()
    }

    /// The segments that each digit seems to show, leftmost first.
    pub fn segments(&self) -> [u8; 4] {
        self.eye.segments(self.cycle)
    }

    /// The LEDs; bit 0 is the rightmost.
    pub fn leds(&self) -> u8 {
        self.eye.leds()
    }

    /// Why a real display would have ghosted at some time so far, if it would.
    pub fn ghosting(&self) -> Option<&'static str> {
        self.eye.ghost
    }

    /// Has ghosting only noted, whatever the design.
    pub(crate) fn forgive_ghosting(&mut self) {
        self.eye.is_forgiving = true;
    }

    /// The rate of the design's clock.
    pub fn clock(&self) -> Frequency {
        self.clock
    }

    /// The clock cycles since power-up.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Runs everything so far on the emitted Verilog, as [`Stepper::replay`](super::Stepper::replay) does.
    pub fn replay(&self) -> Result<()> {
        self.simulator.replay()
    }

    pub(crate) fn perform(&mut self, action: Action) -> Result<()> {
        self.begin(action);
        self.run(self.busy_for())
    }

    /// Plans an action after those already planned, and runs nothing.
    pub(crate) fn begin(&mut self, action: Action) {
        let start = self.hand.free_at.max(self.cycle);
        match action {
            Action::Type(byte) => self.wires.send(start, byte),
            Action::Pins(group, levels) => self.wires.set(start, group, levels),
            _ => {}
        }
        self.hand.plan(self.cycle, action);
    }

    /// The cycles until all planned actions are over.
    pub(crate) fn busy_for(&self) -> u64 {
        self.hand.free_at.saturating_sub(self.cycle)
    }

    pub(crate) fn contacts(&self) -> Contacts {
        self.contacts
    }

    /// Has `report` called with the cycle count as the run goes on.
    pub(crate) fn on_progress(&mut self, report: impl FnMut(u64) + 'static) {
        self.progress = Box::new(report);
    }
}

/// The cycles before a script's first step.
pub(crate) fn power_up_cycles(clock: Frequency, program: Option<&Image>) -> u64 {
    clock.cycles(POWER_UP) + program.map_or(0, |image| image.startup_cycles)
}

fn checked(button: u8) -> Result<u8> {
    let refusal = || Error::Request(format!("there is no button {button}; use 1 to 4"));
    (1..=4).contains(&button).then_some(button).ok_or_else(refusal)
}
