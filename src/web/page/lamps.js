// The LEDs of a front, each stepped when its pin changes.

import { isSet } from "./dom.js";
import { Part } from "./part.js";

/** @import { Chip } from "./chip.js" */
/** @import { PartModules } from "./part.js" */
/** @import { LampsFacts } from "./types.js" */

export class Lamps {
  #chip;
  #facts;
  #leds;
  /** A bit for each, 32 to a number. */
  #lit;

  /**
   * @param {Chip} chip
   * @param {PartModules} modules
   * @param {LampsFacts} facts
   */
  constructor(chip, modules, facts) {
    this.#chip = chip;
    this.#facts = facts;
    this.#leds = Array.from({ length: facts.count }, () => new Part(modules, facts.led));
    this.#lit = new Int32Array(facts.count > 32 ? 2 : 1);
  }

  /** @param {number} now */
  observe(now) {
    for (let half = 0; half < this.#lit.length; half++) {
      const lit = this.#chip.readHalf(this.#facts.lit, half);
      for (let changed = lit ^ this.#lit[half]; changed !== 0; changed &= changed - 1) {
        const bit = 31 - Math.clz32(changed & -changed);
        const led = this.#leds[32 * half + bit];
        led.set("level", (lit >> bit) & 1);
        led.step(now);
      }
      this.#lit[half] = lit;
    }
  }

  /**
   * @param {number} lamp
   * @returns {boolean} Whether current flows in it.
   */
  isLit(lamp) {
    return isSet(this.#lit[lamp >> 5], lamp & 31);
  }

  /**
   * @param {number} lamp
   * @param {number} now
   * @returns {number} From 0 to 1.
   */
  brightness(lamp, now) {
    return this.#leds[lamp].peek(now, "brightness") / this.#facts.fullBrightness;
  }
}
