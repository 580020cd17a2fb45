// Draws the digits and the LEDs, and gives them as text too.

import { bank, captions, fullName, narrowBanks } from "./banks.js";
import { byId, isSet, make, setStyle, setText } from "./dom.js";

/** @import { Cell } from "./banks.js" */
/** @import { Panel } from "./panel.js" */
/** @import { Board, View } from "./types.js" */

/** A screen reader hears only of lights that have stood still for this many milliseconds. */
const STEADY = 250;
const NO_CAPTION = { work: "", port: "", isUsed: false };

/**
 * @param {Panel} panel
 * @param {Board} board
 * @returns {View}
 */
export function showLights(panel, board) {
  const views = [showDigits(panel, board), showLamps(panel, board), showReading(panel, board)];
  return (now, isStill) => views.forEach((draw) => draw(now, isStill));
}

/**
 * @param {Panel} panel
 * @param {Board} board
 * @returns {View}
 */
function showDigits(panel, board) {
  const { digits } = panel.parts;
  if (!digits) return () => {};
  const displays = panel.wiring.digits.toReversed().map((it) => it && board.displays[it.display]);
  const pattern = /** @type {HTMLTemplateElement} */ (byId("digit")).content.children[0];
  const pictures = displays.map((display) => {
    const picture = /** @type {Element} */ (pattern.cloneNode(true));
    [...picture.children].forEach((segment, bit) => {
      segment.classList.toggle("absent", !isSet(display?.fitted ?? 0, bit));
    });
    return picture;
  });

  const element = byId("display");
  element.hidden = false;
  element.style.setProperty("--parts", String(displays.length));
  // A static digit is a display of its own, with its own name.
  if (new Set(displays).size > 1) {
    element.append(...displays.map((it) => make("span", { class: "printed" }, it?.label ?? "")));
  }
  const below = displays.map((display) => display?.caption ?? NO_CAPTION);
  element.append(make("div", { class: "glass" }, ...pictures), captions(below));

  const drawn = displays.map(() => 0);
  return () => {
    digits.shapes(panel.cycle).forEach((shape, place) => {
      if (shape === drawn[place]) return;
      drawn[place] = shape;
      [...pictures[place].children].forEach((segment, bit) => {
        segment.classList.toggle("lit", isSet(shape, bit));
      });
    });
  };
}

/**
 * @param {Panel} panel
 * @param {Board} board
 * @returns {View}
 */
function showLamps(panel, board) {
  const { lamps } = panel.parts;
  if (!lamps) return () => {};
  /** @type {(Cell & {ids: number[]})[]} The three lamps of an RGB LED are one cell. */
  const cells = [];
  for (let id = 0; id < board.lamps.length; id += cells[cells.length - 1].ids.length) {
    const { label, group, colour, isPartOfRgb } = board.lamps[id];
    const ids = isPartOfRgb ? [id, id + 1, id + 2] : [id];
    const own = ids.map((id) => board.lamps[id].caption);
    const caption = {
      work: own[0].work,
      port: own.flatMap(({ port }) => port || []).join(" "),
      isUsed: own.some(({ isUsed }) => isUsed),
    };
    const element = make("i", { class: `led ${isPartOfRgb ? "rgb" : (colour ?? "")}` });
    element.classList.toggle("unused", !caption.isUsed);
    if (board.kind === "board") element.title = fullName(label, caption);
    cells.push({ element, label: board.kind === "board" ? label : "", group, caption, ids });
  }
  const rgb = cells.filter(({ ids }) => ids.length > 1);
  byId("leds").append(...narrowBanks(cells.filter((cell) => !rgb.includes(cell))));
  if (rgb.length) byId("leds").append(bank(rgb.toReversed()));

  return (_, isStill) => {
    // When time stands still, a mean over time would hide what a step has done.
    /** @param {number} id */
    const power = (id) => (isStill ? Number(lamps.isLit(id)) : lamps.brightness(id, panel.cycle));
    for (const { element, ids } of cells) {
      // The eye sees a light at a quarter of its power as about half as bright.
      const glows = ids.map((id) => Math.sqrt(power(id)));
      const glow = Math.max(...glows);
      setStyle(element, "--glow", glow.toFixed(2));
      if (ids.length === 1 || glow === 0) continue;
      setStyle(element, "--hue", `rgb(${glows.map((it) => Math.round((255 * it) / glow))})`);
    }
  };
}

/**
 * @param {Panel} panel
 * @param {Board} board
 * @returns {View} Writes the lights as text, and has a screen reader announce them.
 */
function showReading(panel, board) {
  const { digits, lamps } = panel.parts;
  byId("display-reading").hidden = !digits;
  byId("leds-reading").hidden = panel.wiring.leds.length === 0;
  const names = board.lamps.map(({ label, caption }) => `${label} ${caption.work}`.trim());

  let [shown, since, told] = ["", 0, ""];
  return (now) => {
    const text = digits?.text(panel.cycle) ?? "";
    setText(byId("display-text"), text);
    setText(byId("leds-text"), panel.parts.leds().map(Number).toReversed().join(""));
    const lit = names.filter((_, id) => lamps?.isLit(id)).toReversed();
    const words = [
      digits && `Display ${text.trim() || "dark"}.`,
      lamps && (lit.length ? `Lit LEDs: ${lit.join(", ")}.` : "No LED is lit."),
    ]
      .filter(Boolean)
      .join(" ");
    if (words !== shown) [shown, since] = [words, now];
    // A display that blinks would otherwise be read out for ever.
    if (now - since >= STEADY && words !== told && (text.trim() || now - since >= 4 * STEADY)) {
      setText(byId("announcer"), (told = words));
    }
  };
}
