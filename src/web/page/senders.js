// The parts that send to a design: a serial terminal, which also listens, and a PS/2 keyboard.

import { Part } from "./part.js";

/** @import { Chip } from "./chip.js" */
/** @import { PartModules } from "./part.js" */
/** @import { KeyboardFacts, SerialFacts } from "./types.js" */

export class SerialLine {
  facts;
  #chip;
  #sender;
  #receiver;
  /** @type {number[]} */
  #received = [];
  #level = 0;
  #isReceiving = false;

  /**
   * @param {Chip} chip
   * @param {PartModules} modules
   * @param {SerialFacts} facts
   */
  constructor(chip, modules, facts) {
    this.facts = facts;
    this.#chip = chip;
    this.#sender = new Part(modules, facts.sender, true);
    this.#receiver = new Part(modules, facts.receiver, true);
  }

  /**
   * @param {number} now The byte before must be over by then.
   * @param {number} byte
   */
  type(now, byte) {
    startByte(this.#sender, now, byte);
  }

  /**
   * Puts the line's level on the design's input.
   * @param {number} now
   * @returns {number} The cycle in which that may next change.
   */
  send(now) {
    if (!this.#sender.get("is_busy")) return Infinity;
    this.#sender.step(now);
    this.#chip.set(this.facts.rx, this.#sender.get("level") !== 0);
    return this.#sender.get("next_step");
  }

  /** @param {number} now */
  observe(now) {
    const level = this.facts.tx === null ? 0 : this.#chip.read(this.facts.tx);
    if (level === this.#level && !this.#isReceiving) return;
    const receiver = this.#receiver;
    receiver.set("level", (this.#level = level));
    receiver.step(now);
    this.#isReceiving = receiver.get("is_busy") !== 0;
    if (receiver.get("has_byte")) this.#received.push(receiver.get("byte"));
  }

  /** @returns {Uint8Array} What has come since the last call. */
  take() {
    return Uint8Array.from(this.#received.splice(0));
  }
}

export class Ps2Keyboard {
  facts;
  #chip;
  #keyboard;
  /** @type {number[]} The bytes that it has yet to start. */
  #scanCodes = [];

  /**
   * @param {Chip} chip
   * @param {PartModules} modules
   * @param {KeyboardFacts} facts
   */
  constructor(chip, modules, facts) {
    this.facts = facts;
    this.#chip = chip;
    this.#keyboard = new Part(modules, facts.keyboard, true);
  }

  /**
   * @param {string} key
   * @param {boolean} isDown
   */
  strike(key, isDown) {
    this.#scanCodes.push(...this.facts.keys[key][isDown ? "down" : "up"]);
  }

  /**
   * Puts the levels of its two lines on the design's inputs.
   * @param {number} now
   * @returns {number} The cycle in which those may next change.
   */
  send(now) {
    const keyboard = this.#keyboard;
    if (!keyboard.get("is_busy") && this.#scanCodes.length === 0) return Infinity;
    keyboard.step(now);
    const byte = keyboard.get("is_busy") ? undefined : this.#scanCodes.shift();
    if (byte !== undefined) {
      startByte(keyboard, now, byte);
      keyboard.step(now);
    }
    this.#chip.set(this.facts.clock, keyboard.get("clock") !== 0);
    this.#chip.set(this.facts.data, keyboard.get("data") !== 0);
    return keyboard.get("next_step");
  }
}

/**
 * @param {Part} part
 * @param {number} now
 * @param {number} byte
 */
function startByte(part, now, byte) {
  part.set("byte", byte);
  part.set("start", now);
  part.set("is_busy", 1);
}
