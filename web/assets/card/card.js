// One group of waiting calls. A card belongs to the group's first question, and
// leaves with it, so its buttons never come to mean another call.

import { disarm } from "../arming.js";
import { callKey, register } from "../composer.js";
import { button, el, setText, showRows } from "../dom.js";
import { count, distance, plural } from "../format.js";
import { SteadyList } from "../steadylist.js";
/** @import { Send } from "./answers.js" */
/** @import { Question, Summary, Variant } from "../types.js" */
import { Answers, keyHint } from "./answers.js";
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
  #variants = el("ul", { class: "variants", "aria-label": "The calls of this group that differ" });
  #others = el("p", { class: "note" });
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
    this.#toggle = button(
      { class: "link toggle", "aria-keyshortcuts": "o" },
      () => this.#flip(),
      keyHint("o"),
      this.#toggleLabel,
    );
    const group = el("div", { class: "group" }, el("p", {}, this.#toggle, this.#agents), this.#variants, this.#others);
    this.element = drawQuestion("card", question, this.#answers, group);
    register(this.element, { question, send });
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
    this.#showVariants(group);
    this.element.classList.toggle("single", more === 0);
    this.#toggle.disabled = more === 0;
    this.#toggle.ariaExpanded = String(this.isOpen);
    setText(
      this.#toggleLabel,
      `${plural(more, "more call")} ${group.variants.length > 0 ? "for the same rule" : "like it"}`,
    );
    setText(this.#agents, more > 0 ? `from ${agentsOf(group)}` : "");
    if (!this.isOpen) {
      setText(this.#unlisted, "");
      return;
    }
    const unlisted = group.calls - group.ids.length;
    setText(this.#unlisted, unlisted > 0 ? `${count(unlisted)} more will be listed as these are answered.` : "");
    this.#showRows(others);
  }

  /** @param {Summary} group */
  #showVariants({ variants, unlisted }) {
    const before = this.#variants.children.length;
    showRows(this.#variants, variants, (variant) => JSON.stringify(variant), drawVariant);
    setText(this.#others, unlisted > 0 ? `and ${plural(unlisted, "other call")}` : "");
    // "Always" would release a call that the human has had no time to see.
    if (this.element.isConnected && variants.length > before) disarm(this.#answers.element);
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
    const send = this.#context.senderFor(question, this.#rowList);
    const row = drawQuestion("call", question, new Answers(question, send, true));
    register(row, { question, send });
    return row;
  }
}

/** @param {Variant} variant */
function drawVariant({ tool, subject, calls }) {
  const times = calls > 1 && el("span", { class: "note" }, ` × ${count(calls)}`);
  return el("li", {}, el("b", {}, tool), " ", el("code", {}, subject), times);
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
    question.project && el("span", { class: "project", title: question.project }, question.project_name),
    question.branch && el("span", { class: "branch", title: question.root }, `on ${question.branch}`),
    needsRoot(question) && el("span", {}, `in ${question.root}`),
    question.dir !== question.root && question.dir && el("span", {}, `runs in ${dirFromRoot(question)}`),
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
  article.dataset.call = callKey(question);
  article.classList.toggle("danger", question.danger);
  article.classList.toggle("leaves-sandbox", leavesSandbox);
  return article;
}

/**
 * A branch tells one worktree from another. Without one, the path has to.
 * @param {Question} question
 */
function needsRoot({ root, project, branch }) {
  return root !== "" && root !== project && branch === "";
}

/** @param {Question} question */
function dirFromRoot({ dir, root }) {
  return root !== "" && dir.startsWith(`${root}/`) ? dir.slice(root.length + 1) : dir;
}
