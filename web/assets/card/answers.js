// The answers that a question offers. Their keys are those of the terminal prompt.

/** @import { Answer, Choice, Question } from "../types.js" */
import { isArmed } from "../arming.js";
import { openForMessage, openForTime } from "../composer.js";
import { button, el, setText } from "../dom.js";
import { Editor } from "./editor.js";

/**
 * @callback Send Sends an answer, and resolves to why it failed, or else to "".
 * @param {Answer} answer
 * @param {string} done says what the answer did, in the past tense.
 * @param {string[]} [rules] are those that it keeps, unless they are one of the question's choices.
 * @returns {Promise<string>}
 */

/** @type {Record<string, {key: string, label: string, done: string}>} */
const ALWAYS = {
  "always-allow suggested": { key: "a", label: "Always", done: "Allowed from now on" },
  "always-allow wider": { key: "w", label: "Always, wider", done: "Allowed from now on" },
  "always-allow everywhere": { key: "e", label: "In every project", done: "Allowed from now on" },
  "always-deny suggested": { key: "x", label: "Never", done: "Denied from now on" },
};

/** @param {string} key */
export function keyHint(key) {
  return el("kbd", { "aria-hidden": "true" }, key);
}

export class Answers {
  element = el("div", { class: "answers", role: "group", "aria-label": "Answers" });
  #error = el("p", { class: "error", role: "alert" });
  #question;
  #send;
  #isSending = false;
  /** @type {Editor | undefined} */
  #editor;

  /**
   * @param {Question} question
   * @param {Send} send
   * @param {boolean} onceOnly leaves out the answers that keep rules.
   */
  constructor(question, send, onceOnly) {
    this.#question = question;
    this.#send = send;
    const choices = onceOnly ? [] : question.choices;
    const canAllow = choices.some((choice) => choice.action === "always-allow");
    const allow = () => this.#answer({ action: "allow-once" }, "Allowed once");
    const deny = () => this.#answer({ action: "deny-once" }, "Denied once");
    const once = el(
      "div",
      { class: "once" },
      this.#button("y", question.danger ? "allow confirms" : "allow", allow, "Allow once"),
      this.#button("n", "deny", deny, "Deny"),
      this.#button("m", "", () => openForMessage(this.#article()), "Deny and say why…"),
    );
    const variations = el(
      "div",
      { class: "variations" },
      canAllow && this.#button("t", "choice", () => openForTime(this.#article()), "Allow for a time…"),
      choices.length > 0 && this.#button("r", "choice", () => this.#edit(), "Edit the rule…"),
    );
    this.element.append(once);
    if (question.danger) {
      const why = el("span", {}, "A dangerous call is asked every time.");
      this.element.append(el("p", { class: "note asked-again" }, why, el("b", {}, "Press Enter to allow it once.")));
    } else if (!onceOnly && !canAllow) {
      this.element.append(el("p", { class: "note" }, "No narrow rule can allow this for good."));
    }
    this.element.append(...choices.flatMap((choice) => this.#drawChoice(choice)), variations, this.#error);
  }

  #article() {
    return this.element.closest("article") ?? this.element;
  }

  /**
   * @param {string} key
   * @param {string} className
   * @param {() => void} act
   * @param {...(Node | string)} children
   */
  #button(key, className, act, ...children) {
    const actIfArmed = () => {
      if (isArmed(this.element)) act();
    };
    return button({ class: className, "aria-keyshortcuts": key }, actIfArmed, keyHint(key), ...children);
  }

  /** @param {Choice} choice */
  #drawChoice({ action, keep, rules }) {
    const wording = ALWAYS[`${action} ${keep}`];
    if (!wording) return [];
    const label = el("b", { class: "label" }, wording.label);
    const kept = el("span", { class: "rules" }, ...rules.map((rule) => el("span", {}, rule)));
    const act = () => this.#answer({ action, keep }, wording.done);
    return [this.#button(wording.key, `choice ${action} ${keep}`, act, label, kept)];
  }

  #edit() {
    const article = this.#article();
    this.#editor ??= new Editor(this.#question, this.#send, () => {
      article.focus({ preventScroll: true });
      this.#editor?.element.remove();
    });
    this.element.after(this.#editor.element);
    this.#editor.open();
  }

  /**
   * @param {Answer} answer
   * @param {string} done
   */
  async #answer(answer, done) {
    if (this.#isSending) return;
    this.#isSending = true;
    this.element.ariaBusy = "true";
    setText(this.#error, await this.#send(answer, done));
    this.#isSending = false;
    this.element.ariaBusy = null;
  }
}
