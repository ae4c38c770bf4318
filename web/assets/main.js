// Starts the page, and passes each update from the stream to the views.

import { startAddress } from "./address.js";
import { byId, setText } from "./dom.js";
import { count, refreshDistances, setServerTime } from "./format.js";
import { startKeys } from "./keys.js";
import { notifyOf, startNotifications } from "./notify.js";
import { startPointer } from "./pointer.js";
import { showConnection, showStatus } from "./status.js";
import { Stream } from "./stream.js";
import { currentView, showView, startTabs } from "./tabs.js";
/** @import { State } from "./stream.js" */
/** @import { Update } from "./types.js" */
import { loadDecisions, startDecisions } from "./views/decisions.js";
import { loadGrants, startGrants } from "./views/grants.js";
import { clearWaiting, showWaiting, startWaiting, streamQuery } from "./views/waiting.js";

/** @type {Update | undefined} the last update on this connection. */
let last;

/** @param {Update} update */
function onUpdate(update) {
  setServerTime(update.now);
  document.title = update.calls > 0 ? `(${count(update.calls)}) grantbook` : "grantbook";
  showCount("waiting-count", update.calls);
  showCount("grants-count", update.grants);
  showStatus(update);
  showWaiting(update);
  notifyOf(update);
  if (currentView() === "grants" && update.grant_events !== last?.grant_events) loadGrants();
  if (currentView() === "decisions" && update.decisions !== last?.decisions) loadDecisions();
  last = update;
}

/**
 * @param {string} id
 * @param {number} number
 */
function showCount(id, number) {
  setText(byId(id, HTMLElement), number > 0 ? count(number) : "");
}

/** @param {State} state */
function onState(state) {
  showConnection(state);
  document.body.dataset.connection = state;
  if (state === "live") return;
  last = undefined;
  document.title = state === "lost" ? "(offline) grantbook" : "(signed out) grantbook";
  if (state !== "lost") {
    clearWaiting();
    showCount("waiting-count", 0);
  }
}

function loadView() {
  showView();
  if (currentView() === "grants") loadGrants();
  if (currentView() === "decisions") loadDecisions();
}

const stream = new Stream(streamQuery, onUpdate, onState);
const reconnect = () => stream.restart();

startAddress(loadView, reconnect);
startTabs();
startWaiting(reconnect);
startGrants();
startDecisions();
startKeys();
startPointer();
startNotifications();
setInterval(refreshDistances, 1000);
// A browser slows the timers of a tab that is hidden.
document.addEventListener("visibilitychange", () => {
  if (document.body.dataset.connection === "lost") reconnect();
});
window.addEventListener("online", reconnect);
showView();
reconnect();
