//! Turns a packed iCE40 bitstream back into Verilog, wired by package ball.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::tools::Folder;

/// How a bitstream sets up one IO cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IoCell {
    pub drive: Drive,
    pub pull_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    Never,
    Always,
    TriState,
}

pub struct Netlist {
    /// The module `chip`, with a port `pin_BALL` for each of `cells`, and yosys's cell models.
    pub verilog: String,
    /// Every ball that the bitstream reads or drives.
    pub cells: BTreeMap<String, IoCell>,
}

impl Netlist {
    pub fn unpack(bitstream: &Path) -> Self {
        let folder = Folder::new();
        folder.write("chip.bin", fs::read(bitstream).unwrap());
        folder.run("iceunpack", &["chip.bin", "chip.asc"]);
        // Without `-d`, it silently takes the balls of another package.
        let raw = folder.run("icebox_vlog", &["-l", "-d", "cb132", "chip.asc"]);
        let cells = io_cells(&raw, &folder.run("icebox_explain", &["chip.asc"]));

        // Verilator refuses the netlist as it comes, with its ports declared twice.
        folder.write("raw.v", raw);
        folder.yosys("read_verilog raw.v; proc; opt_clean; write_verilog -noattr chip.v");
        let yosys = which::which("yosys").unwrap().canonicalize().unwrap();
        let models = yosys.parent().unwrap().join("../share/yosys/ice40/cells_sim.v");
        let (models, chip) = (fs::read_to_string(models).unwrap(), folder.read("chip.v"));
        Self { verilog: format!("`define NO_ICE40_DEFAULT_ASSIGNMENTS\n{models}\n{chip}"), cells }
    }
}

/// `raw` lists its ports and, in comments, their pads in the same order.
/// In `explained`, each tile lists the bits that are set.
fn io_cells(raw: &str, explained: &str) -> BTreeMap<String, IoCell> {
    let header = raw.lines().find(|line| line.starts_with("module ")).unwrap();
    let balls = header.split("pin_").skip(1).map(|port| port.split([',', ')']).next().unwrap());
    let pads = raw.lines().filter(|line| line.starts_with("// (") && line.contains("/PAD"));
    assert_eq!(balls.clone().count(), pads.clone().count());
    let cell = |(ball, pad): (&str, &str)| {
        let place: Vec<_> =
            pad.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).collect();
        let [x, y, index] = place[..] else { panic!("{ball} is at {pad}") };
        let (_, rest) = explained.split_once(&format!(".io_tile {x} {y}\n")).unwrap();
        let is_set =
            |bit: String| rest.lines().take_while(|line| !line.is_empty()).any(|line| line == bit);
        let drive = match [4, 5].map(|bit| is_set(format!("IOB_{index} PINTYPE_{bit}"))) {
            [false, false] => Drive::Never,
            [true, false] => Drive::Always,
            [_, true] => Drive::TriState,
        };
        // REN is active low.
        (ball.to_owned(), IoCell { drive, pull_up: !is_set(format!("IoCtrl REN_{index}")) })
    };
    balls.zip(pads).map(cell).collect()
}
