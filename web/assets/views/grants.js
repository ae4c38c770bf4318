// The view of the grants. The server searches, and sends one page at a time.

/** @import { Grant, GrantsPage } from "../types.js" */
import { coalesce, get, hasStatus, post, reason } from "../api.js";
import { button, byId, el, setText, showRows } from "../dom.js";
import { count, distance } from "../format.js";
import { announce, notice } from "../status.js";

const PAGE_SIZE = 50;
// The options of the project filter that are not a project. Those that are start with "=".
const ANY_PROJECT = "any";
const NO_PROJECT = "=";

const search = byId("search", HTMLInputElement);
const project = byId("project", HTMLSelectElement);
const rows = byId("grant-rows", HTMLElement);
const newer = byId("newer", HTMLButtonElement);
const older = byId("older", HTMLButtonElement);

let offset = 0;

export function startGrants() {
  showProjects([]);
  search.addEventListener("input", () => goTo(0));
  project.addEventListener("change", () => goTo(0));
  newer.addEventListener("click", () => goTo(offset - PAGE_SIZE));
  older.addEventListener("click", () => goTo(offset + PAGE_SIZE));
}

/** @param {string} text */
export function searchFor(text) {
  search.value = text;
  project.value = ANY_PROJECT;
  goTo(0);
}

/** @param {number} newOffset */
function goTo(newOffset) {
  offset = Math.max(0, newOffset);
  window.scrollTo(0, 0);
  loadGrants();
}

function query() {
  const parameters = new URLSearchParams({ search: search.value, offset: String(offset), limit: String(PAGE_SIZE) });
  if (project.value !== ANY_PROJECT) parameters.set("project", project.value.slice(1));
  return parameters.toString();
}

export const loadGrants = coalesce(async () => {
  const asked = query();
  try {
    /** @type {GrantsPage} */
    const page = await get(`grants?${asked}`);
    if (asked === query()) show(page); // If the search has changed, another run follows.
  } catch (error) {
    notice(`The grants could not be loaded: ${reason(error)}.`);
  }
}, 150);

/** @param {GrantsPage} page */
function show(page) {
  if (page.grants.length === 0 && offset > 0) {
    goTo(offset - PAGE_SIZE);
    return;
  }
  const hadFocus = rows.contains(document.activeElement);
  showRows(rows, page.grants, (grant) => grant.id, drawGrant);
  if (hadFocus && !rows.contains(document.activeElement)) rows.focus({ preventScroll: true });
  showProjects(page.projects);

  const empty = byId("grants-empty", HTMLElement);
  empty.hidden = page.matching > 0;
  setText(empty, page.total > 0 ? "No grant matches." : "No grants yet. Answer “Always” or “Never” to make one.");
  const end = offset + page.grants.length;
  const range = `${count(offset + 1)}–${count(end)} of ${count(page.matching)}, newest first`;
  setText(byId("grants-range", HTMLElement), page.matching > 0 ? range : "");
  newer.hidden = offset === 0;
  older.hidden = end >= page.matching;
}

/** @param {string[]} names */
function showProjects(names) {
  const chosen = project.value || ANY_PROJECT;
  // The chosen project stays on offer after its last grant is revoked.
  const values = new Set([ANY_PROJECT, NO_PROJECT, ...names.map((name) => `=${name}`), chosen]);
  /** @type {Record<string, string>} */
  const labels = { [ANY_PROJECT]: "All grants", [NO_PROJECT]: "Not tied to a project" };
  showRows(project, [...values], String, (value) => el("option", { value }, labels[value] ?? value.slice(1)));
  project.value = chosen;
}

/** @param {Grant} grant */
function drawGrant(grant) {
  const when = grant.added ? [" ", distance(grant.added), " ago"] : [];
  const details = el(
    "p",
    { class: "details" },
    el("span", { class: "project" }, grant.project || "every project"),
    (grant.added || grant.by) && el("span", {}, "granted", ...when, grant.by && ` by ${grant.by}`),
    grant.agent && el("span", {}, `asked for by ${grant.agent}`),
    grant.expires
      ? el("span", { class: "ends" }, "ends in ", distance(grant.expires))
      : el("span", {}, "until revoked"),
    el("code", {}, grant.id),
  );
  // The description starts with the decision, which has a column of its own.
  const description = el("p", {}, grant.rule.slice(grant.decision.length + 1));
  return el(
    "li",
    {},
    el("span", { class: `verdict ${grant.decision}` }, grant.decision),
    el("div", {}, description, grant.note && el("p", { class: "note" }, grant.note), details),
    drawRevoke(grant),
  );
}

/**
 * Revoking takes two presses on the same grant, so a row that moves is never revoked by mistake.
 * @param {Grant} grant
 */
function drawRevoke(grant) {
  let isConfirming = false;
  /** @param {boolean} confirming */
  const setConfirming = (confirming) => {
    isConfirming = confirming;
    control.textContent = confirming ? "Confirm" : "Revoke";
    control.ariaLabel = `${confirming ? "Confirm revoking" : "Revoke"}: ${grant.rule}`;
    control.classList.toggle("confirming", confirming);
  };
  const control = button({ class: "revoke" }, () => {
    if (isConfirming) revoke(grant);
    setConfirming(!isConfirming);
  });
  control.addEventListener("blur", () => setConfirming(false));
  control.addEventListener("keydown", (event) => {
    if (event.key === "Escape") setConfirming(false);
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  setConfirming(false);
  return control;
}

/** @param {Grant} grant */
async function revoke(grant) {
  try {
    await post("revoke", { ids: [grant.id] });
    announce(`Revoked: ${grant.rule}`);
  } catch (error) {
    notice(hasStatus(error, 404) ? "That grant had already gone." : `Revoking did not go through: ${reason(error)}.`);
  }
  loadGrants();
}
