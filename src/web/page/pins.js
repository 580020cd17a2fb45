// A program's further pins: a switch for each input, and an LED for each output.

import { byId, isSet, make } from "./dom.js";

/** @import { Hands } from "./hands.js" */
/** @import { Panel } from "./panel.js" */
/** @import { PinGroup } from "./types.js" */

/**
 * @param {Panel} panel
 * @param {Hands} hands
 * @returns {() => void} Draws the outputs.
 */
export function showPins(panel, hands) {
  /** @type {[HTMLElement, string, number][]} Each lamp, its name and its bit of the outputs. */
  const lamps = [];
  for (const group of panel.facts.pins) {
    const pins = group.isInput ? inputPins(group, hands) : [];
    for (let bit = 0; bit < group.width && !group.isInput; bit++) {
      pins.push(make("i", { class: "led", role: "img" }));
      lamps.push([pins[bit], `${group.name} ${bit}`, group.offset + bit]);
    }
    const row = make("div", { class: "row", role: "group", "aria-label": group.name });
    const caption = make(
      "div",
      { class: "captions" },
      make("span", { class: "shared" }, group.name),
    );
    // Each row is one byte, with its bit 0 at the right.
    pins[group.width - 1].style.gridColumn = String(8 - ((group.width - 1) % 8));
    row.append(...pins.toReversed(), caption);
    byId("pins").append(row);
  }
  return () => {
    for (const [lamp, name, bit] of lamps) {
      const isLit = isSet(panel.outputs(), bit);
      lamp.style.setProperty("--glow", isLit ? "1" : "0");
      lamp.setAttribute("aria-label", `${name}: ${isLit ? "high" : "low"}`);
    }
  };
}

/**
 * @param {PinGroup} group
 * @param {Hands} hands
 * @returns {HTMLElement[]} A switch for each pin, from bit 0.
 */
function inputPins(group, hands) {
  let levels = 0;
  return Array.from({ length: group.width }, (_, bit) => {
    const attributes = { class: "switch", role: "switch", "aria-checked": "false" };
    const name = `${group.name} ${bit}`;
    const button = make(
      "button",
      { ...attributes, "aria-label": name, title: name },
      make("i", {}),
    );
    button.addEventListener("click", () => {
      levels ^= 1 << bit;
      button.setAttribute("aria-checked", String(button.classList.toggle("made")));
      hands.send({ kind: "pins", group, levels });
    });
    return button;
  });
}
