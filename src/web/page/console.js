// The serial terminal, which is a program's console.

import { byId, setText } from "./dom.js";

/** @import { Hands } from "./hands.js" */
/** @import { Panel } from "./panel.js" */

/** The letters that the console keeps. */
const SCROLLBACK = 20_000;
/** @type {Record<string, string>} What these keys send, as on a terminal. */
const CONTROL_KEYS = {
  Backspace: "\b",
  Escape: "\x1b",
  ArrowUp: "\x1b[A",
  ArrowDown: "\x1b[B",
  ArrowRight: "\x1b[C",
  ArrowLeft: "\x1b[D",
};

/**
 * @param {Panel} panel
 * @param {Hands} hands
 * @returns {() => void} Draws what has been printed.
 */
export function showConsole({ parts: { serial }, wiring: { isGame } }, hands) {
  if (!serial) return () => {};
  byId("console-card").hidden = false;
  setText(byId("baud"), isGame ? "" : `${serial.facts.baud} baud`);
  // A program reads lines, and any other design gets what a terminal sends.
  const enter = isGame ? "\n" : "\r";
  if (serial.facts.rx) {
    onTyping((text) => {
      const bytes = new TextEncoder().encode(text.replace(/\r?\n/g, enter));
      for (const byte of bytes) hands.send({ kind: "type", byte });
    });
  }

  const [pane, decoder] = [byId("console"), new TextDecoder()];
  // It is edited in place, so that a screen reader reads only what is new.
  const printed = byId("printed").appendChild(new Text());
  // A line ends at a carriage return, a line feed, or one of each.
  let lineEnd = "";
  /** @param {string} letter */
  const withLineFeeds = (letter) => {
    const isAnEnd = letter === "\r" || letter === "\n";
    const isTheSecond = isAnEnd && lineEnd !== "" && letter !== lineEnd;
    lineEnd = isAnEnd && !isTheSecond ? letter : "";
    return isTheSecond ? "" : isAnEnd ? "\n" : letter;
  };
  return () => {
    const news = Array.from(decoder.decode(serial.take(), { stream: true }), withLineFeeds).join(
      "",
    );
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
 * Each key goes at once, as on a serial terminal. It is for the design to echo it.
 * @param {(text: string) => void} send
 */
function onTyping(send) {
  const field = /** @type {HTMLInputElement} */ (byId("typing"));
  field.hidden = false;
  // Whoever types at the printed text means the design to get it, and not the board.
  const pane = byId("console");
  pane.addEventListener("click", () => getSelection()?.isCollapsed && field.focus());
  pane.addEventListener("keydown", (event) => {
    if (event.key.length !== 1 || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    field.focus();
  });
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
    (event) =>
      event.isComposing || send(event.key === "Enter" ? "\n" : (CONTROL_KEYS[event.key] ?? "")),
  );
  // The field itself would turn line breaks into spaces.
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    send(event.clipboardData?.getData("text") ?? "");
  });
}
