// A message at the foot of the page.

import { button, byId, html } from "./dom.js";

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error));

export function dismiss() {
  byId("notice").hidden = true;
}

/**
 * It stays until it is closed, or the game changes.
 * @param {string} text
 * @param {() => void} [undo]
 */
export function notify(text, undo) {
  byId("notice").replaceChildren(
    html("p", {}, text),
    ...(undo ? [button({}, undo, "Undo")] : []),
    button({ class: "close", "aria-label": "Close" }, dismiss, "×"),
  );
  byId("notice").hidden = false;
}

/** @param {unknown} error */
export const complain = error => notify(messageOf(error));
