// Sets the rules, whose lines were broken for a terminal, as paragraphs that fit any width.

import { byId, make } from "./dom.js";

/** @param {string[]} lines */
export function showRules(lines) {
  /** @type {string[]} */
  const paragraphs = [];
  let before = "";
  for (const line of lines) {
    // A sentence goes on if it has not ended, unless the line is a key's entry or a label.
    const goesOn = /[^.!?:\s]\s*$/.test(before) && /^\s*\p{Ll}[^:]*$/u.test(line);
    if (goesOn) paragraphs.push(`${paragraphs.pop()} ${line}`);
    else if (line.trim()) paragraphs.push(line);
    before = line;
  }
  for (const paragraph of paragraphs) {
    const parts = paragraph.split(/`([^`]+)`/);
    const keyed = parts.map((part, index) => (index % 2 ? make("kbd", {}, part) : part));
    byId("rules").append(make("p", {}, ...keyed));
  }
}
