// The keyboard. An answer's key acts only on the question that holds the focus.

import { byId } from "./dom.js";
import { currentView, openView, VIEWS } from "./tabs.js";

const help = byId("keys", HTMLDialogElement);

export function startKeys() {
  document.addEventListener("keydown", onKey);
  byId("show-keys", HTMLElement).addEventListener("click", () => help.showModal());
  byId("close-keys", HTMLElement).addEventListener("click", () => help.close());
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = actionOf(event);
  if (!act) return;
  event.preventDefault();
  act();
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf({ key, repeat }) {
  const view = VIEWS[Number(key) - 1];
  if (view) return () => openView(view);
  if (key === "?") return () => help.showModal();
  if (key === "/") return searchGrants;
  if (currentView() !== "waiting") return undefined;
  if (key === "j") return () => choose(1);
  if (key === "k") return () => choose(-1);
  // A key that is held down must not answer one question after another.
  if (/^[a-z]$/.test(key) && !repeat) return () => press(key);
  return undefined;
}

function searchGrants() {
  openView("grants");
  byId("search", HTMLInputElement).focus();
}

/** @param {1 | -1} step */
function choose(step) {
  const stops = [...document.querySelectorAll("#cards article, #cards .gap")];
  const current = stops.findLastIndex((stop) => stop.contains(document.activeElement));
  const ahead = step === 1 ? stops.slice(current + 1) : stops.slice(0, Math.max(current, 0)).reverse();
  const questions = (current < 0 ? stops : ahead).filter((stop) => !stop.matches(".gap"));
  const next = current < 0 ? (questions.find(isInView) ?? questions[0]) : questions[0];
  if (!(next instanceof HTMLElement)) return;
  next.focus({ preventScroll: true });
  reveal(next);
}

/** @param {string} key */
function press(key) {
  const question = document.activeElement?.closest("article, .gap");
  if (!question) return;
  const own = `:scope > :not(.calls) [aria-keyshortcuts="${key}"]`;
  const target = (key === "o" ? question.closest(".card") : question)?.querySelector(own);
  if (!(target instanceof HTMLElement)) return;
  // The human may have scrolled on, and be reading another question.
  if (!isInView(question)) {
    reveal(question);
    return;
  }
  if (key === "o") target.closest("article")?.focus({ preventScroll: true });
  target.click();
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
