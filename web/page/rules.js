// The library's rules and notation, with types. Each function throws the library's message for bad input.

/** @import {Label} from "./picker.js" */
/** @import {Side, Step, Tree, TreeNode, Value} from "./tree.js" */
import * as ferz from "./bindings.js";
import { grow, lineFrom, pathTo, variationsOn } from "./tree.js";

/** @typedef {[fen: string, moves: string[]]} Place A start, and the UCI moves from it. */
/** @typedef {{from: string, to: string, promotion?: string, uci: string}} Gesture */
/** @typedef {{result: string, reason: string, uci?: string}} Ruling */
/** @typedef {{label: Label, pgn?: string, garbled: boolean}} Reading */
/** @typedef {Record<string, string>} Tags */

export { readFen, readMove, startingArray } from "./bindings.js";

export const STANDARD_ARRAY = 518;

/** @type {(node: TreeNode) => Place} */
export function placeOf(node) {
  const path = pathTo(node);
  return [(path[0]?.parent ?? node).fen, path.map(step => step.move?.uci ?? "")];
}

/** @type {(pgn: string) => Tree} */
export const readTree = pgn => grow(JSON.parse(ferz.sheet(pgn)));

/** @type {(fen: string, isChess960: boolean, tags: Tags) => string} */
export const newGame = (fen, isChess960, tags) => ferz.newGame(fen, isChess960, JSON.stringify(tags));

/** @type {(fen: string) => Gesture[]} */
export const gestures = fen => JSON.parse(ferz.gestures(fen));

/** @type {(fen: string, moves: string[]) => Step[]} */
export const steps = (fen, moves) => JSON.parse(ferz.steps(fen, moves));

/** @type {(fen: string, isMate: boolean, amount: number) => Value} */
export const value = (fen, isMate, amount) => JSON.parse(ferz.value(fen, isMate, amount));

/** @type {(node: TreeNode) => string} */
export const positionCommand = node => ferz.positionCommand(...placeOf(node));

/** @type {(node: TreeNode, loser: Side, isOnTime: boolean) => Ruling} */
export const forfeit = (node, loser, isOnTime) => JSON.parse(ferz.forfeit(...placeOf(node), loser === "white", isOnTime));

/** @type {(node: TreeNode) => Ruling | null} */
export const claim = node => JSON.parse(ferz.claim(...placeOf(node)) ?? "null");

/**
 * `pgn` with the moves of a tree, and with some tags changed.
 * @type {(pgn: string, root: TreeNode, tags: Tags) => string}
 */
export function rewrite(pgn, root, tags) {
  const [firsts, lines] = [[root], /** @type {object[]} */ ([])];
  // The loop goes on to the variations that it finds.
  for (const first of firsts) {
    const moves = lineFrom(first).filter(node => node.move).map(node => {
      const variations = variationsOn(node).map(other => firsts.push(other) - 1);
      // A promoted variation no longer has a place before its first move.
      const comments = [...(node === first ? [] : (node.preface ?? [])), ...(node.comments ?? [])];
      return { uci: node.move?.uci, glyphs: node.glyphs ?? [], comments, variations };
    });
    lines.push({ preface: (first === root ? root.comments : first.preface) ?? [], moves });
  }
  return ferz.rewrite(pgn, JSON.stringify(lines), JSON.stringify(tags));
}

/**
 * @param {Uint8Array} bytes
 * @param {string} encoding
 * @param {string} letters
 * @returns {Generator<Reading>}
 */
export function* readGames(bytes, encoding, letters) {
  const reader = new ferz.Reader(bytes, encoding, letters);
  try {
    for (let reading; (reading = reader.read()); ) yield JSON.parse(reading);
  } finally {
    reader.free();
  }
}
