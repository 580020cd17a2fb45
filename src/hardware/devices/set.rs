//! The addressed devices of one computer, and where their pins lie.

use super::description::{PinGroup, Rates};
use super::{Access, BAUD, Device, Direction};
use crate::hardware::Frequency;

/// The pins of all devices together, in each direction.
pub const MOST_PINS: usize = 32;

#[derive(Clone, Debug)]
pub struct DeviceSet {
    /// Each after its number.
    pub devices: Vec<(u8, Device)>,
    pub counts_depth: bool,
    pub baud: u32,
}

/// A group of pins, and its lowest bit in the computer's `sense` or `drive`.
#[derive(Clone, Debug)]
pub struct PlacedPins {
    pub group: PinGroup,
    pub offset: usize,
}

impl PlacedPins {
    pub fn mask(&self) -> u32 {
        ((1 << self.group.width) - 1) << self.offset
    }
}

impl DeviceSet {
    /// Those of `devices`, which count from 1, that are used.
    pub fn new(devices: &[Device], accesses: impl Iterator<Item = Access>) -> Self {
        let used = Vec::from_iter(accesses.map(|access| access.device));
        let numbered = (1..=u8::MAX).zip(devices.iter().cloned());
        Self {
            devices: numbered.filter(|(number, _)| used.contains(number)).collect(),
            counts_depth: used.contains(&Access::DEPTH.device),
            baud: BAUD,
        }
    }

    /// Every built-in device.
    pub fn built_in() -> Self {
        Self { devices: (1..).zip(super::built_in()).collect(), counts_depth: true, baud: BAUD }
    }

    pub fn rates(&self, clock: Frequency) -> Rates {
        Rates { clock, baud: self.baud }
    }

    /// The pins that the first `devices` have in one direction.
    pub fn width_of(&self, devices: usize, direction: Direction) -> usize {
        self.devices[..devices].iter().map(|(_, device)| device.width(direction)).sum()
    }

    pub fn has_too_many_pins(&self) -> bool {
        let width = |direction| self.width_of(self.devices.len(), direction);
        width(Direction::Input).max(width(Direction::Output)) > MOST_PINS
    }

    pub fn pins(&self) -> Vec<PlacedPins> {
        let mut next = [0; 2];
        let place = |group: &PinGroup| {
            let next = &mut next[group.direction as usize];
            *next += group.width;
            PlacedPins { group: group.clone(), offset: *next - group.width }
        };
        self.devices.iter().flat_map(|(_, device)| &device.pins).map(place).collect()
    }

    /// The path of a signal inside the device of that name.
    pub fn path(&self, device: &str, signal: &str) -> Option<String> {
        let slot = self.devices.iter().position(|it| it.1.name() == device)?;
        Some(format!("slots[{slot}].device.{signal}"))
    }
}
