// The view of the waiting calls. The stream names the first few groups, and this
// fetches only the questions that it draws, so a huge inbox costs the page nothing.

/** @import { Send } from "../card/answers.js" */
/** @import { Answer, Question, Summary, Update } from "../types.js" */
import { parameter } from "../address.js";
import { coalesce, get, hasStatus, post, reason } from "../api.js";
import { steadily } from "../arming.js";
import { Card } from "../card/card.js";
import { refreshComposer } from "../composer.js";
import { byId, setText } from "../dom.js";
import { count, plural } from "../format.js";
import { announce, notice, showFailure } from "../status.js";
import { SteadyList } from "../steadylist.js";
import { offerUndo } from "../undo.js";
import { showFilters, startFilters } from "./filters.js";

const GROUPS_AT_FIRST = 25;
const MAX_GROUPS = 200;

const area = byId("cards", HTMLElement);
const order = byId("order", HTMLSelectElement);
const showMore = byId("show-more", HTMLButtonElement);
const list = new SteadyList(area, area);

let limit = GROUPS_AT_FIRST;
/** @type {Summary[]} */
let groups = [];
/** @type {Map<string, Question>} by ID. */
const questions = new Map();
/** @type {Map<string, Card>} by cardKey. */
let cards = new Map();
/** @type {Set<string>} the IDs that were answered here, until the stream drops them too. */
const answered = new Set();
/** @type {Set<string>} the IDs of the calls whose group is open. */
let opened = new Set();
/**
 * @typedef {object} Place A group keeps its place when its oldest call is answered.
 * @property {string} key
 * @property {number} [since] is when the first of its calls that was drawn began to wait.
 */
/** @type {Map<string, Place>} by the ID of each of the group's calls. */
let places = new Map();
let isByCalls = false;
let reconnect = () => {};

/** @param {() => void} onQueryChange is called when streamQuery changes. */
export function startWaiting(onQueryChange) {
  reconnect = onQueryChange;
  startFilters([order], {});
  showMore.addEventListener("click", () => {
    limit = Math.min(2 * limit, MAX_GROUPS);
    reconnect();
  });
}

/** Lists the questions in the order that the address asks for. */
export function openWaiting() {
  showFilters([order]);
  if (isByCalls === (parameter("order") === "calls")) return;
  isByCalls = !isByCalls;
  clearWaiting();
  reconnect();
}

export function streamQuery() {
  return new URLSearchParams({ limit: String(limit), order: isByCalls ? "calls" : "oldest" });
}

/** @param {Update} update */
export function showWaiting(update) {
  groups = update.groups;
  keepPlaces();
  const listed = new Set(groups.flatMap((group) => group.ids));
  for (const id of [...questions.keys(), ...answered]) {
    if (listed.has(id)) continue;
    questions.delete(id);
    answered.delete(id);
  }
  steadily(() => showTotals(update));
  draw();
  fetchMissing();
}

function keepPlaces() {
  const next = new Map();
  for (const { ids } of groups) {
    const place = ids.map((id) => places.get(id)).find((known) => known !== undefined) ?? { key: ids[0] };
    for (const id of ids) next.set(id, place);
  }
  places = next;
}

/** Takes every question away, when the link is stale or the order is changed. */
export function clearWaiting() {
  groups = [];
  places.clear();
  cards.clear();
  list.clear();
  refreshComposer();
  setText(byId("waiting-summary", HTMLElement), "");
  byId("waiting-empty", HTMLElement).hidden = true;
  byId("waiting-more", HTMLElement).hidden = true;
}

/** @param {Update} update */
function showTotals({ calls, group_count, fault }) {
  const summary = calls === 0 ? "" : `${plural(calls, "call")} in ${plural(group_count, "question")}`;
  setText(byId("waiting-summary", HTMLElement), summary);
  byId("waiting-empty", HTMLElement).hidden = calls > 0 || fault !== "";

  const unlisted = group_count - groups.length;
  byId("waiting-more", HTMLElement).hidden = unlisted === 0;
  setText(byId("waiting-hidden", HTMLElement), `${count(unlisted)} more will appear as these are answered.`);
  showMore.hidden = limit === MAX_GROUPS;
}

