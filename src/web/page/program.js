// The inside of a program: its source with the running word marked, its stacks and its variables.

import { byId, hex, listValues, setText } from "./dom.js";
import { showSource } from "./source.js";
import { dataStack, returnStack } from "./stacks.js";

/** @import { Chip } from "./chip.js" */
/** @import { Inside, ProgramFacts } from "./types.js" */

/**
 * @param {Chip} chip
 * @param {ProgramFacts} facts
 * @returns {Inside}
 */
export function showProgram(chip, facts) {
  byId("program").hidden = false;
  const markToken = showSource(facts.files);
  const names = facts.variables.map(([name]) => name);
  const values = listValues(byId("variables"), names);
  const landmarks = facts.addresses.map(
    ({ token, ending }) => ending ?? (token && JSON.stringify(token)),
  );
  const secrets = byId("secrets");
  secrets.hidden = names.length === 0;
  const fault = () => facts.faults[chip.read(facts.fault)];
  let hasBeenStill = false;

  return {
    unit: "word",
    stride: 1,
    landmark: () => fault() ?? landmarks[chip.read(facts.position)] ?? null,
    draw(isStill) {
      const running = facts.addresses[chip.read(facts.position)];
      // Inside a word of the library, the user's own instruction that ran last is of more help.
      const own = running?.token
        ? running
        : (facts.addresses[chip.read(facts.noted) - 1] ?? running);
      const ending = fault() ?? running?.ending;
      const within = own === running ? "" : `, in the library's ${running?.word}`;
      setText(
        byId("word"),
        ending ? `Stopped after ${own?.word}: ${ending}` : `Running ${own?.word}${within}`,
      );
      // The end of a program is worth a few lines, and takes the pane back from its reader.
      const hasJustEnded = Boolean(ending) && !byId("word").classList.contains("ended");
      byId("word").classList.toggle("ended", Boolean(ending));
      markToken(own?.token ?? null, isStill, hasJustEnded);
      // Whoever pauses has come to look, and not to play.
      if (isStill && !hasBeenStill) secrets.setAttribute("open", "");
      hasBeenStill ||= isStill;

      const returns = returnStack(chip, facts.returns).map(({ cell, caller }) =>
        caller ? `$${hex(cell, 4)} ${caller}` : asCell(cell),
      );
      // A fault leaves the stacks' pointers anywhere.
      drawStack("data", fault() ? null : dataStack(chip, facts.data).map(asCell));
      drawStack("returns", fault() ? null : returns);
      facts.variables.forEach(([, address], index) => {
        setText(values[index], asCell(chip.cell(facts.memory, address)));
      });
    },
  };
}

/**
 * @param {string} id
 * @param {string[] | null} cells Bottom first. They are shown with the top first.
 */
function drawStack(id, cells) {
  setText(byId(`${id}-depth`), `(${cells?.length ?? "lost"})`);
  setText(byId(id), cells?.toReversed().join("\n") ?? "");
}

/**
 * @param {number} cell
 * @returns {string} In hex, and as a signed number.
 */
function asCell(cell) {
  return `$${hex(cell, 4)} ${(cell << 16) >> 16}`;
}
