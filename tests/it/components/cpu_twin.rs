//! The CPU against a twin in ordinary Rust, written from the tables of `docs/cpu.md`.
//! The instructions are random rows of control lines, not what the compiler would emit.

use gatecade::hardware::Cpu;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rust_hdl::prelude::ToBits;

use super::{bench, chance, holds_on_verilog};

const LITERAL: u32 = 11;
const BRANCH: u64 = 1 << 31;
const GATE: u64 = 1 << 32;
const ON_CARRY: u64 = 1 << 33;
const R_PUSH: u64 = 1 << 34;
const R_POP: u64 = 1 << 35;
const R_READ: u64 = 1 << 36;
const R_LINK: u64 = 1 << 37;
const PUSH: u64 = 1 << 40;
const USE_SECOND: u64 = 1 << 41;
const INVERT: u64 = 1 << 42;
const MODE_LOW: u64 = 1 << 43;
const MODE_HIGH: u64 = 1 << 44;
const ADD: u64 = 1 << 45;
const SHIFT: u64 = 1 << 46;
const FETCH: u64 = 1 << 47;
const WRITE: u64 = 1 << 48;
const SAVE: u64 = 1 << 49;
const POP: u64 = 1 << 50;
const STORE: u64 = 1 << 51;

struct Twin {
    /// Bottom first, so it ends with N and T.
    data: Vec<u16>,
    returns: Vec<u16>,
    memory: [u16; 1024],
    carry: bool,
    fetched: u16,
    /// The instruction in the second stage, and its operand.
    second_stage: (u64, u16),
}

impl Twin {
    fn second_and_top(&self) -> [u16; 2] {
        *self.data.last_chunk().unwrap()
    }

    /// One cycle with `word` in the first stage. Returns the next address.
    fn step(&mut self, word: u64, incoming: u16) -> u16 {
        let has = |lines: u64| word & lines == lines;
        let (top, target) = (self.second_and_top()[1], word as u16 & 0x7FF);
        let r = self.returns.last().copied().unwrap_or_default();
        let condition = if has(ON_CARRY) { self.carry } else { top != 0 };
        let loaded = (word >> LITERAL) as u16 | incoming | if has(R_READ) { r } else { 0 };
        let operand = if has(GATE) && !condition { 0 } else { loaded };
        if has(R_PUSH) {
            self.returns.push(if has(R_LINK) { target | 1 } else { top });
        } else if has(R_POP) {
            self.returns.pop();
        }
        let (earlier, its_operand) = std::mem::replace(&mut self.second_stage, (word, operand));
        self.execute(earlier, its_operand);
        let next = if has(R_POP | R_LINK) { r & 0x7FF } else { target };
        next | u16::from(has(BRANCH) && condition)
    }

    fn execute(&mut self, word: u64, operand: u16) {
        let has = |line: u64| word & line != 0;
        let when = |line: u64, value: u16| if has(line) { value } else { 0 };
        let [n, t] = self.second_and_top();
        let b = (if has(USE_SECOND) { n } else { operand }) ^ when(INVERT, 0xFFFF);
        let logic = match (has(MODE_HIGH), has(MODE_LOW)) {
            (false, false) => b,
            (false, true) => t & b,
            (true, false) => t | b,
            (true, true) => t ^ b,
        };
        let result = if has(ADD) {
            t.wrapping_add(b).wrapping_add(when(MODE_LOW, 1)) ^ when(MODE_HIGH, 0xFFFF)
        } else {
            logic | when(SHIFT, t >> 1 | when(MODE_LOW, t & 0x8000)) | when(FETCH, self.fetched)
        };
        // Flipping the signs turns signed order into unsigned order.
        let [left, right] = [t, b].map(|value| u32::from(value ^ when(MODE_HIGH, 0x8000)));
        self.carry = left + right + u32::from(has(MODE_LOW)) > 0xFFFF;

        let cell = &mut self.memory[usize::from(t) % 1024];
        self.fetched = *cell;
        if has(STORE) {
            *cell = n;
        }
        // What is left once T is lifted off.
        self.data.pop();
        if has(POP) || (has(SAVE) && !has(PUSH)) {
            self.data.pop();
        }
        self.data.extend(has(SAVE).then_some(t));
        self.data.push(if has(WRITE) { result } else { t });
    }

