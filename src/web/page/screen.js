// A VGA monitor's picture: the frame that is being painted, and the last whole one.

import { Part } from "./part.js";

/** @import { Chip } from "./chip.js" */
/** @import { PartModules } from "./part.js" */
/** @import { VideoFacts } from "./types.js" */

/** A canvas's pixel is 0xAABBGGRR. */
const OPAQUE_BLACK = 0xff000000 | 0;
/** A shorter span is painted sooner by a loop than by a call of `fill`. */
const WORTH_A_FILL = 32;

export class VgaScreen {
  /** How many whole frames there have been. */
  frames = 0;
  whole = blankFrame(0, 0);
  #painting = blankFrame(0, 0);
  #chip;
  #facts;
  #hertz;
  #monitor;
  /** Where the fields of each step are among the monitor's halves. It may take millions a second. */
  #at;

  /**
   * @param {Chip} chip
   * @param {PartModules} modules
   * @param {VideoFacts} facts
   * @param {number} hertz
   */
  constructor(chip, modules, facts, hertz) {
    this.#chip = chip;
    this.#facts = facts;
    this.#hertz = hertz;
    const monitor = (this.#monitor = new Part(modules, facts.monitor, true));
    this.#at = {
      hsync: monitor.indexOf("hsync"),
      vsync: monitor.indexOf("vsync"),
      colour: monitor.indexOf("colour"),
      spanStart: monitor.indexOf("span_start"),
      spanEnd: monitor.indexOf("span_end"),
      spanColour: monitor.indexOf("span_colour"),
      endsFrame: monitor.indexOf("ends_frame"),
      width: monitor.indexOf("width"),
    };
  }

  /** @param {number} now */
  observe(now) {
    const at = this.#at;
    const { halves } = this.#monitor;
    const hsync = this.#chip.read(this.#facts.hsync);
    const vsync = this.#chip.read(this.#facts.vsync);
    const colour = this.#chip.read(this.#facts.colour);
    const isSame = hsync === halves[at.hsync] && vsync === halves[at.vsync];
    if (isSame && colour === halves[at.colour]) return;
    halves[at.hsync] = hsync;
    halves[at.vsync] = vsync;
    halves[at.colour] = colour;
    this.#monitor.step(now);
    paint(this.#painting.pixels, halves[at.spanStart], halves[at.spanEnd], halves[at.spanColour]);
    if (halves[at.endsFrame] || halves[at.width] !== this.#painting.width) this.#startFrame();
  }

  #startFrame() {
    if (this.#monitor.get("ends_frame")) {
      [this.whole, this.#painting] = [this.#painting, this.whole];
      this.frames += 1;
    }
    const [width, height] = [this.#monitor.get("width"), this.#monitor.get("height")];
    const fits = width === this.#painting.width && height === this.#painting.height;
    if (fits) this.#painting.pixels.fill(OPAQUE_BLACK);
    else this.#painting = blankFrame(width, height);
  }

  /** @returns {VideoFacts["modes"][number]} The one that it has locked to, or else the nearest. */
  mode() {
    return this.#facts.modes[this.#monitor.get("nearest_mode")];
  }

  /**
   * @param {number} now
   * @returns {string | null} Why there is no picture, in the words of `src/sim/screen.rs`.
   */
  flaw(now) {
    const { flaw, patience } = this.#facts;
    const monitor = this.#monitor;
    /** @param {number} at When a sync last changed. Power-up must not hide a dead one. */
    const isDead = (at) => now - at > patience || (3 * at < now && 3 * now > patience);
    /** @param {number} hertz */
    const kilohertz = (hertz) => `${(hertz / 1000).toFixed(2)} kHz`;
    const lineRate = kilohertz(this.#hertz / monitor.get("line_period"));
    if (flaw) return flaw;
    if (isDead(monitor.get("hsync_changed_at"))) return "hsync has no pulses";
    if (isDead(monitor.get("vsync_changed_at")))
      return `vsync has no pulses; hsync has ${lineRate}`;
    if (monitor.get("width") === 0 && monitor.get("frame_period") !== 0) {
      const frameRate = (this.#hertz / monitor.get("frame_period")).toFixed(1);
      const nearest = this.mode();
      return (
        `no mode has lines at ${lineRate} and frames of ${monitor.get("frame_lines")} lines at ` +
        `${frameRate} Hz; the nearest is ${nearest.name}, with lines at ` +
        `${kilohertz(nearest.lineRate)} and frames of ${nearest.lines} lines`
      );
    }
    return this.frames === 0 ? "the monitor has not yet had a whole frame" : null;
  }
}

/**
 * @param {number} width
 * @param {number} height
 * @returns {{width: number, height: number, pixels: Int32Array<ArrayBuffer>}}
 */
function blankFrame(width, height) {
  return { width, height, pixels: new Int32Array(width * height).fill(OPAQUE_BLACK) };
}

/**
 * @param {Int32Array} pixels
 * @param {number} start
 * @param {number} end
 * @param {number} colour As 0xRRGGBB.
 */
function paint(pixels, start, end, colour) {
  if (colour === 0) return;
  const pixel = OPAQUE_BLACK | ((colour & 0xff) << 16) | (colour & 0xff00) | (colour >> 16);
  if (end - start >= WORTH_A_FILL) pixels.fill(pixel, start, end);
  else for (let index = start; index < end; index++) pixels[index] = pixel;
}
