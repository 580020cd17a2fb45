// Says whose move it is, or how the game has ended, in the game's own words.

import { byId, isSet, setText } from "./dom.js";

/** @import { Hands } from "./hands.js" */
/** @import { Panel } from "./panel.js" */
/** @import { Cue, Sign, View } from "./types.js" */

/**
 * @param {Panel} panel
 * @param {Hands} hands
 * @param {Cue[]} cues The first whose signs are all there counts.
 * @returns {View}
 */
export function showCues(panel, hands, cues) {
  const { chip, parts } = panel;
  /** @param {Sign} sign */
  const isThere = (sign) => {
    switch (sign.kind) {
      case "display":
        return parts.digits?.text(panel.cycle).trim() === sign.text;
      case "lit": {
        const leds = parts.leds();
        return [0, 1, 2, 3, 4, 5, 6, 7].every((bit) => leds[bit] || !isSet(sign.bits, bit));
      }
      case "switches":
        return hands.isMade(sign.move);
      case "state":
        return chip.read(sign.word) === sign.code;
      case "variable":
        return (chip.cell(sign.memory, sign.address) === 0) === sign.isZero;
    }
  };
  byId("cue").hidden = cues.length === 0;
  return () => setText(byId("cue"), cues.find(({ signs }) => signs.every(isThere))?.text ?? "");
}
