//! The levels of the panel's inputs.

/// The levels of the panel's inputs. A set bit is a closed contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contacts {
    /// The reset button.
    pub reset: bool,
    /// Bit 0 is button 1. The upper four bits are ignored.
    pub buttons: u8,
    /// Bit 0 is the rightmost.
    pub switches: u8,
}
