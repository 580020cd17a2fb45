// A program's source, with one token marked.

import { byId, isInSight, make, reveal } from "./dom.js";

/** @import { ProgramFacts, Token } from "./types.js" */

/** At full speed the pane would jump about, so it follows only a mark that is this often missing. */
const PATIENCE = 4;

/**
 * @param {ProgramFacts["files"]} files
 * @returns {(token: Token | null, isStill: boolean, isUrgent: boolean) => void} Marks one token, or
 *   none. An urgent mark is brought into sight, wherever the reader is.
 */
export function showSource(files) {
  const pane = byId("source");
  const lines = files.map(({ name, text }) => {
    const list = make("ol", {});
    for (const line of text.trimEnd().split("\n")) list.append(make("li", {}, line));
    pane.append(make("h3", {}, name), list);
    return list.children;
  });

  let isBeingRead = false;
  for (const event of ["wheel", "pointerdown", "focus"]) {
    pane.addEventListener(event, () => (isBeingRead = true), { passive: true });
  }

  const mark = make("mark", {});
  /** @type {Token | null} */
  let marked = null;
  let timesMissing = PATIENCE;
  return (token, isStill, isUrgent) => {
    if (token !== marked) {
      mark.parentElement?.replaceChildren(mark.parentElement.textContent);
      if (token) place(mark, lines[token.file][token.line], token);
      marked = token;
      // A step takes the pane back from its reader.
      if (isStill) isBeingRead = false;
    }
    if (isUrgent) isBeingRead = false;
    if (!token || isBeingRead) return;
    timesMissing = isInSight(pane, mark) ? 0 : timesMissing + 1;
    if (isStill || isUrgent || timesMissing >= PATIENCE) reveal(pane, mark);
  };
}

/**
 * @param {HTMLElement} mark
 * @param {Element} line
 * @param {Token} token
 */
function place(mark, line, { start, end }) {
  const text = line.textContent;
  mark.textContent = text.slice(start, end);
  line.replaceChildren(text.slice(0, start), mark, text.slice(end));
}
