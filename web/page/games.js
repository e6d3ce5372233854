// The list of the user's games, from which they can also be removed.

/** @import {Entry} from "./picker.js" */
import { Desk } from "./desk.js";
import { button, byId } from "./dom.js";
import { pairing } from "./format.js";
import { Picker } from "./picker.js";

/**
 * Returns a function that shows the list, with a search if it is given one.
 * @param {Desk} desk
 */
export function offerGames(desk) {
  const picker = new Picker(game => desk.follow({ game, ply: "0" }));
  /** @param {string} [query] */
  const show = query => picker.open(desk.shelf.list(), desk.game.id, query);

  /** @type {(entries: Entry[], what: string) => void} */
  function remove(entries, what) {
    if (entries.length === 0 || !confirm(`Remove ${what} from this browser?`)) return;
    const ids = entries.map(({ id }) => id);
    if (ids.includes(desk.game.id)) desk.open(Desk.blank());
    desk.shelf.remove(ids);
    show(picker.query);
  }

  picker.controls = entry => {
    const attributes = { class: "remove", title: "Remove", "aria-label": "Remove" };
    return [button(attributes, () => remove([entry], pairing(entry.label)), "×")];
  };
  const removeFound = () => remove(picker.found, `all the listed games (${picker.found.length})`);
  byId("games").after(button({ class: "plain" }, removeFound, "Remove the listed games"));
  byId("list-games").onclick = () => show();
  return show;
}
