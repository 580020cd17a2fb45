//! What the open toolchains share: yosys synthesises, and a nextpnr places and routes.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::script::fill;
use super::{Figures, Flaw, Seeding, Shortage, Step, Target, read, rounded};
use crate::files::Folder;
use crate::tools::{Tool, Transcript};
use crate::{Error, Result};

/// The placer is the second step.
pub(super) const SEEDING: Seeding = Seeding::FromStep(1);

/// yosys only warns of these, and goes on to build something else than was meant.
const LOOSE_NETS: [&str; 2] = ["is implicitly declared", "is used but has no driver"];

/// What a family's nextpnr calls its cells.
pub(super) struct Cells {
    pub logic: &'static str,
    pub block_ram: &'static str,
    /// Further kinds that can run out, each with its name in plain words.
    pub others: &'static [(&'static str, &'static str)],
}

/// `TOP.ys`, around the family's `synth` command. Latches show by its step `label`.
pub(super) fn script(target: Target<'_>, synth: &str, label: &str) -> (&'static str, String) {
    let values = [("synth", synth.to_owned()), ("label", label.to_owned())];
    ("ys", fill(target, include_str!("../../synth/yosys.ys"), &values))
}

pub(super) fn synthesis(target: Target<'_>, yosys: Tool) -> Step {
    Step::new(yosys, ["-e", &LOOSE_NETS.join("|"), "-s", &target.file("ys")], &["netlist.json"])
}

/// The placer's arguments: those that name the `part`, ours, the family's `files`, and the board's.
pub(super) fn arguments(
    target: Target<'_>,
    part: &[&str],
    seed: u32,
    files: [(&str, String); 2],
) -> Vec<String> {
    let mut arguments = Vec::from_iter(part.iter().map(|&word| word.to_owned()));
    let ours = [
        // Unless told, nextpnr checks timing at 12 MHz.
        ("freq", target.board.clock().megahertz().to_string()),
        ("seed", seed.to_string()),
        ("json", target.file("netlist.json")),
    ];
    let report = ("report", target.file("report.json"));
    let settings = target.board.settings.iter().map(|(name, value)| (&**name, value.clone()));
    for (option, value) in ours.into_iter().chain(files).chain([report]).chain(settings) {
        arguments.push(format!("--{option}"));
        arguments.extend((!value.is_empty()).then_some(value));
    }
    arguments
}

impl Cells {
    pub fn flaw(&self, said: &Transcript) -> Option<Flaw> {
        let find = |wanted: fn(&str) -> bool| Some(said.quote(wanted)).filter(|it| !it.is_empty());
        let slow = |quote: String| {
            // As in `Max frequency for clock 'clock': 96.15 MHz (FAIL at 100.00 MHz)`.
            let before = quote.split(" MHz (FAIL").next().unwrap_or_default();
            let reached = before.rsplit(' ').next().and_then(|figure| figure.parse().ok());
            Flaw::Slow(quote, reached)
        };
        let is_loose = |line: &str| LOOSE_NETS.iter().any(|words| line.contains(words));
        (find(is_loose).map(Flaw::LooseNet))
            .or_else(|| find(|line| line.starts_with("Latch inferred for")).map(Flaw::Latch))
            .or_else(|| self.too_big(said.lines().filter_map(usage)))
            .or_else(|| find(|line| line.starts_with("ERROR: Max frequency")).map(slow))
    }

    /// From each kind of cell, with how many are needed and how many there are.
    pub fn too_big<'a>(&self, usage: impl Iterator<Item = (&'a str, u32, u32)>) -> Option<Flaw> {
        let known = [(self.logic, "logic cells"), (self.block_ram, "block RAMs")];
        let shortage = |(cell, needed, available)| {
            let plain = known.iter().chain(self.others).find(|known| known.0 == cell);
            let of = plain.map_or_else(|| format!("{cell} cells"), |known| known.1.to_owned());
            (needed > available).then_some(Shortage { of, needed, available })
        };
        let shortages = Vec::from_iter(usage.filter_map(shortage));
        (!shortages.is_empty()).then_some(Flaw::TooBig(shortages))
    }

    pub fn figures(&self, target: Target<'_>, folder: &Folder) -> Result<Result<Figures, Flaw>> {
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
            constraint: Option<f64>,
        }

        let path = folder.file("report.json");
        let placed: Placed = serde_json::from_str(&read(&path)?)
            .map_err(|error| Error::file("read", &path)(error.into()))?;
        let used = |cell| placed.utilization.get(cell).map(|usage| usage.used);
        let fmax = placed.fmax.values().map(|clock| clock.achieved).reduce(f64::min);
        // A board's settings can tell nextpnr to let missed timing pass.
        let is_slow =
            |it: &&Speed| it.achieved < it.constraint.unwrap_or(target.board.clock().megahertz());
        if let Some(fmax) =
            placed.fmax.values().filter(is_slow).map(|it| it.achieved).reduce(f64::min)
        {
            let reached = rounded(fmax);
            return Ok(Err(Flaw::Slow(format!(": it reaches {reached} MHz"), Some(reached))));
        }
        Ok(Ok(Figures {
            logic_cells: used(self.logic),
            block_rams: used(self.block_ram),
            fmax_mhz: fmax.map(rounded),
        }))
    }
}

/// A row of the table that nextpnr prints before it places: `Info: ICESTORM_LC: 1400/ 1280 109%`.
fn usage(line: &str) -> Option<(&str, u32, u32)> {
    static ROW: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^Info: +(\w+): +([0-9]+)/ *([0-9]+) +[0-9]+%").expect("a valid pattern")
    });
    let (_, [cell, needed, available]) = ROW.captures(line)?.extract();
    Some((cell, needed.parse().ok()?, available.parse().ok()?))
}
