// The three views. The address says which is open.

import { navigate, parameter } from "./address.js";
import { byId } from "./dom.js";

/** @typedef {"waiting" | "grants" | "decisions"} View */

/** @type {View[]} */
export const VIEWS = ["waiting", "grants", "decisions"];

/** @type {View | undefined} */
let shown;

/** @returns {View} */
export function currentView() {
  return VIEWS.find((view) => view === parameter("view")) ?? "waiting";
}

/** @param {View} view */
export function openView(view) {
  if (view !== currentView()) navigate({ view: view === "waiting" ? "" : view });
  byId(`tab-${view}`, HTMLElement).focus();
}

/** Shows the view that the address names. */
export function showView() {
  const current = currentView();
  if (current === shown) return;
  for (const view of VIEWS) {
    const tab = byId(`tab-${view}`, HTMLElement);
    tab.ariaSelected = String(view === current);
    tab.tabIndex = view === current ? 0 : -1;
    byId(view, HTMLElement).hidden = view !== current;
  }
  if (shown) {
    window.scrollTo(0, 0);
    byId(`tab-${current}`, HTMLElement).focus();
  }
  shown = current;
}

export function startTabs() {
  VIEWS.forEach((view, i) => {
    const tab = byId(`tab-${view}`, HTMLElement);
    tab.addEventListener("click", () => openView(view));
    tab.addEventListener("keydown", (event) => {
      if (event.key === "ArrowRight") openView(VIEWS.at((i + 1) % VIEWS.length) ?? view);
      if (event.key === "ArrowLeft") openView(VIEWS.at(i - 1) ?? view);
    });
  });
}
