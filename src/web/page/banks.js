// Lays parts out in banks: the name that is printed on the board above each, and its work and port below.

import { make } from "./dom.js";

/** @import { Caption } from "./types.js" */

/**
 * @typedef {object} Cell
 * @property {HTMLElement} element
 * @property {string} label As it is printed, or empty.
 * @property {string} group
 * @property {Caption} caption
 */

/** A longer row is split into equal banks, which a phone puts one under another. */
const LONGEST_BANK = 10;
/** The letters of a work, and of a port, that fit under a switch or an LED. More are turned on their side. */
const [NARROW_WORK, NARROW_PORT] = [4, 5];
/** More letters than this need smaller type under a button. */
const ROOMY_WORK = 6;

/**
 * @param {Cell[]} cells
 * @returns {Cell[][]} Those of each group, in their order.
 */
export function groupsOf(cells) {
  const groups = new Set(cells.map(({ group }) => group));
  return [...groups].map((name) => cells.filter(({ group }) => group === name));
}

/**
 * @param {Cell[]} cells Switches or LEDs. Each group starts with its rightmost.
 * @returns {HTMLElement[]}
 */
export function narrowBanks(cells) {
  return groupsOf(cells).flatMap((group) => {
    const count = Math.ceil(group.length / LONGEST_BANK);
    const size = Math.ceil(group.length / count);
    const banks = Array.from({ length: count }, (_, at) => group.slice(at * size, (at + 1) * size));
    return banks.toReversed().map((part) => bank(part.toReversed(), true));
  });
}

/**
 * @param {Cell[]} cells From left to right.
 * @param {boolean} isNarrow Each is only as wide as a switch.
 * @returns {HTMLElement}
 */
export function bank(cells, isNarrow = false) {
  const element = make("div", { class: isNarrow ? "bank" : "bank roomy" });
  element.style.setProperty("--parts", String(cells.length));
  if (cells.some(({ label }) => label)) {
    const printed = { class: "printed", "aria-hidden": "true" };
    element.append(...cells.map(({ label }) => make("span", printed, label)));
  }
  const below = cells.map(({ caption }) => caption);
  element.append(...cells.map((cell) => cell.element), captions(below, isNarrow));
  return element;
}

/**
 * Neighbours with the same work share a caption, if their ports are one bit after another.
 * @param {Caption[]} parts From left to right.
 * @param {boolean} isNarrow Each is only as wide as a switch.
 * @returns {HTMLElement}
 */
export function captions(parts, isNarrow = false) {
  const row = make("div", { class: "captions", "aria-hidden": "true" });
  for (let start = 0, end = 1; end <= parts.length; end++) {
    const run = parts.slice(start, end + 1);
    if (end < parts.length && parts[end].work === parts[start].work && portOf(run) !== null)
      continue;
    const [work, port] = [parts[start].work, portOf(parts.slice(start, end)) ?? ""];
    const needed = Math.max(longestWord(work) / NARROW_WORK, longestWord(port) / NARROW_PORT);
    if (longestWord(work) > ROOMY_WORK) row.classList.add("wordy");
    const caption = make(
      "span",
      {},
      make("strong", {}, work),
      make("code", {}, ...breakable(port)),
    );
    caption.classList.toggle("shared", end - start > 1);
    caption.classList.toggle("turned", isNarrow && needed > end - start && end - start < 3);
    caption.style.gridColumn = `${start + 1} / ${end + 1}`;
    if (work || port) row.append(caption);
    start = end;
  }
  return row;
}

/**
 * @param {string} text
 * @returns {number}
 */
function longestWord(text) {
  return Math.max(...text.split(/\s/).map((word) => word.length));
}

/**
 * @param {Caption[]} run
 * @returns {string | null} Their ports as one name, such as `count[3:0]`, if there is one.
 */
function portOf(run) {
  if (run.every(({ port }) => port === run[0].port)) return run[0].port;
  const bits = run.map(({ port }) => port.match(/^(.*)\[(-?\d+)\]$/) ?? []);
  const [[, name, first], [, , last]] = [bits[0], bits[bits.length - 1]];
  const stride = Math.sign(Number(last) - Number(first));
  const follows = bits.every((it, at) => it[1] === name && +it[2] === +first + stride * at);
  return follows ? `${name}[${first}:${last}]` : null;
}

/**
 * @param {string} name
 * @returns {(string | Node)[]} The same, with a place to break the line after each underscore.
 */
export function breakable(name) {
  return name.split(/(?<=_)/).flatMap((word, at) => (at ? [make("wbr", {}), word] : [word]));
}

/**
 * @param {string} name
 * @param {Caption} caption
 * @returns {string} All that there is to say of a part, for a tooltip or a screen reader.
 */
export function fullName(name, { work, port, isUsed }) {
  const words = [work, port, isUsed ? "" : "unused"].filter(Boolean).join(", ");
  return words ? `${name}: ${words}` : name;
}
