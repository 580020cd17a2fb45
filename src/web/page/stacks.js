// Reads the CPU's two stacks, as `src/sim/debugger.rs` does for the terminal. Each is bottom first.

/** @import { Chip } from "./chip.js" */
/** @import { DataStackFacts, ReturnStackFacts } from "./types.js" */

const POINTER_BITS = 0x7f;

/**
 * The top two cells are in registers, and the pipeline's second stage may be about to change them.
 * @param {Chip} chip
 * @param {DataStackFacts} facts
 * @returns {number[]} The stack as that stage will leave it.
 */
export function dataStack(chip, facts) {
  const [action, depth] = [chip.read(facts.action), chip.read(facts.depth)];
  return Array.from({ length: depth }, (_, index) => {
    if (index === depth - 1) return chip.read(action & facts.writes ? facts.result : facts.top);
    if (index === depth - 2 && action & facts.saves) return chip.read(facts.top);
    return chip.cell(facts.cells, (index + facts.start) & chip.read(facts.usedBits));
  });
}

/**
 * Right only in the cycle of a fault, when the instruction has moved the pointer and nothing else.
 * @param {Chip} chip
 * @param {DataStackFacts} facts
 * @param {number} growth The cells that the instruction has added.
 * @returns {number[]} The stack as it was before that instruction.
 */
export function dataStackBefore(chip, facts, growth) {
  const usedBits = chip.read(facts.usedBits);
  const depth = (chip.read(facts.depth) - growth) & usedBits;
  return Array.from({ length: depth }, (_, index) =>
    index === depth - 1
      ? chip.read(facts.top)
      : chip.cell(facts.cells, (index + facts.start) & usedBits),
  );
}

/**
 * A loop's index looks like any address. So a cell has a caller only if the code that the cells
 * below it have entered can make that call.
 * @param {Chip} chip
 * @param {ReturnStackFacts} facts
 * @param {number} [growth] The cells that a faulty instruction has just added, to be left out.
 * @returns {{cell: number, caller: string | undefined}[]}
 */
export function returnStack(chip, facts, growth = 0) {
  let entry = 0;
  return Array.from({ length: (chip.read(facts.depth) - growth) & POINTER_BITS }, (_, index) => {
    const cell = chip.cell(facts.cells, index + 1);
    const caller = facts.calls[entry][cell];
    if (caller !== undefined) entry = cell - 1;
    return { cell, caller };
  });
}
