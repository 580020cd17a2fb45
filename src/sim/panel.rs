//! A hand and an eye at a design's pins.

use std::path::Path;
use std::time::Duration;

use super::action::{Action, Hand};
use super::backend::{Backend, Contacts, Engine, Stretch};
use super::external::ExternalBackend;
use super::eye::{self, Eye};
use super::fault::fault_error;
use super::native::RustBackend;
use super::waveform::Waveform;
use crate::hardware::Frequency;
use crate::{Design, Error, Result};

/// Power-up is over within this long.
const POWER_UP: Duration = Duration::from_millis(50);
/// The most cycles between two reports of progress.
const LONGEST_STRETCH: u64 = 1 << 18;

/// A design under test, with bouncing contacts and a display that is read as an eye reads it.
///
/// Each constructor waits out power-up. Each move hesitates, bounces for up to 5 ms,
/// and then waits until 40 ms after its first edge, by when the panel must have answered.
/// The same seed gives the same cycles on every [`Engine`]. A display that would ghost is an error.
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
    backend: Box<dyn Backend>,
    design: Option<Design>,
    clock: Frequency,
    hand: Hand,
    eye: Eye,
    contacts: Contacts,
    cycle: u64,
    probes: [u16; 4],
    waveform: Option<Waveform>,
    progress: Box<dyn FnMut(u64)>,
}

impl VirtualPanel {
    /// The design on the Rust stepper.
    pub fn new(design: &Design, seed: u64) -> Result<Self> {
        Self::on(design, Engine::Rust, seed)
    }

    /// The design on the Rust stepper, with every cycle kept for [`replay`](Self::replay).
    pub fn recording(design: &Design, seed: u64) -> Result<Self> {
        let backend = Box::new(RustBackend::new(design, true));
        Self::around(backend, Some(design), design.clock(), seed).power_up()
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
        let backend = Box::new(ExternalBackend::start(engine, verilog, top, &[])?);
        Self::around(backend, None, clock, seed).power_up()
    }

    pub(crate) fn unpowered(design: &Design, engine: Engine, seed: u64) -> Result<Self> {
        let backend: Box<dyn Backend> = match engine {
            Engine::Rust => Box::new(RustBackend::new(design, false)),
            _ => {
                let verilog = design.verilog()?;
                Box::new(ExternalBackend::start(engine, &verilog, design.top(), design.probes())?)
            }
        };
        Ok(Self::around(backend, Some(design), design.clock(), seed))
    }

    fn around(
        backend: Box<dyn Backend>,
        design: Option<&Design>,
        clock: Frequency,
        seed: u64,
    ) -> Self {
        let startup_cycles = design.and_then(Design::image).map_or(0, |image| image.startup_cycles);
        let mut hand = Hand::new(clock, startup_cycles, seed);
        hand.plan(0, Action::Wait(clock.cycles(POWER_UP) + startup_cycles));
        Self {
            backend,
            design: design.cloned(),
            clock,
            hand,
            eye: Eye::new(clock),
            contacts: Contacts::default(),
            cycle: 0,
            probes: [0; 4],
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
            while let Some((_, bits)) = self.hand.flips.pop_front_if(|flip| flip.0 <= self.cycle) {
                self.contacts = Contacts::unpack(self.contacts.pack() ^ bits);
            }
            let until = self.hand.flips.front().map_or(end, |flip| flip.0.min(end));
            self.run_stretch((until - self.cycle).min(LONGEST_STRETCH))?;
            (self.progress)(self.cycle);
        }
        self.waveform.as_mut().map_or(Ok(()), Waveform::flush)
    }

    fn run_stretch(&mut self, cycles: u64) -> Result<()> {
        let (start, contacts) = (self.cycle, self.contacts);
        let stretch = Stretch { contacts, cycles, watch_probes: self.waveform.is_some() };
        self.backend.run(stretch, &mut |edges, sample| {
            (self.cycle, self.probes) = (start + edges, sample.probes);
            if let Some(waveform) = &mut self.waveform {
                waveform.cycle(self.cycle, contacts, sample)?;
            }
            self.eye.see(self.cycle, sample.lights)
        })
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

    /// The clock cycles since power-up.
    pub fn cycle(&self) -> u64 {
        self.cycle
    }

    /// Runs everything so far on the emitted Verilog, as [`Stepper::replay`](super::Stepper::replay) does.
    pub fn replay(&self) -> Result<()> {
        self.backend.replay()
    }

    /// Writes every cycle from now on to a VCD file: the pins, and a built-in design's probes.
    pub fn write_waveform(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let refusal = "a waveform needs a `Design`; in Verilog of your own, call `$dumpvars`";
        let design = self.design.as_ref().ok_or_else(|| Error::Request(refusal.to_owned()))?;
        self.waveform = Some(Waveform::create(path.as_ref(), design)?);
        Ok(())
    }

    /// The stack fault that has halted the CPU, with its word and source line.
    pub fn fault(&self) -> Option<Error> {
        let [position, fault, ..] = self.probes;
        let address = self.backend.blame().address(position);
        fault_error(self.design.as_ref()?.image()?, fault, address)
    }

    pub(crate) fn perform(&mut self, action: Action) -> Result<()> {
        self.begin(action);
        self.run(self.busy_for())
    }

    /// Plans an action after those already planned, and runs nothing.
    pub(crate) fn begin(&mut self, action: Action) {
        self.hand.plan(self.cycle, action);
    }

    /// The cycles until all planned actions are over.
    pub(crate) fn busy_for(&self) -> u64 {
        self.hand.free_at.saturating_sub(self.cycle)
    }

    pub(crate) fn contacts(&self) -> Contacts {
        self.contacts
    }

    pub(crate) fn probes(&self) -> [u16; 4] {
        self.probes
    }

    pub(crate) fn stacks(&self) -> Option<[Vec<u16>; 2]> {
        self.backend.stacks()
    }

    /// Has `report` called with the cycle count as the run goes on.
    pub(crate) fn on_progress(&mut self, report: impl FnMut(u64) + 'static) {
        self.progress = Box::new(report);
    }
}

fn checked(button: u8) -> Result<u8> {
    let refusal = || Error::Request(format!("there is no button {button}; use 1 to 4"));
    (1..=4).contains(&button).then_some(button).ok_or_else(refusal)
}
