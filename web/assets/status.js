// The bottom of the page: the connection, the server's status, and short messages.

/** @import { State } from "./stream.js" */
/** @import { Update } from "./types.js" */
import { steadily } from "./arming.js";
import { byId, el, setText, showRows, withCommands } from "./dom.js";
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
  if (banner.dataset.text === text) return;
  banner.dataset.text = text;
  // When a banner goes, a page that is scrolled to its end moves.
  steadily(() => {
    (banner.querySelector("p") ?? banner).replaceChildren(...withCommands(text));
    banner.hidden = text === "";
  });
}

export function startStatus() {
  byId("failure-close", HTMLElement).addEventListener("click", () => showFailure(""));
}

/** @param {State} state */
export function showConnection(state) {
  showBanner("connection-banner", CONNECTION[state].banner);
  // What the server last said of itself may no longer hold. While it is live, showStatus has the last word.
  if (state === "live") return;
  showIndicator(state, CONNECTION[state].label);
  showBanner("problem-banner", "");
  showBanner("fault-banner", "");
}

/**
 * @param {string} state
 * @param {string} label
 */
function showIndicator(state, label) {
  const indicator = byId("connection", HTMLElement);
  indicator.dataset.state = state;
  setText(indicator, label);
}

/** @param {Update} update */
export function showStatus(update) {
  showBanner("problem-banner", update.problem);
  const why = update.fault.replace(/^the book cannot be read: /, "");
  showBanner("fault-banner", why && `The book cannot be read, so calls that need a grant are refused: ${why}`);
  if (why) showIndicator("fault", "Refusing calls");
  else showIndicator("live", CONNECTION.live.label);
  showRows(
    byId("heard", HTMLElement),
    // Once some agents are hooked, it is no news that the others have never been heard.
    update.last_heard.filter(({ kind, time }) => time || update.hooked.length === 0 || update.hooked.includes(kind)),
    ({ kind, time }) => `${kind} ${time}`,
    ({ kind, time }) => {
      const when = time ? [" heard ", distance(time), " ago"] : [" never heard"];
      return el("span", {}, el("b", {}, kind), ...when);
    },
  );
}

const NOTICE_MS = 6000;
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
 * Says that something the human asked for was not done. It stays until they close it, or try again with success.
 * @param {string} text hides the message if it is "".
 */
export function showFailure(text) {
  showBanner("failure", text);
}

/**
 * Tells a screen reader what others can see for themselves.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer", HTMLElement).textContent = text;
}
