// The bottom of the page: the connection, the server's status, and short messages.

/** @import { State } from "./stream.js" */
/** @import { Update } from "./types.js" */
import { steadily } from "./arming.js";
import { byId, el, setText, showRows } from "./dom.js";
import { distance } from "./format.js";

const HOW_TO_GET_IN = "To get in, run `grantbook open`, or open the whole link that the server printed last.";

/** @type {Record<State, {label: string, banner: string}>} */
const CONNECTION = {
  connecting: { label: "Connecting", banner: "" },
  live: { label: "Live", banner: "" },
  lost: {
    label: "Offline",
    banner:
      "The connection to the server is lost, so what you see may be out of date. " +
      "`grantbook open` or an agent’s next call starts the server, and this page then comes back by itself.",
  },
  stale: { label: "Signed out", banner: `This link is no longer valid. ${HOW_TO_GET_IN}` },
  "no-token": { label: "Signed out", banner: `This link has no token. ${HOW_TO_GET_IN}` },
};

/**
 * @param {string} id
 * @param {string} text hides the banner if it is "".
 */
function showBanner(id, text) {
  const banner = byId(id, HTMLElement);
  if (banner.textContent === text) return;
  // When a banner goes, a page that is scrolled to its end moves.
  steadily(() => {
    banner.textContent = text;
    banner.hidden = text === "";
  });
}

/** @param {State} state */
export function showConnection(state) {
  const indicator = byId("connection", HTMLElement);
  indicator.dataset.state = state;
  setText(indicator, CONNECTION[state].label);
  showBanner("connection-banner", CONNECTION[state].banner);
}

/** @param {Update} update */
export function showStatus(update) {
  showBanner("problem-banner", update.problem);
  showBanner("fault-banner", update.fault && `The book cannot be read: ${update.fault}`);
  showRows(
    byId("heard", HTMLElement),
    update.last_heard,
    ({ kind, time }) => `${kind} ${time}`,
    ({ kind, time }) => {
      const when = time ? [" heard ", distance(time), " ago"] : [" never heard"];
      return el("span", {}, el("b", {}, kind), ...when);
    },
  );
}

const NOTICE_MS = 8000;
let noticeTimer = 0;

/**
 * Shows a message for a few seconds.
 * @param {string} text
 */
export function notice(text) {
  showBanner("notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => showBanner("notice", ""), NOTICE_MS);
}

/**
 * Tells a screen reader what others can see for themselves.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer", HTMLElement).textContent = text;
}
