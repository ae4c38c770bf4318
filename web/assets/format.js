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
 * Returns an element that says how far a time is from now, and keeps that current.
 * @param {string} time
 */
export function distance(time) {
  const element = el("time", { datetime: time, title: new Date(time).toLocaleString(), class: "distance" });
  showDistance(element);
  return element;
}

/** @param {Element} element */
function showDistance(element) {
  const time = Date.parse(element.getAttribute("datetime") ?? "");
  setText(element, duration(Math.abs(Date.now() + clockOffset - time)));
}

export function refreshDistances() {
  document.querySelectorAll("time.distance").forEach(showDistance);
}
