// One group of waiting calls. A card belongs to the group's first question, and
// leaves with it, so its buttons never come to mean another call.

import { button, el, setText } from "../dom.js";
import { count, distance, plural } from "../format.js";
import { SteadyList } from "../steadylist.js";
/** @import { Send } from "./answers.js" */
/** @import { Question, Summary } from "../types.js" */
import { Answers } from "./answers.js";
import { drawCall } from "./fields.js";

/**
 * @typedef {object} Context What a card needs from the list that it is in.
 * @property {HTMLElement} area
 * @property {(question: Question, list: SteadyList) => Send} senderFor
 * @property {() => void} onToggle
 */

export class Card {
  isOpen = false;
  /** @type {string[]} the IDs of the group's calls that are listed. */
  ids = [];
  #context;
  #answers;
  #toggle;
  #toggleLabel = el("span", {});
  #agents = el("span", { class: "agents" });
  #rowsElement = el("div", { class: "calls" });
  #unlisted = el("p", { class: "note unlisted" });
  #rowList;
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();

  /**
   * @param {Question} question
   * @param {Send} send
   * @param {Context} context
   */
  constructor(question, send, context) {
    this.#context = context;
    this.#answers = new Answers(question, send, false);
    this.#rowList = new SteadyList(this.#rowsElement, context.area);
    const key = el("kbd", { "aria-hidden": "true" }, "o");
    this.#toggle = button(
      { class: "link toggle", "aria-keyshortcuts": "o" },
      () => this.#flip(),
      key,
      this.#toggleLabel,
    );
    const group = el("div", { class: "group" }, this.#toggle, this.#agents);
    this.element = drawQuestion("card", question, this.#answers, group);
    this.element.append(this.#rowsElement, this.#unlisted);
  }

  #flip() {
    this.isOpen = !this.isOpen;
    this.#rows.clear();
    this.#rowList.clear();
    this.#context.onToggle();
  }

  /**
   * @param {Summary} group
   * @param {Question[]} others are the group's other questions that have been fetched.
   */
  update(group, others) {
    this.ids = group.ids;
    const more = group.calls - 1;
    this.#answers.showReleases(group.calls);
    this.element.classList.toggle("single", more === 0);
    this.#toggle.disabled = more === 0;
    this.#toggle.ariaExpanded = String(this.isOpen);
    setText(this.#toggleLabel, `${plural(more, "more call")} like it`);
    setText(this.#agents, more > 0 ? `from ${agentsOf(group)}` : "");
    if (!this.isOpen) {
      setText(this.#unlisted, "");
      return;
    }
    const unlisted = group.calls - group.ids.length;
    setText(this.#unlisted, unlisted > 0 ? `${count(unlisted)} more will be listed as these are answered.` : "");
    this.#showRows(others);
  }

  /** @param {Question[]} questions */
  #showRows(questions) {
    // A new row would push down the cards below, so it waits while the pointer is on one.
    const mayGrow = this.#rows.size === 0 || !this.element.matches(":has(~ :hover)");
    const rows = new Map();
    for (const question of questions) {
      const row = this.#rows.get(question.id) ?? (mayGrow && this.#drawRow(question));
      if (row) rows.set(question.id, row);
    }
    this.#rows = rows;
    this.#rowList.show(rows);
  }

  /** @param {Question} question */
  #drawRow(question) {
    return drawQuestion(
      "call",
      question,
      new Answers(question, this.#context.senderFor(question, this.#rowList), true),
    );
  }
}

/** @param {Summary} group */
function agentsOf(group) {
  const names = [...new Set(group.agents.slice(1))].map((name) => name || "an agent");
  return names.join(", ") + (group.calls > group.ids.length ? ", …" : "");
}

/**
 * @param {string} className
 * @param {Question} question
 * @param {Answers} answers
 * @param {HTMLElement} [footer]
 */
function drawQuestion(className, question, answers, footer) {
  const agent = question.agent || "An agent";
  const leavesSandbox = question.sandbox.length > 0;
  const heading = el(
    className === "card" ? "h2" : "h3",
    {},
    question.danger && el("span", { class: "badge" }, "Danger"),
    el("b", {}, agent),
    " wants to call ",
    el("b", {}, question.tool),
  );
  const place = el(
    "p",
    { class: "place" },
    question.project && el("span", { class: "project", title: "Project" }, question.project),
    question.root !== question.project && question.root && el("span", {}, `in ${question.root}`),
    question.dir !== question.root && question.dir && el("span", {}, `runs in ${question.dir}`),
    question.label && el("span", { class: "task" }, `working on: ${question.label}`),
  );
  const waited = el(
    "p",
    { class: "waited" },
    el("span", { class: "unseen" }, "waiting for "),
    distance(question.since),
  );
  const call = drawCall(question);
  call.id = `call-${question.id}`;
  const label = `${question.danger ? "Danger: " : ""}${agent} wants to call ${question.tool}`;
  const article = el(
    "article",
    { class: className, tabindex: "-1", "aria-label": label, "aria-describedby": call.id, "data-id": question.id },
    el("div", { class: "question" }, el("header", {}, heading, waited, place), call, footer),
    answers.element,
  );
  article.classList.toggle("danger", question.danger);
  article.classList.toggle("leaves-sandbox", leavesSandbox);
  return article;
}
