// The bar that says what the last change did to the grants, and takes it back.

import { post, reason } from "./api.js";
import { steadily } from "./arming.js";
import { byId, el } from "./dom.js";
import { count } from "./format.js";
import { notice, showFailure } from "./status.js";

const MAX_LISTED = 3;

/**
 * @typedef {object} Change
 * @property {string} id is the server's name for it.
 * @property {string} done says what it did, in the past tense.
 * @property {string[]} rules
 * @property {string} undone says what taking it back does.
 */

const bar = byId("change", HTMLElement);

/** @type {Change | undefined} */
let last;
let onUndone = () => {};

/** @param {() => void} listener is called after a change has been taken back. */
export function startUndo(listener) {
  onUndone = listener;
  byId("undo", HTMLElement).addEventListener("click", (event) => {
    // The bar may appear under a double click that was meant for something else.
    if (event.detail < 2) undo();
  });
  byId("change-close", HTMLElement).addEventListener("click", () => offerUndo(undefined));
}

/** @param {Change | undefined} change hides the bar if there is none. */
export function offerUndo(change) {
  last = change;
  const rules = change?.rules ?? [];
  const more = rules.length - MAX_LISTED;
  const listed = rules.slice(0, MAX_LISTED).join("; ") + (more > 0 ? `; and ${count(more)} more` : "");
  steadily(() => {
    bar.hidden = !change;
    byId("change-text", HTMLElement).replaceChildren(el("b", {}, `${change?.done ?? ""}: `), listed);
  });
}

async function undo() {
  const change = last;
  if (!change) return;
  last = undefined;
  try {
    await post("undo", { undo: change.id });
  } catch (error) {
    last ??= change;
    showFailure(`Nothing was undone: ${reason(error)}.`);
    return;
  }
  if (!last) offerUndo(undefined);
  showFailure("");
  notice(change.undone);
  onUndone();
}
