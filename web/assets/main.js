// Starts the page, and passes each update from the stream to the views.

import { byId, setText } from "./dom.js";
import { count, refreshDistances, setServerTime } from "./format.js";
import { startKeys } from "./keys.js";
import { notifyOf, startNotifications } from "./notify.js";
import { startPointer } from "./pointer.js";
import { showConnection, showStatus } from "./status.js";
import { Stream } from "./stream.js";
import { currentView, startTabs } from "./tabs.js";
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
  document.title = state === "lost" ? "(offline) grantbook" : "(stale link) grantbook";
  if (state !== "lost") {
    clearWaiting();
    showCount("waiting-count", 0);
  }
}

function loadView() {
  if (currentView() === "grants") loadGrants();
  if (currentView() === "decisions") loadDecisions();
}

const stream = new Stream(streamQuery, onUpdate, onState);
const reconnect = () => stream.restart();

startTabs(loadView);
startWaiting(reconnect);
startGrants();
startDecisions();
startKeys();
startPointer();
startNotifications();
setInterval(refreshDistances, 1000);
// Opening a new link in this tab changes only the fragment, which does not reload the page.
window.addEventListener("hashchange", reconnect);
window.addEventListener("online", reconnect);
reconnect();
