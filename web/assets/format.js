// Numbers and times, as the page words them.

import { el, setText } from "./dom.js";

/** @param {number} n */
export function count(n) {
  return n.toLocaleString("en");
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function plural(n, noun) {
  return `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min`;
  if (hours < 48) return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${minutes % 60} min`;
  return `${count(Math.round(hours / 24))} days`;
}

// How far the server's clock is ahead of this device's, in milliseconds.
let clockOffset = 0;

/** @param {string} now */
export function setServerTime(now) {
  clockOffset = Date.parse(now) - Date.now();
}

/**
 * Words a time by this device's clock, with its date.
 * @param {string} time
 * @param {{withSeconds?: boolean}} options
 */
export function localTime(time, { withSeconds = false } = {}) {
  const date = new Date(time);
  return date.toLocaleString(undefined, {
    year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    second: withSeconds ? "2-digit" : undefined,
  });
}

/**
 * Rewords the ends of the rules that a text quotes.
 * @param {string} text
 */
export function withLocalTimes(text) {
  return text.replaceAll(/(?<= until )\d{4}-\d\d-\d\dT[\d:]{8}(?:Z|[+-]\d\d:\d\d)/g, (time) => localTime(time));
}

/**
 * Returns an element that says how far a time is from now, and keeps that current.
 * @param {string} time
 */
export function distance(time) {
  return liveTime(time, "distance");
}

/**
 * Returns an element that counts down to a time, and afterwards says when that was.
 * @param {string} time
 */
export function ending(time) {
  return liveTime(time, "distance ends");
}

/**
 * @param {string} time
 * @param {string} className
 */
function liveTime(time, className) {
  const element = el("time", { datetime: time, title: localTime(time), class: className });
  showDistance(element);
  return element;
}

/** @param {Element} element */
function showDistance(element) {
  const time = element.getAttribute("datetime") ?? "";
  const age = Date.now() + clockOffset - Date.parse(time);
  if (!element.matches(".ends")) setText(element, duration(age));
  else setText(element, age < 0 ? `ends in ${duration(-age)}` : `ended on ${localTime(time)}`);
}

export function refreshDistances() {
  document.querySelectorAll("time.distance").forEach(showDistance);
}

/**
 * Returns a project's short name, which for a path is its last segment.
 * @param {string} project
 */
export function projectName(project) {
  return /^(?:\/|[A-Za-z]:).*?([^/\\]+)$/.exec(project)?.[1] ?? project;
}

/**
 * Makes a sentence of one of the server's messages.
 * @param {string} message
 */
export function sentence(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}
