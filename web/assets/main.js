// Starts the page, and passes each update from the stream to the views.
//
// A new view needs its tab and section in index.html, its name in tabs.js, its key in the Keys
// dialog, and here a start and a line in each of openView and onUpdate.

import { startAddress } from "./address.js";
import { coalesce } from "./api.js";
import { closeComposer, startComposer } from "./composer.js";
import { byId, setText } from "./dom.js";
import { count, refreshDistances, setServerTime } from "./format.js";
import { startKeys } from "./keys.js";
import { notifyOf, startNotifications } from "./notify.js";
import { startPointer } from "./pointer.js";
import { showConnection, showStatus, startStatus } from "./status.js";
import { Stream } from "./stream.js";
import { currentView, showView, startTabs } from "./tabs.js";
/** @import { State } from "./stream.js" */
/** @import { Update } from "./types.js" */
import { startUndo } from "./undo.js";
import { loadDecisions, noteAgents, openDecisions, startDecisions } from "./views/decisions.js";
import { dropRevokedRows, loadGrants, openGrants, startGrants } from "./views/grants.js";
import { showSetup } from "./views/setup.js";
import { clearWaiting, openWaiting, showWaiting, startWaiting, streamQuery } from "./views/waiting.js";

/** @type {Update | undefined} the last update on this connection. */
let last;

// Listing a large book takes long, and calls may be decided many times a second.
const loadUses = coalesce(loadGrants, 2000);

/** @param {Update} update */
function onUpdate(update) {
  setServerTime(update.now);
  document.title = update.calls > 0 ? `(${count(update.calls)}) grantbook` : "grantbook";
  showCount("waiting-count", update.calls);
  showCount("grants-count", update.grants);
  showStatus(update);
  showWaiting(update);
  notifyOf(update);
  showSetup(update);
  noteAgents(update);
  const hasDecided = update.decisions !== last?.decisions;
  if (hasDecided) loadDecisions();
  if (update.grant_events !== last?.grant_events || update.fault !== last?.fault) loadGrants();
  else if (hasDecided) loadUses();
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

function openView() {
  showView();
  if (currentView() !== "waiting") closeComposer();
  ({ waiting: openWaiting, grants: openGrants, decisions: openDecisions })[currentView()]();
}

const stream = new Stream(streamQuery, onUpdate, onState);
const reconnect = () => stream.restart();

startAddress(openView, reconnect);
startTabs();
startWaiting(reconnect);
startGrants();
startDecisions();
startComposer();
startUndo(dropRevokedRows);
startStatus();
startKeys();
startPointer();
startNotifications();
setInterval(refreshDistances, 1000);
// A browser slows the timers of a tab that is hidden.
document.addEventListener("visibilitychange", () => {
  if (document.body.dataset.connection === "lost") reconnect();
});
window.addEventListener("online", reconnect);
openView();
reconnect();
