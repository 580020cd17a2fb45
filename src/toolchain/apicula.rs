//! Gowin's FPGAs, with yosys, nextpnr and Project Apicula's gowin_pack.

use super::constraints::{self, io_type, pins, pull_mode};
use super::nextpnr::{self, Cells};
use super::{Figures, Flaw, Loading, Route, Seeding, Step, Target, Toolchain};
use crate::Result;
use crate::board::{Binding, Load};
use crate::files::Folder;
use crate::tools::{Tool, Transcript};

const CELLS: Cells = Cells {
    logic: "LUT4",
    block_ram: "BSRAM",
    others: &[("DFF", "flip-flops"), ("IOB", "pins"), ("ALU", "bits of adders")],
};

pub(super) struct Apicula<'a>(pub Target<'a>);

impl Apicula<'_> {
    /// The die, such as `GW1N-9C`.
    fn family(&self) -> String {
        self.0.board.fpga.family.to_uppercase()
    }
}

impl Toolchain for Apicula<'_> {
    fn files(&self, binding: &Binding, _: u32) -> Vec<(&'static str, String)> {
        // Comments begin with `//` here.
        let cst = constraints::file(self.0, cst(binding)).replacen('#', "//", 1);
        let synth = match self.family().get(..4) {
            Some("GW2A") => "synth_gowin -family gw2a",
            Some("GW5A") => "synth_gowin -family gw5a",
            _ => "synth_gowin",
        };
        vec![("cst", cst), nextpnr::script(self.0, synth, "map_ram")]
    }

    fn steps(&self, seed: u32) -> Vec<Step> {
        let (family, file) = (self.family(), |extension| self.0.file(extension));
        let device = self.0.board.fpga.device.to_uppercase();
        let part = ["--device", &device, "--vopt", &format!("family={family}")];
        let files = [("vopt", format!("cst={}", file("cst"))), ("write", file("placed.json"))];
        let place = nextpnr::arguments(self.0, &part, seed, files);
        let pack = ["-d", &family, "-o", &file("fs"), &file("placed.json")];
        vec![
            nextpnr::synthesis(self.0, Tool::YOSYS_FOR_GOWIN),
            Step::new(Tool::NEXTPNR_GOWIN, place, &["report.json", "placed.json"]),
            Step::new(Tool::GOWIN_PACK, pack, &["fs"]),
        ]
    }

    fn bitstream(&self, _: Load) -> &'static str {
        "fs"
    }

    fn loading(&self, load: Load) -> Loading {
        let usual = Loading::usual(Route::Jtag, load);
        // A GW1N holds its own flash, which cannot be read back. It reports a checksum instead.
        let loader_evidence = "(CRC check|SRAM Flash): Success";
        if self.family().starts_with("GW1N") { Loading { loader_evidence, ..usual } } else { usual }
    }

    fn seeding(&self) -> Seeding {
        nextpnr::SEEDING
    }

    fn flaw(&self, said: &Transcript, _: &Folder) -> Option<Flaw> {
        CELLS.flaw(said)
    }

    fn figures(&self, folder: &Folder) -> Result<Result<Figures, Flaw>> {
        CELLS.figures(self.0, folder)
    }
}

fn cst(binding: &Binding) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, pin) in pins(binding) {
        lines.push(format!("IO_LOC \"{name}\" {};", pin.location));
        lines.push(format!("IO_PORT \"{name}\" {}PULL_MODE={};", io_type(&pin), pull_mode(&pin)));
    }
    lines
}
