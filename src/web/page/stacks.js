// Reads the CPU's two stacks, as `src/sim/debugger.rs` does for the terminal. Each is bottom first.

/** @import { Chip } from "./chip.js" */
/** @import { DataStackFacts, ReturnStackFacts } from "./types.js" */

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
 * A loop's index looks like any address. So a cell has a caller only if the code that the cells
 * below it have entered can make that call.
 * @param {Chip} chip
 * @param {ReturnStackFacts} facts
 * @returns {{cell: number, caller: string | undefined}[]}
 */
export function returnStack(chip, facts) {
  let entry = 0;
  return Array.from({ length: chip.read(facts.depth) }, (_, index) => {
    const cell = chip.cell(facts.cells, index + 1);
    const caller = facts.calls[entry][cell];
    if (caller !== undefined) entry = cell - 1;
    return { cell, caller };
  });
}
