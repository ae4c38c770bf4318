// The three views. The address does not say which is open, because its fragment holds the token.

import { byId } from "./dom.js";

/** @typedef {"waiting" | "grants" | "decisions"} View */

/** @type {View[]} */
export const VIEWS = ["waiting", "grants", "decisions"];

/** @type {View} */
let current = "waiting";
let onOpen = () => {};

export function currentView() {
  return current;
}

/** @param {View} view */
export function openView(view) {
  if (view !== current) window.scrollTo(0, 0);
  current = view;
  for (const other of VIEWS) {
    const tab = byId(`tab-${other}`, HTMLElement);
    tab.ariaSelected = String(other === view);
    tab.tabIndex = other === view ? 0 : -1;
    byId(other, HTMLElement).hidden = other !== view;
  }
  byId(`tab-${view}`, HTMLElement).focus();
  onOpen();
}

/** @param {() => void} listener is called whenever a view is opened. */
export function startTabs(listener) {
  onOpen = listener;
  VIEWS.forEach((view, i) => {
    const tab = byId(`tab-${view}`, HTMLElement);
    tab.addEventListener("click", () => openView(view));
    tab.addEventListener("keydown", (event) => {
      if (event.key === "ArrowRight") openView(VIEWS.at((i + 1) % VIEWS.length) ?? view);
      if (event.key === "ArrowLeft") openView(VIEWS.at(i - 1) ?? view);
    });
  });
}
