// Editing the rules of an "always" before keeping them. After each change the server says
// how they read, what they cover, and why they could not be kept.

/** @import { Send } from "./answers.js" */
/** @import { Covered, Preview, Question, Rule } from "../types.js" */
import { coalesce, post, reason } from "../api.js";
import { steadily } from "../arming.js";
import { button, el, setText } from "../dom.js";
import { count, plural, sentence } from "../format.js";
import { drawRuleFields, textField } from "./rulefields.js";

const WORDING = {
  "always-allow": { label: "Always allow", done: "Allowed" },
  "always-deny": { label: "Never allow", done: "Denied" },
};

/** @typedef {keyof typeof WORDING} Action */

export class Editor {
  #question;
  #send;
  /** @type {Map<Action, Rule[]>} */
  #rules = new Map();
  /** @type {Action} */
  #action;
  #duration = "";
  #isSending = false;
  #fields = el("div", { class: "edited" });
  #preview = el("div", { class: "preview", role: "status", tabindex: "0" });
  #error = el("p", { class: "error", role: "alert" });
  #keep = el("button", { class: "primary" });

  /**
   * @param {Question} question
   * @param {Send} send
   * @param {() => void} close
   */
  constructor(question, send, close) {
    this.#question = question;
    this.#send = send;
    for (const { action, editable } of question.choices) {
      if (editable) this.#rules.set(action, structuredClone(editable));
    }
    this.#action = this.#rules.has("always-allow") ? "always-allow" : "always-deny";
    const lasts = textField("Lasts", "", "until revoked, or 2h", (text) => {
      this.#duration = text.trim();
    });
    const actions = el(
      "div",
      { class: "actions" },
      this.#drawActionField(),
      lasts,
      this.#keep,
      button({}, close, "Cancel"),
    );
    this.element = el(
      "form",
      { class: "editor", autocomplete: "off", "aria-label": "Edit the rule" },
      el("div", {}, this.#fields, actions, this.#error),
      this.#preview,
    );
    this.element.addEventListener("input", () => this.#refresh());
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Escape") close();
    });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.#drawFields();
  }

  open() {
    this.#refresh();
    this.#fields.querySelector("input")?.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  #drawActionField() {
    const options = [...this.#rules.keys()].map((value) => el("option", { value }, WORDING[value].label));
    const select = el("select", {}, ...options);
    select.addEventListener("input", () => {
      this.#action = select.value === "always-allow" ? "always-allow" : "always-deny";
      this.#drawFields();
    });
    return options.length > 1 && el("label", {}, el("span", {}, "Answer"), select);
  }

  #edited() {
    return this.#rules.get(this.#action) ?? [];
  }

  #drawFields() {
    const rules = this.#edited();
    const blocks = rules.map((rule) => {
      const fields = drawRuleFields(rule, this.#question);
      const remove = () => {
        rules.splice(rules.indexOf(rule), 1);
        this.#drawFields();
        this.open();
      };
      if (rules.length > 1) fields.lastElementChild?.append(button({ class: "link" }, remove, "Leave this rule out"));
      return fields;
    });
    this.#fields.replaceChildren(...blocks);
    this.#keep.textContent = WORDING[this.#action].label;
  }

  /** @returns {Promise<Preview>} */
  #fetchPreview() {
    return post("preview", { id: this.#question.id, action: this.#action, edited: this.#edited() });
  }

  // The error goes at once. A preview may come later than the next answer, and must not wipe its error.
  #refresh() {
    setText(this.#error, "");
    this.#drawPreviewSoon();
  }

  #drawPreviewSoon = coalesce(async () => {
    const lines = await this.#fetchPreview().then(drawPreview, (error) => [drawProblem(reason(error))]);
    steadily(() => this.#preview.replaceChildren(...lines));
  }, 80);

  async #submit() {
    if (this.#isSending) return;
    this.#isSending = true;
    const duration = this.#duration || undefined;
    const answer = { action: this.#action, edited: structuredClone(this.#edited()), duration };
    const done = `${WORDING[this.#action].done} ${duration ? `for ${duration}` : "from now on"}`;
    // The sentences are for the bar that offers to undo. If they cannot be had, the answer says why.
    const preview = await this.#fetchPreview().catch(() => undefined);
    setText(this.#error, await this.#send(answer, done, preview?.rules ?? []));
    this.#isSending = false;
  }
}

/** @param {Preview} preview */
function drawPreview({ rules, problem, waiting, recent }) {
  const sentences = rules.map((rule) => el("p", { class: "sentence" }, rule));
  if (problem) return [...sentences, drawProblem(problem)];
  return [
    ...sentences,
    drawCovered(`Settles ${count(waiting.calls)} of ${plural(waiting.of, "waiting call")}`, waiting),
    drawCovered(`Applies to ${count(recent.calls)} of ${plural(recent.of, "recent call")}`, recent),
  ];
}

/** @param {string} problem */
function drawProblem(problem) {
  return el("p", { class: "problem" }, sentence(problem));
}

/**
 * @param {string} title
 * @param {Covered} covered
 */
function drawCovered(title, { of, examples }) {
  const list = el("ul", {}, ...examples.map((example) => el("li", {}, el("code", {}, example))));
  const block = el("div", { class: "covered" }, el("p", {}, title), list);
  block.hidden = of === 0;
  return block;
}
