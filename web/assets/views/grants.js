// The view of the grants. The server searches, and sends one page at a time.

/** @import { Ended, Grant, GrantsPage } from "../types.js" */
import { linkTo, parameter, refine } from "../address.js";
import { coalesce, get, hasStatus, post, reason } from "../api.js";
import { arrange, byId, el, setText } from "../dom.js";
import { count, localTime, plural } from "../format.js";
import { showFailure } from "../status.js";
import { currentView } from "../tabs.js";
import { offerUndo } from "../undo.js";
import { projectOptions, showFilters, showOptions, startFilters } from "./filters.js";
import { GrantRow } from "./grantrow.js";

const PAGE_SIZE = 50;
const MAX_SELECTED = 1000;
// The option of the project filter for the grants that have no project.
const NO_PROJECT = "*";

const project = byId("project", HTMLSelectElement);
const controls = [byId("search", HTMLInputElement), project, byId("unused", HTMLSelectElement)];
const list = byId("grant-rows", HTMLElement);
const selectAll = byId("select-all", HTMLInputElement);
const revokeSelected = byId("revoke-selected", HTMLButtonElement);
const newer = byId("newer", HTMLButtonElement);
const older = byId("older", HTMLButtonElement);

/** @type {GrantRow[]} */
let rows = [];
/** @type {Map<string, Grant>} by ID. A selection outlasts paging, but no change of the filters. */
let selected = new Map();
let matching = 0;
let shownFilters = "";
let shownOffset = 0;
let isRevoking = false;

export function startGrants() {
  startFilters(controls, { offset: "" });
  showProjects([]);
  newer.addEventListener("click", () => goTo(offset() - PAGE_SIZE));
  older.addEventListener("click", () => goTo(offset() + PAGE_SIZE));
  selectAll.addEventListener("change", selectAllOrNone);
  revokeSelected.addEventListener("click", () => revoke([...selected.values()]));
}

/** Shows the grants that the address asks for. */
export function openGrants() {
  showFilters(controls);
  if (filters().toString() !== shownFilters) selected.clear();
  shownFilters = filters().toString();
  showSelection();
  dropRevokedRows();
}

export function dropRevokedRows() {
  rows = rows.filter((row) => !row.isRevoked);
  loadGrants();
}

function offset() {
  return Math.max(0, Number.parseInt(parameter("offset"), 10) || 0);
}

/**
 * @param {number} next
 * @param {{replace?: boolean}} [options]
 */
function goTo(next, options) {
  window.scrollTo(0, 0);
  refine({ offset: next > 0 ? String(next) : "" }, options);
}

function filters() {
  const parameters = new URLSearchParams({ search: parameter("search"), unused: parameter("unused") });
  if (parameter("project") === NO_PROJECT) parameters.set("project", "");
  else parameters.set("applies_in", parameter("project"));
  return parameters;
}

function query() {
  return `${filters()}&offset=${offset()}&limit=${PAGE_SIZE}`;
}

export const loadGrants = coalesce(async () => {
  if (currentView() !== "grants" || isRevoking) return;
  const asked = query();
  try {
    /** @type {GrantsPage} */
    const page = await get(`grants?${asked}`);
    // If anything has changed meanwhile, another run follows.
    if (asked === query() && currentView() === "grants" && !isRevoking) show(page);
    setText(byId("grants-error", HTMLElement), "");
  } catch (error) {
    setText(byId("grants-error", HTMLElement), `The grants could not be loaded: ${reason(error)}.`);
  }
}, 150);

/** @param {GrantsPage} page */
function show(page) {
  if (page.grants.length === 0 && offset() > 0) {
    goTo(Math.min(offset(), page.matching) - PAGE_SIZE, { replace: true });
    return;
  }
  matching = page.matching;
  shownOffset = offset();
  showGrantRows(page);
  showProjects(page.projects);
  showSelection();
  setText(byId("grants-counted", HTMLElement), countingNote(page));

  const empty = byId("grants-empty", HTMLElement);
  empty.hidden = rows.length > 0;
  empty.replaceChildren(...(page.ended ? drawEnded(page.ended) : [whyEmpty(page)]));
  const end = shownOffset + page.grants.length;
  const range = `${count(shownOffset + 1)}–${count(end)} of ${count(matching)}, newest first`;
  setText(byId("grants-range", HTMLElement), matching > 0 ? range : "");
  newer.hidden = shownOffset === 0;
  older.hidden = end >= matching;
}

