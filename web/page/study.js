// The mode in which the user moves freely, and other moves become variations.

/** @import {Analysis} from "./analysis.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Retry} from "./retry.js" */
/** @import {Review} from "./review.js" */
/** @import {TreeNode} from "./tree.js" */
import { plyOf } from "./address.js";
import { button, byId } from "./dom.js";
import { numbered, prose, sideName } from "./format.js";
import { notify } from "./notice.js";
import { mistakesOf } from "./retry.js";
import { SIDES, branchesTo, endOf, lineFrom, siblingsOf } from "./tree.js";

export class Study {
  name = "study";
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
    this.#desk.commit(moves.reduce((from, uci) => this.#desk.extend(this.#beyond(from), uci), viewer.node));
  }

  /**
   * A finished game keeps its end. What might have followed goes into a variation that repeats the last move.
   * @param {TreeNode} node
   */
  #beyond(node) {
    const { root, heading } = this.#desk.viewer.tree;
    if (heading.result === "*" || node === root || node !== endOf(root)) return node;
    const lines = siblingsOf(node);
    const { fen, turn, move, parent } = node;
    if (!lines.some(other => other !== node && other.fen === fen)) lines.push({ fen, turn, move, parent, children: [] });
    return lines.findLast(other => other.fen === fen) ?? node;
  }

  #gameActions() {
    const { node, tree: { root } } = this.#desk.viewer;
    const last = endOf(root);
    /** @type {(style: string, text: string) => HTMLElement} */
    const review = (style, text) => button({ class: style }, () => this.#desk.enter(this.#review), text);
    if (last === root) return [button({ class: "primary" }, () => byId("play").click(), "Play against Ferz")];
    if (!last.accuracies) return [review("primary", "Review the game")];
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
    /** @type {(text: string, title: string, action: () => void) => HTMLElement} */
    const plain = (text, title, action) => button({ class: "plain", title }, action, text);
    return [
      node.criticism && !branch && plain("Retry", "Look for a move that holds", () => this.#retry.start(node)),
      branch && plain("Promote", "Move this variation up one level", () => this.#promote(branch)),
      node.parent && plain("Delete", "Delete this move and those after it", () => this.#delete(node)),
    ].filter(action => action instanceof HTMLElement);
  }

  /** @param {TreeNode} branch */
  #promote(branch) {
    this.#rearrange(`Promoted ${numbered(branch)}`, () => {
      const lines = siblingsOf(branch);
      lines.unshift(...lines.splice(lines.indexOf(branch), 1));
      return this.#desk.viewer.node;
    });
  }

  /** @param {TreeNode} node */
  #delete(node) {
    this.#rearrange(`Deleted from ${numbered(node)}`, () => {
      siblingsOf(node).splice(siblingsOf(node).indexOf(node), 1);
      return node.parent ?? node;
    });
  }

  /**
   * @param {string} deed
   * @param {() => TreeNode} change It returns the node to show.
   */
  #rearrange(deed, change) {
    const { game: { pgn }, viewer } = this.#desk;
    const [ply, last] = [plyOf(viewer.node), endOf(viewer.tree.root)];
    const node = change();
    // The result was that of the old main line.
    this.#desk.commit(node, endOf(viewer.tree.root) === last ? {} : { Result: "*" });
    notify(deed, () => this.#desk.replace(pgn, ply));
  }
}
