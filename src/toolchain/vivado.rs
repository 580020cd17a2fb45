//! AMD's FPGAs, with Vivado.

use super::constraints::{self, pins, timing};
use super::script::fill;
use super::{Figures, Flaw, Loading, Route, Seeding, Step, Target, Toolchain, tcl};
use crate::board::text::tcl;
use crate::board::{Binding, Load, Pull};
use crate::files::Folder;
use crate::tools::{Tool, Transcript};
use crate::{Board, Result};

/// The header of the configuration packet that writes one word to the IDCODE register.
const WRITE_IDCODE: [u8; 4] = [0x30, 0x01, 0x80, 0x01];

pub(super) struct Vivado<'a>(pub Target<'a>);

impl Toolchain for Vivado<'_> {
    fn files(&self, binding: &Binding, _: u32) -> Vec<(&'static str, String)> {
        let xdc = xdc(self.0.board, binding);
        let mut files = vec![("xdc", constraints::file(self.0, xdc))];
        let values = [("device", tcl(&self.0.board.fpga.device))];
        files.push(("tcl", fill(self.0, include_str!("../../synth/vivado.tcl"), &values)));
        files
    }

    fn steps(&self, _: u32) -> Vec<Step> {
        let script = self.0.file("tcl");
        let arguments = ["-mode", "batch", "-nojournal", "-nolog", "-source", &script];
        let extras = &["figures", "utilization.rpt", "timing.rpt"];
        vec![Step { extras, ..Step::new(Tool::VIVADO, arguments, &["bit"]) }]
    }

    fn bitstream(&self, _: Load) -> &'static str {
        "bit"
    }

    fn loading(&self, load: Load) -> Loading {
        // A wrong part cannot reach the flash, but before its version 0.13 the loader does not
        // notice that one has refused a volatile load.
        let idcode_follows = (load == Load::Volatile).then_some(WRITE_IDCODE);
        Loading { idcode_follows, ..Loading::usual(Route::Jtag, load) }
    }

    fn seeding(&self) -> Seeding {
        Seeding::None
    }

    fn flaw(&self, said: &Transcript, _: &Folder) -> Option<Flaw> {
        tcl::flaw(said)
    }

    fn figures(&self, folder: &Folder) -> Result<Result<Figures, Flaw>> {
        tcl::figures(folder).map(Ok)
    }
}

fn xdc(board: &Board, binding: &Binding) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, pin) in pins(binding) {
        let mut set = |property: &str, value: &str| {
            lines.push(format!("set_property {property} {} [get_ports {{{name}}}]", tcl(value)));
        };
        set("PACKAGE_PIN", &pin.location);
        pin.io_standard.iter().for_each(|standard| set("IOSTANDARD", standard));
        match pin.pull {
            Pull::Up => set("PULLUP", "true"),
            Pull::Down => set("PULLDOWN", "true"),
            Pull::None | Pull::EmulatedDown => {}
        }
    }
    lines.push(String::new());
    lines.extend(timing(binding));
    for (name, value) in &board.settings {
        lines.push(format!("set_property {name} {} [current_design]", tcl(value)));
    }
    lines
}
