//! Holds the engine, and the gates after `synth_ice40`, against a simulator that runs the source.
//!
//! A case is a whole game whose result is on `leds`. It gets [`POWER_UP`] cycles with every input
//! low, and then one cycle for each of [`moves`]. A cycle is: set the inputs, raise the clock,
//! lower it, read `leds`. The yosys is the product's: `GATECADE_YOSYS`, or the one on the PATH.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use gatecade::Design;
use gatecade::hardware::Frequency;
use gatecade::sim::{Contacts, VirtualPanel};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use tempfile::TempDir;

/// The cycles that a panel runs before it takes any move.
pub const POWER_UP: u64 = 1250;
const MOVES: usize = 300;
/// Designs are synthesised together, up to so many lines of Verilog, since yosys is slow to start.
const BATCH_LINES: usize = 700;

/// `leds` after each move, highest bit first. A digit other than `0` and `1` is unknown.
pub type Trace = Vec<String>;

/// A design to try.
pub struct Case {
    /// What a report calls it.
    pub name: String,
    /// Each file's name and text. The first holds the top, and is shown if the case goes wrong.
    pub files: Vec<(String, String)>,
}

/// What became of some cases.
#[derive(Default)]
pub struct Tally {
    pub tried: usize,
    /// Each case's name, and the error.
    pub refused: Vec<(String, String)>,
    pub wrong: Vec<String>,
}

impl Tally {
    /// None may be wrong, and at most 3 in 100 refused, each with its place.
    #[track_caller]
    pub fn assert_sound(&self) {
        let refused: String =
            self.refused.iter().map(|(name, error)| format!("\n{name}: {error}")).collect();
        let (tried, wrong) = (self.tried, self.wrong.len());
        println!("{tried} tried, {wrong} wrong, {} refused{refused}", self.refused.len());
        assert!(self.wrong.is_empty(), "{}", self.wrong.join("\n\n"));
        assert!(self.refused.len() * 100 <= self.tried * 3, "too many are refused");
        assert!(self.refused.iter().all(|it| it.1.contains("-->")), "a refusal has no place");
    }
}

/// The first is a reset. One contact or the switches move at a time, so that nothing is a race.
pub fn moves() -> Vec<Contacts> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(20);
    let mut contacts = Contacts::default();
    let next = |step| {
        let [choice, value, ..] = random.next_u64().to_le_bytes();
        match choice % 64 {
            _ if step == 0 => contacts.reset = true,
            ..32 if contacts.reset => contacts.reset = false,
            0..2 => contacts.reset = true,
            2..30 => contacts.buttons ^= 1 << (value % 4),
            _ => contacts.switches = value,
        }
        contacts
    };
    (0..MOVES).map(next).collect()
}

/// Tries each case against `oracle`, which is given a folder that holds the case's files.
pub fn hold(cases: &[Case], oracle: impl Fn(&Case, &Path) -> Trace) -> Tally {
    hold_some_as_gates(cases, cases.len(), oracle)
}

/// The same, but only the first `as_gates` are synthesised, which takes most of the time.
pub fn hold_some_as_gates(
    cases: &[Case],
    as_gates: usize,
    oracle: impl Fn(&Case, &Path) -> Trace,
) -> Tally {
    let mut tally = Tally { tried: cases.len(), ..Tally::default() };
    let mut loaded = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let desk = TempDir::new().unwrap();
        // The folder's name becomes that of the generated module.
        let folder = desk.path().join(format!("case_{index}"));
        std::fs::create_dir(&folder).unwrap();
        case.files.iter().for_each(|it| std::fs::write(folder.join(&it.0), &it.1).unwrap());
        let design = match Design::load(folder.to_str().unwrap(), Frequency::MIN) {
            Ok(design) => design,
            Err(error) => {
                tally.refused.push((case.name.clone(), error.to_string()));
                continue;
            }
        };
        let source = oracle(case, &folder);
        let known = Vec::from_iter(source.iter().filter(|it| it.chars().all(is_known)));
        if known.len() <= MOVES / 4 || BTreeSet::from_iter(known).len() < 2 {
            tally.wrong.push(report(case, "the source shows too little to tell by"));
        }
        match on_engine(&design) {
            Err(error) => tally.wrong.push(report(case, &error.to_string())),
            Ok(engine) => match difference(&engine, &source) {
                Some(at) => tally.wrong.push(report(case, &format!("engine against source: {at}"))),
                None => loaded.push((case, design, engine, source)),
            },
        }
    }
    let mut rest = &loaded[..as_gates.min(loaded.len())];
    while !rest.is_empty() {
        let lines = rest.iter().scan(0, |sum, it| {
            Some(std::mem::replace(sum, *sum + it.1.verilog().unwrap().lines().count()))
        });
        let batch;
        (batch, rest) = rest.split_at(lines.take_while(|&before| before < BATCH_LINES).count());
        let gates = on_gates(&Vec::from_iter(batch.iter().map(|it| &it.1)));
        for ((case, design, engine, source), gates) in batch.iter().zip(gates) {
            // A latch on an iCE40 is a loop through a LUT, which starts unknown in a simulator.
            let has_latch = design.warnings().iter().any(|it| it.message().contains("latch"));
            let fault = match gates {
                Err(error) => Some(error),
                Ok(gates) => difference(&gates, if has_latch { source } else { engine }),
            };
            tally
                .wrong
                .extend(fault.map(|at| report(case, &format!("gates against engine: {at}"))));
        }
    }
    tally
}

