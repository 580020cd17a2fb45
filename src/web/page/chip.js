// The design itself: the module that `src/engine/compiled/standalone.rs` describes.

/** @import { Description } from "./types.js" */
/** @typedef {{image: WebAssembly.Memory, run(cycles: bigint): bigint, look(): void}} Exports */

export class Chip {
  #module;
  #inputs;
  #memories;
  #words;
  /** The same memory. Most signals fit the low half of a word, and need no slow BigInt. */
  #halves;

  /**
   * @param {WebAssembly.Instance} instance
   * @param {Description} description
   */
  constructor(instance, description) {
    this.#module = /** @type {Exports} */ (instance.exports);
    this.#inputs = description.panel.inputs;
    this.#memories = description.memories;
    this.#words = new BigUint64Array(this.#module.image.buffer);
    this.#halves = new Uint32Array(this.#module.image.buffer);
    this.#module.look();
  }

  /** @param {number[]} levels Of reset, the buttons, the switches and the further pins. */
  drive(levels) {
    this.#inputs.forEach(([word, mask], input) => (this.#halves[2 * word] = levels[input] & mask));
    this.#module.look();
  }

  /**
   * Runs at least one of `cycles`. It ends early when a light, a pin or the state changes.
   * @param {number} cycles
   * @returns {number} The cycles that it ran.
   */
  run(cycles) {
    const left = this.#module.run(BigInt(cycles));
    this.#module.look();
    return cycles - Number(left);
  }

  /**
   * @param {number} word Of a signal of up to 32 bits.
   * @returns {number}
   */
  read(word) {
    return this.#halves[2 * word];
  }

  /**
   * @param {number} word
   * @param {number} width
   * @returns {bigint}
   */
  readWide(word, width) {
    const words = this.#words.subarray(word, word + Math.ceil(width / 64));
    return words.reduceRight((value, lower) => (value << 64n) | lower, 0n);
  }

  /**
   * @param {string} path
   * @param {number} address It wraps round the memory.
   * @returns {number} Zero, if the design turned out not to need that memory.
   */
  cell(path, address) {
    const memory = this.#memories[path];
    return memory ? this.read(memory.start + (address % (memory.end - memory.start))) : 0;
  }
}
