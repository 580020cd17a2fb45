//! Writes blocks as Verilog-2001 that means what their Rust says, and that people can read.
//!
//! The bytes are the same on every run. A block that cannot be made right is refused.

mod expression;
pub(crate) mod layout;
mod logic;
mod module;
mod names;
pub(crate) mod nets;
mod statement;
mod text;
mod widgets;
mod wires;

use std::collections::BTreeMap;

use rust_hdl::prelude::Block;

pub(crate) use self::names::{Namespace, is_reserved, plain};
use crate::hardware::{
    Comparator, Cpu, DieCounter, Lsx, MealyController, MooreController, Rng, TurnCounter,
};
use crate::netlist::rust::{self, hierarchy::Hierarchy};
use crate::{Error, Result};

/// The components that can be generated alone, each with a summary.
pub(crate) const COMPONENTS: [(&str, &str); 8] = [
    ("die-counter", "counts 1 to 6 at the full clock rate"),
    ("turn-counter", "counts turns, and stops at 63"),
    ("moore", "Fifteen's controller as a Moore machine"),
    ("mealy", "Fifteen's controller as a Mealy machine"),
    ("cpu", "the 16-bit stack CPU, without its ROM"),
    ("lsx", "rotates chosen hex digits left by one bit"),
    ("comparator", "judges a guess against a code"),
    ("rng", "four one-hot rings that pass through 256 codes"),
];

/// One of Gatecade's components alone, by its name in `gatecade list`.
///
/// ```
/// assert!(gatecade::verilog::component("die-counter")?.contains("module die_counter ("));
/// # Ok::<(), gatecade::Error>(())
/// ```
pub fn component(name: &str) -> Result<String> {
    match name {
        "die-counter" => emit(DieCounter::default(), name),
        "turn-counter" => emit(TurnCounter::default(), name),
        "moore" => emit(MooreController::default(), name),
        "mealy" => emit(MealyController::default(), name),
        "cpu" => emit(Cpu::default(), name),
        "lsx" => emit(Lsx::default(), name),
        "comparator" => emit(Comparator::default(), name),
        "rng" => emit(Rng::default(), name),
        _ => Err(Error::unknown("block", name, &COMPONENTS.map(|entry| entry.0), "")),
    }
}

/// Any block as a self-contained file. Its module is `top`, made a legal name.
pub fn emit(block: impl Block, top: &str) -> Result<String> {
    emit_borrowed(&block, top)
}

pub(crate) fn emit_borrowed<B: Block + ?Sized>(block: &B, top: &str) -> Result<String> {
    let top = identifier(top);
    let style = Style { is_top: true, ..Style::new(&top, &top) };
    Ok(file(&top, &modules(&Hierarchy::of(block), style)?.text))
}

/// Takes the blocks of the type `B`, and all inside them, though rust-hdl's own `hdl_gen` made
/// them.
///
/// This is for a crate that you cannot edit, and it lasts until the program ends. That macro drops
/// a `match` guard, the last turn of `..=`, the width of `usize` arithmetic and of some casts, a
/// `cfg`, and the body of any function or operator of the crate's own. So read the block's `update`
/// for those, and [`replay`](crate::sim::Stepper::replay) a testbench of it.
pub fn vouch_for<B: Block>() {
    rust::origin::vouch_for::<B>();
}

/// How to write a hierarchy.
#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    /// The name of the outermost module.
    pub name: &'a str,
    /// What the names of the others start with, and what messages call the whole.
    pub prefix: &'a str,
    /// Whether the outermost is the top module of its file, whose ports are a user's to rely on.
    pub is_top: bool,
    /// Whether every signal gets a net, for a simulator to show it.
    pub has_probes: bool,
}

impl<'a> Style<'a> {
    pub fn new(name: &'a str, prefix: &'a str) -> Self {
        Self { name, prefix, is_top: false, has_probes: false }
    }
}

pub(crate) struct Modules {
    pub text: String,
    /// The path from the outermost module of each signal that has a net, by the signal's index.
    pub paths: BTreeMap<usize, String>,
}

pub(crate) fn modules(hierarchy: &Hierarchy, style: Style) -> Result<Modules> {
    Ok(module::write(hierarchy, &rust::read(hierarchy, style.prefix)?.behaviours, style))
}

/// The text of the module `top`, fit for Verilator's lint whatever its ports are called.
///
/// A top module's names are its user's. So two warnings are turned off where they would come: of a
/// signal that has the module's own name, and of a port that Verilator must rename for C++.
pub(crate) fn top_module(top: &str, text: String) -> String {
    fn words(code: &str) -> impl Iterator<Item = &str> {
        code.split(|c: char| !c.is_ascii_alphanumeric() && !"_$".contains(c))
    }
    let code = || text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let ports = || code().take_while(|line| *line != ");").flat_map(words);
    let warnings = [
        ("VARHIDDEN", code().flat_map(words).filter(|word| *word == top).count() > 1),
        ("SYMRSVDWORD", ports().any(names::is_reserved_in_cpp)),
    ];
    warnings.into_iter().filter(|warning| warning.1).fold(text, |text, (warning, _)| {
        format!("// verilator lint_off {warning}\n{text}// verilator lint_on {warning}\n")
    })
}

/// A whole file around `body`. `what` is one line of our own text.
pub(crate) fn file(what: &str, body: &str) -> String {
    let body: Vec<&str> = body.trim().lines().map(str::trim_end).collect();
    // The default is restored because other files in the same project may rely on it.
    format!(
        "// {what}: generated by Gatecade {}.\n\
         // verilator lint_off DECLFILENAME\n\
         `default_nettype none\n\n{}\n\n`default_nettype wire\n",
        env!("CARGO_PKG_VERSION"),
        body.join("\n"),
    )
}

/// What stands before the name of a signal of `width` bits.
pub(crate) fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

/// `name` as a module name that is also safe as a file name, in Tcl and in a shell.
pub(crate) fn identifier(name: &str) -> String {
    let legal = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    let name: String = name.chars().map(legal).take(100).collect();
    if is_reserved(&name) || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        format!("game_{name}")
    } else {
        name
    }
}
