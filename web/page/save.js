// The dialog that gives out the game and the position.

/** @import {Desk} from "./desk.js" */
import { byId, find, html } from "./dom.js";
import { playerName } from "./format.js";
import { SIDES } from "./tree.js";

/** @type {(name: string, text: string) => void} */
function download(name, text) {
  // With a type for text, some browsers would add .txt to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId("save-status").textContent = `The ${field.id.toUpperCase()} is copied.`;
  } catch {
    byId("save-status").textContent = "The browser will not let the page copy. The text is selected, for you to copy.";
  }
}

/** @param {Desk} desk */
export function offerSaving(desk) {
  const [pgn, fen] = [find("pgn", HTMLTextAreaElement), find("fen", HTMLInputElement)];
  byId("save").onclick = () => {
    [pgn.value, fen.value] = [desk.game.pgn, desk.viewer.node.fen];
    byId("save-status").textContent = "";
    find("save-dialog", HTMLDialogElement).showModal();
  };
  for (const field of [pgn, fen]) {
    byId(`copy-${field.id}`).onclick = () => copy(field);
    byId(`download-${field.id}`).onclick = () => {
      const players = SIDES.map(side => playerName(desk.viewer.tree.heading, side)).join(" ");
      download(`${players.replace(/[^\p{Letter}\d]+/gu, "-").slice(0, 80)}.${field.id}`, field.value);
    };
  }
}
