// The keyboard, the mouse and touch, each with its own press and release.

/**
 * Starts something, and may return what ends it.
 * @typedef {() => (() => void) | void} Begin
 */

const ACTIVATING_KEYS = [" ", "Enter"];

/**
 * Makes keys work wherever the focus is, unless the focused element has its own use for them.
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
  addEventListener("keyup", release);
  addEventListener("keydown", (event) => {
    const begin = bindings.find(([key]) => key === event.key.toLowerCase())?.[1];
    const owner = ACTIVATING_KEYS.includes(event.key) ? "input, button, summary" : "input";
    const isTaken = event.target instanceof Element && event.target.matches(owner);
    if (!begin || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // What is held goes down once. The debugger's keys have no release, and may repeat.
    if (event.repeat && down.get(event.code)) return;
    release(event);
    down.set(event.code, begin());
  });
}

/**
 * Holds for as long as a finger, the mouse, Space or Enter is down on `button`.
 * @param {HTMLElement} button
 * @param {() => () => void} begin
 */
export function holdWith(button, begin) {
  /** @type {Map<number | "key", () => void>} By pointer. */
  const holders = new Map();
  let isClickHandled = false;
  /** @param {number | "key"} holder */
  const release = (holder) => {
    holders.get(holder)?.();
    holders.delete(holder);
  };
  /** @param {number | "key"} holder */
  const press = (holder) => {
    release(holder);
    holders.set(holder, begin());
  };

  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    isClickHandled = true;
    press(event.pointerId);
    button.setPointerCapture(event.pointerId);
  });
  button.addEventListener("pointerup", (event) => release(event.pointerId));
  button.addEventListener("pointercancel", (event) => release(event.pointerId));
  // A long touch is a hold, and must not open a menu.
  button.addEventListener("contextmenu", (event) => event.preventDefault());

  button.addEventListener("keydown", (event) => {
    if (!ACTIVATING_KEYS.includes(event.key)) return;
    event.preventDefault();
    if (!event.repeat) press("key");
  });
  button.addEventListener("keyup", (event) => {
    if (!ACTIVATING_KEYS.includes(event.key)) return;
    event.preventDefault();
    release("key");
  });
  button.addEventListener("blur", () => release("key"));

  // A screen reader sends nothing but a click.
  button.addEventListener("click", () => {
    if (!isClickHandled) begin()();
    isClickHandled = false;
  });
}

/**
 * A clicked button would keep the focus, and Space would then press it and not play the game.
 * @param {HTMLElement} main It gets the focus instead, so that keys reach a page in a frame.
 */
export function keepFocusOffButtons(main) {
  main.addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("button"))) return;
    event.preventDefault();
    main.focus({ preventScroll: true });
  });
}
