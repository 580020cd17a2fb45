//! Games for real FPGA boards, from rust-hdl components and a small Forth CPU.
//!
//! A [`Design`] is a game, or any other hardware, at a clock rate. Play it on a [`sim::VirtualPanel`], or
//! turn it into Verilog and a bitstream.
//!
//! ```
//! use gatecade::{Design, hardware::Frequency, sim::VirtualPanel};
//!
//! let design = Design::load("crack-the-code", Frequency::MIN)?;
//! let mut panel = VirtualPanel::new(&design, 1)?;
//! assert_eq!(panel.display(), "0000");
//! panel.press(1)?;
//! assert_eq!(panel.display(), "1111");
//! assert!(design.verilog()?.contains("module crack_the_code"));
//! # Ok::<(), gatecade::Error>(())
//! ```

// Without the command, the private helpers that only it calls are idle.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The macros name this crate as a user's would, and its own blocks use them too.
extern crate self as gatecade;

mod board;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod constraints;
mod design;
mod diagram;
mod engine;
mod error;
mod files;
pub mod flow;
mod games;
pub mod hardware;
mod hdl;
mod live;
mod netlist;
mod parts;
pub mod prelude;
pub mod referee;
pub mod sim;
mod source;
mod toolchain;
mod tools;
pub mod verilog;
#[cfg(feature = "cli")]
mod web;
pub mod whyp;

pub use board::{Board, Shortfall};
pub use design::{Design, LoadOptions, Recipe};
pub use error::{Difference, Error, Result};
pub use source::Diagnostic;

/// The version of rust-hdl that blocks are written in, with Gatecade's [`prelude`] for its own.
pub mod rust_hdl {
    #[doc(no_inline)]
    pub use ::rust_hdl::*;

    pub use crate::prelude;
}

/// What the code that the macros write calls. It may change with any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::netlist::rust::derived::*;
    pub use crate::netlist::rust::origin::Declaration;
    pub use crate::netlist::rust::recorder::*;
    pub use crate::netlist::rust::trace::{declare, trace};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/components.md")]
struct ComponentsPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct RustPage;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
