// The fields in which one rule is edited. They check nothing, since the server does.

/** @import { Question, Rule } from "../types.js" */
import { el } from "../dom.js";

const EFFECTS = { "": "Anything, with any tool", read: "Reading", edit: "Editing", run: "Running" };

/**
 * Returns the fields of a rule, which change it in place.
 * @param {Rule} rule
 * @param {Question} question
 */
export function drawRuleFields(rule, question) {
  /**
   * @param {string} label
   * @param {"tool" | "under" | "name" | "host" | "note"} key
   * @param {string} hint
   */
  const keyField = (label, key, hint) =>
    textField(label, rule[key] ?? "", hint, (text) => {
      rule[key] = text.trim() || undefined;
    });
  const hasCommand = rule.command !== undefined;
  const isOnFiles = !hasCommand && rule.host === undefined && !rule.exact;
  const isInProject = checkField(`Only in ${question.project_name}`, rule.project !== undefined, (isOn) => {
    rule.project = isOn ? project : undefined;
  });
  const project = rule.project;
  return el(
    "div",
    { class: "rule-fields" },
    hasCommand && commandField(rule),
    rule.host !== undefined && keyField("Host", "host", "example.org or *.example.org"),
    ...Object.keys(rule.where ?? {}).map((key) => valueField(rule, key)),
    (hasCommand || isOnFiles) &&
      keyField(`${hasCommand ? "Folder" : "Path"} (“.” is the project)`, "under", "anywhere"),
    isOnFiles && keyField("Files named", "name", "such as *.md"),
    isOnFiles && rule.does !== undefined && effectField(rule),
    rule.tool !== "*" && keyField("Tool", "tool", "a name, or its start and *"),
    keyField("Note", "note", "for you and the agent"),
    el("div", { class: "switches" }, hasCommand && exactField(rule), project !== undefined && isInProject),
  );
}

/** @param {Rule} rule */
function commandField(rule) {
  const line = [rule.command ?? "", ...(rule.args ?? [])].map(quote).join(" ");
  const field = textField("Command", line, "such as go test", (text) => {
    const [command, ...args] = splitWords(text);
    rule.command = command ?? ""; // The server refuses an empty one. Without the key, the rule would cover any command.
    rule.args = args.length > 0 ? args : undefined;
  });
  field.classList.add("wide");
  return field;
}

/** @param {Rule} rule */
function exactField(rule) {
  return checkField("With no further arguments", rule.exact === true, (isOn) => {
    rule.exact = isOn || undefined;
  });
}

/**
 * @param {Rule} rule
 * @param {string} key
 */
function valueField(rule, key) {
  const shownKey = quote(key).replaceAll(/[^ -~]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
  return textField(`Where ${shownKey} is`, rule.where?.[key] ?? "", "* stands for any text", (text) => {
    rule.where = { ...rule.where, [key]: text };
  });
}

/** @param {Rule} rule */
function effectField(rule) {
  const options = Object.entries(EFFECTS).map(([value, label]) => el("option", { value }, label));
  const select = el("select", {}, ...options);
  select.value = rule.does ?? "";
  select.addEventListener("input", () => {
    rule.does = select.value || undefined;
  });
  return el("label", {}, el("span", {}, "For"), select);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} placeholder
 * @param {(text: string) => void} onInput
 */
export function textField(label, value, placeholder, onInput) {
  const input = el("input", { placeholder, spellcheck: "false", autocapitalize: "off" });
  input.value = value;
  input.addEventListener("input", () => onInput(input.value));
  return el("label", {}, el("span", {}, label), input);
}

/**
 * @param {string} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} onInput
 */
function checkField(label, isOn, onInput) {
  const input = el("input", { type: "checkbox" });
  input.checked = isOn;
  input.addEventListener("input", () => onInput(input.checked));
  return el("label", { class: "check" }, input, label);
}

/** @param {string} word */
function quote(word) {
  return /^[^\s"']+$/.test(word) ? word : JSON.stringify(word);
}

/**
 * Splits a line at its spaces. A word in quotes may hold spaces, and in double quotes, JSON's escapes.
 * @param {string} line
 * @returns {string[]}
 */
function splitWords(line) {
  return (line.match(/"(?:[^"\\]|\\.)*"|'[^']*'|\S+/g) ?? []).map((word) => {
    if (/^'.*'$/.test(word)) return word.slice(1, -1);
    try {
      return word.startsWith('"') ? JSON.parse(word) : word;
    } catch {
      return word; // The sentence then shows the quote as a part of the word.
    }
  });
}