/** @param {GrantsPage} page */
function showGrantRows(page) {
  const drawn = new Map(rows.map((row) => [row.grant.id, row]));
  const next = page.grants.map((grant) => {
    const row = drawn.get(grant.id) ?? newRow(grant);
    row.showUse(grant, page.counted_since !== undefined);
    return row;
  });
  rows.forEach((row, i) => {
    if (row.isRevoked && !next.includes(row)) next.splice(i, 0, row);
  });
  rows = next;
  const hadFocus = list.contains(document.activeElement);
  arrange(
    list,
    rows.map((row) => row.element),
  );
  if (hadFocus && !list.contains(document.activeElement)) list.focus({ preventScroll: true });
}

/** @param {Grant} grant */
function newRow(grant) {
  /** @param {boolean} isSelected */
  const select = (isSelected) => {
    if (isSelected) selected.set(grant.id, grant);
    else selected.delete(grant.id);
    showSelection();
  };
  return new GrantRow(grant, select, () => revoke([grant]));
}

/** @param {string[]} projects */
function showProjects(projects) {
  showOptions(project, [["", "Any project"], ...projectOptions(projects), [NO_PROJECT, "Not tied to a project"]]);
}

/** @param {GrantsPage} page */
function countingNote({ counted_since, use_error, total }) {
  if (total === 0) return "";
  if (use_error) return `Use is not known, since the history cannot be read: ${use_error}.`;
  if (!counted_since) return "No call has been recorded, so use is not known.";
  return `Use is counted since ${localTime(counted_since)}.`;
}

/** @param {GrantsPage} page */
function whyEmpty({ total }) {
  if (total === 0) return "No grants yet. Answer “Always” or “Never” to make one.";
  return parameter("unused") ? "No grant is known to be unused for that long." : "No grant matches.";
}

/** @param {Ended} ended */
function drawEnded({ id, rule, time, expired, last_used, restored_as }) {
  let title = "This grant has ended, at a time that was not recorded.";
  if (time) title = `This grant ${expired ? "ended" : "was revoked"} on ${localTime(time)}.`;
  const parts = [
    el("strong", {}, title),
    rule && el("span", {}, rule),
    last_used &&
      el("a", { href: linkTo({ view: "decisions", grant: id }) }, `It last decided a call on ${localTime(last_used)}.`),
    restored_as && el("a", { href: linkTo({ view: "grants", search: restored_as }) }, "It has been restored since."),
  ];
  return parts.filter((part) => part instanceof Node);
}

function showSelection() {
  const most = Math.min(matching, MAX_SELECTED);
  for (const row of rows) row.showSelected(selected.has(row.grant.id));
  selectAll.checked = selected.size > 0 && selected.size >= most;
  selectAll.indeterminate = selected.size > 0 && !selectAll.checked;
  selectAll.disabled = matching === 0;
  const label = matching > most ? `Select the first ${count(most)}` : `Select all ${count(most)}`;
  setText(byId("select-all-label", HTMLElement), matching > 0 ? label : "Select all");
  setText(revokeSelected, selected.size > 0 ? `Revoke ${plural(selected.size, "grant")}` : "Revoke");
  revokeSelected.ariaDisabled = selected.size > 0 ? null : "true";
}

async function selectAllOrNone() {
  const asked = filters().toString();
  try {
    /** @type {{grants: Grant[]}} */
    const all = selectAll.checked ? await get(`grants?${asked}&limit=${MAX_SELECTED}`) : { grants: [] };
    if (asked === filters().toString()) selected = new Map(all.grants.map((grant) => [grant.id, grant]));
  } catch (error) {
    showFailure(`The grants could not be selected: ${reason(error)}.`);
  }
  showSelection();
}

/** @param {Grant[]} grants */
async function revoke(grants) {
  if (grants.length === 0 || isRevoking) return;
  isRevoking = true;
  const ids = new Set(grants.map((grant) => grant.id));
  try {
    /** @type {{undo: string}} */
    const { undo } = await post("revoke", { ids: [...ids] });
    for (const row of rows) {
      if (ids.has(row.grant.id)) row.markRevoked();
    }
    for (const id of ids) selected.delete(id);
    const what = plural(ids.size, "grant");
    showFailure("");
    offerUndo({ id: undo, done: `Revoked ${what}`, rules: grants.map((g) => g.rule), undone: `Restored ${what}.` });
  } catch (error) {
    if (hasStatus(error, 404)) selected.clear();
    showFailure(`Nothing was revoked: ${hasStatus(error, 404) ? "a grant had already gone" : reason(error)}.`);
  }
  isRevoking = false;
  showSelection();
  loadGrants();
}
