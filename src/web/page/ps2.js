// Gives a design's PS/2 keyboard the computer's own keys, or a few on the screen.

import { byId, make } from "./dom.js";
import { isTaken, usKey } from "./keys.js";
import { holdWith } from "./pointer.js";

/** @import { Panel } from "./panel.js" */

const KEY_ROWS = [
  [..."1234567890"],
  [..."qwertyuiop"],
  [..."asdfghjkl", "backspace"],
  ["shift", ..."zxcvbnm", "up", "enter"],
  ["escape", "tab", "space", "left", "down", "right"],
];
/** @type {Record<string, string>} */
const KEY_CAPS = {
  backspace: "⌫",
  shift: "⇧",
  enter: "↵",
  escape: "esc",
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
};
/** These stay the browser's, so that the page can be left and reloaded. */
const BROWSER_KEYS = ["tab", "f5", "f11", "f12"];

/**
 * It must come before `bindKeys`, which passes over the keys that this has taken.
 * @param {Panel} panel
 */
export function wirePs2(panel) {
  const { keyboard } = panel.parts;
  if (!keyboard) return;
  byId("keyboard").hidden = false;

  /** @type {Map<string, number>} Each key that is down, and the cycle from which it has been. */
  const down = new Map();
  /** @param {string} key */
  const press = (key) => {
    const cycle = panel.planAt(0, { kind: "key", key, isDown: true });
    if (!down.has(key)) down.set(key, cycle);
  };
  /** @param {string} key However slowly the design runs, it has time to notice the key. */
  const release = (key) => {
    const since = down.get(key);
    if (since === undefined) return;
    down.delete(key);
    panel.planAt(since + panel.wiring.answer, { kind: "key", key, isDown: false });
  };

  const toggle = byId("capture");
  const isCapturing = () => toggle.getAttribute("aria-pressed") === "true";
  toggle.addEventListener("click", () => toggle.setAttribute("aria-pressed", `${!isCapturing()}`));
  addEventListener("keydown", (event) => {
    const key = usKey(event);
    const isOurs = Object.hasOwn(keyboard.facts.keys, key) && !BROWSER_KEYS.includes(key);
    if (!isOurs || !isCapturing() || isTaken(event) || event.metaKey) return;
    if (!event.ctrlKey) event.preventDefault();
    // A held key repeats, as on a real keyboard, but must not pile up in a slow or paused design.
    if (!event.repeat || !panel.isMoving()) press(key);
  });
  addEventListener("keyup", (event) => release(usKey(event)));
  addEventListener("blur", () => [...down.keys()].forEach(release));

  for (const row of KEY_ROWS) {
    const buttons = row.map((key) => {
      const attributes = { class: "plain", "aria-label": `Key ${key}`, "data-key": key };
      const button = make("button", attributes, KEY_CAPS[key] ?? key);
      holdWith(button, () => {
        press(key);
        return () => release(key);
      });
      return button;
    });
    byId("keys").append(make("div", {}, ...buttons));
  }
}
