use gatecade::prelude::*;

use super::Cut;
use super::alu::Alu;
use super::data_stack::DataStack;
use super::instruction::{Action, Instruction, fault};
use super::memory::Ram;
use super::return_stack::ReturnStack;

/// The 16-bit stack CPU, with its stacks and data memory but without its ROM.
///
/// It finishes one instruction every cycle, in two stages. The first picks the
/// next address, works the return stack and loads the operand; the second works
/// T, N and memory. Nothing stalls: the compiler keeps the stages out of each
/// other's way. `docs/cpu.md` gives the format of `word` and the port numbers.
///
/// **Latency:** `word` must follow `address` by one cycle, as a block RAM does.
/// **Reset:** synchronous, and needed at power-up. It empties both stacks, clears
/// the fault and fetches from address 0. Memory keeps its contents.
///
/// ```
/// use gatecade::{hardware::Cpu, sim::Stepper};
///
/// let mut cpu = Stepper::clocked(Cpu::default(), |b| &mut b.clock);
/// cpu.reset.next = true;
/// cpu.step();
/// assert_eq!(cpu.address.val(), 0);
/// assert_eq!(cpu.fault.val(), 0);
/// ```
#[derive(LogicBlock)]
pub struct Cpu {
    /// The clock.
    pub clock: Signal<In, Clock>,
    /// Holds the CPU at address 0.
    pub reset: Signal<In, Bit>,
    /// The ROM address to read on this edge.
    pub address: Signal<Out, Bits<11>>,
    /// What the ROM read on the last edge.
    pub word: Signal<In, Instruction>,
    /// The value of the input port that `word` names, or else zero.
    pub incoming: Signal<In, Bits<16>>,
    /// T, the top of the data stack. An output port takes it in the cycle after `word` names it.
    pub top: Signal<Out, Bits<16>>,
    /// N, the cell under it.
    pub second: Signal<Out, Bits<16>>,
    /// Zero, or the number of the fault that has halted the CPU. Write no port while it is set.
    pub fault: Signal<Out, Bits<3>>,
    /// The address of `word`, or of the instruction that faulted. For debuggers only.
    pub position: Signal<Out, Bits<11>>,
    t: DFF<Bits<16>>,
    operand: DFF<Bits<16>>,
    action: DFF<Action>,
    carry: DFF<Bit>,
    cause: DFF<Bits<3>>,
    fetched_from: DFF<Bits<11>>,
    alu: Alu,
    data: DataStack,
    returns: ReturnStack,
    memory: Ram<10, 16>,
    address_bits: Constant<Bits<11>>,
    guard_data: Constant<Bit>,
    guard_returns: Constant<Bit>,
}

impl Cpu {
    pub(crate) fn new(cut: Cut) -> Self {
        Self {
            clock: Default::default(),
            reset: Default::default(),
            address: Default::default(),
            word: Default::default(),
            incoming: Default::default(),
            top: Default::default(),
            second: Default::default(),
            fault: Default::default(),
            position: Default::default(),
            t: Default::default(),
            operand: Default::default(),
            action: Default::default(),
            carry: Default::default(),
            cause: Default::default(),
            fetched_from: Default::default(),
            alu: Default::default(),
            data: DataStack::new(cut.data_depth),
            returns: ReturnStack::new(cut.return_depth),
            memory: Default::default(),
            address_bits: Constant::new((cut.rom_words - 1).to_bits()),
            guard_data: Constant::new(cut.data_depth.is_none()),
            guard_returns: Constant::new(cut.return_depth.is_none()),
        }
    }

    /// A CPU whose memory starts with `cells`.
    pub(crate) fn with_memory(cut: Cut, cells: &[u16]) -> Self {
        Self { memory: Ram::holding(cells), ..Self::new(cut) }
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new(Cut::WHOLE)
    }
}

impl Logic for Cpu {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, t, operand, action, carry, cause, fetched_from);
        clock!(self, clock, data, returns);
        self.top.next = self.t.q.val();
        self.second.next = self.data.second.val();
        self.fault.next = self.cause.q.val();
        self.position.next = self.fetched_from.q.val();

        let stopped = self.reset.val() || self.cause.q.val().any();
        self.first_stage(self.word.val(), stopped);
        self.second_stage(self.action.q.val(), stopped);

        // The first fault stays, and so does its address, for the display and the debugger.
        let tripped = self.guards(self.word.val());
        if self.reset.val() {
            self.cause.d.next = 0.into();
        } else if !stopped {
            self.cause.d.next = tripped;
        }
        if self.reset.val() || !(self.cause.q.val() | tripped).any() {
            self.fetched_from.d.next = self.address.val();
        }
    }
}

