// Draws the switches, the buttons and the game's own shortcuts.

import { byId, make } from "./dom.js";
import { holdWith } from "./keys.js";
import { captions } from "./lights.js";

/** @import { Hands } from "./hands.js" */
/** @import { Guide, Move, Part } from "./types.js" */

/**
 * @param {Hands} hands
 * @param {Guide} guide
 * @returns {() => void} Draws them.
 */
export function showContacts(hands, guide) {
  /** @type {[HTMLElement, Move][]} */
  const controls = [];

  /**
   * @param {HTMLElement} button
   * @param {Move} move
   * @returns {HTMLElement} The same button, with its key written on it.
   */
  const wire = (button, move) => {
    const key =
      guide.keys.find((it) => JSON.stringify(it.move) === JSON.stringify(move))?.key ?? "";
    const name = key === " " ? "space" : key;
    button.setAttribute("aria-keyshortcuts", name);
    button.append(make("kbd", { "aria-hidden": "true" }, name));
    holdWith(button, () => hands.begin(move));
    controls.push([button, move]);
    return button;
  };

  const switches = guide.switches.map((part, number) => {
    const button = contact("switch", `Switch ${number}`, part);
    button.setAttribute("role", "switch");
    return wire(button, { kind: "Flip", of: number });
  });
  byId("switches").append(...switches.toReversed(), captions(guide.switches.toReversed()));

  const buttons = guide.buttons.map((part, bit) =>
    wire(contact("push", `Button ${bit + 1}`, part), { kind: "Press", of: bit + 1 }),
  );
  byId("buttons").append(...buttons, captions(guide.buttons));

  for (const { name, move } of guide.shortcuts) {
    byId("shortcuts").append(wire(make("button", { class: "plain" }, name), move));
  }
  wire(byId("reset"), { kind: "Reset" });

  return () => {
    for (const [button, move] of controls) {
      const isMade = hands.isMade(move);
      button.classList.toggle("made", isMade);
      if (move.kind === "Flip") button.setAttribute("aria-checked", String(isMade));
      if (move.kind === "Latch") button.setAttribute("aria-pressed", String(isMade));
    }
  };
}

/**
 * @param {string} style
 * @param {string} name
 * @param {Part} part
 * @returns {HTMLElement}
 */
function contact(style, name, { label, isUsed }) {
  const work = label || (isUsed ? "" : "unused");
  const fullName = work ? `${name}: ${work}` : name;
  const attributes = { "aria-label": fullName, title: fullName };
  return make(
    "button",
    { class: isUsed ? style : `${style} unused`, ...attributes },
    make("i", {}),
  );
}
