// The far end of the console's serial line. At the design's side, the line rests at 0.

/** @import { SerialFacts } from "./types.js" */

/** A start bit, eight of data and a stop bit. */
const FRAME_BITS = 10;

export class Serial {
  #facts;
  /** @type {number[]} */
  #received = [];
  #wasLow = false;
  /** @type {{start: number, bits: number, frame: number} | null} The byte that is coming. */
  #coming = null;

  /** @param {SerialFacts} facts */
  constructor(facts) {
    this.#facts = facts;
  }

  /**
   * @param {number} start
   * @param {number} byte
   * @returns {{cycle: number, mask: number, levels: number}[]} What sends it, in order.
   */
  edges(start, byte) {
    const { rx, bit } = this.#facts;
    const frame = (byte << 1) | (1 << (FRAME_BITS - 1));
    return Array.from({ length: FRAME_BITS }, (_, index) => ({
      cycle: start + index * bit,
      mask: rx,
      levels: (frame >> index) & 1 ? 0 : rx,
    }));
  }

  /**
   * Samples the middle of each bit. The pins have stood still since the last call.
   * @param {number} now
   * @param {number} drive The further output pins.
   */
  see(now, drive) {
    const { tx, bit } = this.#facts;
    while (this.#coming && this.#coming.start + (this.#coming.bits + 0.5) * bit < now) {
      this.#coming.frame |= Number(!this.#wasLow) << this.#coming.bits;
      this.#coming.bits += 1;
      if (this.#coming.bits === FRAME_BITS) {
        this.#received.push((this.#coming.frame >> 1) & 0xff);
        this.#coming = null;
      }
    }
    this.#wasLow = (drive & tx) !== 0;
    if (this.#wasLow) this.#coming ??= { start: now, bits: 0, frame: 0 };
  }

  /** @returns {Uint8Array} What has come since the last call. */
  take() {
    return Uint8Array.from(this.#received.splice(0));
  }
}
