//! The blocks that a program can add to the CPU. A code is four hex digits in one cell.

mod comparator;
pub mod console;
mod description;
mod lsx;
mod noise;
mod pins;
mod rng;
mod set;
mod socket;
pub mod tone;
mod uart;

pub use comparator::Comparator;
pub use description::{Access, Device, Direction, PIN_NAMES, is_pin_name, pin_name};
pub use lsx::Lsx;
pub use noise::Noise;
pub use pins::pin_group;
pub use rng::Rng;
pub use set::{DeviceSet, MOST_PINS, PlacedPins};
pub use socket::{Peripheral, Plug, Socket};
pub use tone::Tone;
pub use uart::{BAUD, UartReceiver, UartTransmitter, cycles_per_bit};

/// The addressed devices that every program can use, by their numbers from 1.
pub fn built_in() -> [Device; 2] {
    [console::device(), tone::device()]
}
