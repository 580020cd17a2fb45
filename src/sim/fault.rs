//! What has halted the CPU: the fault, the word to blame, and the last good stacks.

use super::debugger;
use crate::Error;
use crate::engine::Simulator;
use crate::hardware::cpu::instruction::{STACK_CELLS, fault, fault_name};
use crate::whyp::{Cause, Image, Location};

/// A message shows this many cells from the top of each stack.
const SHOWN_CELLS: usize = 6;

/// A stack fault.
#[derive(Clone)]
pub struct Fault {
    number: u16,
    /// The user's instruction that has it, or that led into the library word that has.
    address: u16,
    cause: Cause,
    /// The data stack and the return stack just before it, bottom first, if they could be seen.
    pub stacks: Option<[Vec<u16>; 2]>,
}

impl Fault {
    /// Whether the CPU has one. It is the last of a computer's watched signals.
    pub fn has_halted(cpu: &dyn Simulator) -> bool {
        cpu.watched().last().is_some_and(|&number| number != 0)
    }

    /// The CPU's fault, if it has one. Its stacks can be seen only if it `is_new` in this cycle.
    pub fn of(cpu: &dyn Simulator, image: &Image, is_new: bool) -> Option<Self> {
        let number = Some(*cpu.watched().last()? as u16).filter(|&it| it != 0)?;
        let position = debugger::position(cpu);
        let stacks = debugger::stacks_before(cpu, image.growth_at(position)).filter(|_| is_new);
        let address = debugger::culprit(cpu, image).unwrap_or(position);
        let cause = match (number, &stacks) {
            _ if address != position => Cause::Call,
            (fault::DATA_UNDERFLOW, Some([data, _])) if data.len() == 1 => Cause::OneCell,
            (fault::DATA_UNDERFLOW, _) => Cause::NoCell,
            (fault::DATA_OVERFLOW, _) => Cause::NoRoom,
            _ => Cause::ReturnStack,
        };
        Some(Self { number, address, cause, stacks })
    }

    /// The word that is to blame.
    pub fn culprit<'a>(&self, image: &'a Image) -> Option<Location<'a>> {
        image.locate_culprit(self.address, Some(self.cause))
    }

    pub fn error(&self, image: &Image) -> Error {
        let mut help = format!(
            "a board shows E00{}; look for a word or a loop that takes or leaves a cell \
             too many (each stack holds {STACK_CELLS})",
            self.number
        );
        if let Some([data, returns]) = &self.stacks {
            help += &format!("\nthe last good stacks: ( {}) R: ( {})", top(data), top(returns));
        }
        let name = fault_name(self.number).unwrap_or("a fault");
        image.blame(self.address, Some(self.cause), name, &help)
    }
}

fn top(stack: &[u16]) -> String {
    let (hidden, shown) = stack.split_at(stack.len().saturating_sub(SHOWN_CELLS));
    let cells = shown.iter().map(|cell| format!("{} ", cell.cast_signed()));
    (if hidden.is_empty() { "" } else { "... " }).to_owned() + &String::from_iter(cells)
}

/// The `ABORT`, or the `EXECUTE` with no word, that has halted the CPU, if one has.
pub fn abort(cpu: &dyn Simulator, image: &Image) -> Option<Error> {
    let position = debugger::position(cpu);
    let (what, help) = debugger::failure_at(image, position)?;
    let address = debugger::culprit(cpu, image).unwrap_or(position);
    Some(image.blame(address, (address != position).then_some(Cause::Call), what, help))
}
