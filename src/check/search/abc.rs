//! Has ABC prove a machine's outputs low, or find frames that raise one.
//!
//! Every yosys has an ABC, under one name or another, and YoWASP's has it built in. So yosys runs
//! it: its `abc` pass is given one gate to map, and a script that works on our file instead.

use std::fs;
use std::time::Duration;

use super::{Finding, Trace};
use crate::check::machine::{Frame, Machine};
use crate::tools::{Scratch, Tool};
use crate::{Error, Result};

const ONE_GATE: &str = "module \\m\n wire input 1 \\a\n wire output 2 \\y\n \
    cell $_NOT_ $n\n connect \\A \\a\n connect \\Y \\y\n end\nend\n";
/// Most designs have the reference's own registers, and pairing those up first is far quicker.
const SEQUENTIAL: &str = "lcorr; dprove";
/// A SAT solver, and then a decision diagram, which does better with long chains of XOR gates.
const COMBINATIONAL: [&str; 2] = ["orpos; iprove", "orpos; collapse -B 100000; strash; iprove"];
const MEMORY_MIB: u64 = 2048;
const OUTPUT_MIB: u64 = 128;
/// The search for a shorter trace gives up after this long, and is not begun beyond this depth.
const SHORTENING_TIME: Duration = Duration::from_secs(2);
const DEEPEST_SHORTENING: usize = 100;

/// Nothing, if ABC cannot tell in that `time`.
pub fn prove(machine: &Machine, time: Duration) -> Result<Option<Finding>> {
    let mut status = String::new();
    for command in if machine.latches.is_empty() { &COMBINATIONAL[..] } else { &[SEQUENTIAL] } {
        if !status.contains("SAT") {
            status = run(machine, command, time)?;
        }
    }
    if !status.starts_with("snl_SAT") {
        return Ok(status.starts_with("snl_UNSAT").then_some(Finding::Proved));
    }
    // It can lose the inputs as it simplifies the machine.
    let reached = match replay(machine, &status) {
        None => replay(machine, &run(machine, "bmc3", time)?),
        reached => reached,
    };
    let (target, frames) = reached.ok_or_else(|| {
        Error::Tool(
            "ABC has found a difference, but not the inputs that show it\nraise `--proof-time`"
                .to_owned(),
        )
    })?;
    Ok(Some(Finding::Reached(target, Trace { frames, is_shortest: false })))
}

/// The fewest frames that raise the one output, if they are at most `most` and are found quickly.
pub fn shortest(machine: &Machine, most: usize) -> Result<Option<Vec<Frame>>> {
    let command = format!("bmc3 -F {}", most.min(DEEPEST_SHORTENING));
    let status = run(machine, &command, SHORTENING_TIME)?;
    Ok(replay(machine, &status).map(|(_, frames)| frames))
}

/// What ABC's `write_status` says after `command`, or nothing if it met a limit.
fn run(machine: &Machine, command: &str, time: Duration) -> Result<String> {
    let scratch = Scratch::new()?;
    let path = scratch.path().join("miter.aig");
    fs::write(&path, machine.aiger()).map_err(Error::file("write", &path))?;
    scratch.write("gate.il", ONE_GATE)?;
    let script = format!(
        "read_aiger miter.aig\nwrite_status begun\n{command}\nwrite_status status\nempty\n"
    );
    scratch.write("prove.abc", &script)?;
    let call = Tool::YOSYS.call()?.within(time, MEMORY_MIB, OUTPUT_MIB).in_scratch(&scratch);
    // yosys then fails for want of a mapped gate, so the evidence is in the files alone.
    let said = call.arguments(["-q", "-p", "read_rtlil gate.il; abc -script prove.abc"]).run()?;
    if scratch.read("begun").is_err() && !said.ran_out_of_time() {
        return Err(Error::Tool(format!(
            "`yosys` could not run ABC, which makes the proofs{}\n\
             install it (Debian, Ubuntu: `sudo apt install berkeley-abc`)",
            said.tail()
        )));
    }
    Ok(scratch.read("status").unwrap_or_default())
}

/// The frames in `status` up to the first that raises an output in our own simulation, and that
/// output. Its last line has all their inputs.
fn replay(machine: &Machine, status: &str) -> Option<(usize, Vec<Frame>)> {
    let digits = status.strip_prefix("snl_SAT")?.split_whitespace().next_back()?.as_bytes();
    let frame = |digits: &[u8]| Frame::from_iter(digits.iter().map(|&digit| digit == b'1'));
    let mut frames = Vec::from_iter(digits.chunks_exact(machine.inputs.max(1)).map(frame));
    frames.iter_mut().for_each(|frame| frame.truncate(machine.inputs));
    let raised =
        |(frame, outputs): (usize, Vec<bool>)| Some((frame, outputs.iter().position(|&it| it)?));
    let (last, target) = machine.play(&frames).enumerate().find_map(raised)?;
    frames.truncate(last + 1);
    Some((target, frames))
}
