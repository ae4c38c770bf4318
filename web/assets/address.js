// The page's address. Its fragment holds the token, the view and that view's filters, as in
// "#token=TOKEN&view=grants&search=go". A browser never sends a fragment, and keeps it when
// a tab is reloaded or restored, so the token needs no storage.

/** @type {Set<string>} the tokens that the server has refused, which are never sent again. */
const refused = new Set();
let currentToken = "";
let parameters = new URLSearchParams();
let onNavigate = () => {};

/**
 * @param {() => void} navigated is called when the view or a filter changes.
 * @param {() => void} signedIn is called when a link brings another token.
 */
export function startAddress(navigated, signedIn) {
  onNavigate = navigated;
  read();
  // Back, or a link that is opened in this tab, changes only the fragment.
  window.addEventListener("hashchange", () => {
    const before = currentToken;
    read();
    if (currentToken !== before) signedIn();
    navigated();
  });
}

function read() {
  // A token may hold "+", which here is no space. A link may also end in just "#TOKEN".
  const fragment = location.hash.slice(1).replaceAll("+", "%2B");
  const hasKeys = /^(token|view|order|search)=/.test(fragment);
  parameters = new URLSearchParams(hasKeys ? fragment : `token=${fragment}`);
  const given = parameters.get("token") ?? "";
  parameters.delete("token");
  if (/^[!-~]+$/.test(given) && !refused.has(given)) currentToken = given;
  history.replaceState(null, "", linkTo(Object.fromEntries(parameters)));
}

/** Returns the token, or "" if there is none that may be sent. */
export function token() {
  return currentToken;
}

/**
 * Drops a token that the server has refused, from the address too.
 * @param {string} bad
 */
export function forgetToken(bad) {
  refused.add(bad);
  if (currentToken === bad) currentToken = "";
  read();
}

export function wasTokenRefused() {
  return refused.size > 0;
}

/** @param {string} name */
export function parameter(name) {
  return parameters.get(name) ?? "";
}

/**
 * Returns the address of a view with some filters. Empty values are left out.
 * @param {Record<string, string>} values
 */
export function linkTo(values) {
  const pairs = Object.entries({ token: currentToken, ...values }).filter(([, value]) => value !== "");
  return `#${pairs.map(([name, value]) => `${name}=${encodeURIComponent(value.toWellFormed())}`).join("&")}`;
}

/**
 * Goes to a view with some filters.
 * @param {Record<string, string>} values
 * @param {{replace?: boolean}} options With replace, Back does not stop at the present address.
 */
export function navigate(values, { replace = false } = {}) {
  const link = linkTo(values);
  if (link !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", link);
  parameters = new URLSearchParams(values);
  onNavigate();
}

/**
 * Changes some filters, and keeps the others.
 * @param {Record<string, string>} values
 * @param {{replace?: boolean}} [options]
 */
export function refine(values, options) {
  navigate({ ...Object.fromEntries(parameters), ...values }, options);
}
