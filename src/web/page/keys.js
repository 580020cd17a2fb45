// The computer's keyboard, with each key's own press and release.

/**
 * Starts something, and may return what ends it.
 * @typedef {() => (() => void) | void} Begin
 */

export const ACTIVATING_KEYS = [" ", "Enter"];

/** @type {Record<string, string>} The names that do not follow from a `KeyboardEvent.code`. */
const US_KEYS = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
  ShiftLeft: "shift",
  ShiftRight: "rightshift",
  ControlLeft: "ctrl",
  ControlRight: "rightctrl",
  AltLeft: "alt",
  AltRight: "rightalt",
  ContextMenu: "menu",
  NumpadDecimal: "pad.",
  NumpadAdd: "pad+",
  NumpadSubtract: "pad-",
  NumpadMultiply: "pad*",
  NumpadDivide: "pad/",
};

/**
 * @param {KeyboardEvent} event
 * @returns {string} What a script calls the key that has this place on a US keyboard.
 */
export function usKey({ code }) {
  const name = code.replace(/^(Key|Digit|Arrow)/, "").replace("Numpad", "pad");
  return US_KEYS[code] ?? name.toLowerCase();
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the focused element has its own use for that key.
 */
export function isTaken({ key, target }) {
  const owners = ["input"];
  if (ACTIVATING_KEYS.includes(key)) owners.push("button", "summary");
  if (key.startsWith("Arrow")) owners.push("[tabindex='0']");
  return target instanceof Element && target.matches(owners.join());
}

/**
 * Makes keys work wherever the focus is, unless something else has taken them.
 * @param {[string, Begin][]} bindings Of two with the same key, the first counts.
 */
export function bindKeys(bindings) {
  /** @type {Map<string, (() => void) | void>} By physical key, since Shift may change its letter. */
  const down = new Map();
  /** @param {KeyboardEvent} event */
  const release = (event) => {
    down.get(event.code)?.();
    down.delete(event.code);
  };
  /** @param {string} wanted */
  const bound = (wanted) => bindings.find(([key]) => key === wanted)?.[1];
  addEventListener("keyup", release);
  addEventListener("keydown", (event) => {
    // A Cyrillic keyboard has no Latin letters, and a French one no plain digits. There the place counts.
    const isPlain = /^[a-z0-9]$/i.test(event.key) || event.key.length > 1;
    const begin = bound(event.key.toLowerCase()) ?? (isPlain ? undefined : bound(usKey(event)));
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (!begin || isModified || event.defaultPrevented || isTaken(event)) return;
    event.preventDefault();
    // What is held goes down once. The debugger's keys have no release, and may repeat.
    if (event.repeat && down.get(event.code)) return;
    release(event);
    down.set(event.code, begin());
  });
}

/**
 * A clicked button would keep the focus, and Space would then press it and not play the game.
 * @param {HTMLElement} main It gets the focus instead, so that keys reach a page in a frame.
 */
export function keepFocusOffButtons(main) {
  main.addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("button, summary"))) return;
    event.preventDefault();
    main.focus({ preventScroll: true });
  });
}
