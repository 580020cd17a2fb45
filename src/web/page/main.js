// Unpacks the design, builds the page around it, and keeps it running.

import { Chip } from "./chip.js";
import { showConsole } from "./console.js";
import { showContacts } from "./contacts.js";
import { byId, setText } from "./dom.js";
import { Hands } from "./hands.js";
import { bindKeys, keepFocusOffButtons } from "./keys.js";
import { showLights } from "./lights.js";
import { showMachine } from "./machine.js";
import { Panel } from "./panel.js";
import { showPins } from "./pins.js";
import { showProgram } from "./program.js";
import { showRules } from "./rules.js";
import { Runner } from "./runner.js";
import { Tone } from "./tone.js";
import { drawStatus, wireDebugger, wireSaving } from "./toolbar.js";

/** @import { Begin } from "./keys.js" */
/** @import { Description, Inside } from "./types.js" */

/** At full speed, a program's inside is drawn only every so many milliseconds, to be readable. */
const GLANCE = 250;

/**
 * @param {string} id Of an element that holds zlib data in base64.
 * @returns {Response}
 */
function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * @param {Panel} panel
 * @param {Description["inside"]} facts
 * @returns {Inside | null}
 */
function showInside(panel, facts) {
  if (facts?.kind === "program") return showProgram(panel.chip, facts);
  return facts && showMachine(panel, facts);
}

/**
 * Calls `frame` before each repaint. A browser paints no hidden tab, so there the design rests.
 * @param {(now: number, elapsed: number) => void} frame
 */
function everyFrame(frame) {
  /** @type {number | null} */
  let last = null;
  // The time away is not made up for.
  document.addEventListener("visibilitychange", () => (last = null));
  /** @param {number} now */
  const tick = (now) => {
    try {
      if (!document.hidden) frame(now, now - (last ?? now));
      last = now;
      requestAnimationFrame(tick);
    } catch (error) {
      giveUp(error);
    }
  };
  requestAnimationFrame(tick);
}

async function start() {
  /** @type {Description} */
  const description = await unpack("description").json();
  const { name, clock, guide } = description;
  setText(byId("name"), name);
  const { instance } = await WebAssembly.instantiate(await unpack("module").arrayBuffer());
  const panel = new Panel(new Chip(instance, description), description);
  const hands = new Hands(panel);
  const inside = showInside(panel, description.inside);
  const runner = new Runner(panel, inside);
  const { pitch } = panel.facts;
  const tone = pitch === null ? null : new Tone();

  showRules(guide.rules);
  const views = [
    showLights(panel, guide.leds),
    showContacts(hands, guide),
    showConsole(panel, hands),
    showPins(panel, hands),
  ];
  /** @type {[string, Begin][]} */
  const moves = guide.keys.map(({ key, move }) => [key, () => hands.begin(move)]);
  bindKeys([...wireDebugger(runner, inside), ...moves]);
  wireSaving(runner, panel);
  keepFocusOffButtons(byId("main"));
  addEventListener("blur", () => hands.letGo());
  document.addEventListener("visibilitychange", () => {
    hands.letGo();
    tone?.rest(document.hidden);
  });

  let glanced = -Infinity;
  everyFrame((now, elapsed) => {
    runner.frame(elapsed);
    views.forEach((draw) => draw(now));
    drawStatus(runner, clock);
    tone?.play(pitch === null || runner.mode === "paused" ? 0 : panel.chip.read(pitch));
    const isStill = runner.mode !== "running";
    if (isStill || inside?.unit === "state" || now - glanced >= GLANCE) {
      glanced = now;
      inside?.draw(isStill);
      setText(byId("cycle"), `Cycle ${panel.cycle.toLocaleString("en")}`);
    }
  });
  byId("main").setAttribute("aria-busy", "false");
}

/** @param {unknown} error */
function giveUp(error) {
  byId("failure").hidden = false;
  setText(byId("status"), "Stopped");
  // The module traps for this one reason.
  const text =
    error instanceof WebAssembly.RuntimeError
      ? "A loop in the design does not settle, so it has stopped. The same moves in `gatecade play` name its signals."
      : `This page has stopped. It needs a browser from 2023 or later. (${String(error)})`;
  setText(byId("failure"), text);
}

// A step by hand can meet a loop too.
addEventListener(
  "error",
  ({ error }) => error instanceof WebAssembly.RuntimeError && giveUp(error),
);
start().catch(giveUp);
