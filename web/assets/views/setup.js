// What a first visit needs to know: which agents are hooked, and what is left to do.

/** @import { Update } from "../types.js" */
import { steadily } from "../arming.js";
import { byId, el, showRows, withCommands } from "../dom.js";
import { distance } from "../format.js";

/** @param {Update} update */
export function showSetup({ calls, hooked, to_do, last_heard }) {
  const heard = new Map(last_heard.map(({ kind, time }) => [kind, time]));
  steadily(() => {
    byId("setup", HTMLElement).hidden = to_do.length === 0 && (calls > 0 || hooked.length === 0);
    byId("none-hooked", HTMLElement).hidden = hooked.length > 0;
    byId("to-do", HTMLElement).hidden = to_do.length === 0;
    showRows(
      byId("hooked", HTMLElement),
      hooked,
      (kind) => `${kind} ${heard.get(kind)}`,
      (kind) => drawAgent(kind, heard.get(kind)),
    );
    showRows(byId("to-do-rows", HTMLElement), [...new Set(to_do)], String, (step) =>
      el("li", {}, ...withCommands(step)),
    );
  });
}

/**
 * @param {string} kind
 * @param {string | undefined} time is when it last made a call.
 */
function drawAgent(kind, time) {
  const when = time ? ["and was last heard ", distance(time), " ago."] : ["but has not been heard yet."];
  return el("li", {}, el("b", {}, kind), " is hooked, ", ...when);
}