fn report(case: &Case, what: &str) -> String {
    format!("`{}`: {what}\n{}", case.name, case.files[0].1)
}

fn is_known(digit: char) -> bool {
    matches!(digit, '0' | '1')
}

/// The first move after which `found` differs from the bits that `wanted` knows.
fn difference(found: &Trace, wanted: &Trace) -> Option<String> {
    assert_eq!((found.len(), wanted.len()), (MOVES, MOVES));
    let differs = |&step: &usize| {
        found[step].chars().zip(wanted[step].chars()).any(|(a, b)| is_known(b) && a != b)
    };
    let step = (0..MOVES).find(differs)?;
    Some(format!("{}, not {}, after move {step}, {:?}", found[step], wanted[step], moves()[step]))
}

fn on_engine(design: &Design) -> gatecade::Result<Trace> {
    let mut panel = VirtualPanel::new(design, 0)?;
    assert_eq!(panel.cycle(), POWER_UP);
    let step = |contacts| {
        panel.drive(contacts);
        panel.run(1).map(|()| format!("{:08b}", panel.leds()))
    };
    moves().into_iter().map(step).collect()
}

/// Runs a program in `folder`. Returns what it printed, or all that it said if it failed.
pub fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    if output.status.success() { Ok(out.into()) } else { Err(format!("{program}: {out}{err}")) }
}

/// Runs a script in `folder`.
pub fn yosys(folder: &Path, script: &str) -> Result<String, String> {
    let program = std::env::var("GATECADE_YOSYS").unwrap_or("yosys".to_owned());
    run(folder, &program, &["-q", "-p", script])
}

/// Runs the module `top` on Icarus. Its `leds` have `width` bits; `arguments` name its files.
pub fn on_icarus(
    folder: &Path,
    top: &str,
    width: usize,
    arguments: &[&str],
) -> Result<Trace, String> {
    let step = |it: &Contacts| {
        format!("{{reset, buttons, switches}} = {}; cycle; $display(\"=%b\", leds);\n", {
            u32::from(it.reset) << 12 | u32::from(it.buttons) << 8 | u32::from(it.switches)
        })
    };
    let bench = format!(
        "module bench; reg clock = 0, reset = 0; reg [3:0] buttons = 0; reg [7:0] switches = 0;
         wire [{width} - 1:0] leds;
         {top} dut(.clock(clock), .reset(reset), .buttons(buttons), .switches(switches), .leds(leds));
         task cycle; begin #10 clock = 1; #10 clock = 0; #10; end endtask
         initial begin #10 repeat ({POWER_UP}) cycle;\n{}$finish; end endmodule\n",
        String::from_iter(moves().iter().map(step))
    );
    std::fs::write(folder.join("bench.v"), bench).unwrap();
    run(folder, "iverilog", &[&["-s", "bench"], arguments, &["bench.v"]].concat())?;
    let printed = run(folder, "vvp", &["-n", "a.out"])?;
    Ok(printed.lines().filter_map(|line| line.strip_prefix('=')).map(str::to_owned).collect())
}

/// Synthesises what `generate` writes for each design, and runs the gates on Icarus.
fn on_gates(designs: &[&Design]) -> Vec<Result<Trace, String>> {
    let (desk, width) = (TempDir::new().unwrap(), 8 * designs.len());
    let mut text = format!(
        "module all(input clock, reset, input [3:0] buttons, input [7:0] switches,
                    output [{width} - 1:0] leds);\n"
    );
    for (index, design) in designs.iter().rev().enumerate() {
        text += &format!(
            "{} u{index}(.clock(clock), .reset(reset), .buttons(buttons), .switches(switches), \
             .leds(leds[8 * {index} +: 8]));\n",
            design.top()
        );
    }
    text += "endmodule\n";
    text.extend(designs.iter().map(|design| design.verilog().unwrap()));
    std::fs::write(desk.path().join("all.v"), text).unwrap();
    // Newer releases refuse a latch, as `build` does, so it is made and mapped outside their script.
    let script = "read_verilog all.v; proc; synth_ice40 -top all -run :map_luts; \
                  techmap -map +/ice40/latches_map.v; synth_ice40 -top all -run map_luts:check; \
                  splitnets; opt_clean -purge; \
                  write_verilog -noattr gates.v; write_file cells.v +/ice40/cells_sim.v";
    let files = ["-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "cells.v", "gates.v"];
    match yosys(desk.path(), script).and_then(|_| on_icarus(desk.path(), "all", width, &files)) {
        Ok(lines) => {
            let own = |index: usize| lines.iter().map(move |it| it[8 * index..][..8].to_owned());
            (0..designs.len()).map(|index| Ok(own(index).collect())).collect()
        }
        Err(error) if designs.len() == 1 => vec![Err(error)],
        // Halves show which design it was.
        Err(_) => designs.chunks(designs.len().div_ceil(2)).flat_map(on_gates).collect(),
    }
}
