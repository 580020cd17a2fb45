// Sets the rules, whose lines were broken for a terminal, as paragraphs that fit any width.

import { byId, make } from "./dom.js";

/** @import { Board } from "./types.js" */

/** A line with fewer letters was ended on purpose. */
const FULL_LINE = 40;
/** A key's entry, an item of a list, or a label. */
const ENTRY = /^\s*(`|[-*•]\s|\d+[.)]\s|(switch|button|led)\w*\s*\d)/i;
/** It is indented, and has columns. */
const TABLE_ROW = /^\s+[^`\s].*\S {2,}\S|^\s+[^`\s] {2,}\S/;

/** @param {Board} board */
export function showRules({ rules: lines, contacts, keys, shortcuts }) {
  const latches = keys.filter(({ key, move }) => {
    const isAShortcut = shortcuts.some((shortcut) => shortcut.key === key);
    return move.kind === "toggle" && !contacts[move.contact].isSwitch && !isAShortcut;
  });
  byId("holding").hidden = latches.length === 0;
  byId("latches").append(...latches.flatMap(({ key }) => [make("kbd", {}, key), " "]));
  byId("arrows").hidden = !keys.some(({ key }) => key.startsWith("arrow"));

  for (const { text, isATable } of paragraphsOf(lines)) {
    const parts = text.split(/`([^`]+)`/);
    const keyed = parts.map((part, index) => (index % 2 ? make("kbd", {}, part) : part));
    byId("rules").append(make(isATable ? "pre" : "p", {}, ...keyed));
  }
}

/**
 * @param {string[]} lines
 * @returns {{text: string, isATable: boolean}[]}
 */
function paragraphsOf(lines) {
  /** @type {{text: string, isATable: boolean}[]} */
  const paragraphs = [];
  let before = "";
  for (const line of lines) {
    const [last, isATable] = [paragraphs.at(-1), TABLE_ROW.test(line)];
    if (last && isATable && TABLE_ROW.test(before)) last.text += `\n${line}`;
    else if (last && !isATable && goesOn(before, line)) last.text += ` ${line.trim()}`;
    else if (line.trim()) paragraphs.push({ text: line, isATable });
    before = line;
  }
  return paragraphs;
}

/**
 * @param {string} before
 * @param {string} line
 * @returns {boolean} Whether the break between them is only where the author ran out of room.
 */
function goesOn(before, line) {
  const isOpen = before.length >= FULL_LINE && /[^.!?:\s]\s*$/.test(before);
  if (!isOpen || TABLE_ROW.test(before) || !line.trim() || ENTRY.test(line)) return false;
  return !ENTRY.test(before) || /^(\s|\p{Ll})/u.test(line);
}
