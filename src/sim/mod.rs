//! The testbench kit: a testbench and a stepper for any block, a virtual panel for any design,
//! and a replay of each on the emitted Verilog.

mod action;
mod contacts;
pub(crate) mod debugger;
mod devices;
pub(crate) mod eye;
pub(crate) mod guide;
mod labels;
mod panel;
mod run;
mod script;
mod terminal;
mod testbench;
mod traces;
mod waveform;
pub(crate) mod wires;

pub(crate) use action::{ANSWER, Action, BOUNCE};
pub use contacts::Contacts;
pub(crate) use contacts::Port;
pub(crate) use devices::pitch_path;
pub(crate) use eye::read as read_digit;
pub use panel::VirtualPanel;
pub(crate) use panel::{Moment, power_up_cycles};
pub(crate) use run::DEFAULT_MAX_CYCLES;
pub use run::{Outcome, Run};
pub use script::Script;
pub(crate) use script::values;
pub use testbench::{Snapshot, Testbench};

pub use crate::diagram::Diagram;
pub use crate::engine::{Engine, Stepper};
pub use crate::netlist::rust::recorder::FromBits;
