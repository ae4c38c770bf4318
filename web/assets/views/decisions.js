// The view of the decisions. The server searches, and sends one page at a time.

/** @import { Decision, GrantsPage, Update } from "../types.js" */
import { linkTo, parameter, refine } from "../address.js";
import { coalesce, get, reason } from "../api.js";
import { byId, el, setText, showRows } from "../dom.js";
import { currentView } from "../tabs.js";
import { drawDecision } from "./decisionrow.js";
import { projectOptions, showFilters, showOptions, startFilters } from "./filters.js";

const PAGE_SIZE = 50;
const HOUR_MS = 3_600_000;

const agent = byId("decisions-agent", HTMLSelectElement);
const project = byId("decisions-project", HTMLSelectElement);
const controls = [
  byId("decisions-search", HTMLInputElement),
  byId("decisions-filter", HTMLSelectElement),
  agent,
  project,
  byId("decisions-hours", HTMLSelectElement),
  byId("decisions-day", HTMLInputElement),
];
const newest = byId("decisions-newest", HTMLButtonElement);
const older = byId("decisions-older", HTMLButtonElement);

// The filters offer the agents and the projects that the page has met.
/** @type {Set<string>} */
const agents = new Set();
/** @type {Set<string>} */
const projects = new Set();
/** @type {Decision[]} */
let shown = [];

export function startDecisions() {
  startFilters(controls, { before: "" });
  newest.addEventListener("click", () => goTo(""));
  older.addEventListener("click", () => goTo(String(shown.at(-1)?.number ?? "")));
  byId("decisions-any-grant", HTMLElement).addEventListener("click", () => refine({ grant: "", before: "" }));
}

/** Shows the decisions that the address asks for. */
export function openDecisions() {
  showNames();
  showFilters(controls);
  showGrant();
  loadDecisions();
}

/** @param {Update} update */
export function noteAgents({ hooked, last_heard }) {
  for (const kind of [...hooked, ...last_heard.map((heard) => heard.kind)]) agents.add(kind);
}

/** @param {string} before */
function goTo(before) {
  window.scrollTo(0, 0);
  refine({ before });
}

const FILTERS = ["search", "decision", "agent", "project", "grant", "hours", "day"];

function query() {
  const passed = ["search", "decision", "agent", "project", "grant", "before"];
  const parameters = new URLSearchParams(passed.map((name) => [name, parameter(name)]));
  parameters.set("limit", String(PAGE_SIZE + 1)); // One more tells whether there are older ones.
  // A day is one of the human's own, from midnight to midnight.
  const day = new Date(`${parameter("day")}T00:00`);
  const isDay = !Number.isNaN(day.getTime());
  const hours = Math.min(Number(parameter("hours")), 1_000_000);
  const since = Math.max(isDay ? day.getTime() : 0, hours > 0 ? Date.now() - hours * HOUR_MS : 0);
  if (since > 0) parameters.set("since", new Date(since).toISOString());
  if (isDay) parameters.set("until", new Date(day.setDate(day.getDate() + 1)).toISOString());
  return parameters;
}

export const loadDecisions = coalesce(async () => {
  if (currentView() !== "decisions") return;
  const asked = location.hash;
  try {
    /** @type {Decision[]} */
    const decisions = await get(`decisions?${query()}`);
    if (asked === location.hash) show(decisions); // If the filters have changed, another run follows.
    setText(byId("decisions-error", HTMLElement), "");
  } catch (error) {
    setText(byId("decisions-error", HTMLElement), `The decisions could not be loaded: ${reason(error)}.`);
  }
}, 300);

/** @param {Decision[]} decisions */
function show(decisions) {
  shown = decisions.slice(0, PAGE_SIZE);
  showRows(byId("decision-rows", HTMLElement), shown, ({ number, time }) => `${number} ${time}`, drawDecision);
  const isFiltered = FILTERS.some((name) => parameter(name) !== "");
  const empty = byId("decisions-empty", HTMLElement);
  empty.hidden = shown.length > 0;
  setText(empty, isFiltered ? "No decision matches." : "No decisions yet. Each call appears here once it is decided.");
  newest.hidden = parameter("before") === "";
  older.hidden = decisions.length <= PAGE_SIZE;
  for (const decision of shown) {
    // A filter finds "claude 3f2a / reviewer" by its program, or by its session.
    agents.add(decision.agent.split(" ")[0] ?? "").add(decision.agent.split(" / ")[0] ?? "");
    projects.add(decision.project);
  }
  showNames();
}

function showNames() {
  agents.delete("");
  projects.delete("");
  /** @type {[string, string][]} */
  const names = [...agents].sort().map((name) => [name, name]);
  showOptions(agent, [["", "Any agent"], ...names]);
  showOptions(project, [["", "Any project"], ...projectOptions(projects)]);
}

/** Names the grant that the list is confined to, and learns of the book's projects on the way. */
async function showGrant() {
  const id = parameter("grant");
  const link = el("a", { href: linkTo({ view: "grants", search: id }) }, id);
  byId("decisions-grant", HTMLElement).hidden = id === "";
  byId("decisions-grant-name", HTMLElement).replaceChildren(link);
  if (id === "" && projects.size > 0) return;
  /** @type {GrantsPage | undefined} */
  const page = await get(`grants?${new URLSearchParams({ search: id, limit: "1" })}`).catch(() => undefined);
  const grant = page?.grants.find((found) => found.id === id) ?? page?.ended;
  link.textContent = grant?.rule || id;
  for (const name of page?.projects ?? []) projects.add(name);
  if (currentView() === "decisions") showNames();
}
