// Keeps a game as a script for `gatecade sim`.

import { fromBits, hex } from "./dom.js";

/** @import { Change, Description } from "./types.js" */

export class Recording {
  /** The cycle in which the last step is over. A script cannot go on, or end, before it. */
  freeAt;
  fileName;
  /** The command that replays it. */
  command;
  #wiring;
  #lines;

  /** @param {Description} description */
  constructor({ name, clock, replay, wiring }) {
    this.freeAt = wiring.powerUp;
    this.fileName = `${name.replace(/^[.-]|[^\p{L}\p{N}._-]/gu, "_")}.script`;
    this.command = `${replay} --script ${this.fileName}`;
    this.#wiring = wiring;
    this.#lines = [`# Played at ${clock}. To replay it: ${this.command}`, `clock ${clock}`];
    if (wiring.serial && !wiring.serial.isUsualBaud) this.#lines.push(`baud ${wiring.serial.baud}`);
  }

  /**
   * @param {Change} change
   * @returns {number} The cycles that its step takes.
   */
  lengthOf(change) {
    return change.kind === "type" ? this.#wiring.answer : 0;
  }

  /**
   * @param {number} cycle
   * @param {Change} change
   */
  add(cycle, change) {
    this.addSteps(cycle, [this.#spell(change)]);
    this.freeAt += this.lengthOf(change);
  }

  /**
   * @param {number} cycle
   * @param {string[]} steps Which take no time.
   */
  addSteps(cycle, steps) {
    if (cycle > this.freeAt) this.#lines.push(`wait ${cycle - this.freeAt} cycles`);
    this.#lines.push(...steps);
    this.freeAt = cycle;
  }

  /**
   * @param {string | undefined} display
   * @param {boolean[]} leds
   * @param {[string, bigint][]} ports
   * @returns {string[]} A step for each of these that the front has.
   */
  expectations(display, leds, ports) {
    return [
      ...(display === undefined ? [] : [`expect display "${display}"`]),
      ...(leds.length ? [`expect leds ${hex(fromBits(leds), 2)}`] : []),
      ...ports.map(([name, value]) => `expect port ${name} 0x${hex(value, 1)}`),
    ];
  }

  /**
   * All so far, then what the front shows, so that a replay checks itself, and then the moves that
   * still wait. In the middle of a step, a script has no way to look.
   * @param {number} cycle
   * @param {string[]} expectations
   * @param {{cycle: number, change: Change}[]} waiting
   * @returns {string}
   */
  script(cycle, expectations, waiting) {
    const [length, freeAt] = [this.#lines.length, this.freeAt];
    if (cycle >= freeAt) this.addSteps(cycle, expectations);
    for (const planned of waiting) this.add(planned.cycle, planned.change);
    const text = [...this.#lines, ""].join("\n");
    [this.#lines.length, this.freeAt] = [length, freeAt];
    return text;
  }

  /**
   * @param {Change} change
   * @returns {string}
   */
  #spell(change) {
    const { contacts, switches, pushButtons, reset } = this.#wiring;
    switch (change.kind) {
      case "reset":
        return `set reset ${change.closed[reset ?? -1] ? "on" : "off"}`;
      case "buttons": {
        const down = pushButtons.filter((id) => change.closed[id]).map((id) => contacts[id].name);
        return `set buttons ${down.join(" ") || "none"}`;
      }
      case "switches": {
        const setting = fromBits(switches.map((id) => id !== null && change.closed[id]));
        return `set switches ${hex(setting, 2)}`;
      }
      case "port":
        return `set port ${change.port.name} 0x${hex(change.value, 1)}`;
      case "key":
        return `${change.isDown ? "hold" : "release"} key ${change.key}`;
      case "type": {
        const letter = String.fromCharCode(change.byte);
        return `type "${/[\w ]/.test(letter) ? letter : `\\x${hex(change.byte, 2)}`}"`;
      }
    }
  }
}
