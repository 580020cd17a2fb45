//! Picks the mutant at run time. `weave.py` adds this module to its copy of the crate.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// One version of a component's `update`, with what `#[hdl_gen]` makes of it.
pub trait Version<const MUTANT: u64> {
    fn update(&mut self);
    fn connect(&mut self);
    fn hdl(&self) -> ::rust_hdl::prelude::Verilog;
}

pub const UNKNOWN: u64 = u64::MAX;

/// The number that `MUTANT` holds, or 0 if it names a file in which to note the function.
macro_rules! chosen {
    ($function:literal) => {{
        static CHOICE: std::sync::atomic::AtomicU64 =
            std::sync::atomic::AtomicU64::new(crate::switch::UNKNOWN);
        match CHOICE.load(std::sync::atomic::Ordering::Relaxed) {
            crate::switch::UNKNOWN => crate::switch::first_visit($function, &CHOICE),
            choice => choice,
        }
    }};
}
pub(crate) use chosen;

#[cold]
pub fn first_visit(function: u64, memory: &AtomicU64) -> u64 {
    let setting = std::env::var("MUTANT").expect("a test has cleared MUTANT");
    let choice = setting.parse().unwrap_or_else(|_| {
        let mut notes = std::fs::File::options().append(true).open(&setting).unwrap();
        notes.write_all(format!("{function}\n").as_bytes()).unwrap();
        0
    });
    memory.store(choice, Relaxed);
    choice
}
