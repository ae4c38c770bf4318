// The one box for a refusal's message, for a length of time, and for text that was typed with
// no box open. It is outside the list, so no change to a card can take the focus or the draft.

/** @import { Answer, Question } from "./types.js" */
import { byId, el, setText } from "./dom.js";

/**
 * @typedef {object} Target A question on the page.
 * @property {Question} question
 * @property {(answer: Answer, done: string) => Promise<string>} send resolves to why it failed, or else to "".
 */

/** @typedef {"message" | "time" | "stray"} Mode */

const FIELDS = {
  message: { label: "Message to the agent", hint: "What to do instead", verb: "Deny" },
  time: { label: "For how long, such as 30m, 2h or 7d", hint: "30m, 2h or 7d", verb: "Allow" },
  stray: { label: "Text that answers nothing", hint: "", verb: "" },
};
const HOW_TO_REUSE = "Esc keeps the text, and m on a question brings it back.";

const form = byId("composer", HTMLFormElement);
const input = byId("composer-input", HTMLInputElement);
const title = byId("composer-title", HTMLElement);
const submit = byId("composer-submit", HTMLButtonElement);
const error = byId("composer-error", HTMLElement);

/** @type {WeakMap<Element, Target>} by the element that shows the question. */
const targets = new WeakMap();
/** @type {Mode} */
let mode = "stray";
/** @type {Question | undefined} the question that was chosen when the box opened. */
let opener;
let draft = "";
// A draft that was begun as a message is never overwritten by stray text.
let isDraftMeant = false;
let isSending = false;

export function startComposer() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) closeComposer();
  });
  byId("composer-close", HTMLElement).addEventListener("click", closeComposer);
}

/**
 * Returns what stays the same when a call is asked anew, which its question's ID does not.
 * @param {Question} question
 */
export function callKey({ since, agent, subject }) {
  return JSON.stringify([since, agent, subject]);
}

/**
 * Lets the box answer the question that an element shows.
 * @param {Element} element
 * @param {Target} target
 */
export function register(element, target) {
  targets.set(element, target);
}

/** @param {Element | undefined} element shows the chosen question, if there is one. */
export function openForMessage(element) {
  open(element ? "message" : "stray", element);
  isDraftMeant = true;
  input.select(); // A draft is sent by Enter, or replaced by typing.
}

/** @param {Element} element */
export function openForTime(element) {
  open("time", element);
  input.select();
}

/**
 * Takes text that was typed outside any box. Enter sends it nowhere.
 * @param {string} text
 * @param {Element | undefined} element is chosen again when the box closes.
 */
export function takeText(text, element) {
  open("stray", element);
  isDraftMeant &&= draft !== "";
  input.value = isDraftMeant ? `${draft} ${text}` : text;
}

/**
 * @param {Mode} next
 * @param {Element | undefined} element
 */
function open(next, element) {
  keepDraft();
  mode = next;
  opener = element && targets.get(element)?.question;
  input.value = mode === "time" ? "1h" : draft;
  input.ariaLabel = FIELDS[mode].label;
  input.placeholder = FIELDS[mode].hint;
  submit.textContent = FIELDS[mode].verb;
  setText(error, "");
  form.hidden = false;
  refreshComposer();
  input.focus({ preventScroll: true });
}

function keepDraft() {
  if (!form.hidden && mode !== "time") draft = input.value;
}

/** Closes the box, and keeps its text for the next message. */
export function closeComposer() {
  if (form.hidden) return;
  keepDraft();
  const gap = document.querySelector(`#cards .gap[data-id="${opener?.id}"]`);
  const next = findElement() ?? gap ?? byId("cards", HTMLElement);
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  form.hidden = true;
  opener = undefined;
  refreshComposer();
}

/**
 * Finds the question that the box was opened for. A message follows its call when that is
 * asked anew, but a length of time is only for the rules that were shown.
 */
function findElement() {
  return [...document.querySelectorAll("#cards article")].find((element) => {
    const shown = targets.get(element)?.question;
    if (!shown || !opener) return false;
    if (mode === "time") return shown.id === opener.id && shown.revision === opener.revision;
    return callKey(shown) === callKey(opener);
  });
}

/** Says whom the text is for. Call it whenever the cards have changed. */
export function refreshComposer() {
  const element = mode === "stray" ? undefined : findElement();
  for (const other of document.querySelectorAll(".addressed")) other.classList.remove("addressed");
  element?.classList.add("addressed");
  if (form.hidden || isSending) return;
  submit.hidden = !element;
  form.classList.toggle("unaddressed", !element);
  const words = titleFor(element !== undefined);
  if (words.textContent !== title.textContent) title.replaceChildren(words);
}

/** @param {boolean} isWaiting */
function titleFor(isWaiting) {
  if (mode === "stray" || !opener) return el("span", {}, `This is text, and answers nothing. ${HOW_TO_REUSE}`);
  if (!isWaiting && mode === "time") return el("span", {}, "That question has changed or gone, so nothing is sent.");
  if (!isWaiting) return el("span", {}, `That question is no longer waiting, so nothing is sent. ${HOW_TO_REUSE}`);
  if (mode === "time") return el("span", {}, "For how long? ", el("b", {}, suggestedRules(opener)));
  return el(
    "span",
    {},
    "Tell ",
    el("b", {}, opener.agent || "the agent"),
    " why not: ",
    el("code", {}, opener.subject),
  );
}

/** @param {Question} question */
function suggestedRules(question) {
  return question.choices.find((choice) => choice.action === "always-allow")?.rules.join("; ") ?? "";
}

async function send() {
  const element = mode === "stray" ? undefined : findElement();
  const target = element && targets.get(element);
  const text = input.value.trim();
  // With no length of time, the grant would last for ever.
  if (!target || text === "" || isSending) return;
  const sentFor = opener;
  const typed = input.value;
  isSending = true;
  const failure = await (mode === "time"
    ? target.send({ action: "always-allow", keep: "suggested", duration: text }, `Allowed for ${text}`)
    : target.send({ action: "deny-once", message: text }, "Denied, with your message"));
  isSending = false;
  if (opener === sentFor) finish(failure, typed);
  refreshComposer();
}

/**
 * @param {string} failure
 * @param {string} typed is what the box held when it was sent.
 */
function finish(failure, typed) {
  setText(error, failure);
  if (failure !== "") return;
  // Somebody who types on after Enter stays in the box.
  const rest = input.value.startsWith(typed) ? input.value.slice(typed.length) : input.value;
  input.value = rest;
  if (rest === "") closeComposer();
  else open("stray", undefined);
}
