//! The 16-bit stack CPU, and the computer that joins it to the panel. See `docs/cpu.md`.

mod alu;
mod computer;
mod core;
mod cut;
mod data_stack;
mod depth;
mod disassembly;
mod inputs;
pub mod instruction;
mod live;
mod loader;
mod memory;
mod outputs;
pub mod protocol;
mod return_stack;
mod slot;

use std::any::Any;

use rust_hdl::prelude::ToBits;

use super::Game;

pub use computer::Computer;
pub use core::Cpu;
pub use cut::Cut;
pub use live::Live;
pub use loader::Loader;
pub use memory::Rom;

/// Sets the input pins of the addressed devices, if `game` is a computer that has any.
pub fn set_sense(game: &mut dyn Game, levels: u64) {
    let game: &mut dyn Any = game;
    if let Some(live) = game.downcast_mut::<Live>() {
        live.sense[0].next = levels.to_bits();
    } else if let Some(computer) = game.downcast_mut::<Computer>() {
        computer.sense.iter_mut().for_each(|pins| pins.next = levels.to_bits());
    }
}
