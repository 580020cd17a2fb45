// A program's console.

import { byId } from "./dom.js";

/** @import { Hands } from "./hands.js" */
/** @import { Panel } from "./panel.js" */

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
  onTyping((text) => {
    for (const byte of new TextEncoder().encode(text)) hands.send({ kind: "type", byte });
  });

  const [pane, decoder] = [byId("console"), new TextDecoder()];
  // It is edited in place, so that a screen reader reads only what is new.
  const printed = byId("printed").appendChild(new Text());
  return () => {
    const news = decoder.decode(serial.take(), { stream: true });
    if (!news) return;
    const isAtTheEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 2;
    news.split("\b").forEach((part, backspaces) => {
      const last = backspaces ? (printed.data.slice(-2).match(/.$/u)?.[0] ?? "") : "";
      printed.replaceData(
        printed.length - last.length,
        last.length,
        part.replace(/[^\n\t\P{Cc}]/gu, ""),
      );
    });
    printed.deleteData(0, Math.max(0, printed.length - SCROLLBACK));
    if (isAtTheEnd) pane.scrollTop = pane.scrollHeight;
  };
}

/**
 * Each key goes at once, as on a serial terminal. It is for the program to echo it.
 * @param {(text: string) => void} send
 */
function onTyping(send) {
  const field = /** @type {HTMLInputElement} */ (byId("typing"));
  const flush = () => {
    send(field.value);
    field.value = "";
  };
  field.addEventListener(
    "input",
    (event) => /** @type {InputEvent} */ (event).isComposing || flush(),
  );
  field.addEventListener("compositionend", flush);
  field.addEventListener(
    "keydown",
    (event) => event.isComposing || send(CONTROL_KEYS[event.key] ?? ""),
  );
  // The field itself would turn line breaks into spaces.
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    send(event.clipboardData?.getData("text").replaceAll("\r\n", "\n") ?? "");
  });
}
