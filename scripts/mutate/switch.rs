//! Picks the mutant at run time. `weave.py` adds this module to its copy of the crate.

use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// One version of a component's `update`, with what `#[hdl_gen]` makes of it.
pub trait Version<const MUTANT: u32> {
    fn update(&mut self);
    fn connect(&mut self);
    fn hdl(&self) -> rust_hdl::prelude::Verilog;
}

const UNKNOWN: u32 = u32::MAX;
static CHOICE_AT: [AtomicU32; 4096] = [const { AtomicU32::new(UNKNOWN) }; 4096];

/// The number that `MUTANT` holds, or 0 if it names a file in which to note `function`.
#[inline]
pub fn chosen(function: usize) -> u32 {
    match CHOICE_AT[function].load(Relaxed) {
        UNKNOWN => first_visit(function),
        choice => choice,
    }
}

#[cold]
fn first_visit(function: usize) -> u32 {
    let setting = std::env::var("MUTANT").expect("a test has cleared MUTANT");
    let choice = setting.parse().unwrap_or_else(|_| {
        let mut notes = std::fs::File::options().append(true).open(&setting).unwrap();
        notes.write_all(format!("{function}\n").as_bytes()).unwrap();
        0
    });
    CHOICE_AT[function].store(choice, Relaxed);
    choice
}
