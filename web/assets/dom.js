// Building elements. A string always becomes a text node, and never markup.

/** @typedef {Node | string | false | undefined} Child A child that is false, undefined or "" is left out. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function button(attributes, onClick, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Returns an element of index.html.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * Sets an element's text only if it differs, so that a screen reader does not repeat
 * it and a selection in it stays.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Makes these the parent's children. Those that are already in order are not touched,
 * and the focus stays where it is.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const focused = document.activeElement;
  const wanted = new Set(children);
  for (const child of [...parent.children]) {
    if (!wanted.has(child)) child.remove();
  }
  children.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
  if (focused instanceof HTMLElement && focused.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * Shows a list of items, and draws only those that it has not drawn already.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => HTMLElement} draw
 */
export function showRows(parent, items, keyOf, draw) {
  const drawn = new Map([...parent.children].map((row) => [row.getAttribute("data-key"), row]));
  const rows = items.map((item) => {
    const row = drawn.get(keyOf(item)) ?? draw(item);
    row.setAttribute("data-key", keyOf(item));
    return row;
  });
  arrange(parent, rows);
}

/**
 * Returns a sentence in which the text between backquotes is shown as a command.
 * @param {string} text
 */
export function withCommands(text) {
  return text.split(/`([^`]+)`/).map((piece, i) => (i % 2 === 1 ? el("code", {}, piece) : piece));
}

const FOLD = { lines: 4, characters: 300 };

/**
 * Shows the start of a long text, with a button for the rest. Never fold what is being approved.
 * @param {"p" | "code"} tag
 * @param {string} text
 */
export function folded(tag, text) {
  const start = text.slice(0, FOLD.characters).split("\n").slice(0, FOLD.lines).join("\n");
  if (start === text) return el(tag, {}, text);
  const shown = el("span", {});
  const toggle = button({ class: "link fold" }, () => show(toggle.ariaExpanded !== "true"));
  /** @param {boolean} isWhole */
  function show(isWhole) {
    shown.textContent = isWhole ? text : `${start}…`;
    toggle.textContent = isWhole ? "Show less" : "Show all";
    toggle.ariaExpanded = String(isWhole);
  }
  show(false);
  return el(tag, {}, shown, " ", toggle);
}
