// The view of the waiting calls. The stream names the first few groups, and this
// fetches only the questions that it draws, so a huge inbox costs the page nothing.

/** @import { Send } from "../card/answers.js" */
/** @import { Question, Summary, Update } from "../types.js" */
import { coalesce, get, hasStatus, post, reason } from "../api.js";
import { steadily } from "../arming.js";
import { Card } from "../card/card.js";
import { byId, setText } from "../dom.js";
import { count, plural } from "../format.js";
import { announce, notice } from "../status.js";
import { SteadyList } from "../steadylist.js";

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

/** @param {() => void} reconnect is called when streamQuery changes. */
export function startWaiting(reconnect) {
  order.addEventListener("change", () => {
    clearWaiting();
    reconnect();
  });
  showMore.addEventListener("click", () => {
    limit = Math.min(2 * limit, MAX_GROUPS);
    reconnect();
  });
}

export function streamQuery() {
  return new URLSearchParams({ limit: String(limit), order: order.value });
}

/** @param {Update} update */
export function showWaiting(update) {
  groups = update.groups;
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

/** Takes every question away, when the link is stale or the order is changed. */
export function clearWaiting() {
  groups = [];
  cards.clear();
  list.clear();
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
    }
    cards = next;
    // A group stays open when its first call is answered, and the next gets a card.
    opened = new Set(groups.filter(isOpen).flatMap((group) => group.ids));
    list.show(new Map([...cards].map(([key, card]) => [key, card.element])));
  });
}

/** @param {Question} question */
function newCard(question) {
  return new Card(question, sender(question, list, cardKey(question)), {
    area,
    senderFor: (other, rows) => sender(other, rows, other.id),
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
 * @param {string} key is the question's in that list.
 * @returns {Send}
 */
function sender(question, shownIn, key) {
  return async (answer, done) => {
    try {
      await post("answer", { id: question.id, revision: question.revision, ...answer });
    } catch (error) {
      if (hasStatus(error, 404)) {
        notice("That question had already been settled, so your answer was not used.");
        return "";
      }
      const failure = `The answer did not go through: ${reason(error)}.`;
      // After a conflict the card is replaced, and would take the message with it.
      if (hasStatus(error, 409)) notice(failure);
      return failure;
    }
    answered.add(question.id);
    draw();
    shownIn.markAnswered(key, done);
    announce(`${question.agent || "An agent"}, ${question.tool}: ${done}`);
    return "";
  };
}
