// The view of the recent decisions.

/** @import { Decision } from "../types.js" */
import { coalesce, get, reason } from "../api.js";
import { button, byId, el, setText, showRows } from "../dom.js";
import { duration, plural } from "../format.js";
import { notice } from "../status.js";
import { openView } from "../tabs.js";
import { searchFor } from "./grants.js";

/** @type {Record<string, (decision: Decision) => boolean>} */
const FILTERS = {
  all: () => true,
  refused: (decision) => decision.decision !== "allow",
  asked: (decision) => decision.waited_ms > 0 || decision.source === "answer",
};

/** @type {Record<string, string>} */
const SOURCES = {
  floor: "The danger floor",
  rule: "Rule",
  grant: "Grant",
  answer: "Answered",
  default: "No rule and no answer",
  malformed: "Malformed call",
};

const filter = byId("decisions-filter", HTMLSelectElement);

/** @type {Decision[]} */
let decisions = [];

export function startDecisions() {
  filter.addEventListener("change", show);
}

export const loadDecisions = coalesce(async () => {
  try {
    decisions = await get("decisions");
    show();
  } catch (error) {
    notice(`The decisions could not be loaded: ${reason(error)}.`);
  }
}, 500);

function show() {
  const shown = decisions.filter((decision) => FILTERS[filter.value]?.(decision));
  showRows(byId("decision-rows", HTMLElement), shown, ({ number, time }) => `${number} ${time}`, drawDecision);
  byId("decisions-empty", HTMLElement).hidden = shown.length > 0;
  const summary = decisions.length > 0 ? `The last ${plural(decisions.length, "call")}` : "";
  setText(byId("decisions-summary", HTMLElement), summary);
}

/** @param {Decision} decision */
function drawDecision(decision) {
  const label = { allow: "allowed", deny: "denied", "": "not run" }[decision.decision];
  const details = el(
    "p",
    { class: "details" },
    el("b", {}, decision.agent || "An agent"),
    decision.project && el("span", { class: "project" }, decision.project),
    decision.dir !== decision.project && decision.dir && el("span", {}, `in ${decision.dir}`),
    decision.label && el("span", {}, `working on: ${decision.label}`),
    decision.sandbox && el("span", { class: "ends" }, "asked to leave its sandbox"),
    el("span", {}, why(decision)),
    ...decision.grant_ids.map(drawGrantLink),
    decision.waited_ms >= 1000 && el("span", {}, `waited ${duration(decision.waited_ms)}`),
  );
  const time = new Date(decision.time);
  return el(
    "li",
    {},
    el("span", { class: `verdict ${decision.decision}` }, label),
    el("div", {}, el("p", {}, el("b", {}, decision.tool), " ", el("code", {}, decision.subject)), details),
    el("time", { datetime: decision.time, title: time.toLocaleString() }, time.toLocaleTimeString()),
  );
}

/** @param {Decision} decision */
function why({ error, source, by, rule, message }) {
  if (error) return `Ended with no decision: ${error}`;
  const decider = (SOURCES[source] ?? source) + (by && ` by ${by}`);
  return decider + (rule && `: ${rule}`) + (message && ` (${message})`);
}

/** @param {string} id */
function drawGrantLink(id) {
  const find = () => {
    searchFor(id);
    openView("grants");
  };
  return button({ class: "link", "aria-label": `Show grant ${id}` }, find, el("code", {}, id));
}
