// Small helpers for the document. Text is only ever set as text, never as markup.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Text that stays the same is left alone, so that it can be selected and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value It is set only if it is new, since that costs the browser work.
 */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * @param {HTMLElement} element
 * @param {string} property
 * @param {string} value Likewise.
 */
export function setStyle({ style }, property, value) {
  if (style.getPropertyValue(property) !== value) style.setProperty(property, value);
}

/**
 * @param {Element} pane
 * @param {Element} element
 * @returns {boolean} Whether it is neither above nor below what the pane shows.
 */
export function isInSight(pane, element) {
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  return inner.top >= outer.top && inner.bottom <= outer.bottom;
}

/**
 * Scrolls `pane`, and never the whole page, until `element` is in sight.
 * @param {Element} pane
 * @param {Element} element
 */
export function reveal(pane, element) {
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (!isInSight(pane, element)) {
    pane.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
  if (inner.left < outer.left || inner.right > outer.right) {
    pane.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
}

/**
 * Fills a description list with names, and returns the place for each one's value.
 * @param {HTMLElement} list
 * @param {string[]} names
 * @returns {HTMLElement[]}
 */
export function listValues(list, names) {
  return names.map((name) => {
    const value = make("dd", {});
    list.append(make("div", {}, make("dt", {}, name), value));
    return value;
  });
}

/**
 * @param {number | bigint} value
 * @param {number} digits
 * @returns {string}
 */
export function hex(value, digits) {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

/**
 * @param {number} levels
 * @param {number} bit
 * @returns {boolean}
 */
export function isSet(levels, bit) {
  return ((levels >>> bit) & 1) === 1;
}

/**
 * @param {boolean[]} bits From the lowest.
 * @returns {bigint}
 */
export function fromBits(bits) {
  return bits.reduceRight((value, bit) => (value << 1n) | BigInt(bit), 0n);
}
