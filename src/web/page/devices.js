// A program's console and its further pins.

import { byId, isSet, make, reveal, setText } from "./dom.js";

/** @import { Hands } from "./hands.js" */
/** @import { Panel } from "./panel.js" */
/** @import { PinGroup } from "./types.js" */

/** The letters that the console keeps. */
const SCROLLBACK = 20_000;
/** @type {Record<string, string>} What these keys send. */
const CONTROL_KEYS = { Enter: "\n", Backspace: "\b" };

/**
 * @param {Panel} panel
 * @param {Hands} hands
 * @returns {() => void} Draws what has been printed.
 */
export function showConsole({ serial }, hands) {
  if (!serial) return () => {};
  byId("console-card").hidden = false;
  const field = /** @type {HTMLInputElement} */ (byId("typing"));
  /** @param {string} text */
  const type = (text) => {
    for (const byte of new TextEncoder().encode(text)) hands.send({ kind: "type", byte });
  };
  // Each key goes at once, as on a serial terminal. It is for the program to echo it.
  const flush = () => {
    type(field.value);
    field.value = "";
  };
  field.addEventListener(
    "input",
    (event) => /** @type {InputEvent} */ (event).isComposing || flush(),
  );
  field.addEventListener("compositionend", flush);
  field.addEventListener("keydown", (event) => {
    if (!event.isComposing) type(CONTROL_KEYS[event.key] ?? "");
  });

  const decoder = new TextDecoder();
  /** @type {string[]} */
  let letters = [];
  return () => {
    const news = decoder.decode(serial.take(), { stream: true });
    if (!news) return;
    for (const letter of news) {
      if (letter === "\b" && letters.at(-1) !== "\n") letters.pop();
      else if (/[\n\t\P{Cc}]/u.test(letter)) letters.push(letter);
    }
    letters = letters.slice(-SCROLLBACK);
    setText(byId("printed"), letters.join(""));
    reveal(byId("console"), byId("cursor"));
  };
}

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
    row.append(...pins.toReversed(), caption);
    byId("pins").append(row);
  }
  return () => {
    for (const [lamp, name, bit] of lamps) {
      const isLit = lamp.classList.toggle("lit", isSet(panel.outputs(), bit));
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
