// The dialog that starts a game against Ferz.

/** @import {Game} from "./shelf.js" */
import { Desk } from "./desk.js";
import { byId, find } from "./dom.js";
import { sideName } from "./format.js";
import * as rules from "./rules.js";
import { newId } from "./shelf.js";
import { SIDES, opponent } from "./tree.js";

/** @param {string} id */
const chosen = id => find(id, HTMLSelectElement).value;

/** @param {number} count */
const anyBelow = count => Math.floor(Math.random() * count);

/** As PGN writes a date, in the user's own time zone. */
function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map(part => `${part}`.padStart(2, "0")).join(".");
}

/** @type {(desk: Desk) => [fen: string, isChess960: boolean]} */
function startingPoint({ viewer }) {
  if (chosen("start") === "board") return [viewer.node.fen, viewer.tree.chess960];
  const isChess960 = chosen("start") === "chess960";
  return [rules.startingArray(isChess960 ? anyBelow(960) : rules.STANDARD_ARRAY), isChess960];
}

/** @type {(desk: Desk) => Game} */
function newGame(desk) {
  const side = SIDES.find(side => side === chosen("colour")) ?? SIDES[anyBelow(2)];
  const [elo, timeControl] = [chosen("strength"), chosen("time-control")];
  const pgn = rules.newGame(...startingPoint(desk), {
    Event: "Casual game",
    Date: today(),
    [sideName(side)]: "You",
    [sideName(opponent(side))]: elo ? `Ferz at ${elo}` : "Ferz",
    ...(elo && { [`${sideName(opponent(side))}Elo`]: elo }),
    TimeControl: timeControl || "-",
  });
  const [time, increment] = timeControl.split("+").map(seconds => 1000 * Number(seconds));
  const terms = { elo, clock: timeControl ? { white: time, black: time, increment } : undefined };
  const label = rules.readTree(pgn).heading;
  // The position on the board may be one in which the game is over.
  return { id: newId(), label, pgn, added: Date.now(), side, terms: label.result === "*" ? terms : undefined };
}

/** @param {Desk} desk */
export function offerNewGame(desk) {
  byId("play").onclick = () => {
    // Someone who has just set up a position most likely wants to play from it.
    const { root } = desk.viewer.tree;
    const isSetUp = root.children.length === 0 && root.fen !== rules.readTree(Desk.blank().pgn).root.fen;
    const start = find("start", HTMLSelectElement);
    if (isSetUp || start.value === "board") start.value = isSetUp ? "board" : "standard";
    find("play-dialog", HTMLDialogElement).showModal();
  };
  byId("play-form").onsubmit = () => {
    const game = newGame(desk);
    desk.shelf.save([game]);
    desk.open(game);
  };
}
