// How bright each LED looks, so that one which is dimmed by quick pulses does not flicker.

import { isSet } from "./dom.js";

export class Brightness {
  /** For each LED, the cycles for which it has been lit since the last `take`. */
  #lit = [0, 0, 0, 0, 0, 0, 0, 0];
  #start = 0;
  #changed = 0;
  #leds = 0;

  /**
   * @param {number} cycle
   * @param {number} leds
   */
  see(cycle, leds) {
    if (leds === this.#leds) return;
    this.#count(cycle);
    this.#leds = leds;
  }

  /**
   * @param {number} now
   * @returns {number[]} From bit 0, the part of the time since the last call for which each was lit.
   */
  take(now) {
    this.#count(now);
    const time = now - this.#start;
    const parts = this.#lit.map((lit, bit) => (time ? lit / time : Number(isSet(this.#leds, bit))));
    this.#lit.fill(0);
    this.#start = now;
    return parts;
  }

  /** @param {number} now */
  #count(now) {
    for (let bit = 0; bit < this.#lit.length; bit++) {
      if (isSet(this.#leds, bit)) this.#lit[bit] += now - this.#changed;
    }
    this.#changed = now;
  }
}
