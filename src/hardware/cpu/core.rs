use rust_hdl::prelude::*;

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
    stopped: Signal<Local, Bit>,
    condition: Signal<Local, Bit>,
    decoded: Signal<Local, Action>,
    tripped: Signal<Local, Bits<3>>,
    idle: Constant<Action>,
    address_bits: Constant<Bits<11>>,
    guard_data: Constant<Bit>,
    guard_returns: Constant<Bit>,
    data_underflow: Constant<Bits<3>>,
    data_overflow: Constant<Bits<3>>,
    return_underflow: Constant<Bits<3>>,
    return_overflow: Constant<Bits<3>>,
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
            stopped: Default::default(),
            condition: Default::default(),
            decoded: Default::default(),
            tripped: Default::default(),
            idle: Constant::new(Action::default()),
            address_bits: Constant::new((cut.rom_words - 1).to_bits()),
            guard_data: Constant::new(cut.data_depth.is_none()),
            guard_returns: Constant::new(cut.return_depth.is_none()),
            data_underflow: Constant::new(fault::DATA_UNDERFLOW.to_bits()),
            data_overflow: Constant::new(fault::DATA_OVERFLOW.to_bits()),
            return_underflow: Constant::new(fault::RETURN_UNDERFLOW.to_bits()),
            return_overflow: Constant::new(fault::RETURN_OVERFLOW.to_bits()),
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
        self.stopped.next = self.reset.val() || self.cause.q.val().any();

        // First stage: the next address.
        self.condition.next = self.t.q.val().any();
        if self.word.val().on_carry {
            self.condition.next = self.carry.q.val();
        }
        self.address.next = self.word.val().target;
        if self.word.val().r_pop && self.word.val().r_link {
            self.address.next = bit_cast::<11, 16>(self.returns.top.val());
        }
        // A branch's two successors stand at an even address and the next. So taking it only
        // sets the lowest bit, which saves an adder and a second address in the instruction.
        if self.word.val().branch && self.condition.val() {
            self.address.next = self.address.val() | 1;
        }
        // With the bits beyond a small ROM known to be zero, synthesis drops their logic.
        self.address.next = self.address.val() & self.address_bits.val();

        // First stage: the operand, and the work handed to the second stage.
        self.decoded.next = self.word.val().action;
        self.action.d.next = self.decoded.val();
        // A source that is not wanted is zero, so an OR does the work of a larger multiplexer.
        self.operand.d.next = self.word.val().literal | self.incoming.val();
        if self.word.val().r_read {
            self.operand.d.next =
                self.word.val().literal | self.incoming.val() | self.returns.top.val();
        }
        if self.word.val().gate && !self.condition.val() {
            self.operand.d.next = 0.into();
        }
        if self.stopped.val() {
            self.address.next = 0.into();
            self.action.d.next = self.idle.val();
        }

        // First stage: the stack pointers.
        self.data.reset.next = self.reset.val();
        self.data.grow.next = self.word.val().push;
        self.data.shrink.next = self.decoded.val().pop;
        self.returns.reset.next = self.reset.val();
        self.returns.push.next = self.word.val().r_push && !self.stopped.val();
        self.returns.pop.next = self.word.val().r_pop;
        self.returns.value.next = self.t.q.val();
        // A call goes to an even address and returns to the next, as if the two were a branch.
        if self.word.val().r_link {
            self.returns.value.next = bit_cast::<16, 11>(self.word.val().target) | 1;
        }

        // First stage: the guards, which trip before the instruction reaches the second.
        // A full stack's depth is all ones, which is cheaper to test than any other limit.
        self.tripped.next = 0.into();
        if self.guard_returns.val() {
            if self.word.val().r_push && self.returns.depth.val().all() {
                self.tripped.next = self.return_overflow.val();
            }
            if (self.word.val().r_pop || self.word.val().r_read) && !self.returns.depth.val().any()
            {
                self.tripped.next = self.return_underflow.val();
            }
        }
        if self.guard_data.val() {
            if self.word.val().push && self.data.depth.val().all() {
                self.tripped.next = self.data_overflow.val();
            }
            if (self.word.val().needs_one && (self.data.depth.val() == 0))
                || (self.word.val().needs_two && (self.data.depth.val() == 1))
            {
                self.tripped.next = self.data_underflow.val();
            }
        }
        // The first fault stays, and so does its address, for the display and the debugger.
        if self.reset.val() {
            self.cause.d.next = 0.into();
        } else if !self.cause.q.val().any() {
            self.cause.d.next = self.tripped.val();
        }
        if self.reset.val() || !(self.cause.q.val() | self.tripped.val()).any() {
            self.fetched_from.d.next = self.address.val();
        }

        // Second stage: T and N.
        self.alu.action.next = self.action.q.val();
        self.alu.top.next = self.t.q.val();
        self.alu.second.next = self.data.second.val();
        self.alu.operand.next = self.operand.q.val();
        self.alu.fetched.next = self.memory.read_data.val();
        self.carry.d.next = self.alu.carry.val();
        if self.action.q.val().write {
            self.t.d.next = self.alu.result.val();
        }
        self.data.top.next = self.t.q.val();
        self.data.save.next = self.action.q.val().save && !self.stopped.val();
        self.data.refill.next = self.action.q.val().pop;

        // Second stage: memory. It is read in every cycle, wanted or not. Block RAM leaves the
        // read of a cell that is being written undefined, and synthesis would add a bypass for
        // it. So a store turns that idle read to the neighbouring cell, which costs one gate.
        self.memory.read_clock.next = self.clock.val();
        self.memory.read_address.next = bit_cast::<10, 16>(self.t.q.val());
        if self.action.q.val().store {
            self.memory.read_address.next = bit_cast::<10, 16>(self.t.q.val()) ^ 1;
        }
        self.memory.write_clock.next = self.clock.val();
        self.memory.write_address.next = bit_cast::<10, 16>(self.t.q.val());
        self.memory.write_data.next = self.data.second.val();
        self.memory.write_enable.next = self.action.q.val().store && !self.stopped.val();
    }
}