impl Cpu {
    /// Picks the next address, loads the operand and moves the stack pointers.
    #[hdl_gen]
    fn first_stage(&mut self, word: Instruction, stopped: bool) {
        let (t, r) = (self.t.q.val(), self.returns.top.val());
        let condition = if word.on_carry { self.carry.q.val() } else { t.any() };
        let target = if word.r_pop && word.r_link { bit_cast(r) } else { word.target };
        // A branch's two successors stand at an even address and the next. So taking it only
        // sets the lowest bit, which saves an adder and a second address in the instruction.
        let successor = if word.branch && condition { target | 1 } else { target };
        // With the bits beyond a small ROM known to be zero, synthesis drops their logic.
        self.address.next = if stopped { 0.into() } else { successor & self.address_bits.val() };

        // A source that is not wanted is zero, so an OR does the work of a larger multiplexer.
        let sources = word.literal | self.incoming.val();
        self.operand.d.next = if word.gate && !condition {
            0.into()
        } else if word.r_read {
            sources | r
        } else {
            sources
        };
        self.action.d.next = if stopped { Action::default() } else { word.action };

        self.data.reset.next = self.reset.val();
        self.data.grow.next = word.push;
        self.data.shrink.next = word.action.pop;
        self.returns.reset.next = self.reset.val();
        self.returns.push.next = word.r_push && !stopped;
        self.returns.pop.next = word.r_pop;
        // A call goes to an even address and returns to the next, as if the two were a branch.
        self.returns.value.next = if word.r_link { bit_cast::<16, 11>(word.target) | 1 } else { t };
    }

    /// The fault that `word` would cause, or zero. It trips before the second stage acts.
    #[hdl_gen]
    fn guards(&self, word: Instruction) -> Bits<3> {
        let (cells, returns) = (self.data.depth.val(), self.returns.depth.val());
        let (guards_data, guards_returns) = (self.guard_data.val(), self.guard_returns.val());
        // A full stack's depth is all ones, which is cheaper to test than any other limit.
        if guards_data && ((word.needs_one && cells == 0) || (word.needs_two && cells == 1)) {
            fault::DATA_UNDERFLOW.to_bits()
        } else if guards_data && word.push && cells.all() {
            fault::DATA_OVERFLOW.to_bits()
        } else if guards_returns && (word.r_pop || word.r_read) && !returns.any() {
            fault::RETURN_UNDERFLOW.to_bits()
        } else if guards_returns && word.r_push && returns.all() {
            fault::RETURN_OVERFLOW.to_bits()
        } else {
            0.into()
        }
    }

    /// Works T, N and memory.
    #[hdl_gen]
    fn second_stage(&mut self, action: Action, stopped: bool) {
        let (t, n) = (self.t.q.val(), self.data.second.val());
        self.alu.action.next = action;
        self.alu.top.next = t;
        self.alu.second.next = n;
        self.alu.operand.next = self.operand.q.val();
        self.alu.fetched.next = self.memory.read_data.val();
        self.carry.d.next = self.alu.carry.val();
        if action.write {
            self.t.d.next = self.alu.result.val();
        }
        self.data.top.next = t;
        self.data.save.next = action.save && !stopped;
        self.data.refill.next = action.pop;

        // Memory is read in every cycle, wanted or not. Block RAM leaves the read of a cell that
        // is being written undefined, and synthesis would add a bypass for it. So a store turns
        // that idle read to the neighbouring cell, which costs one gate.
        let cell = bit_cast::<10, 16>(t);
        self.memory.read_clock.next = self.clock.val();
        self.memory.read_address.next = if action.store { cell ^ 1 } else { cell };
        self.memory.write_clock.next = self.clock.val();
        self.memory.write_address.next = cell;
        self.memory.write_data.next = n;
        self.memory.write_enable.next = action.store && !stopped;
    }
}
