// The game on the board, and the mode that says what a move on it means. The game's PGN is the truth:
// every change to the tree is written there and read back.

/** @import {Tags} from "./rules.js" */
/** @import {Game, Shelf} from "./shelf.js" */
/** @import {TreeNode} from "./tree.js" */
import { plyOf } from "./address.js";
import { dismiss, notify } from "./notice.js";
import { Pointer } from "./pointer.js";
import * as rules from "./rules.js";
import { newId } from "./shelf.js";
import { Viewer } from "./viewer.js";

/**
 * @typedef {object} Mode
 * @property {string} name The parts of the page whose data-in has it are shown.
 * @property {() => void} [enter]
 * @property {() => void} [show] Called whenever the board has moved.
 * @property {() => boolean} [allowsMove]
 * @property {(uci: string) => void} [move]
 * @property {() => void} [leave]
 */

/** The id of a fresh board, which is not kept until it has a move. */
const BLANK = "new";

export class Desk {
  game = Desk.blank();
  viewer = new Viewer();
  /** @type {Mode} */
  mode = { name: "loading" };
  /** Those that a game opens in. */
  modes = { study: this.mode, match: this.mode };
  #pointer = new Pointer(this.viewer.board, uci => this.mode.move?.(uci));

  /** @returns {Game} */
  static blank(fen = rules.startingArray(rules.STANDARD_ARRAY), isChess960 = false) {
    const pgn = rules.newGame(fen, isChess960, { Event: "Analysis" });
    return { id: BLANK, label: {}, pgn, added: Date.now() };
  }

  /** @param {Shelf} shelf */
  constructor(shelf) {
    this.shelf = shelf;
    this.viewer.onMove = () => this.refresh();
  }

  /** @param {{game: string | null, ply: string}} address One without a game leads to the end of the latest. */
  follow({ game: id, ply }) {
    if (id === null) return this.open(this.shelf.latest() ?? Desk.blank(), "Infinity");
    const game = id === BLANK ? Desk.blank() : this.shelf.games.get(id);
    if (game?.pgn) return this.open(game, ply);
    this.open(Desk.blank());
    notify("The address names a game that this browser does not have. Games are shared as PGN.");
  }

  /** @type {(game: Game, ply?: string) => void} */
  open(game, ply = "0") {
    const tree = rules.readTree(game.pgn);
    // The old mode must not hear of the new game.
    this.mode.leave?.();
    this.mode = { name: this.mode.name };
    if (game.id !== this.game.id) this.viewer.board.face(game.side ?? "white");
    this.game = game;
    this.viewer.open(game.id, tree, ply);
    this.enter(game.terms ? this.modes.match : this.modes.study);
  }

  /** @param {Mode} mode */
  enter(mode) {
    dismiss();
    this.mode.leave?.();
    this.mode = mode;
    document.body.dataset.mode = mode.name;
    mode.enter?.();
    this.viewer.redraw();
  }

  refresh() {
    this.#pointer.offer(this.mode.allowsMove?.() ? rules.gestures(this.viewer.node.fen) : []);
    this.mode.show?.();
  }

  /**
   * The node after a move, which is added to the tree if it is new. `commit` then keeps it.
   * @type {(node: TreeNode, uci: string) => TreeNode}
   */
  extend(node, uci) {
    const known = node.children.find(child => child.move?.uci === uci);
    if (known) return known;
    const child = { ...rules.steps(node.fen, [uci])[0], parent: node, children: [] };
    node.children.push(child);
    return child;
  }

  /**
   * Keeps the tree as it now is, and goes to one of its nodes. A tree that the library refuses is put back.
   * @type {(node: TreeNode, tags?: Tags) => void}
   */
  commit(node, tags = {}) {
    try {
      this.replace(rules.rewrite(this.game.pgn, this.viewer.tree.root, tags), plyOf(node));
    } catch (error) {
      this.viewer.open(this.game.id, rules.readTree(this.game.pgn), plyOf(this.viewer.node));
      throw error;
    }
  }

  /** @type {(pgn: string, ply: string) => void} */
  replace(pgn, ply) {
    const [game, tree] = [this.game, rules.readTree(pgn)];
    dismiss();
    if (pgn !== game.pgn || game.terms) {
      if (game.id === BLANK) game.id = newId();
      Object.assign(game, { pgn, label: { ...game.label, ...tree.heading } });
      if (tree.heading.result !== "*") delete game.terms;
      this.shelf.save([game]);
    }
    this.viewer.open(game.id, tree, ply);
  }
}
