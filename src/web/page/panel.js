// A hand and an eye at the design's pins, in the design's own time.

import { Brightness } from "./brightness.js";
import { Eye } from "./eye.js";
import { Recording } from "./recording.js";
import { Serial } from "./serial.js";

/** @import { Chip } from "./chip.js" */
/** @import { Change, Description, PanelFacts } from "./types.js" */

/**
 * A browser rounds its time, which would load a die that counts cycles. So each change waits for a
 * random number of cycles below this, which is enough to draw any code.
 */
const HESITATION = 256;

export class Panel {
  cycle = 0;
  /** As the design has them now. `pins` are the further inputs. */
  levels = { reset: 0, buttons: 0, switches: 0, pins: 0 };
  /** @type {PanelFacts} */
  facts;
  chip;
  eye;
  brightness = new Brightness();
  serial;
  recording;
  /** @type {{cycle: number, change: Change}[]} */
  #waiting = [];
  /** @type {{cycle: number, mask: number, levels: number}[]} Of the further inputs. */
  #edges = [];
  /** The cycle of the last change to have been planned. */
  #lastPlanned = -Infinity;
  #hasMoved = true;

  /**
   * Waits out power-up.
   * @param {Chip} chip
   * @param {Description} description
   */
  constructor(chip, description) {
    this.facts = description.panel;
    this.chip = chip;
    this.eye = new Eye(this.facts);
    this.serial = this.facts.serial && new Serial(this.facts.serial);
    this.recording = new Recording(description);
    while (this.cycle < this.facts.powerUp) this.advance(this.facts.powerUp - this.cycle);
  }

  /**
   * Plans a change for when the design has surely noticed the last. So the quickest tap counts.
   * @param {Change} change
   * @param {boolean} joinsLast It may come together with the last, as in a chord.
   */
  plan(change, joinsLast = false) {
    const earliest = this.#lastPlanned + (joinsLast ? 0 : this.facts.answer);
    this.#lastPlanned = Math.max(this.cycle, earliest) + Math.floor(Math.random() * HESITATION);
    this.#waiting.push({ cycle: this.#lastPlanned, change });
  }

  /** @returns {boolean} Whether a change is still on its way into the design. */
  isMoving() {
    return this.cycle < this.#lastPlanned + this.facts.answer;
  }

  /** @returns {number} The further output pins. */
  outputs() {
    return this.facts.drive === null ? 0 : this.chip.read(this.facts.drive);
  }

  /** @param {number} cycles It runs at least one of them. */
  advance(cycles) {
    const next = this.#makeDueChanges();
    const { chip, facts, levels } = this;
    if (this.#hasMoved) chip.drive([levels.reset, levels.buttons, levels.switches, levels.pins]);
    // A light that is wired straight to a contact has changed already, so look again at once.
    this.cycle += chip.run(this.#hasMoved ? 1 : Math.min(cycles, next - this.cycle));
    this.#hasMoved = false;

    const [leds, segments, digits] = facts.lamps;
    this.eye.see(this.cycle, chip.read(leds), chip.read(segments), chip.read(digits));
    this.brightness.see(this.cycle, this.eye.leds);
    this.serial?.see(this.cycle, this.outputs());
  }

  /** @returns {number} The cycle of the next change. */
  #makeDueChanges() {
    while (this.#waiting[0]?.cycle <= this.cycle) {
      this.#begin(this.#waiting.splice(0, 1)[0].change);
    }
    while (this.#edges[0]?.cycle <= this.cycle) {
      const [{ mask, levels }] = this.#edges.splice(0, 1);
      this.#set("pins", (this.levels.pins & ~mask) | levels);
    }
    return Math.min(this.#waiting[0]?.cycle ?? Infinity, this.#edges[0]?.cycle ?? Infinity);
  }

  /** @param {Change} change */
  #begin(change) {
    // A script fails if a reset wipes out a stack fault that it has not expected.
    const isAReset = change.kind === "reset" && change.levels === 1;
    if (isAReset) this.recording.expect(this.cycle, this.eye.text(this.cycle));
    this.recording.add(this.cycle, change);
    if (change.kind === "type") {
      this.#edges.push(...(this.serial?.edges(this.cycle, change.byte) ?? []));
    } else if (change.kind === "pins") {
      const { width, offset } = change.group;
      const mask = ((1 << width) - 1) << offset;
      this.#edges.push({ cycle: this.cycle, mask, levels: change.levels << offset });
    } else {
      this.#set(change.kind, change.levels);
    }
  }

  /**
   * @param {keyof Panel["levels"]} input
   * @param {number} levels
   */
  #set(input, levels) {
    this.#hasMoved ||= this.levels[input] !== levels;
    this.levels[input] = levels;
  }
}
