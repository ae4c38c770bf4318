// The pointer, for the lists that must not move under it.

import { disarm, hasMoved, markSeen } from "./arming.js";
import { notice } from "./status.js";

// A touch screen leaves :hover on whatever was tapped last, although no finger is there.
let isTouch = false;

export function startPointer() {
  document.addEventListener("pointerover", (event) => {
    isTouch = event.pointerType === "touch";
  });
  document.addEventListener("click", chooseIfMoved, { capture: true });
}

/** @param {Element} element */
export function isPointerOn(element) {
  return !isTouch && element.matches(":hover");
}

/**
 * The first click on a question that has taken another's place only chooses it.
 * @param {MouseEvent} event
 */
function chooseIfMoved(event) {
  const { target } = event;
  if (!(target instanceof Element) || !hasMoved(target)) return;
  markSeen();
  const answers = target.closest(".answers");
  if (!answers || !target.closest("button")) return;
  event.stopPropagation();
  disarm(answers); // The second half of a double click is no fresh look.
  answers.closest("article")?.focus({ preventScroll: true });
  notice("Another question has moved under the pointer, so nothing was answered. Read it, and click again.");
}
