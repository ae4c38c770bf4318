// Where the pointer is, for the lists that must not move under it.

import { notice } from "./status.js";

// A touch screen leaves :hover on whatever was tapped last, although no finger is there.
let isTouch = false;
let position = "";
/** @type {string | undefined} where the pointer rested when a list had to move under it. */
let doubtedPosition;

export function startPointer() {
  document.addEventListener("pointerover", track);
  document.addEventListener("pointermove", track);
  document.addEventListener("click", refuseDoubtedClick, { capture: true });
}

/** @param {PointerEvent} event */
function track(event) {
  isTouch = event.pointerType === "touch";
  position = `${event.clientX} ${event.clientY}`;
  if (position !== doubtedPosition) doubtedPosition = undefined;
}

/** @param {Element} element */
export function isPointerOn(element) {
  return !isTouch && element.matches(":hover");
}

/** Refuses the next click on an answer, unless the pointer moves first. */
export function doubtNextClick() {
  doubtedPosition = position;
}

/** @param {MouseEvent} event */
function refuseDoubtedClick(event) {
  const isByPointer = event.detail > 0;
  const isOnAnswer = event.target instanceof Element && event.target.closest(".answers button") !== null;
  if (doubtedPosition === undefined || !isByPointer || !isOnAnswer) return;
  event.preventDefault();
  event.stopPropagation();
  doubtedPosition = undefined;
  notice("Another question has moved under the pointer, so nothing was answered. Read it, and click again.");
}
