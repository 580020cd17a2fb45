// Holds the design's clock to the wall clock, and notices when it cannot. Times are milliseconds.

/** Time beyond this between two frames is given up, so that a slow device plays slowly. */
const LONGEST_FRAME = 250;
/** The speed is judged over this long. */
const SPEED_WINDOW = 1000;
const SLOWEST_UNREMARKED = 0.9;

export class Pace {
  /** @type {number | null} The speed as a part of real time, if it has lately fallen behind. */
  shortfall = null;
  #cyclesInAMillisecond;
  /** The part of a cycle that the last frame left over, so that rounding never adds up. */
  #owed = 0;
  #windowTime = 0;
  #windowCycles = 0;

  /** @param {number} hertz */
  constructor(hertz) {
    this.#cyclesInAMillisecond = hertz / 1000;
  }

  /**
   * @param {number} elapsed
   * @returns {number} The cycles to run.
   */
  cyclesFor(elapsed) {
    const due = this.#owed + Math.min(elapsed, LONGEST_FRAME) * this.#cyclesInAMillisecond;
    this.#owed = due % 1;
    return Math.floor(due);
  }

  /**
   * @param {number} elapsed
   * @param {number} cycles Those that were run for it.
   */
  judge(elapsed, cycles) {
    this.#windowTime += elapsed;
    this.#windowCycles += cycles;
    if (this.#windowTime < SPEED_WINDOW) return;
    const speed = this.#windowCycles / this.#cyclesInAMillisecond / this.#windowTime;
    this.shortfall = speed < SLOWEST_UNREMARKED ? speed : null;
    this.#windowTime = this.#windowCycles = 0;
  }
}
