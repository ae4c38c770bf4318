// The keyboard. Single letters answer questions, and people also type sentences, sometimes
// with no box to take them. Three rules keep a sentence from answering:
//
//  1. A key answers only if it stands alone: nothing but moves before it, and a pause or
//     Enter after it. So "y" allows, and "you" does not.
//  2. Anything else is text. It goes into a box that then has the focus, so every later key
//     is text too, however slowly it comes.
//  3. That box is not part of any card, and only the human closes it. See composer.js.

import { isArmed, markSeen } from "./arming.js";
import { openForMessage, takeText } from "./composer.js";
import { byId } from "./dom.js";
import { notice } from "./status.js";
import { currentView, openView, VIEWS } from "./tabs.js";

// Characters that are closer together than this belong to one run.
const PAUSE_MS = 500;
// The keys that may come before another in a run. They change nothing but what is shown.
const ONLY_MOVES = /^[jko123]*$/;
// The keys on a card that must stand alone. Editing is one, because Enter then keeps the rule.
const ANSWERS = /^[ynawexr]$/;
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];

const help = byId("keys", HTMLDialogElement);

/** The characters since the last pause, wherever they went. */
let run = "";
let lastKeyAt = 0;
/** @type {{timer: number, target: HTMLElement | undefined} | undefined} the key that waits for its pause. */
let held;

export function startKeys() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", () => {
    run = "";
  });
  byId("show-keys", HTMLElement).addEventListener("click", () => help.showModal());
  byId("close-keys", HTMLElement).addEventListener("click", () => help.close());
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (key === undefined || MODIFIERS.includes(key)) return; // A browser's autofill sends no key.
  const takesText = target instanceof Element && target.matches("input:not([type=checkbox], [type=radio]), select");
  const isCharacter = [...key].length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (event.repeat && isRefusedRepeat(event, isCharacter && !takesText)) {
    event.preventDefault();
    return;
  }
  const waiting = dropHeld();
  const before = event.timeStamp - lastKeyAt < PAUSE_MS || waiting ? run : "";
  lastKeyAt = event.timeStamp;
  run = isCharacter ? before + key : "";
  if (key === "Tab") markSeen();
  if (takesText || help.open) return;

  if (key === "Enter" && before !== "") {
    // This ends a line, and is not meant for the button that has the focus.
    event.preventDefault();
    if (waiting) press(waiting.target);
  } else if (key === "Dead" || key === "Process") {
    typeText(before); // An accent or an input method begins, and the box gets what it makes.
  } else if (key === " " && before === "") {
    run = "";
    if (target instanceof HTMLButtonElement && target.matches(".answers *, .writes")) holdSpace(event, target);
  } else if (isCharacter) {
    event.preventDefault();
    if (!(ONLY_MOVES.test(before) && tryCommand(key, before))) typeText(run);
  }
}

/**
 * A key that is held down must not answer one question after another.
 * @param {KeyboardEvent} event
 * @param {boolean} mayBeCommand
 */
function isRefusedRepeat({ key, target }, mayBeCommand) {
  if (key === " ") return target instanceof HTMLButtonElement;
  return key === "Enter" || (mayBeCommand && key !== "j" && key !== "k");
}

/**
 * Does what a key stands for, and reports whether it stands for anything.
 * @param {string} key
 * @param {string} before are the moves that came just before it.
 */
function tryCommand(key, before) {
  // "on" and "joy" are words, but "jy" is a move and an answer.
  const mayAnswer = !before.endsWith("o");
  const view = VIEWS[Number(key) - 1];
  if (view) openView(view);
  else if (key === "?") help.showModal();
  else if (key === "/") openSearch();
  else if (key === "z" && mayAnswer) hold(byId("undo", HTMLElement));
  else if (currentView() !== "waiting") return false;
  else if (key === "j" || key === "k") choose(key === "j" ? 1 : -1);
  else if (key === "o") toggleGroup();
  else if (key === "m") openForMessage(chosenQuestion());
  else if (key === "t") openForTime();
  else if (ANSWERS.test(key) && mayAnswer) hold(answerFor(key));
  else return false;
  return true;
}

