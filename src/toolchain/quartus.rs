//! Altera's FPGAs, with Quartus.

use super::constraints::{self, pins, timing};
use super::script::fill;
use super::{Figures, Flaw, Loading, Route, Seeding, Step, Target, Toolchain, tcl};
use crate::Result;
use crate::board::text::tcl;
use crate::board::{Binding, Load, Pull};
use crate::files::Folder;
use crate::tools::{Tool, Transcript};

/// What Quartus writes beside the `.sof`.
const EXTRAS: &[&str] = &[
    "pof",
    "figures",
    "map.rpt",
    "map.summary",
    "fit.rpt",
    "fit.summary",
    "sta.rpt",
    "sta.summary",
    "asm.rpt",
    "flow.rpt",
    "pin",
];

pub(super) struct Quartus<'a>(pub Target<'a>);

impl Toolchain for Quartus<'_> {
    fn files(&self, binding: &Binding, seed: u32) -> Vec<(&'static str, String)> {
        let target = self.0;
        // Unlike Vivado, Quartus times a PLL's outputs only when it is told to.
        let sdc = timing(binding)
            .into_iter()
            .chain(binding.has_pll.then(|| "derive_pll_clocks".to_owned()));
        let qsf = constraints::file(target, qsf(target, binding));
        let mut files = vec![("qsf", qsf), ("sdc", constraints::file(target, sdc.collect()))];
        files.push(("qpf", fill(self.0, "{{header}}\nPROJECT_REVISION = \"{{top}}\"\n", &[])));
        let values = [("seed", seed.to_string())];
        files.push(("tcl", fill(self.0, include_str!("../../synth/quartus.tcl"), &values)));
        files
    }

    fn steps(&self, _: u32) -> Vec<Step> {
        let step = Step::new(Tool::QUARTUS, ["-t", &self.0.file("tcl")], &["sof"]);
        vec![Step { extras: EXTRAS, edits: &["qsf", "qpf"], ..step }]
    }

    fn bitstream(&self, load: Load) -> &'static str {
        if load == Load::Persistent { "pof" } else { "sof" }
    }

    fn loading(&self, load: Load) -> Loading {
        // A MAX holds its own flash. Other families' is a serial chip beside them.
        let is_max = self.0.board.fpga.family.to_uppercase().starts_with("MAX");
        let is_direct = load == Load::Volatile || is_max;
        Loading::usual(if is_direct { Route::Jtag } else { Route::ActiveSerial }, load)
    }

    fn seeding(&self) -> Seeding {
        Seeding::WholeBuild
    }

    fn flaw(&self, said: &Transcript, _: &Folder) -> Option<Flaw> {
        tcl::flaw(said)
    }

    fn figures(&self, folder: &Folder) -> Result<Result<Figures, Flaw>> {
        tcl::figures(folder).map(Ok)
    }
}

fn qsf(Target { board, top }: Target<'_>, binding: &Binding) -> Vec<String> {
    let (verilog, sdc) = (format!("{top}.v"), format!("{top}.sdc"));
    let project = [
        ("FAMILY", board.fpga.family.as_str()),
        ("DEVICE", &board.fpga.device),
        ("TOP_LEVEL_ENTITY", top),
        ("VERILOG_FILE", &verilog),
        // The other tools define it by themselves.
        ("VERILOG_MACRO", "SYNTHESIS=1"),
        ("SDC_FILE", &sdc),
        // Some families would otherwise ground them, against the board's other chips.
        ("RESERVE_ALL_UNUSED_PINS", "AS INPUT TRI-STATED"),
    ];
    let settings = board.settings.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let assign = |(name, value)| format!("set_global_assignment -name {name} {}", tcl(value));
    let mut lines: Vec<_> = project.into_iter().chain(settings).map(assign).collect();
    lines.push(String::new());
    for (name, pin) in pins(binding) {
        lines.push(format!("set_location_assignment PIN_{} -to {name}", pin.location));
        let mut set = |setting: &str, value: &str| {
            lines
                .push(format!("set_instance_assignment -name {setting} {} -to {name}", tcl(value)));
        };
        pin.io_standard.iter().for_each(|standard| set("IO_STANDARD", standard));
        if pin.pull == Pull::Up {
            set("WEAK_PULL_UP_RESISTOR", "ON");
        }
    }
    lines
}
