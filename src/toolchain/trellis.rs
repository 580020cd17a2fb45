//! The ECP5, with yosys, nextpnr and Project Trellis's ecppack.

use super::constraints::{self, clocks, io_type, pins, pull_mode};
use super::nextpnr::{self, Cells};
use super::{Figures, Flaw, Loading, Route, Seeding, Step, Target, Toolchain};
use crate::Result;
use crate::board::{Binding, Load};
use crate::files::Folder;
use crate::tools::{Tool, Transcript};

const CELLS: Cells = Cells {
    logic: "TRELLIS_COMB",
    block_ram: "DP16KD",
    others: &[("TRELLIS_FF", "flip-flops"), ("TRELLIS_IO", "pins"), ("MULT18X18D", "multipliers")],
};

pub(super) struct Trellis<'a>(pub Target<'a>);

impl Toolchain for Trellis<'_> {
    fn files(&self, binding: &Binding, _: u32) -> Vec<(&'static str, String)> {
        let lpf = constraints::file(self.0, lpf(binding));
        vec![("lpf", lpf), nextpnr::script(self.0, "synth_ecp5", "map_ram")]
    }

    fn steps(&self, seed: u32) -> Vec<Step> {
        let (fpga, file) = (&self.0.board.fpga, |extension| self.0.file(extension));
        let part = [&format!("--{}", fpga.device), "--package", &fpga.package.to_uppercase()];
        let files = [("lpf", file("lpf")), ("textcfg", file("config"))];
        let place = nextpnr::arguments(self.0, &part, seed, files);
        // Most of a large part is empty, and a compressed bitstream loads that much sooner.
        let pack = ["--compress", &file("config"), &file("bit")];
        vec![
            nextpnr::synthesis(self.0, Tool::YOSYS_FOR_ECP5),
            Step::new(Tool::NEXTPNR_ECP5, place, &["report.json", "config"]),
            Step::new(Tool::ECPPACK, pack, &["bit"]),
        ]
    }

    fn bitstream(&self, _: Load) -> &'static str {
        "bit"
    }

    fn loading(&self, load: Load) -> Loading {
        let usual = Loading::usual(Route::Jtag, load);
        // The loader gets this far only if the FPGA's status is free of errors.
        let loader_evidence = r"Loading(?s:.*)Disable configuration:\s*DONE";
        if load == Load::Volatile { Loading { loader_evidence, ..usual } } else { usual }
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

fn lpf(binding: &Binding) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, pin) in pins(binding) {
        lines.push(format!("LOCATE COMP \"{name}\" SITE \"{}\";", pin.location));
        lines.push(format!("IOBUF PORT \"{name}\" {}PULLMODE={};", io_type(&pin), pull_mode(&pin)));
    }
    lines.extend(
        clocks(binding).map(|(port, rate)| format!("FREQUENCY PORT \"{}\" {rate} MHZ;", port.name)),
    );
    lines
}