/** @param {Question} question */
function cardKey(question) {
  return `${question.id} ${question.revision}`;
}

/** @param {Summary} group */
function isOpen(group) {
  return group.ids.some((id) => opened.has(id));
}

function draw() {
  steadily(() => {
    const next = new Map();
    const drawn = [];
    for (const group of groups) {
      const [first, ...others] = group.ids.map((id) => (answered.has(id) ? undefined : questions.get(id)));
      if (!first) continue;
      const card = cards.get(cardKey(first)) ?? newCard(first);
      card.isOpen = isOpen(group);
      card.update(
        group,
        others.filter((question) => question !== undefined),
      );
      next.set(cardKey(first), card);
      const place = places.get(first.id) ?? { key: first.id };
      place.since ??= Date.parse(first.since);
      drawn.push({ key: place.key, since: place.since, element: card.element });
    }
    cards = next;
    // A group stays open when its first call is answered, and the next gets a card.
    opened = new Set(groups.filter(isOpen).flatMap((group) => group.ids));
    if (!isByCalls) drawn.sort((a, b) => a.since - b.since);
    list.show(new Map(drawn.map(({ key, element }) => [key, element])));
    refreshComposer();
  });
}

/** @param {Question} question */
function newCard(question) {
  return new Card(question, sender(question, list), {
    area,
    senderFor: sender,
    onToggle() {
      opened = new Set([...cards.values()].flatMap((card) => (card.isOpen ? card.ids : [])));
      draw();
      fetchMissing();
    },
  });
}

const fetchMissing = coalesce(async () => {
  const missing = groups.flatMap((group) => {
    const [first, ...others] = group.ids;
    const isCurrent = questions.get(first)?.revision === group.revision;
    return [...(isCurrent ? [] : [first]), ...(isOpen(group) ? others.filter((id) => !questions.has(id)) : [])];
  });
  try {
    while (missing.length > 0) {
      const query = new URLSearchParams(missing.splice(0, GROUPS_AT_FIRST).map((id) => ["id", id]));
      /** @type {Question[]} */
      const fetched = await get(`questions?${query}`);
      for (const question of fetched) questions.set(question.id, question);
      draw();
    }
  } catch (error) {
    notice(`Some questions could not be loaded: ${reason(error)}.`); // The next update tries again.
  }
}, 0);

/**
 * @param {Question} question
 * @param {SteadyList} shownIn
 * @returns {Send}
 */
function sender(question, shownIn) {
  return async (answer, done, rules = rulesOf(question, answer)) => {
    const isOnce = answer.action === "allow-once" || answer.action === "deny-once";
    const goesOn = isOnce && groups.some((group) => group.ids[0] === question.id && group.calls > 1);
    /** @type {{undo?: string}} */
    let reply;
    try {
      reply = await post("answer", { id: question.id, revision: question.revision, ...answer });
    } catch (error) {
      const why = hasStatus(error, 404) ? "that question had already been settled" : reason(error);
      const failure = `The answer did not go through: ${why}.`;
      // The card is about to go, and would take the message with it.
      if (hasStatus(error, 404) || hasStatus(error, 409)) showFailure(failure);
      return failure;
    }
    answered.add(question.id);
    draw();
    shownIn.markAnswered(question.id, `${done}.`, { goesOn });
    showFailure("");
    announce(`${question.agent || "An agent"}, ${question.tool}: ${done}.`);
    const undone = `Took back ${plural(rules.length, "grant")}. The calls that were already decided stay so.`;
    if (reply.undo) offerUndo({ id: reply.undo, done, rules, undone });
    return "";
  };
}

/**
 * @param {Question} question
 * @param {Answer} answer
 */
function rulesOf(question, { action, keep }) {
  return question.choices.find((choice) => choice.action === action && choice.keep === keep)?.rules ?? [];
}
