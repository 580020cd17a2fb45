//! The far ends of a program's further pins: a serial terminal, and plain levels.

use std::collections::VecDeque;

use crate::Result;
use crate::design::simulation::{drive_of, inputs_with};
use crate::engine::Simulator;
use crate::hardware::Frequency;
use crate::hardware::devices::{Direction, Fitting, PlacedPins, console, cycles_per_bit};

/// A start bit, eight of data and a stop bit.
const FRAME: u64 = 10;

/// Levels are those of the computer's `sense` and `drive`, where a serial line rests at 0.
#[derive(Clone, Default)]
pub struct Wires {
    pub pins: Vec<PlacedPins>,
    pub sense: u32,
    pub drive: u32,
    /// Every byte that has come from the console.
    pub printed: Vec<u8>,
    /// When to set which bits of `sense` to what, in order.
    changes: VecDeque<(u64, u32, u32)>,
    /// The cycles that one bit of the serial line lasts.
    bit: u64,
    /// The serial line's bit in `sense`, and its bit in `drive`. Without a console, they are 0.
    rx: u32,
    tx: u32,
    /// The byte that is coming: when it began, the bits sampled so far, and their levels.
    coming: Option<(u64, u64, u16)>,
}

impl Wires {
    pub fn new(fitting: &Fitting, clock: Frequency) -> Self {
        let pins = fitting.pins();
        let mask = |name| pins.iter().find(|it| it.group.name == name).map_or(0, PlacedPins::mask);
        let (rx, tx) = (mask(console::RX), mask(console::TX));
        Self { pins, rx, tx, bit: cycles_per_bit(clock, fitting.baud), ..Self::default() }
    }

    pub fn has_console(&self) -> bool {
        self.rx != 0
    }

    pub fn is_receiving(&self) -> bool {
        self.coming.is_some()
    }

    /// Cycles within which a byte is surely over.
    pub fn byte_time(&self) -> u64 {
        (FRAME + 2) * self.bit
    }

    /// Plans to send `byte` from `start` on.
    pub fn send(&mut self, start: u64, byte: u8) {
        let frame = u16::from(byte) << 1 | 1 << (FRAME - 1);
        let level = |bit: u64| if frame >> bit & 1 == 0 { self.rx } else { 0 };
        self.changes.extend((0..FRAME).map(|bit| (start + bit * self.bit, self.rx, level(bit))));
    }

    /// Plans to give that one of `pins` a value at `start`.
    pub fn set(&mut self, start: u64, group: usize, value: u16) {
        let pins = &self.pins[group];
        self.changes.push_back((start, pins.mask(), u32::from(value) << pins.offset & pins.mask()));
    }

    pub fn value(&self, pins: &PlacedPins) -> u16 {
        let levels = match pins.group.direction {
            Direction::Input => self.sense,
            Direction::Output => self.drive,
        };
        ((levels & pins.mask()) >> pins.offset) as u16
    }

    /// Moves all that is under way to later cycles.
    pub fn postpone(&mut self, cycles: u64) {
        self.changes.iter_mut().for_each(|change| change.0 += cycles);
        self.coming.iter_mut().for_each(|coming| coming.0 += cycles);
    }

    /// Makes the changes that are due, and says when the next is.
    pub fn advance(&mut self, now: u64) -> Option<u64> {
        while let Some((_, mask, levels)) = self.changes.pop_front_if(|change| change.0 <= now) {
            self.sense = self.sense & !mask | levels;
        }
        self.changes.front().map(|change| change.0)
    }

    /// Notes the outputs at `now`. They have stood still since the last look.
    pub fn see(&mut self, now: u64, drive: u32) {
        let was_low = std::mem::replace(&mut self.drive, drive) & self.tx != 0;
        while let Some((start, bits, frame)) = self.coming
            && start + bits * self.bit + self.bit / 2 < now
        {
            let frame = frame | u16::from(!was_low) << bits;
            self.coming = (bits + 1 < FRAME).then_some((start, bits + 1, frame));
            self.printed.extend(self.coming.is_none().then_some((frame >> 1) as u8));
        }
        if self.coming.is_none() && drive & self.tx != 0 {
            self.coming = Some((now, 0, 0));
        }
    }
}

/// Wires to a computer that has no panel, so its contacts all stay open.
pub struct Tether {
    pub wires: Wires,
    /// The cycles since power-up.
    pub now: u64,
    /// `sense` as the computer has it.
    driven: u32,
}

impl Tether {
    pub fn new(fitting: &Fitting, clock: Frequency) -> Self {
        Self { wires: Wires::new(fitting, clock), now: 0, driven: 0 }
    }

    /// Runs at least one of `cycles`, until a pin changes at the latest, and says how many.
    pub fn run(&mut self, computer: &mut dyn Simulator, cycles: u64) -> Result<u64> {
        let next = self.wires.advance(self.now);
        if std::mem::replace(&mut self.driven, self.wires.sense) != self.driven {
            computer.drive(&inputs_with([0; 3], Some(self.driven)))?;
        }
        let ran = computer.run(next.map_or(cycles, |at| cycles.min(at - self.now)))?;
        self.now += ran;
        if !self.wires.pins.is_empty() {
            self.wires.see(self.now, drive_of(computer));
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
