//! The iCE40, with yosys, nextpnr and icepack.

use super::constraints::{self, clocks, pins};
use super::nextpnr::{self, Cells};
use super::{Figures, Flaw, Loading, Route, Seeding, Step, Target, Toolchain, read};
use crate::Result;
use crate::board::{Binding, Load, Pin, Pull};
use crate::files::Folder;
use crate::tools::{Tool, Transcript};

const CELLS: Cells =
    Cells { logic: "ICESTORM_LC", block_ram: "ICESTORM_RAM", others: &[("SB_IO", "pins")] };

pub(super) struct Icestorm<'a>(pub Target<'a>);

impl Toolchain for Icestorm<'_> {
    fn files(&self, binding: &Binding, _: u32) -> Vec<(&'static str, String)> {
        let pcf = constraints::file(self.0, pcf(binding));
        vec![("pcf", pcf), nextpnr::script(self.0, "synth_ice40", "flatten")]
    }

    fn steps(&self, seed: u32) -> Vec<Step> {
        let (fpga, file) = (&self.0.board.fpga, |extension| self.0.file(extension));
        let part = [&format!("--{}", fpga.device), "--package", &fpga.package.to_lowercase()];
        let files = [("pcf", file("pcf")), ("asc", file("asc"))];
        let place = nextpnr::arguments(self.0, &part, seed, files);
        vec![
            nextpnr::synthesis(self.0, Tool::YOSYS),
            Step::new(Tool::NEXTPNR_ICE40, place, &["report.json", "asc"]),
            Step::new(Tool::ICEPACK, [file("asc"), file("bin")], &["bin"]),
        ]
    }

    fn bitstream(&self, _: Load) -> &'static str {
        "bin"
    }

    fn loading(&self, load: Load) -> Loading {
        Loading::usual(Route::Spi, load)
    }

    fn seeding(&self) -> Seeding {
        nextpnr::SEEDING
    }

    fn flaw(&self, said: &Transcript, folder: &Folder) -> Option<Flaw> {
        CELLS.flaw(said).or_else(|| self.lacks_any_ram(folder))
    }

    fn figures(&self, folder: &Folder) -> Result<Result<Figures, Flaw>> {
        CELLS.figures(self.0, folder)
    }
}

impl Icestorm<'_> {
    /// The LP384 has no block RAM, and nextpnr fails an assertion before it has counted any.
    fn lacks_any_ram(&self, folder: &Folder) -> Option<Flaw> {
        if self.0.board.fpga.device != "lp384" {
            return None;
        }
        let netlist: serde_json::Value =
            serde_json::from_str(&read(&folder.file("netlist.json")).ok()?).ok()?;
        let cells = netlist["modules"][self.0.top]["cells"].as_object()?;
        let count = |kind| {
            let types = cells.values().filter_map(|cell| cell["type"].as_str());
            types.filter(|name| name.starts_with(kind)).count() as u32
        };
        // Each LUT takes a logic cell, so at least that many are needed.
        let usage = [(CELLS.logic, count("SB_LUT4"), 384), (CELLS.block_ram, count("SB_RAM"), 0)];
        CELLS.too_big(usage.into_iter())
    }
}

fn pcf(binding: &Binding) -> Vec<String> {
    let set_io = |(name, pin): (String, Pin)| {
        // nextpnr ignores an option that follows the port's name.
        let pull = if pin.pull == Pull::Up { "-pullup yes " } else { "" };
        format!("set_io {pull}{name} {}", pin.location)
    };
    let rates =
        clocks(binding).map(|(port, megahertz)| format!("set_frequency {} {megahertz}", port.name));
    pins(binding).map(set_io).chain(rates).collect()
}
