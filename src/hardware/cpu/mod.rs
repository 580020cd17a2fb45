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

pub use computer::Computer;
pub use core::Cpu;
pub use cut::Cut;
pub use live::Live;
pub use loader::Loader;
pub use memory::Rom;
