// Draws the VGA monitor: its last whole frame, or else why it has none.

import { byId, setText } from "./dom.js";

/** @import { Panel } from "./panel.js" */
/** @import { View } from "./types.js" */

/** The frames are counted over this many milliseconds. */
const COUNTING_TIME = 1000;

/**
 * @param {Panel} panel
 * @returns {View}
 */
export function showMonitor(panel) {
  const { screen } = panel.parts;
  const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
  const context = screen && canvas.getContext("2d", { alpha: false });
  if (!screen || !context) return () => {};
  byId("monitor").hidden = false;
  document.body.classList.add("with-monitor");

  let [drawn, rate] = [0, ""];
  let counted = { frames: screen.frames, since: performance.now() };
  return (now) => {
    const flaw = screen.flaw(panel.cycle);
    setText(byId("no-picture"), flaw ? `No picture: ${flaw.replaceAll("`", "")}.` : "");
    if (now - counted.since >= COUNTING_TIME) {
      const frames = (1000 * (screen.frames - counted.frames)) / (now - counted.since);
      rate = `; ${Math.round(frames)} frames a second here`;
      counted = { frames: screen.frames, since: now };
    }
    setText(byId("mode"), flaw ? "VGA" : screen.mode().name + rate);
    if (flaw || drawn === screen.frames) return;
    drawn = screen.frames;
    const { width, height, pixels } = screen.whole;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);
  };
}
