// Desktop notifications, which the human switches on.

/** @import { Update } from "./types.js" */
import { byId } from "./dom.js";
import { plural } from "./format.js";
import { notice } from "./status.js";

const SETTING = "grantbook-notify";
const toggle = byId("notify", HTMLButtonElement);

/** @type {Update | undefined} */
let previous;
/** @type {Notification | undefined} */
let shown;

function isPermitted() {
  return "Notification" in window && Notification.permission === "granted";
}

function isOn() {
  return toggle.ariaChecked === "true";
}

export function startNotifications() {
  toggle.addEventListener("click", switchOver);
  toggle.ariaChecked = String(isPermitted() && storage()?.getItem(SETTING) === "true");
}

/** Returns the browser's storage, unless its settings forbid that. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

async function switchOver() {
  const isWanted = !isOn();
  if (isWanted && "Notification" in window) await Notification.requestPermission();
  if (isWanted && !isPermitted()) {
    notice("The browser does not let this page notify you. Allow notifications in the site’s settings.");
    return;
  }
  toggle.ariaChecked = String(isWanted);
  storage()?.setItem(SETTING, String(isWanted));
}

/**
 * Notifies of a new question, if the human is looking elsewhere. A call that joins
 * a group is not a new question.
 * @param {Update} update
 */
export function notifyOf(update) {
  const before = previous;
  previous = update;
  if (update.calls === 0) shown?.close();
  if (!before || !isOn() || document.hasFocus()) return;

  const known = new Set(before.groups.flatMap((group) => group.ids));
  const sawEveryGroup = before.groups.length === before.group_count;
  const fresh = sawEveryGroup ? update.groups.find((group) => !group.ids.some((id) => known.has(id))) : undefined;
  if (!fresh && update.group_count <= before.group_count) return;

  // The call itself is left out, because a notification would cut it short.
  shown?.close();
  try {
    shown = new Notification(`${fresh?.agents[0] || "An agent"} needs an answer`, {
      body: `${plural(update.calls, "call")} waiting`,
      tag: "grantbook", // Two tabs then make one notification.
    });
    shown.addEventListener("click", () => window.focus());
  } catch {
    toggle.ariaChecked = "false";
    notice("This browser cannot show notifications from a page.");
  }
}
