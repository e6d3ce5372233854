// The mode in which the user moves freely, and other moves become variations.

/** @import {Analysis} from "./analysis.js" */
/** @import {Retry} from "./retry.js" */
/** @import {Review} from "./review.js" */
/** @import {Game} from "./shelf.js" */
/** @import {TreeNode} from "./tree.js" */
import { plyOf } from "./address.js";
import { Desk } from "./desk.js";
import { button, byId } from "./dom.js";
import { numbered, prose, sideName } from "./format.js";
import { mistakesOf } from "./retry.js";
import { SIDES, accuraciesOf, betterThan, branchesTo, endOf, lineFrom, siblingsOf } from "./tree.js";

/** @typedef {{deed: string, game: Game, before: string, after: string, ply: string}} Change With the PGN on both sides. */

export class Study {
  name = "study";
  /** Each can be undone while its game is as it left it. @type {Change[]} */
  #changes = [];
  #desk;
  #analysis;
  #review;
  #retry;

  /**
   * @param {Desk} desk
   * @param {Analysis} analysis
   * @param {Review} review
   * @param {Retry} retry
   */
  constructor(desk, analysis, review, retry) {
    this.#desk = desk;
    this.#analysis = analysis;
    this.#review = review;
    this.#retry = retry;
    analysis.onChoose = moves => this.#play(moves);
  }

  allowsMove() {
    return true;
  }

  /** @param {string} uci */
  move(uci) {
    this.#play([uci]);
  }

  show() {
    this.#analysis.show();
    byId("commentary").classList.toggle("telling", this.#hasMuchToTell());
    byId("actions").replaceChildren(...this.#gameActions(), ...this.#moveActions());
  }

  leave() {
    this.#analysis.stop();
  }

  /** Of a whole game, and not of each move, so that a phone's panels do not keep changing places. */
  #hasMuchToTell() {
    const { node, tree: { root, ending } } = this.#desk.viewer;
    return lineFrom(root).some(step => step.accuracies || prose(step.words)) || (ending !== null && node === endOf(root));
  }

  /** @param {string[]} moves */
  #play(moves) {
    const { viewer } = this.#desk;
    const known = moves.length === 1 && viewer.node.children.find(child => child.move?.uci === moves[0]);
    if (known) return viewer.go(known);
    const { root, heading, chess960 } = viewer.tree;
    // A game that ended before its first move has no move for a variation to repeat.
    if (heading.result !== "*" && root.children.length === 0) this.#desk.open(Desk.blank(root.fen, chess960));
    this.#desk.commit(moves.reduce((from, uci) => this.#desk.extend(this.#beyond(from), uci), viewer.node));
  }

  /**
   * A finished game keeps its end. What might have followed goes into a variation that repeats the last move.
   * @param {TreeNode} node
   */
  #beyond(node) {
    const { root, heading } = this.#desk.viewer.tree;
    if (heading.result === "*" || node !== endOf(root)) return node;
    const lines = siblingsOf(node);
    const { fen, turn, move, parent } = node;
    if (!lines.some(other => other !== node && other.fen === fen)) lines.push({ fen, turn, move, parent, children: [] });
    return lines.findLast(other => other.fen === fen) ?? node;
  }

  #gameActions() {
    const { node, tree: { root } } = this.#desk.viewer;
    /** @type {(style: string, text: string) => HTMLElement} */
    const review = (style, text) => button({ class: style }, () => this.#desk.enter(this.#review), text);
    if (root.children.length === 0) return [button({ class: "primary" }, () => byId("play").click(), "Play against Ferz")];
    if (!accuraciesOf(root)) return [review("primary", "Review the game")];
    if (node !== root) return [];
    const retries = SIDES.flatMap(side => {
      const [first, ...rest] = mistakesOf(root, side);
      const text = `Retry ${sideName(side)}’s ${rest.length > 0 ? `${rest.length + 1} mistakes` : "mistake"}`;
      return first ? [button({ class: "primary" }, () => this.#retry.start(first), text)] : [];
    });
    return [...retries, review("plain", "Review again")];
  }

  #moveActions() {
    const { node } = this.#desk.viewer;
    const branch = branchesTo(node).at(-1);
    const change = this.#changes.findLast(({ game, after }) => game === this.#desk.game && after === game.pgn);
    /** @type {(text: string, title: string, action: () => void) => HTMLElement} */
    const plain = (text, title, action) => button({ class: "plain", title }, action, text);
    return [
      node.criticism && !branch && plain("Retry", "Look for a move that holds", () => this.#retry.start(node)),
      branch && plain("Promote", "Move this variation up one level", () => this.#promote(branch)),
      node.parent && plain("Delete", "Delete this move and those after it", () => this.#delete(node)),
      change && plain("Undo", `Undo ${change.deed}`, () => this.#undo(change)),
    ].filter(action => action instanceof HTMLElement);
  }

  /** @param {TreeNode} branch */
  #promote(branch) {
    this.#rearrange(`the promotion of ${numbered(branch)}`, () => {
      const lines = siblingsOf(branch);
      lines.unshift(...lines.splice(lines.indexOf(branch), 1));
      return this.#desk.viewer.node;
    });
  }

  /** @param {TreeNode} node */
  #delete(node) {
    this.#rearrange(`the deletion from ${numbered(node)}`, () => {
      // The review's better line would otherwise become the game.
      const [parent, better] = [node.parent ?? node, betterThan(node)];
      parent.children = parent.children.filter(child => child !== node && child !== better);
      return parent;
    });
  }

  /**
   * @param {string} deed
   * @param {() => TreeNode} change It returns the node to show.
   */
  #rearrange(deed, change) {
    const { game, viewer } = this.#desk;
    const [before, ply, last] = [game.pgn, plyOf(viewer.node), endOf(viewer.tree.root)];
    const node = change();
    // The result was that of the old main line.
    this.#desk.commit(node, endOf(viewer.tree.root) === last ? {} : { Result: "*" });
    this.#changes.push({ deed, game, before, after: game.pgn, ply });
    this.show();
  }

  /** @param {Change} change */
  #undo(change) {
    this.#changes.splice(this.#changes.indexOf(change), 1);
    this.#desk.replace(change.before, change.ply);
  }
}
