// Turns what fingers and keys do into changes of the contacts.

import { isSet } from "./dom.js";

/** @import { Panel } from "./panel.js" */
/** @import { Change, Move } from "./types.js" */

export class Hands {
  /** The contacts as the player has them. The design gets them a little later. */
  levels = { reset: 0, buttons: 0, switches: 0 };
  /** The buttons that stay down by themselves. */
  latched = 0;
  #panel;
  /** @type {Set<{move: Move}>} One for each finger or key that is down. */
  #holds = new Set();
  #lastWasAPress = false;

  /** @param {Panel} panel */
  constructor(panel) {
    this.#panel = panel;
  }

  /**
   * @param {Move} move
   * @returns {() => void} Lets go.
   */
  begin(move) {
    const hold = { move };
    const { switches } = this.levels;
    if (move.kind === "Flip") this.#set("switches", switches ^ (1 << move.of));
    if (move.kind === "Flick") this.#set("switches", switches | (1 << move.of));
    if (move.kind === "SetSwitches") this.#set("switches", move.of);
    if (move.kind === "Latch") this.latched ^= 1 << (move.of - 1);
    if (move.kind === "Press") this.latched &= ~(1 << (move.of - 1));
    this.#holds.add(hold);
    this.#followHolds();
    return () => this.#end(hold);
  }

  /** For when the page can no longer hear a key or a finger come up. */
  letGo() {
    for (const hold of this.#holds) this.#end(hold);
  }

  /** @param {Change} change For the console or the further pins. */
  send(change) {
    this.#lastWasAPress = false;
    this.#panel.plan(change);
  }

  /**
   * @param {Move} move
   * @returns {boolean} Whether the contacts are as this move puts them.
   */
  isMade(move) {
    if (move.kind === "Reset") return this.levels.reset === 1;
    if (move.kind === "SetSwitches") return this.levels.switches === move.of;
    const isButton = move.kind === "Press" || move.kind === "Latch";
    return isButton
      ? isSet(this.levels.buttons, move.of - 1)
      : isSet(this.levels.switches, move.of);
  }

  /** @param {{move: Move}} hold */
  #end(hold) {
    if (!this.#holds.delete(hold)) return;
    const { move } = hold;
    if (move.kind === "Flick") this.#set("switches", this.levels.switches & ~(1 << move.of));
    this.#followHolds();
  }

  /** A button is down for as long as anything holds it. */
  #followHolds() {
    let [buttons, reset] = [this.latched, 0];
    for (const { move } of this.#holds) {
      if (move.kind === "Press") buttons |= 1 << (move.of - 1);
      if (move.kind === "Reset") reset = 1;
    }
    this.#set("buttons", buttons);
    this.#set("reset", reset);
  }

  /**
   * @param {keyof Hands["levels"]} kind
   * @param {number} levels
   */
  #set(kind, levels) {
    if (levels === this.levels[kind]) return;
    const isAPress = kind === "buttons" && levels > this.levels.buttons;
    this.#panel.plan({ kind, levels }, isAPress && this.#lastWasAPress);
    this.#lastWasAPress = isAPress;
    this.levels[kind] = levels;
  }
}