    /// Any instruction that the manual allows here, and that leaves both stacks within bounds.
    /// The stacks drift towards `goal`.
    fn any_instruction(&self, goal: usize, chance: &mut impl RngExt) -> u64 {
        let before = self.second_stage.0;
        let depth =
            self.data.len() + usize::from(before & PUSH != 0) - usize::from(before & POP != 0);
        let mut moves = |depth: usize, least: usize, grow: u64, shrink: u64, stay: u64| {
            let drift = if depth < goal { grow } else { shrink };
            match *[grow, shrink, drift, drift, stay, 0].choose(chance).unwrap() {
                lines if lines == grow && depth == 127 || lines == shrink && depth <= least => 0,
                lines => lines,
            }
        };
        let stack_moves = moves(depth, 2, PUSH | SAVE, POP, SAVE);
        let return_moves = moves(self.returns.len(), 0, R_PUSH, R_POP, 0);

        let mut word = chance.random::<u64>() & ((1 << 52) - 1);
        word &= !(PUSH | SAVE | POP | R_PUSH | R_POP | 0xFFFF << LITERAL);
        // These would OR most bits into the result, so they are the rarer.
        word &= !(chance.random::<u64>() & (SHIFT | FETCH | R_READ | GATE));
        let any = chance.random();
        let literal: u16 = *[0, 1, 2, 0x7FFF, 0x8000, 0xFFFF, any, any].choose(chance).unwrap();
        word |= stack_moves | return_moves | u64::from(literal) << LITERAL;

        if before & (R_PUSH | R_POP) != 0 || self.returns.is_empty() {
            word &= !(R_READ | if return_moves == R_POP { R_LINK } else { 0 });
        }
        if before & STORE != 0 { word & !FETCH } else { word }
    }
}

#[test]
fn the_cpu_does_what_the_manual_says_with_any_instructions() {
    let (mut cpu, mut chance) = (bench(Cpu::default(), |b| &mut b.clock), chance());
    cpu.reset.next = true;
    cpu.step();
    cpu.reset.next = false;
    // Two zeros for T and N.
    for word in [PUSH | SAVE, PUSH | SAVE, 0, 0] {
        cpu.word.next = word.into();
        cpu.step();
    }
    let (data, returns, memory) = (vec![0, 0], Vec::new(), [0; 1024]);
    let mut twin = Twin { data, returns, memory, carry: false, fetched: 0, second_stage: (0, 0) };

    let mut deepest = [0; 2];
    for cycle in 0..3000 {
        let word = twin.any_instruction(if cycle % 1500 < 600 { 127 } else { 0 }, &mut chance);
        let incoming = if chance.random_ratio(1, 8) { chance.random() } else { 0_u16 };
        (cpu.word.next, cpu.incoming.next) = (word.into(), incoming.to_bits());
        cpu.settle();
        let address = twin.step(word, incoming);
        assert_eq!(cpu.address.val().to_u16(), address, "cycle {cycle}: {word:013X}");
        cpu.step();
        let shown = [cpu.second.val().to_u16(), cpu.top.val().to_u16()];
        assert_eq!(shown, twin.second_and_top(), "cycle {cycle}: {word:013X}");
        assert_eq!((cpu.position.val().to_u16(), cpu.fault.val().to_u16()), (address, 0));
        deepest = [deepest[0].max(twin.data.len()), deepest[1].max(twin.returns.len())];
    }
    assert_eq!(deepest, [127; 2]);
    holds_on_verilog(cpu);
}
