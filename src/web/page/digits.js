// The seven-segment digits of a front, each stepped when its display's pins change.

import { Part } from "./part.js";

/** @import { Chip } from "./chip.js" */
/** @import { PartModules } from "./part.js" */
/** @import { Wiring } from "./types.js" */

export class Digits {
  #chip;
  #names;
  /** From the right. */
  #digits;
  #displays;
  #hasGhosted = 0;

  /**
   * @param {Chip} chip
   * @param {PartModules} modules
   * @param {Wiring} wiring
   */
  constructor(chip, modules, { digits, displays, shapes }) {
    this.#chip = chip;
    this.#names = shapes;
    this.#digits = digits.map((place) => place && new Part(modules, place.digit));
    this.#displays = displays.map((pins, index) => ({
      pins,
      segments: 0,
      selects: 0,
      detector: pins.detector && new Part(modules, pins.detector),
      digits: this.#digits.flatMap((it, at) => (it && digits[at]?.display === index ? [it] : [])),
    }));
  }

  /** @param {number} now */
  observe(now) {
    let hasGhosted = this.#hasGhosted;
    for (const display of this.#displays) {
      const segments = this.#chip.read(display.pins.segments);
      const selects = this.#chip.read(display.pins.selects) >>> 0;
      if (segments === display.segments && selects === display.selects) continue;
      display.segments = segments;
      display.selects = selects;
      for (const digit of display.digits) {
        digit.set("has_ghosted", this.#hasGhosted);
        stepOnPins(digit, now, segments, selects);
      }
      if (display.detector && !hasGhosted) {
        stepOnPins(display.detector, now, segments, selects);
        hasGhosted = Number(display.detector.get("ghost") !== 0);
      }
    }
    this.#hasGhosted = hasGhosted;
  }

  /**
   * @param {number} now
   * @returns {number[]} The segments that each digit seems to show, from the left.
   */
  shapes(now) {
    return this.#digits.toReversed().map((digit) => {
      digit?.set("has_ghosted", this.#hasGhosted);
      return digit?.peek(now, "shape") ?? 0;
    });
  }

  /**
   * @param {number} now
   * @returns {string} As `expect display` takes it.
   */
  text(now) {
    return this.shapes(now)
      .map((shape) => this.#names[shape])
      .join("");
  }
}

/**
 * @param {Part} part A digit or a ghost detector.
 * @param {number} now
 * @param {number} segments
 * @param {number} selects
 */
function stepOnPins(part, now, segments, selects) {
  part.set("segments", segments);
  part.set("selects", selects);
  part.step(now);
}
