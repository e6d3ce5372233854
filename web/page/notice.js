// A message at the foot of the page.

import { button, byId, html } from "./dom.js";

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error));

/** The warning that the user has yet to close. */
let standing = "";

export function dismiss() {
  if (!standing) byId("notice").hidden = true;
  else if (byId("notice").firstChild?.textContent !== standing) notify(standing);
}

/**
 * It stays until it is closed, or the game changes.
 * @param {string} text
 */
export function notify(text) {
  const close = () => {
    if (text === standing) standing = "";
    dismiss();
  };
  byId("notice").replaceChildren(html("p", {}, text), button({ class: "close", "aria-label": "Close" }, close, "×"));
  byId("notice").hidden = false;
}

/** @param {unknown} error */
export const complain = error => notify(messageOf(error));

/**
 * It stays until it is closed, whatever else happens.
 * @param {string} text
 */
export function warn(text) {
  standing = text;
  notify(text);
}
