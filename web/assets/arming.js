// A person who has decided to click cannot stop at once. So answers that have just
// appeared, or have moved on the screen, take no click and no key for a moment. And a
// question that has taken the place of another takes no click until it has been chosen,
// however much later that is.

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

/** @param {Element} block holds the answers to one question. */
export function disarm(block) {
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

/** @param {Element} answer is a block of answers, or a button in one. */
export function isArmed(answer) {
  return answer.closest(".disarmed") === null;
}

/** @param {Element} question has taken the place of another. */
export function markMoved(question) {
  question.classList.add("moved");
}

/** @param {Element} answer */
export function hasMoved(answer) {
  return answer.closest(".moved") !== null;
}

/** Notes that the human has looked at the list as it is now. */
export function markSeen() {
  for (const question of document.querySelectorAll(".moved")) question.classList.remove("moved");
}
