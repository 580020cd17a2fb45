// A stack fault's guilty word and last good stacks, as `src/sim/fault.rs` has them for the terminal.

import { dataStackBefore, returnStack } from "./stacks.js";

/** @import { Chip } from "./chip.js" */
/** @import { ProgramFacts, Token } from "./types.js" */

/** The numbers of two of the faults. */
const [DATA_UNDERFLOW, DATA_OVERFLOW] = [1, 2];
/** The places in an instruction's `culprits`. */
const [NO_CELL, ONE_CELL, NO_ROOM, RETURN_STACK, CALL] = [0, 1, 2, 3, 4];

/**
 * @typedef {object} Fault
 * @property {{word: string, token: Token | null} | undefined} culprit
 * @property {number[]} data
 * @property {ReturnType<typeof returnStack>} returns
 */

/**
 * Call it in the cycle in which the fault comes, since the next one spoils the stacks.
 * @param {Chip} chip
 * @param {ProgramFacts} facts
 * @returns {Fault}
 */
export function readFault(chip, facts) {
  const running = facts.addresses[chip.read(facts.position)];
  const [dataGrowth, returnGrowth] = running?.growth ?? [0, 0];
  const data = dataStackBefore(chip, facts.data, dataGrowth);
  const own = running?.token ? running : (facts.addresses[chip.read(facts.noted) - 1] ?? running);
  const number = chip.read(facts.fault);
  let cause = RETURN_STACK;
  if (own !== running) cause = CALL;
  else if (number === DATA_UNDERFLOW) cause = data.length === 1 ? ONE_CELL : NO_CELL;
  else if (number === DATA_OVERFLOW) cause = NO_ROOM;
  const returns = returnStack(chip, facts.returns, returnGrowth);
  return { culprit: own?.culprits?.[cause] ?? own, data, returns };
}
