//! The rust-hdl components. Nothing here touches a file, a process or the terminal.
//!
//! Every component has one clock, acts on its rising edge and powers up in a
//! defined state. Each uses only [`gatecade::prelude`], so it can be copied as it stands.

pub(crate) mod cpu;
pub(crate) mod devices;
pub(crate) mod fifteen;
mod frequency;
pub(crate) mod panel;

pub use cpu::Cpu;
pub use cpu::instruction::Instruction;
pub use devices::{
    Comparator, Device, Lsx, Peripheral, Rng, Socket, Tone, UartReceiver, UartTransmitter,
};
pub use fifteen::{
    Datapath, DieCounter, MealyController, MealyState, MooreController, MooreState, Score,
    TurnCounter, Variant, VariantError,
};
pub use frequency::{Frequency, FrequencyError};
pub use panel::{
    Buttons, Debouncer, Game, Panel, Pins, PowerOnReset, PullDown, Scanner, StaticDisplay,
    Synchronizer, TimeBase,
};
