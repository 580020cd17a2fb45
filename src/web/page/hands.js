// Turns what fingers and keys do into changes of the contacts.

/** @import { Panel } from "./panel.js" */
/** @import { Change, Move } from "./types.js" */

/** Each step of a script sets the contacts of one kind. */
const CONTACT_STEPS = /** @type {const} */ (["switches", "buttons", "reset"]);

export class Hands {
  /** @type {boolean[]} The contacts as the player has them. The design gets them a little later. */
  #closed;
  /** @type {boolean[]} Those that stay closed by themselves. */
  #latched;
  /** @type {Set<{contact: number}>} One for each finger or key that is down. */
  #holds = new Set();
  #lastWasAPress = false;
  #panel;

  /** @param {Panel} panel */
  constructor(panel) {
    this.#panel = panel;
    this.#closed = [...panel.closed];
    this.#latched = [...panel.closed];
  }

  /**
   * @param {Move} move
   * @returns {() => void} Lets go.
   */
  begin(move) {
    const hold = move.kind === "hold" ? { contact: move.contact } : null;
    if (move.kind === "set") {
      for (const id of move.up) this.#latched[id] = true;
      for (const id of move.down) this.#latched[id] = false;
    } else {
      this.#latched[move.contact] = !hold && !this.#latched[move.contact];
    }
    if (hold) this.#holds.add(hold);
    this.#follow();
    return () => {
      if (hold && this.#holds.delete(hold)) this.#follow();
    };
  }

  /** For when the page can no longer hear a key or a finger come up. */
  letGo() {
    this.#holds.clear();
    this.#follow();
  }

  /** @param {Change} change For the console or a port. */
  send(change) {
    this.#lastWasAPress = false;
    // Whoever pauses a bare design wants to set its inputs between two steps.
    const isAtOnce = change.kind === "port" && !this.#panel.wiring.isGame;
    if (isAtOnce) this.#panel.planAt(0, change);
    else this.#panel.plan(change);
  }

  /**
   * @param {Move} move
   * @returns {boolean} Whether the contacts are as this move puts them.
   */
  isMade(move) {
    if (move.kind !== "set") return this.#closed[move.contact];
    return move.up.every((id) => this.#closed[id]) && !move.down.some((id) => this.#closed[id]);
  }

  /** A contact is closed for as long as anything holds it. */
  #follow() {
    const wanted = [...this.#latched];
    for (const { contact } of this.#holds) wanted[contact] = true;
    const { contacts } = this.#panel.wiring;
    for (const kind of CONTACT_STEPS) {
      const before = this.#closed;
      const closed = before.map((was, id) => (contacts[id].step === kind ? wanted[id] : was));
      if (closed.every((isClosed, id) => isClosed === before[id])) continue;
      const isAPress = kind === "buttons" && before.every((was, id) => closed[id] || !was);
      this.#panel.plan({ kind, closed }, isAPress && this.#lastWasAPress);
      this.#lastWasAPress = isAPress;
      this.#closed = closed;
    }
  }
}
