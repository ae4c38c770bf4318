// The answers that a question offers. Their keys are those of the terminal prompt.

/** @import { Answer, Choice, Question } from "../types.js" */
import { isArmed } from "../arming.js";
import { button, el, setText } from "../dom.js";
import { plural } from "../format.js";

/**
 * @callback Send Sends an answer, and resolves to why it failed, or else to "".
 * @param {Answer} answer
 * @param {string} done says what the answer did, in the past tense.
 * @returns {Promise<string>}
 */

/** @type {Record<string, {key: string, label: string, done: string}>} */
const ALWAYS = {
  "always-allow suggested": { key: "a", label: "Always", done: "Allowed from now on." },
  "always-allow wider": { key: "w", label: "Always, wider", done: "Allowed from now on." },
  "always-allow everywhere": { key: "e", label: "In every project", done: "Allowed in every project." },
  "always-deny suggested": { key: "x", label: "Never", done: "Denied from now on." },
};

/** @param {string} key */
function keyHint(key) {
  return el("kbd", { "aria-hidden": "true" }, key);
}

export class Answers {
  element = el("div", { class: "answers", role: "group", "aria-label": "Answers" });
  #releases = el("span", { class: "releases" });
  #error = el("p", { class: "error", role: "alert" });
  #send;
  #isSending = false;
  /** @type {HTMLFormElement | undefined} */
  #form;

  /**
   * @param {Question} question
   * @param {Send} send
   * @param {boolean} onceOnly leaves out the answers that keep rules.
   */
  constructor(question, send, onceOnly) {
    this.#send = send;
    const allow = () => this.#answer({ action: "allow-once" }, "Allowed once.");
    const deny = () => this.#answer({ action: "deny-once" }, "Denied once.");
    const once = el(
      "div",
      { class: "once" },
      this.#button("y", "allow", allow, "Allow once"),
      this.#button("n", "deny", deny, "Deny"),
      this.#button("m", "", () => this.#askForMessage(once), "Deny and say why…"),
    );
    const choices = onceOnly ? [] : question.choices;
    this.element.append(once, ...choices.flatMap((choice) => this.#drawChoice(choice)));
    if (!onceOnly && !choices.some((choice) => choice.action === "always-allow")) {
      const why = question.danger ? "A dangerous call is asked every time." : "No narrow rule can allow this for good.";
      once.after(el("p", { class: "note" }, why));
    }
    this.element.append(this.#error);
  }

  /** @param {number} calls is how many calls "always" would release. */
  showReleases(calls) {
    setText(this.#releases, `releases ${plural(calls, "call")}`);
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
    const isSuggested = action === "always-allow" && keep === "suggested";
    const label = el("span", { class: "label" }, el("b", {}, wording.label), isSuggested && this.#releases);
    const kept = el("span", { class: "rules" }, ...rules.map((rule) => el("span", {}, rule)));
    const act = () => this.#answer({ action, keep }, wording.done);
    const always = this.#button(wording.key, `choice ${action} ${keep}`, act, label, kept);
    if (!isSuggested) return [always];

    const timedLabel = el("span", { class: "label" }, el("b", {}, "The same, for a time…"));
    const timed = this.#button("t", "choice", () => this.#askForDuration(timed), timedLabel);
    return [always, timed];
  }

  /** @param {HTMLElement} opener */
  #askForMessage(opener) {
    const input = el("input", { "aria-label": "Message to the agent", placeholder: "What to do instead" });
    input.maxLength = 4000;
    this.#openForm(opener, input, "Deny", (message) => {
      this.#answer({ action: "deny-once", message }, "Denied, with your message.");
    });
  }

  /** @param {HTMLElement} opener */
  #askForDuration(opener) {
    const input = el("input", { "aria-label": "For how long, such as 30m, 2h or 7d", placeholder: "30m, 2h or 7d" });
    input.value = "1h";
    this.#openForm(opener, input, "Allow", (duration) => {
      this.#answer({ action: "always-allow", keep: "suggested", duration }, `Allowed for ${duration}.`);
    });
  }

  /**
   * @param {HTMLElement} opener is what the form goes below.
   * @param {HTMLInputElement} input
   * @param {string} verb
   * @param {(text: string) => void} submit
   */
  #openForm(opener, input, verb, submit) {
    const close = () => {
      this.element.closest("article")?.focus({ preventScroll: true });
      form.remove();
      setText(this.#error, "");
    };
    const form = el("form", { autocomplete: "off" }, input, el("button", {}, verb), button({}, close, "Cancel"));
    form.addEventListener("keydown", (event) => {
      if (event.key === "Escape") close();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = input.value.trim();
      // Enter in the field can only be meant for this question, wherever it has moved.
      const isMeant = document.activeElement === input || isArmed(this.element);
      // With no duration, the grant would last for ever.
      if (text !== "" && isMeant) submit(text);
    });
    input.required = true;
    this.#form?.remove();
    this.#form = form;
    opener.after(form);
    input.focus();
    input.select();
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
