// A list that does not shift under the pointer. An item that leaves is replaced at
// once by a gap of the same height, and a new item goes at the end. The gaps close,
// and the order is put right, only when the human is unlikely to be aiming at anything.

import { markMoved, markSeen, steadily } from "./arming.js";
import { arrange, el } from "./dom.js";
import { isPointerOn } from "./pointer.js";

// How long a gap stays: after the human's own answer, after anybody else's, and
// while the pointer is over the list.
const OWN_GAP_MS = 250;
const GAP_MS = 1200;
const HELD_GAP_MS = 8000;
const CHECK_MS = 50;
// A new item that comes this soon after a gap has closed may stand where the gap did.
const VACATED_MS = 10_000;

/**
 * @typedef {object} Slot
 * @property {string} key
 * @property {HTMLElement} element
 * @property {number} [leftAt] is set in a gap.
 * @property {boolean} [isOwn] says that the human's own answer left the gap.
 * @property {boolean} [goesOn] says that another item with this key is to follow, and to be chosen.
 */

export class SteadyList {
  #container;
  #area;
  /** @type {Slot[]} in the order on the screen. */
  #slots = [];
  /** @type {string[]} the keys in the order that was last asked for. */
  #order = [];
  #timer = 0;
  #vacatedAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {HTMLElement} container
   * @param {HTMLElement} area is where the pointer holds the list still.
   */
  constructor(container, area) {
    this.#container = container;
    this.#area = area;
  }

  /**
   * Shows these items. Call it inside steadily().
   * @param {Map<string, HTMLElement>} items by key, in order.
   */
  show(items) {
    this.#order = [...items.keys()];
    const present = new Set();
    for (const slot of this.#liveSlots()) {
      if (items.get(slot.key) === slot.element) present.add(slot.key);
      else this.#makeGap(slot);
    }
    for (const [key, element] of items) {
      if (present.has(key)) continue;
      if (performance.now() - this.#vacatedAt < VACATED_MS) markMoved(element);
      this.#slots.push({ key, element });
    }
    this.#tidy();
  }

  /**
   * Writes the human's own answer in an item's gap, which then closes sooner.
   * @param {string} id is that of the item's question.
   * @param {string} text
   * @param {{goesOn: boolean}} options
   */
  markAnswered(id, text, { goesOn }) {
    const slot = this.#slots.findLast((other) => other.element.dataset.id === id);
    if (slot?.leftAt === undefined) return;
    slot.element.textContent = text;
    Object.assign(slot, { leftAt: performance.now(), isOwn: true, goesOn });
    this.#vacatedAt = Number.NEGATIVE_INFINITY;
    markSeen();
  }

  /** Empties the list with no gaps, for a change that the human asked for. */
  clear() {
    this.#slots = [];
    this.show(new Map());
  }

  #liveSlots() {
    return this.#slots.filter((slot) => slot.leftAt === undefined);
  }

  /** @param {Slot} slot */
  #makeGap(slot) {
    const gap = el("p", { class: "gap", tabindex: "-1" }, "This question is no longer waiting here.");
    Object.assign(gap.dataset, slot.element.dataset);
    gap.style.height = `${slot.element.getBoundingClientRect().height}px`;
    const hadFocus = slot.element.contains(document.activeElement);
    slot.element.replaceWith(gap);
    // A key that was meant for the item now goes to the gap, which answers nothing.
    if (hadFocus) gap.focus({ preventScroll: true });
    slot.element = gap;
    slot.leftAt = performance.now();
  }

  #isHeld() {
    return isPointerOn(this.#area);
  }

  /** @param {Slot} slot */
  #isDue(slot) {
    if (slot.leftAt === undefined) return false;
    const age = performance.now() - slot.leftAt;
    const isAimingElsewhere = this.#isHeld() && !isPointerOn(slot.element);
    if (slot.goesOn && age < GAP_MS && !this.#successorOf(slot)) return false;
    if (slot.isOwn) return age >= (isAimingElsewhere ? HELD_GAP_MS : OWN_GAP_MS);
    return age >= (this.#isHeld() ? HELD_GAP_MS : GAP_MS);
  }

  /** @param {Slot} gap */
  #successorOf(gap) {
    return this.#liveSlots().find((slot) => slot.key === gap.key);
  }

  /** Closes the gaps that are due, and puts the items in order if they may move. */
  #tidy() {
    // The human's own answer is a moment at which the list is expected to move.
    const closesAll = this.#slots.some((slot) => slot.isOwn && this.#isDue(slot));
    const closing = this.#slots.filter((slot) => (closesAll ? slot.leftAt !== undefined : this.#isDue(slot)));
    const before = this.#slots;
    const focused = closing.find((slot) => slot.element === document.activeElement);
    const above = this.#slots.slice(0, focused ? this.#slots.indexOf(focused) : 0);
    const focusedIndex = above.filter((slot) => !closing.includes(slot)).length;

    this.#slots = this.#slots.filter((slot) => !closing.includes(slot));
    const hasGaps = this.#liveSlots().length < this.#slots.length;
    if (closing.length > 0 || !(hasGaps || this.#isHeld())) this.#sort();
    if (!closesAll) this.#markMoved(before, closing);
    arrange(
      this.#container,
      this.#slots.map((slot) => slot.element),
    );
    if (focused) this.#moveFocus(focused, focusedIndex);

    clearTimeout(this.#timer);
    if (hasGaps) this.#timer = setTimeout(() => steadily(() => this.#tidy()), CHECK_MS);
  }

  /**
   * Marks the items that now stand where another did, through no doing of the human's.
   * @param {Slot[]} before
   * @param {Slot[]} closed
   */
  #markMoved(before, closed) {
    if (closed.length > 0) this.#vacatedAt = performance.now();
    this.#slots.forEach((slot, i) => {
      const isAnotherCall = slot.element.dataset.call !== before[i]?.element.dataset.call;
      if (isAnotherCall && slot.leftAt === undefined) markMoved(slot.element);
    });
  }

  /** Sorts the items among themselves, and leaves the gaps where they are. */
  #sort() {
    const sorted = this.#liveSlots().sort((a, b) => this.#order.indexOf(a.key) - this.#order.indexOf(b.key));
    this.#slots = this.#slots.map((slot) => (slot.leftAt === undefined ? (sorted.shift() ?? slot) : slot));
  }

  /**
   * After the human's own answer, the rest of its group is chosen, or else the item that takes
   * its place, unless that is a danger. After anybody else's none is, so that a late key
   * answers nothing.
   * @param {Slot} closed
   * @param {number} index
   */
  #moveFocus(closed, index) {
    const next = closed.goesOn ? this.#successorOf(closed) : (this.#slots[index] ?? this.#slots.at(-1));
    const isChosen = closed.isOwn && next && (closed.goesOn || !next.element.matches(".danger"));
    (isChosen ? next.element : this.#area).focus({ preventScroll: true });
  }
}
