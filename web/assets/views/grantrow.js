// One grant in the list. A row that is revoked stays in its place and says so, so that the
// next one does not slide under the pointer.

/** @import { Grant } from "../types.js" */
import { linkTo } from "../address.js";
import { button, el, folded } from "../dom.js";
import { distance, ending, plural } from "../format.js";

export class GrantRow {
  isRevoked = false;
  #box;
  #revoke;
  #use = el("span", {});
  #shownUse = "";

  /**
   * @param {Grant} grant
   * @param {(isSelected: boolean) => void} onSelect
   * @param {() => void} onRevoke
   */
  constructor(grant, onSelect, onRevoke) {
    this.grant = grant;
    this.#box = el("input", { type: "checkbox", "aria-label": `Select: ${grant.rule}` });
    this.#box.addEventListener("change", () => onSelect(this.#box.checked));
    const revoke = () => {
      if (!this.isRevoked) onRevoke();
    };
    this.#revoke = button({ class: "revoke writes", "aria-label": `Revoke: ${grant.rule}` }, revoke, "Revoke");
    const when = grant.added ? [" ", distance(grant.added), " ago"] : [];
    const details = el(
      "p",
      { class: "details" },
      el("span", { class: "project", title: grant.project }, grant.project_name || "every project"),
      this.#use,
      grant.expires && ending(grant.expires),
      (grant.added || grant.by) && el("span", {}, "granted", ...when, grant.by && ` by ${grant.by}`),
      grant.agent && el("span", {}, `asked for by ${grant.agent}`),
      el("code", {}, grant.id),
    );
    // The description starts with the decision, which has a column of its own.
    const description = folded("p", grant.rule.slice(grant.decision.length + 1));
    this.element = el(
      "li",
      { "data-id": grant.id },
      el("label", { class: "select" }, this.#box),
      el("span", { class: `verdict ${grant.decision}` }, grant.decision),
      el("div", {}, description, grant.note && el("div", { class: "note" }, folded("p", grant.note)), details),
      this.#revoke,
    );
  }

  /**
   * @param {Grant} grant
   * @param {boolean} isCounted says that the server knows how grants are used.
   */
  showUse({ id, uses, last_used }, isCounted) {
    const use = `${uses} ${last_used} ${isCounted}`;
    if (use === this.#shownUse) return;
    this.#shownUse = use;
    this.#use.hidden = !isCounted;
    if (!last_used) {
      this.#use.replaceChildren("no use recorded");
      return;
    }
    const link = this.#use.querySelector("a") ?? el("a", {});
    link.href = linkTo({ view: "decisions", grant: id });
    link.replaceChildren(`decided ${plural(uses, "call")}, the last `, distance(last_used), " ago");
    if (!link.isConnected) this.#use.replaceChildren(link);
  }

  /** @param {boolean} isSelected */
  showSelected(isSelected) {
    this.#box.checked = isSelected;
  }

  markRevoked() {
    this.isRevoked = true;
    this.element.classList.add("revoked");
    this.#box.disabled = true;
    this.#revoke.textContent = "Revoked";
    this.#revoke.ariaLabel = `Revoked: ${this.grant.rule}`;
    this.#revoke.ariaDisabled = "true";
  }
}
