//! Looks inside the CPU, through its signals and memories: its stacks, and whom to blame for a fault.

use crate::Error;
pub(crate) use crate::design::{FAULT, POSITION};
use crate::engine::{Mark, Simulator};
use crate::hardware::cpu::instruction::{ROM_WORDS, STACK_CELLS, fault_name};
use crate::netlist::{Shape, Signal};
use crate::whyp::{Halt, Image};

/// The memories of a `Computer`.
pub const ROM: &str = "rom";
pub const MEMORY: &str = "cpu.memory";
pub const DATA_STACK: &str = "cpu.data.cells";
pub const RETURN_STACK: &str = "cpu.returns.cells";

/// The signals that the data stack is worked out from.
pub const DATA_SIGNALS: [&str; 5] =
    ["cpu.action.q", "cpu.alu.result", "cpu.top", "cpu.data.depth", "cpu.data.used_bits"];
pub const RETURN_DEPTH: &str = "cpu.returns.depth";

/// T and N are registers and the first push saves an empty T, so the bottom cell lies this far up.
pub const DATA_STACK_START: usize = 3;

/// The values of signals of up to 16 bits, by their paths.
pub fn read<const N: usize>(cpu: &dyn Simulator, paths: [&str; N]) -> Option<[u16; N]> {
    let find = |path: &&str| Signal::find(cpu.signals(), path);
    let signals: Vec<usize> = paths.iter().map(find).collect::<Option<_>>()?;
    let values: [u64; N] = cpu.read(&signals).try_into().ok()?;
    Some(values.map(|value| value as u16))
}

/// The address of the instruction that is running, or that has faulted.
pub fn position(cpu: &dyn Simulator) -> u16 {
    read(cpu, [POSITION]).map_or(0, |[position]| position)
}

pub fn cells(cpu: &dyn Simulator, memory: &str) -> Option<Vec<u16>> {
    Some(cpu.cells(memory)?.into_iter().map(|cell| cell as u16).collect())
}

/// The data stack, bottom first, as the instruction in the second stage will leave it.
pub fn data_stack(cpu: &dyn Simulator) -> Option<Vec<u16>> {
    let ([action, result, top, depth, used_bits], cells) =
        (read(cpu, DATA_SIGNALS)?, cells(cpu, DATA_STACK)?);
    let [writes, saves] = stack_lines(cpu.signals())?.map(|line| action & line != 0);
    let cell = |index: u16| match depth - index {
        1 if writes => result,
        1 => top,
        2 if saves => top,
        _ => cells[(usize::from(index) + DATA_STACK_START) & usize::from(used_bits)],
    };
    Some((0..depth).map(cell).collect())
}

/// The bits of the second stage's action by which it writes T, and saves the old T below.
pub fn stack_lines(signals: &[Signal]) -> Option<[u16; 2]> {
    let action = signals.iter().find(|it| it.path == DATA_SIGNALS[0])?;
    let Shape::Struct(lines) = &action.kind.shape else { return None };
    let bit = |name: &str| lines.iter().find(|it| it.name == name).map(|it| 1 << it.offset);
    Some([bit("write")?, bit("save")?])
}

/// The return stack, bottom first.
pub fn return_stack(cpu: &dyn Simulator) -> Option<Vec<u16>> {
    let [depth] = read(cpu, [RETURN_DEPTH])?;
    Some(cells(cpu, RETURN_STACK)?.get(1..=depth.into())?.to_vec())
}

/// Marks that end a run at each of `stops`, and take note of the user's own instructions.
pub fn marks(image: Option<&Image>, stops: &[u16]) -> Vec<Mark> {
    let note =
        |address: u16| Mark { note: image.is_some_and(|it| it.is_users(address)), stop: false };
    let mut marks: Vec<Mark> = (0..ROM_WORDS as u16).map(note).collect();
    stops.iter().for_each(|&stop| marks[usize::from(stop) % ROM_WORDS].stop = true);
    marks
}

/// The user's own instruction that ran last, if the engine can tell. A library word is of no help.
pub fn culprit(cpu: &dyn Simulator, image: &Image) -> Option<u16> {
    Some(position(cpu)).filter(|&it| image.is_users(it)).or(cpu.noted().map(|it| it as u16))
}

/// The fault or the `ABORT` that has halted the CPU, if one has.
pub fn fault(cpu: &dyn Simulator, image: &Image) -> Option<Error> {
    // A computer's fault is the last of its watched signals.
    let number = *cpu.watched().last()?;
    let Some(name) = fault_name(number as u16) else { return halt(cpu, image) };
    let help = format!(
        "a board shows E00{number}; look for a word or a loop that takes or leaves a cell \
         too many (each stack holds {STACK_CELLS})"
    );
    Some(image.error_at(culprit(cpu, image).unwrap_or_else(|| position(cpu)), name, &help))
}

fn halt(cpu: &dyn Simulator, image: &Image) -> Option<Error> {
    let (what, help) = failure_at(image, position(cpu))?;
    Some(image.error_at(culprit(cpu, image).unwrap_or_else(|| position(cpu)), what, help))
}

/// What went wrong and the remedy, if `address` is where the program halts with an error.
pub fn failure_at(image: &Image, address: u16) -> Option<(&'static str, &'static str)> {
    match image.halt_at(address)? {
        Halt::NoToken => Some((
            "`EXECUTE` has no word to run",
            "a board shows E005; give each `DEFER` a word with `IS`, and get tokens with `[']`",
        )),
        Halt::Abort => Some(("aborted", "a board shows E006; `BYE` stops a program with no error")),
        Halt::Quit => None,
    }
}
