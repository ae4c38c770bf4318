// Drawing what a call asks for: its arguments, its parts, and its warnings.

/** @import { Field, Loss, Mark, Part, Question } from "../types.js" */
import { button, el } from "../dom.js";
import { count, plural, withLocalTimes } from "../format.js";

// Only a file's text is ever folded. Each press of its button shows a larger piece.
const FIRST_PIECE = { lines: 24, characters: 4000 };
const NEXT_PIECE = { lines: 2000, characters: 500_000 };

/** @type {Record<Mark, "ins" | "del" | "span">} */
const LINE_TAGS = { "+": "ins", "-": "del", " ": "span", "@": "span" };

/** @param {Question} question */
export function drawCall(question) {
  const hasFields = question.fields.length > 0;
  return el(
    "div",
    { class: "asked" },
    question.sandbox.length > 0 && drawSandbox(question.sandbox),
    question.losses.length > 0 && drawLosses(question.losses),
    hasFields ? el("div", { class: "fields" }, ...question.fields.map(drawField)) : el("p", {}, "No arguments."),
    question.parts.length > 1 && drawParts(question.parts),
    el("p", { class: "why" }, `${withLocalTimes(question.why)}.`),
  );
}

/** @param {Loss[]} losses */
function drawLosses(losses) {
  const lines = losses.map(({ verb, text }) => el("li", {}, el("strong", {}, verb), ` ${text}`));
  return el("ul", { class: "losses" }, ...lines);
}

/** @param {string[]} requests */
function drawSandbox(requests) {
  const values = requests.map((request) => el("code", {}, request));
  return el("p", { class: "sandbox" }, el("strong", {}, "Asks to leave its sandbox"), ...values);
}

/** @param {Field} field */
function drawField(field) {
  const value = field.kind === "change" ? drawChange(field) : el("pre", {}, field.text);
  return el(
    "div",
    { class: `field ${field.kind}` },
    field.kind !== "change" && el("span", { class: "name" }, field.name),
    value,
    field.escaped && el("p", { class: "escaped" }, "This holds invisible characters, which are shown as escapes."),
  );
}

/** @param {Field} field */
function drawChange(field) {
  const lines = (field.change ?? []).flatMap((run) => run.lines.map((text) => ({ mark: run.mark, text })));
  const added = lines.filter((line) => line.mark === "+").length;
  const removed = lines.filter((line) => line.mark === "-").length;
  const title = el(
    "p",
    { class: "title" },
    field.text ? el("code", {}, field.text) : el("span", { class: "name" }, field.name),
    added > 0 && el("span", { class: "added" }, `+${count(added)}`),
    removed > 0 && el("span", { class: "removed" }, `−${count(removed)}`),
  );
  const body = el("pre", { tabindex: "-1" });
  const more = button({ class: "link unfold" }, () => showPiece(NEXT_PIECE));
  let shown = 0;

  /** @param {{lines: number, characters: number}} piece */
  function showPiece(piece) {
    let characters = 0;
    for (const { mark, text } of lines.slice(shown, shown + piece.lines)) {
      characters += text.length;
      // A line is shown whole or not at all, and each press shows at least one.
      const isFirstOfPress = piece === NEXT_PIECE && characters === text.length;
      if (characters > piece.characters && !isFirstOfPress) break;
      body.append(el(LINE_TAGS[mark], { "data-mark": mark }, text));
      shown++;
    }
    const left = lines.length - shown;
    more.textContent = `Show ${plural(left, "more line")}`;
    if (left === 0 && document.activeElement === more) body.focus({ preventScroll: true });
    more.hidden = left === 0;
  }

  showPiece(FIRST_PIECE);
  return el("div", { class: "diff" }, title, lines.length > 0 && body, more);
}

/** @param {Part[]} parts */
function drawParts(parts) {
  const rows = parts.map((part) => {
    const kind = part.danger ? "danger" : part.decision;
    const label = { allow: "allowed", deny: "denied", ask: "needs you", danger: "danger" }[kind];
    return el(
      "li",
      { class: kind, title: part.rule },
      el("span", { class: "verdict" }, label),
      el("code", {}, part.text),
    );
  });
  return el("ul", { class: "parts", "aria-label": "The parts of this call" }, ...rows);
}
