// Keeps a game as a script for `gatecade sim`.

import { hex, isSet } from "./dom.js";

/** @import { Change, Description } from "./types.js" */

export class Recording {
  /** The cycle in which the last step is over. A script cannot go on, or end, before it. */
  freeAt;
  fileName;
  /** The command that replays it. */
  command;
  #answer;
  #lines;

  /** @param {Description} description */
  constructor({ name, clock, replay, panel }) {
    this.freeAt = panel.powerUp;
    this.fileName = `${name.replace(/^[.-]|[^\p{L}\p{N}._-]/gu, "_")}.script`;
    this.command = `${replay} --script ${this.fileName}`;
    this.#answer = panel.answer;
    this.#lines = [`# Played at ${clock}. To replay it: ${this.command}`, `clock ${clock}`];
  }

  /**
   * @param {number} cycle
   * @param {Change} change
   */
  add(cycle, change) {
    this.#lines.push(...this.#waitUntil(cycle), spell(change));
    const takesTime = change.kind === "type" || change.kind === "pins";
    this.freeAt = cycle + (takesTime ? this.#answer : 0);
  }

  /**
   * @param {number} cycle
   * @param {string} display
   */
  expect(cycle, display) {
    this.#lines.push(...this.#waitUntil(cycle), `expect display "${display}"`);
    this.freeAt = cycle;
  }

  /**
   * It ends with what the panel shows, so that a replay checks itself.
   * @param {number} cycle
   * @param {string} display
   * @param {number} leds
   * @returns {string}
   */
  script(cycle, display, leds) {
    const checks = [`expect display "${display}"`, `expect leds ${hex(leds, 2)}`];
    return [...this.#lines, ...this.#waitUntil(cycle), ...checks, ""].join("\n");
  }

  /**
   * @param {number} cycle
   * @returns {string[]}
   */
  #waitUntil(cycle) {
    return cycle > this.freeAt ? [`wait ${cycle - this.freeAt} cycles`] : [];
  }
}

/**
 * @param {Change} change
 * @returns {string}
 */
function spell(change) {
  switch (change.kind) {
    case "reset":
      return `set reset ${change.levels ? "on" : "off"}`;
    case "buttons": {
      const down = [1, 2, 3, 4].filter((button) => isSet(change.levels, button - 1));
      return `set buttons ${down.join(" ") || "none"}`;
    }
    case "switches":
      return `set switches ${hex(change.levels, 2)}`;
    case "pins":
      return `pins ${change.group.name} ${hex(change.levels, 1)}`;
    case "type": {
      const letter = String.fromCharCode(change.byte);
      return `type "${/[\w ]/.test(letter) ? letter : `\\x${hex(change.byte, 2)}`}"`;
    }
  }
}
