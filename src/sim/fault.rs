//! Puts a stack fault down to a line of the user's program.

use crate::Error;
use crate::hardware::cpu::instruction::{STACK_CELLS, fault_name};
use crate::whyp::Image;

/// The user's own instruction that ran last. A library word is of no help as a place.
#[derive(Clone, Copy, Default)]
pub struct Blame(Option<u16>);

impl Blame {
    /// Notes that the CPU has come to `address`.
    pub fn follow(&mut self, image: &Image, address: u16) {
        if image.is_users(address) {
            self.0 = Some(address);
        }
    }

    /// The address to name for a CPU that stands at `position`.
    pub fn address(self, position: u16) -> u16 {
        self.0.unwrap_or(position)
    }
}

/// The error for a fault's number, unless that is zero.
pub fn fault_error(image: &Image, number: u16, address: u16) -> Option<Error> {
    let name = fault_name(number)?;
    let help = format!(
        "a board shows E00{number}; look for a word or a loop that takes or leaves a cell \
         too many (each stack holds {STACK_CELLS})"
    );
    Some(image.error_at(address, name, &help))
}
