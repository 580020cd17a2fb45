// The ports that are on no part: a control for each input, and a read-out for each output.

import { breakable } from "./banks.js";
import { byId, fromBits, hex, make, setAttribute, setStyle, setText } from "./dom.js";

/** @import { Hands } from "./hands.js" */
/** @import { Panel } from "./panel.js" */
/** @import { PortFacts, View } from "./types.js" */

/** A wider port is only a number, and one that is wider than a word is only in hex. */
const MOST_BITS_SHOWN = 16;
const MOST_BITS_IN_DECIMAL = 64;

/**
 * @param {Panel} panel
 * @param {Hands} hands
 * @returns {View}
 */
export function showPorts(panel, hands) {
  /** @type {(() => void)[]} */
  const views = [];
  for (const port of panel.wiring.ports) {
    if (port.inputs) showInput(panel, hands, port);
    if (port.output) views.push(showOutput(panel, port));
  }
  return () => views.forEach((draw) => draw());
}

/**
 * @param {PortFacts} port
 * @returns {string[]} The name of each bit that is shown, from the lowest.
 */
function bitNames({ name, width, indices }) {
  if (width > MOST_BITS_SHOWN) return [];
  return width === 1 ? [name] : indices.map((index) => `${name} ${index}`);
}

/**
 * @param {string} id Of the list that it goes in.
 * @param {PortFacts} port
 * @param {HTMLElement[]} bits From the lowest.
 * @param {HTMLElement} number A game's pins go without it, and so does a single bit.
 * @param {boolean} isGame
 */
function addPort(id, { name, width, indices }, bits, number, isGame) {
  const range = width > 1 && !isGame ? `[${indices.at(-1)}:${indices[0]}]` : "";
  const element = make("div", { class: "port", role: "group", "aria-label": name });
  element.append(make("code", { "aria-hidden": "true" }, ...breakable(name), range));
  const bytes = [bits.slice(8), bits.slice(0, 8)].filter((byte) => byte.length);
  element.append(
    make("div", { class: "bits" }, ...bytes.map((it) => make("div", {}, ...it.toReversed()))),
  );
  if (range || bits.length === 0) element.append(number);
  byId(id).hidden = false;
  byId(id).append(element);
}

/**
 * @param {Panel} panel
 * @param {Hands} hands
 * @param {PortFacts} port
 */
function showInput(panel, hands, port) {
  let value = panel.valueOf({ ...port, output: null });
  const attributes = { "aria-label": port.name, autocomplete: "off", spellcheck: "false" };
  const field = /** @type {HTMLInputElement} */ (make("input", attributes));
  field.size = Math.min(Math.ceil(port.width / 3) + 3, 24);
  const switches = bitNames(port).map((name, bit) => {
    const attributes = { class: "switch", role: "switch", "aria-label": name, title: name };
    const button = make("button", attributes, make("i", {}));
    button.addEventListener("click", () => drive(value ^ (1n << BigInt(bit))));
    return button;
  });
  const draw = () => {
    field.value = port.width > MOST_BITS_SHOWN ? `0x${hex(value, 1)}` : String(value);
    field.setCustomValidity("");
    switches.forEach((button, bit) => {
      const isUp = ((value >> BigInt(bit)) & 1n) === 1n;
      button.setAttribute("aria-checked", String(button.classList.toggle("made", isUp)));
    });
  };
  /** @param {bigint} wanted */
  const drive = (wanted) => {
    hands.send({ kind: "port", port, value: (value = wanted) });
    draw();
  };
  field.addEventListener("change", () => {
    const text = field.value.replace(/[_\s]/g, "");
    const most = fromBits(Array(port.width).fill(true));
    const isANumber = /^(\d+|0x[\da-f]+|0b[01]+)$/i.test(text);
    if (isANumber && BigInt(text) <= most) return drive(BigInt(text));
    field.setCustomValidity(`Write a number from 0 to ${spellValue(most, port.width)}.`);
    field.reportValidity();
  });
  draw();
  addPort("inputs", port, switches, field, panel.wiring.isGame);
}

/**
 * @param {Panel} panel
 * @param {PortFacts} port
 * @returns {() => void} Draws it.
 */
function showOutput(panel, port) {
  const names = bitNames(port);
  const lamps = names.map((title) => make("i", { class: "led", role: "img", title }));
  const number = make("samp", {});
  addPort("outputs", port, lamps, number, panel.wiring.isGame);
  return () => {
    const value = panel.valueOf(port);
    setText(number, spellValue(value, port.width));
    lamps.forEach((lamp, bit) => {
      const level = (value >> BigInt(bit)) & 1n;
      setStyle(lamp, "--glow", String(level));
      setAttribute(lamp, "aria-label", `${names[bit]}: ${level ? "high" : "low"}`);
    });
  };
}

/**
 * @param {bigint} value
 * @param {number} width
 * @returns {string}
 */
function spellValue(value, width) {
  const inHex = `0x${hex(value, Math.ceil(width / 4))}`;
  return width > MOST_BITS_IN_DECIMAL ? inHex : `${value} (${inHex})`;
}
