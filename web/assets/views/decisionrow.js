// One decision in the list: the call, what decided it, and what the agent was told.

/** @import { Decision, DecisionPart } from "../types.js" */
import { linkTo } from "../address.js";
import { el, folded } from "../dom.js";
import { duration, localTime, withLocalTimes } from "../format.js";

const VERDICTS = { allow: "allowed", deny: "denied", ask: "asked", "no-opinion": "passed on", "": "not run" };

/** @type {Record<string, string>} */
const SOURCES = {
  floor: "The danger floor",
  rule: "Rule",
  grant: "Grant",
  answer: "Answered",
  default: "No rule and no answer",
  malformed: "Malformed call",
};

/** @param {Decision} decision */
export function drawDecision(decision) {
  const isAllowed = decision.decision === "allow";
  const wasHeldUp = !isAllowed && decision.decision !== "no-opinion";
  const details = el(
    "p",
    { class: "details" },
    el("b", {}, decision.agent || "An agent"),
    decision.project && el("span", { class: "project", title: decision.project }, decision.project_name),
    decision.dir !== decision.project && decision.dir && el("span", {}, `in ${decision.dir}`),
    decision.label && el("span", {}, `working on: ${decision.label}`),
    decision.sandbox && el("span", { class: "ends" }, "asked to leave its sandbox"),
    decision.waited_ms >= 1000 && el("span", {}, `waited ${duration(decision.waited_ms)}`),
    ...drawDecider(decision),
    // The other grants of a refused call allowed other parts of it, and are shown with those.
    ...(isAllowed ? decision.grant_ids.filter((id) => id !== decision.grant_id).map(drawOtherGrant) : []),
  );
  // Parts that all went the same way say no more than the call does.
  const hasParts = wasHeldUp && new Set(decision.parts.map((part) => `${part.decision} ${part.rule}`)).size > 1;
  const told = wasHeldUp && decision.reason !== "" && folded("p", `Told the agent: ${withLocalTimes(decision.reason)}`);
  return el(
    "li",
    {},
    el("span", { class: `verdict ${decision.decision}` }, VERDICTS[decision.decision]),
    el(
      "div",
      {},
      el("div", { class: "subject" }, el("b", {}, decision.tool), " ", folded("code", decision.subject)),
      details,
      hasParts && el("ul", { class: "parts", "aria-label": "The parts of this call" }, ...decision.parts.map(drawPart)),
      told && el("div", { class: "told" }, told),
    ),
    el("time", { datetime: decision.time }, localTime(decision.time, { withSeconds: true })),
  );
}

/** @param {Decision} decision */
function drawDecider({ decision, error, source, by, rule, grant_id }) {
  if (error) return [el("span", {}, `Ended with no decision: ${error}`)];
  const handover = { ask: "Sent to the agent’s own prompt", "no-opinion": "Left to the agent’s own rules" };
  const isHandedOver = decision === "ask" || decision === "no-opinion";
  return [
    isHandedOver && el("span", {}, handover[decision]),
    (!isHandedOver || rule !== "") && drawRule((SOURCES[source] ?? source) + (by && ` by ${by}`), rule, grant_id),
  ];
}

/**
 * @param {string} decider
 * @param {string} rule
 * @param {string} grantID
 */
function drawRule(decider, rule, grantID) {
  const maxCharacters = 300;
  const whole = withLocalTimes(rule);
  const text = whole.length > maxCharacters ? `${whole.slice(0, maxCharacters)}…` : whole;
  return el("span", {}, decider, rule && ": ", grantID ? grantLink(grantID, text) : text);
}

/** @param {string} id */
function drawOtherGrant(id) {
  return grantLink(id, `and grant ${id}`);
}

/**
 * @param {string} id
 * @param {string} text
 */
function grantLink(id, text) {
  return el("a", { href: linkTo({ view: "grants", search: id }) }, text);
}

/** @param {DecisionPart} part */
function drawPart({ text, decision, source, rule, grant_id, hint }) {
  const label = decision === "ask" ? "asks" : VERDICTS[decision];
  const why = el(
    "p",
    { class: "details" },
    rule && drawRule(SOURCES[source] ?? source, rule, grant_id),
    hint && el("span", {}, hint),
  );
  return el(
    "li",
    { class: decision },
    el("span", { class: "verdict" }, label),
    el("div", {}, folded("code", text), why),
  );
}
