// A person who has decided to click cannot stop at once. So answers that have just
// appeared, or have moved on the screen, take no click and no key for a moment.

const DISARMED_MS = 600;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();
let hasDrawn = false;

function positions() {
  const blocks = [...document.querySelectorAll(".answers")];
  return new Map(blocks.map((block) => [block, Math.round(block.getBoundingClientRect().top)]));
}

/**
 * Runs a change to the page that the human did not ask for, and disarms the answers
 * that it added or moved.
 * @param {() => void} change
 */
export function steadily(change) {
  const before = positions();
  change();
  const after = positions();
  for (const [block, top] of after) {
    // Nothing can have been aimed at before the first questions were drawn.
    if (hasDrawn && before.get(block) !== top) disarm(block);
  }
  hasDrawn ||= after.size > 0;
}

/** @param {Element} block */
function disarm(block) {
  clearTimeout(timers.get(block));
  setArmed(block, false);
  timers.set(
    block,
    setTimeout(() => setArmed(block, true), DISARMED_MS),
  );
}

/**
 * This sets aria-disabled, since a button that is really disabled would lose the focus.
 * @param {Element} block
 * @param {boolean} armed
 */
function setArmed(block, armed) {
  block.classList.toggle("disarmed", !armed);
  for (const button of block.querySelectorAll("button")) button.ariaDisabled = armed ? null : "true";
}

/** @param {Element} block */
export function isArmed(block) {
  return !block.classList.contains("disarmed");
}
