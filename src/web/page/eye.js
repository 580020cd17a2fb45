// Reads a multiplexed display as a person does. It must agree with `src/sim/eye.rs`, since a saved
// game ends by expecting what this eye saw.

import { isSet } from "./dom.js";

/** @import { PanelFacts } from "./types.js" */

/**
 * A shape that a digit has had, the cycles for which it was lit, and the one in which it went out.
 * @typedef {{shape: number, lasted: number, until: number}} Glow
 */

export class Eye {
  leds = 0;
  #facts;
  #segments = 0;
  #digits = 0;
  #changed = 0;
  #lastLit = -Infinity;
  #hasGhosted = false;
  /** @type {(Glow | null)[]} Rightmost first. */
  #afterglow = [null, null, null, null];

  /** @param {PanelFacts} facts */
  constructor(facts) {
    this.#facts = facts;
  }

  /**
   * @param {number} cycle
   * @param {number} leds
   * @param {number} segments
   * @param {number} digits
   */
  see(cycle, leds, segments, digits) {
    this.leds = leds;
    if (segments === this.#segments && digits === this.#digits) return;
    if (this.#digits !== 0) this.#lastLit = cycle;
    this.#afterglow = this.#afterglow.map((_, digit) => this.#glow(digit, cycle));

    const areTwoLit = (digits & (digits - 1)) !== 0;
    const isTooSoon = segments !== this.#segments && cycle - this.#lastLit < this.#facts.darkGap;
    this.#hasGhosted ||= areTwoLit || isTooSoon;
    this.#segments = segments;
    this.#digits = digits;
    this.#changed = cycle;
  }

  /**
   * @param {number} now
   * @returns {number[]} The segments that each digit seems to show, leftmost first.
   */
  shapes(now) {
    return [3, 2, 1, 0].map((digit) => this.#glow(digit, now)?.shape ?? 0);
  }

  /**
   * @param {number} now
   * @returns {string} The same, as a script writes it.
   */
  text(now) {
    const letters = this.shapes(now).map((shape) => this.#facts.shapes[shape]);
    return letters.join("");
  }

  /**
   * @param {number} digit
   * @param {number} now
   * @returns {Glow | null}
   */
  #glow(digit, now) {
    const { persistence } = this.#facts;
    const last = this.#afterglow[digit];
    const earlier = last && now - last.until < persistence ? last : null;
    if (!isSet(this.#digits, digit)) return earlier;

    // A ghost is its neighbour's shape for a moment, which does not outshine the digit's own.
    const lasted = now - this.#changed;
    const isFaint = earlier && 2 * lasted < Math.min(earlier.lasted, Math.floor(persistence / 4));
    return this.#hasGhosted && isFaint ? earlier : { shape: this.#segments, lasted, until: now };
  }
}
