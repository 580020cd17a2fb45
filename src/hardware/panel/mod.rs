//! The buttons, switches, LEDs and display that every design shares.

mod buttons;
mod debouncer;
mod front;
pub(crate) mod glyphs;
mod power_on_reset;
mod pull_down;
mod scanner;
mod static_display;
mod synchronizer;
mod time_base;

pub use buttons::Buttons;
pub use debouncer::Debouncer;
pub use front::{Game, Panel, Pins};
pub use power_on_reset::PowerOnReset;
pub use pull_down::PullDown;
pub use scanner::Scanner;
pub use static_display::StaticDisplay;
pub use synchronizer::Synchronizer;
pub use time_base::TimeBase;
