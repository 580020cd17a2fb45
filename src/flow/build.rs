//! Runs a toolchain, and reads what it reports.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::folder::Folder;
use super::recipe::{Recipe, bitstream_extension};
use super::step::{Log, Step};
use crate::board::Fpga;
use crate::{Board, Design, Error, Result};

/// What one step leaves for the next. An old one must never stand in for a new one.
const INTERMEDIATES: [&str; 4] = ["netlist.json", "asc", "report.json", "figures"];

/// A finished build. A figure is `None` if the toolchain did not give it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The file to load onto the board.
    pub bitstream: PathBuf,
    /// Logic cells on an iCE40, LUTs in Vivado, and logic elements in Quartus.
    pub logic_cells: Option<u32>,
    /// Blocks of RAM, in the family's own size.
    pub block_rams: Option<u32>,
    /// The fastest clock that the routed design can take.
    pub fmax_mhz: Option<f64>,
}

/// [Generates](super::generate) the design into `folder`, and builds its bitstream there.
///
/// `seed` starts the placer; Vivado has none. `progress` hears of each step as it begins.
/// A missing tool, a tool's error, a latch or missed timing is an error, and leaves the
/// logs but no bitstream.
pub fn build(
    design: &Design,
    board: &Board,
    folder: &Path,
    seed: u32,
    mut progress: impl FnMut(&str),
) -> Result<Report> {
    let folder = Folder::new(folder, design.top());
    folder.discard_bitstreams()?;
    let recipe = Recipe::new(design, board, seed)?;
    folder.write(&recipe.files)?;
    folder.remove(&INTERMEDIATES)?;
    run(&recipe.steps, board, &folder, &mut progress).or_else(|error| {
        folder.discard_bitstreams()?;
        Err(match (error, &board.note) {
            (Error::Tool(message), Some(note)) => Error::Tool(format!("{message}\nnote: {note}")),
            (error, _) => error,
        })
    })
}

/// Every step's program, or an error that names all that are missing.
pub(super) fn find_programs(steps: &[Step]) -> Result<Vec<PathBuf>> {
    let (mut programs, mut missing) = (Vec::new(), Vec::new());
    for step in steps {
        match step.tool.find() {
            Ok(program) => programs.push(program),
            Err(error) => missing.push(error.to_string()),
        }
    }
    if missing.is_empty() { Ok(programs) } else { Err(Error::Tool(missing.join("\n"))) }
}

fn run(
    steps: &[Step],
    board: &Board,
    folder: &Folder<'_>,
    progress: &mut dyn FnMut(&str),
) -> Result<Report> {
    for (index, (step, program)) in steps.iter().zip(find_programs(steps)?).enumerate() {
        let (name, purpose) = (step.tool.name, step.tool.purpose);
        progress(&format!("[{}/{}] {name}: {purpose}", index + 1, steps.len()));
        let mut command = Command::new(program);
        command.args(&step.arguments).current_dir(folder.path);
        let log = Log::capture(&mut command, folder.file(&format!("{name}.log")))?;
        if !log.status.success() {
            return Err(diagnose(name, &log, board));
        }
    }
    let bitstream = folder.file(bitstream_extension(&board.fpga));
    if !fs::metadata(&bitstream).is_ok_and(|file| file.len() > 0) {
        let bitstream = bitstream.display();
        let message = format!("the tools did not write `{bitstream}`\nsee the logs beside it");
        return Err(Error::Tool(message));
    }
    let report = match board.fpga {
        Fpga::Icestorm { .. } => read_nextpnr(&folder.file("report.json"), bitstream)?,
        _ => read_figures(&folder.file("figures"), bitstream),
    };
    // A board's settings can tell the tools to let missed timing pass.
    match report.fmax_mhz.filter(|&fmax| fmax < board.clock().megahertz()) {
        Some(fmax) => Err(Error::Design(format!("{}: it reaches {fmax} MHz", too_slow(board)))),
        None => Ok(report),
    }
}

fn too_slow(board: &Board) -> String {
    format!("the design misses timing at {}", board.clock())
}

fn diagnose(name: &str, log: &Log, board: &Board) -> Error {
    // Vivado echoes its script, error messages included, so only a line's start counts.
    let says = |line: &str, start| line.trim_start_matches("ERROR: ").starts_with(start);
    let latches =
        log.quote(|line| says(line, "Latch inferred for") || says(line, "the design has a latch"));
    let timing = log.quote(|line| {
        line.starts_with("ERROR: Max frequency") || says(line, "the design misses timing")
    });
    if !latches.is_empty() {
        let remedy = "assign each signal a default before any `if` or `match`";
        Error::Design(log.explain(&format!("the design has a latch{latches}\n{remedy}")))
    } else if !timing.is_empty() {
        let remedy = "try another --seed, or shorten the critical path";
        Error::Design(log.explain(&format!("{}{timing}\n{remedy}", too_slow(board))))
    } else {
        Error::Tool(log.failure(name))
    }
}

fn read_nextpnr(path: &Path, bitstream: PathBuf) -> Result<Report> {
    #[derive(Deserialize)]
    struct Placed {
        utilization: HashMap<String, Usage>,
        fmax: HashMap<String, Speed>,
    }
    #[derive(Deserialize)]
    struct Usage {
        used: u32,
    }
    #[derive(Deserialize)]
    struct Speed {
        achieved: f64,
    }

    let bytes = fs::read(path).map_err(Error::file("read", path))?;
    let placed: Placed =
        serde_json::from_slice(&bytes).map_err(|error| Error::file("read", path)(error.into()))?;
    let used = |cell| placed.utilization.get(cell).map(|usage| usage.used);
    Ok(Report {
        bitstream,
        logic_cells: used("ICESTORM_LC"),
        block_rams: used("ICESTORM_RAM"),
        fmax_mhz: placed.fmax.values().map(|clock| clock.achieved).reduce(f64::min).map(rounded),
    })
}

/// Reads the `name value` lines that the Tcl scripts write.
fn read_figures(path: &Path, bitstream: PathBuf) -> Report {
    let text = fs::read_to_string(path).unwrap_or_default();
    let figures: HashMap<_, _> = text.lines().filter_map(|line| line.split_once(' ')).collect();
    let count = |name| figures.get(name)?.parse().ok();
    Report {
        bitstream,
        logic_cells: count("logic_cells"),
        block_rams: count("block_rams"),
        fmax_mhz: figures.get("fmax_mhz").and_then(|value| value.parse().ok()).map(rounded),
    }
}

/// To the two decimals that the tools' own logs show.
fn rounded(megahertz: f64) -> f64 {
    (megahertz * 100.0).round() / 100.0
}
