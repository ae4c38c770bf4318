// The controls that filter a view. The address holds their values, so a reload and Back keep them.

import { parameter, refine } from "../address.js";
import { byId, el, showRows } from "../dom.js";
import { projectName } from "../format.js";
import { currentView } from "../tabs.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * Makes each control set the parameter that it is named after.
 * @param {Control[]} controls
 * @param {Record<string, string>} reset are the parameters that any change sets, such as that of the page.
 */
export function startFilters(controls, reset) {
  for (const control of controls) {
    const isSearch = control.type === "search";
    control.addEventListener(isSearch ? "input" : "change", () => {
      // Back leaves a search, and does not take it apart letter by letter.
      const replace = isSearch && parameter(control.name) !== "";
      refine({ ...reset, [control.name]: control.value }, { replace });
    });
    control.addEventListener("keydown", (event) => {
      // In a search that is not empty, Esc empties it.
      const leaves = event instanceof KeyboardEvent && event.key === "Escape" && !(isSearch && control.value !== "");
      if (leaves) byId(`tab-${currentView()}`, HTMLElement).focus();
    });
  }
}

/**
 * Gives the controls the values in the address.
 * @param {Control[]} controls
 */
export function showFilters(controls) {
  for (const control of controls) {
    const value = parameter(control.name);
    const isOffered = !(control instanceof HTMLSelectElement) || [...control.options].some((o) => o.value === value);
    if (!isOffered) control.append(el("option", { value }, value));
    if (control.value !== value) control.value = value;
  }
}

/**
 * Sets the options of a list. What the address has chosen stays on offer.
 * @param {HTMLSelectElement} select
 * @param {[string, string][]} options are pairs of a value and its label.
 */
export function showOptions(select, options) {
  const chosen = parameter(select.name);
  const labels = new Map(options);
  if (!labels.has(chosen)) labels.set(chosen, projectName(chosen));
  showRows(select, [...labels], String, ([value, label]) => el("option", { value }, label));
  select.value = chosen;
}

/**
 * Labels projects by their short names, or in full where two have the same.
 * @param {Iterable<string>} projects
 * @returns {[string, string][]}
 */
export function projectOptions(projects) {
  const byName = Map.groupBy(projects, projectName);
  /** @type {[string, string][]} */
  const options = [];
  for (const [name, same] of byName) {
    for (const project of same) options.push([project, same.length > 1 ? project : name]);
  }
  return options.sort((a, b) => a[1].localeCompare(b[1]));
}
