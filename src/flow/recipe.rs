//! What each toolchain reads and runs. `build` and the generated script both follow it.

use super::step::{Step, shell_words};
use crate::board::Fpga;
use crate::board::text::{header, tcl};
use crate::tools::Tool;
use crate::{Board, Design, Result};

pub(super) struct Recipe {
    /// Each file's extension and text.
    pub files: Vec<(&'static str, String)>,
    pub steps: Vec<Step>,
}

impl Recipe {
    pub fn new(design: &Design, board: &Board, seed: u32) -> Result<Self> {
        let top = design.top();
        let header = header(top, board.description());
        let fill = |template, more: &[(&str, &str)]| {
            fill(template, &[&[("header", header.as_str()), ("top", top)], more].concat())
        };
        let mut files = vec![("v", board.verilog(design)?)];
        files.extend(board.constraints(top));
        match &board.fpga {
            Fpga::Icestorm { .. } => {
                files.push(("ys", fill(include_str!("../../synth/ice40.ys"), &[])));
            }
            Fpga::Vivado { device, .. } => {
                let template = include_str!("../../synth/vivado.tcl");
                files.push(("tcl", fill(template, &[("device", &tcl(device))])));
            }
            Fpga::Quartus { .. } => {
                let template = include_str!("../../synth/quartus.tcl");
                files.push(("qpf", format!("{header}\nPROJECT_REVISION = \"{top}\"\n")));
                files.push(("tcl", fill(template, &[("seed", &seed.to_string())])));
            }
        }
        let steps = steps(top, board, seed);
        let commands: Vec<_> = steps.iter().map(command).collect();
        let bitstream = format!("{top}.{}", bitstream_extension(&board.fpga));
        let values = [("bitstream", bitstream.as_str()), ("commands", &commands.join("\n"))];
        files.push(("sh", fill(include_str!("../../synth/build.sh"), &values)));
        Ok(Self { files, steps })
    }
}

pub(super) fn bitstream_extension(fpga: &Fpga) -> &'static str {
    match fpga {
        Fpga::Icestorm { .. } => "bin",
        Fpga::Vivado { .. } => "bit",
        Fpga::Quartus { .. } => "sof",
    }
}

pub(super) fn steps(top: &str, board: &Board, seed: u32) -> Vec<Step> {
    let file = |extension| format!("{top}.{extension}");
    match &board.fpga {
        Fpga::Icestorm { device, package } => {
            let mut place = vec![format!("--{device}")];
            // Unless told, nextpnr picks a package of its own and checks timing at 12 MHz.
            for (option, value) in [
                ("package", package.clone()),
                ("freq", board.clock().megahertz().to_string()),
                ("seed", seed.to_string()),
                ("json", file("netlist.json")),
                ("pcf", file("pcf")),
                ("asc", file("asc")),
                ("report", file("report.json")),
            ] {
                place.extend([format!("--{option}"), value]);
            }
            for (option, value) in &board.settings {
                place.push(format!("--{option}"));
                place.extend((!value.is_empty()).then(|| value.clone()));
            }
            vec![
                Step::new(Tool::YOSYS, ["-s", &file("ys")]),
                Step::new(Tool::NEXTPNR, place),
                Step::new(Tool::ICEPACK, [file("asc"), file("bin")]),
            ]
        }
        Fpga::Vivado { .. } => {
            let arguments = ["-mode", "batch", "-nojournal", "-nolog", "-source", &file("tcl")];
            vec![Step::new(Tool::VIVADO, arguments)]
        }
        Fpga::Quartus { .. } => vec![Step::new(Tool::QUARTUS, ["-t", &file("tcl")])],
    }
}

/// A line of the shell script.
fn command(Step { tool, arguments }: &Step) -> String {
    format!("\"${{{}:-{}}}\" {}", tool.variable(), tool.name, shell_words(arguments))
}

/// Replaces each `{{name}}` in one pass, so that a value is never searched for more of them.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once("}}").expect("templates close their placeholders");
        let value = values.iter().find(|(known, _)| *known == name);
        text += value.expect("templates use only known placeholders").1;
        text += rest;
    }
    // A checkout on Windows may have given the templates its own line ends.
    text.replace("\r\n", "\n")
}
