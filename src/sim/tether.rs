//! A computer with no panel, which is reached only through the two pins of its console.

use super::serial::SerialLine;
use crate::Result;
use crate::engine::Simulator;
use crate::hardware::Frequency;
use crate::hardware::devices::{DeviceSet, PlacedPins, console};

/// The computer must be wired by `Connections::of_computer`. Its contacts all stay open.
pub struct Tether {
    pub line: SerialLine,
    /// The cycles since power-up.
    pub now: u64,
    /// The console's bits among the pins of all devices, or 0 if there is none. Each is the inverse
    /// of its line.
    rx: u64,
    tx: u64,
    /// The level that the computer's `rx` has.
    driven: bool,
}

impl Tether {
    pub fn new(device_set: &DeviceSet, clock: Frequency) -> Self {
        let pins = device_set.pins();
        let mask =
            |name| pins.iter().find(|it| it.group.name == name).map_or(0, PlacedPins::mask).into();
        let mut line = SerialLine::new(clock, device_set.baud);
        line.observe(0, true);
        Self { line, now: 0, rx: mask(console::RX), tx: mask(console::TX), driven: true }
    }

    pub fn has_console(&self) -> bool {
        self.rx != 0
    }

    /// Runs at least one of `cycles`, until a pin changes at the latest, and says how many.
    pub fn run(&mut self, computer: &mut dyn Simulator, mut cycles: u64) -> Result<u64> {
        if let Some((level, until)) = self.line.outgoing(self.now) {
            if std::mem::replace(&mut self.driven, level) != level {
                computer.drive(&[0, 0, 0, if level { 0 } else { self.rx }])?;
            }
            cycles = cycles.min(until - self.now);
        }
        let ran = computer.run(cycles)?;
        self.now += ran;
        if self.has_console() {
            self.line.observe(self.now, computer.watched()[0] & self.tx == 0);
        }
        Ok(ran)
    }

    /// Runs all of `cycles`.
    pub fn wait(&mut self, computer: &mut dyn Simulator, mut cycles: u64) -> Result<()> {
        while cycles > 0 {
            cycles -= self.run(computer, cycles)?;
        }
        Ok(())
    }
}
