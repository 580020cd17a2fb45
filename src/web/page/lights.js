// Draws the digits and the LEDs, and gives them as text too.

import { byId, isSet, make, setText } from "./dom.js";

/** @import { Panel } from "./panel.js" */
/** @import { Part } from "./types.js" */

/** A screen reader hears only of lights that have stood still for this many milliseconds. */
const STEADY = 250;

/**
 * The labels under a row, of which neighbours with the same label share one.
 * @param {Part[]} parts From left to right.
 * @returns {HTMLElement}
 */
export function captions(parts) {
  const row = make("div", { class: "captions", "aria-hidden": "true" });
  for (let start = 0, end = 1; end <= parts.length; end++) {
    const { label } = parts[start];
    if (parts[end]?.label === label) continue;
    const caption = make("span", { class: end - start > 1 ? "shared" : "" }, label);
    caption.style.gridColumn = `${start + 1} / ${end + 1}`;
    if (label) row.append(caption);
    start = end;
  }
  return row;
}

/**
 * @param {Panel} panel
 * @param {Part[]} leds
 * @returns {(now: number) => void} Draws them.
 */
export function showLights(panel, leds) {
  const display = byId("display");
  const first = display.children[0];
  display.append(...[1, 2, 3].map(() => first.cloneNode(true)));
  const digits = [...display.children].map((digit) => [...digit.children]);
  const lamps = leds.map(({ isUsed }) => make("i", { class: isUsed ? "led" : "led unused" }));
  byId("leds").append(...lamps.toReversed(), captions(leds.toReversed()));

  let [shown, since, told] = ["", 0, ""];
  return (now) => {
    const { eye, cycle } = panel;
    eye.shapes(cycle).forEach((shape, place) => {
      digits[place].forEach((segment, bit) => segment.classList.toggle("lit", isSet(shape, bit)));
    });
    // The eye sees a light at a quarter of its power as about half as bright.
    panel.brightness.take(cycle).forEach((part, bit) => {
      lamps[bit].style.setProperty("--glow", Math.sqrt(part).toFixed(2));
    });

    const text = eye.text(cycle);
    setText(byId("display-text"), text);
    setText(byId("leds-text"), eye.leds.toString(2).padStart(8, "0"));
    const words = `Display ${text.trim() || "dark"}. ${litInWords(eye.leds, leds)}.`;
    if (words !== shown) [shown, since] = [words, now];
    // A display that blinks would otherwise be read out for ever.
    if (now - since >= STEADY && words !== told && (text.trim() || now - since >= 4 * STEADY)) {
      setText(byId("announcer"), (told = words));
    }
  };
}

/**
 * @param {number} levels
 * @param {Part[]} leds
 * @returns {string}
 */
function litInWords(levels, leds) {
  const names = leds.map(({ label }, bit) => `${bit} ${label}`.trim());
  const lit = names.filter((_, bit) => isSet(levels, bit)).toReversed();
  return lit.length ? `Lit LEDs: ${lit.join(", ")}` : "No LED is lit";
}
