// Decides how far the design gets in each frame: in real time, slowly, or step by step.

import { Pace } from "./pace.js";

/** @import { Panel } from "./panel.js" */
/** @import { Inside } from "./types.js" */

/**
 * `seeking` runs to the next landmark, and then pauses.
 * @typedef {"running" | "slow" | "seeking" | "paused"} Mode
 */

/** The milliseconds for which slow motion rests at each landmark. */
const DWELL = 500;
/** Slow motion's speed for a design that has no landmarks. */
const SLOW_SPEED = 0.1;
/** A frame may compute for this many milliseconds, or half its time. Then touches get their turn. */
const FRAME_BUDGET = 30;
/** The cycles between two looks at the time, and what each call into the module counts for. */
const SLICE = 10_000;
const CALL_COST = 20;

export class Runner {
  /** @type {Mode} */
  mode = "running";
  pace;
  #panel;
  #inside;
  /** @type {string | null} */
  #landmark = null;
  /** @type {Map<string, number>} The cycle in which each landmark was last reached. */
  #visits = new Map();
  #restLeft = 0;

  /**
   * @param {Panel} panel
   * @param {Inside | null} inside
   */
  constructor(panel, inside) {
    this.pace = new Pace(panel.wiring.hertz);
    this.#panel = panel;
    this.#inside = inside;
  }

  /** @param {Mode} mode */
  enter(mode) {
    this.mode = mode;
    this.#landmark = this.#inside?.landmark() ?? null;
    this.#restLeft = 0;
  }

  /** Pauses, one cycle further on. */
  step() {
    this.runTo(this.#panel.cycle + 1);
    this.enter("paused");
  }

  /** @param {number} cycle It gets there at once, in any mode. */
  runTo(cycle) {
    while (this.#panel.cycle < cycle) this.#advance(cycle - this.#panel.cycle);
  }

  /** @param {number} elapsed The milliseconds since the last frame. */
  frame(elapsed) {
    this.#restLeft -= elapsed;
    if (this.mode === "paused" || this.#restLeft > 0) return;
    const speed = this.mode === "slow" && !this.#inside?.unit ? SLOW_SPEED : 1;
    const start = this.#panel.cycle;
    const deadline = performance.now() + Math.max(FRAME_BUDGET, elapsed / 2);
    const hasArrived = this.#run(start + this.pace.cyclesFor(elapsed * speed), deadline);
    if (this.mode === "running") this.pace.judge(elapsed, this.#panel.cycle - start);
    else if (hasArrived && this.mode === "slow") this.#restLeft = DWELL;
    else if (hasArrived) this.mode = "paused";
  }

  /**
   * @param {number} end A cycle.
   * @param {number} deadline A time on the wall clock.
   * @returns {boolean} Whether it has stopped at a landmark.
   */
  #run(end, deadline) {
    const panel = this.#panel;
    const inside = this.mode === "running" ? null : this.#inside;
    const stride = Math.min(inside?.stride ?? SLICE, SLICE);
    let work = 0;
    while (panel.cycle < end) {
      const before = panel.cycle;
      this.#advance(Math.min(end - before, stride));
      if (inside && this.#arrivesAt(inside.landmark())) return true;
      work += panel.cycle - before + CALL_COST;
      if (work >= SLICE && performance.now() > deadline) break;
      work %= SLICE;
    }
    return false;
  }

  /** @param {number} cycles */
  #advance(cycles) {
    this.#panel.advance(cycles);
    this.#inside?.notice?.();
  }

  /**
   * @param {string | null} landmark
   * @returns {boolean} Whether it is new, and worth stopping at.
   */
  #arrivesAt(landmark) {
    if (landmark === null || landmark === this.#landmark) return false;
    const { cycle, wiring } = this.#panel;
    const isLooping = cycle - (this.#visits.get(landmark) ?? -Infinity) < wiring.answer;
    this.#landmark = landmark;
    this.#visits.set(landmark, cycle);
    // A press takes thousands of cycles to be debounced, so hurry through the loop that awaits it.
    return !(isLooping && this.#panel.isMoving());
  }
}
