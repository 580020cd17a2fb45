use gatecade::prelude::*;

use super::instruction::{Instruction, Port, ROM_WORDS, STACK_CELLS};

/// The least ROM that synthesis still puts in block RAM.
const SMALLEST_ROM: usize = 256;

/// How much of the CPU a program needs. The rest is left out.
///
/// ALU operations need no entry: a control line that no instruction sets is a
/// constant column of the ROM, and synthesis drops the logic behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// A power of two.
    pub rom_words: usize,
    /// The data stack's greatest depth, if it is proved never to fault.
    pub data_depth: Option<usize>,
    /// The same for the return stack.
    pub return_depth: Option<usize>,
}

impl Cut {
    /// Everything, with guards on both stacks.
    pub const WHOLE: Self = Self { rom_words: ROM_WORDS, data_depth: None, return_depth: None };

    /// The size of ROM that holds `instructions`.
    pub fn rom_words_for(instructions: usize) -> usize {
        instructions.next_power_of_two().max(SMALLEST_ROM)
    }
}

/// The bits of a stack pointer that can be set: one at least, so that the cell
/// being written is never the cell being read.
pub fn pointer_bits(depth: Option<usize>) -> Constant<Bits<7>> {
    Constant::new(((depth.unwrap_or(STACK_CELLS).max(1) + 1).next_power_of_two() - 1).to_bits())
}

/// A stack's `pointer`, moved by one. One adder goes either way, where a subtracter would be a
/// second.
#[hdl_gen]
pub fn step(pointer: Bits<7>, is_down: bool) -> Bits<7> {
    let stride = if is_down { Bits::mask() } else { bits::<7>(1) };
    pointer + stride
}

/// The devices that a program uses.
#[derive(LogicStruct, Clone, Copy, Debug, Default, PartialEq)]
pub struct Devices {
    pub switches: Bit,
    pub buttons: Bit,
    pub which_button: Bit,
    pub milliseconds: Bit,
    pub noise: Bit,
    pub code: Bit,
    pub clues: Bit,
    pub shifter: Bit,
    pub dark: Bit,
    pub shapes: Bit,
}

impl Devices {
    pub fn used_by(program: &[Instruction]) -> Self {
        let uses = |port: Port| program.iter().any(|word| word.port == port);
        Self {
            switches: uses(Port::Switches),
            buttons: uses(Port::Buttons),
            which_button: uses(Port::WhichButton),
            milliseconds: uses(Port::Milliseconds),
            noise: uses(Port::Noise),
            code: uses(Port::Code),
            clues: uses(Port::Clues),
            shifter: [Port::Shift1, Port::Shift2, Port::Shift3, Port::Shift4].into_iter().any(uses),
            dark: uses(Port::Dark),
            shapes: uses(Port::Shape),
        }
    }
}