/** @param {string} text */
function typeText(text) {
  if (currentView() === "waiting") {
    takeText(text, chosenQuestion());
    return;
  }
  const search = openSearch();
  search.value += text.replace(/^[123]/, ""); // That digit opened the view.
  search.dispatchEvent(new Event("input"));
}

function openSearch() {
  if (currentView() === "waiting") openView("grants");
  const search = byId(currentView() === "grants" ? "search" : "decisions-search", HTMLInputElement);
  search.focus();
  return search;
}

/**
 * Presses a button unless another key comes first.
 * @param {HTMLElement | undefined} target
 */
function hold(target) {
  target?.classList.add("held");
  held = { target, timer: setTimeout(() => press(dropHeld()?.target), PAUSE_MS) };
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} target
 */
function holdSpace(event, target) {
  event.preventDefault();
  run = " ";
  hold(target);
}

function dropHeld() {
  const dropped = held;
  held = undefined;
  clearTimeout(dropped?.timer);
  dropped?.target?.classList.remove("held");
  return dropped;
}

/** @param {HTMLElement | undefined} target */
function press(target) {
  const wasSpace = run === " ";
  run = "";
  if (!target?.checkVisibility()) return;
  markSeen();
  // One key never allows a danger. It leads to the button, which Enter then presses.
  if (target.matches(".confirms") && !wasSpace) target.focus();
  else target.click();
}

function chosenQuestion() {
  const question = document.activeElement?.closest("article, .gap");
  return question instanceof HTMLElement && question.matches("article") ? question : undefined;
}

/**
 * Returns the button for a key on the chosen question, if that can be pressed now.
 * @param {string} key
 */
function answerFor(key) {
  const question = chosenQuestion();
  if (!question) {
    if (document.querySelector("#cards article")) notice("No question is chosen. Choose one with j or k.");
    return undefined;
  }
  // The human may have scrolled on, and be reading another question.
  if (!isInView(question)) {
    reveal(question);
    return undefined;
  }
  const target = question.querySelector(`:scope > .answers [aria-keyshortcuts="${key}"]`);
  return target instanceof HTMLElement && isArmed(target) ? target : undefined;
}

function openForTime() {
  const target = answerFor("t");
  markSeen();
  target?.click();
}

function toggleGroup() {
  const question = chosenQuestion();
  const card = question?.closest(".card");
  if (!(card instanceof HTMLElement)) return;
  card.focus({ preventScroll: true });
  const toggle = card.querySelector(".toggle");
  if (toggle instanceof HTMLElement) toggle.click();
}

/** @param {1 | -1} step */
function choose(step) {
  const stops = [...document.querySelectorAll("#cards article, #cards .gap")];
  const current = stops.findLastIndex((stop) => stop.contains(document.activeElement));
  const ahead = step === 1 ? stops.slice(current + 1) : stops.slice(0, Math.max(current, 0)).reverse();
  const questions = (current < 0 ? stops : ahead).filter((stop) => !stop.matches(".gap"));
  const next = current < 0 ? (questions.find(isInView) ?? questions[0]) : (questions[0] ?? stops[current]);
  if (!(next instanceof HTMLElement)) return;
  markSeen();
  next.focus({ preventScroll: true });
  reveal(next);
}

/** @param {Element} question */
function reveal(question) {
  const fits = question.getBoundingClientRect().height < 0.8 * window.innerHeight;
  question.scrollIntoView({ block: fits ? "nearest" : "start" });
}

/**
 * Reports whether a question's own text shows between the page's two bars.
 * @param {Element} question
 */
function isInView(question) {
  const { top, bottom } = (question.querySelector(".question") ?? question).getBoundingClientRect();
  const barHeight = 64;
  return bottom > barHeight && top < window.innerHeight - barHeight;
}
