// The mode in which the user looks for a better move than each of one side's mistakes. The game is not changed.

/** @import {Desk} from "./desk.js" */
/** @import {Reviewer} from "./reviewer.js" */
/** @import {Side, Step, TreeNode, Value} from "./tree.js" */
import { byId, find } from "./dom.js";
import { numbered, score, sideName } from "./format.js";
import * as rules from "./rules.js";
import { betterThan, lineFrom } from "./tree.js";

/** @type {(root: TreeNode, side?: Side) => TreeNode[]} */
export const mistakesOf = (root, side) => lineFrom(root).filter(node => node.criticism && node.move?.side === side);

export class Retry {
  name = "retry";
  /** @type {TreeNode[]} */
  #mistakes = [];
  #index = 0;
  /** The new move, while it is on the board. @type {Step & {value?: Value} | undefined} */
  #attempt;
  #desk;
  #reviewer;

  /**
   * @param {Desk} desk
   * @param {Reviewer} reviewer
   */
  constructor(desk, reviewer) {
    this.#desk = desk;
    this.#reviewer = reviewer;
    byId("next-exercise").onclick = () => this.#set(this.#index + 1);
    byId("solution").onclick = () => this.#solve();
    byId("stop-retry").onclick = () => this.#stop();
  }

  get #mistake() {
    return this.#mistakes[this.#index];
  }

  /** The position in which the mistake was made. */
  get #before() {
    return this.#mistake.parent ?? this.#mistake;
  }

  /** @param {TreeNode} first */
  start(first) {
    const { viewer } = this.#desk;
    this.#mistakes = mistakesOf(viewer.tree.root, first.move?.side);
    this.#index = this.#mistakes.indexOf(first);
    viewer.isLocked = true;
    viewer.board.face(this.#before.turn);
    this.#desk.enter(this);
    this.#set(this.#index);
  }

  allowsMove() {
    return !this.#attempt;
  }

  /** @param {string} uci */
  async move(uci) {
    const [step] = rules.steps(this.#before.fen, [uci]);
    const name = numbered(step);
    if (uci === this.#mistake.move?.uci) return this.#say(`${name} is the move of the game. Try another.`, "mistake");
    const isBest = step.move?.san === this.#mistake.criticism?.best;
    if (isBest) return this.#say(`${name} holds: it is the best move.`, "good", step);

    this.#say(`Checking ${name}…`, "", step);
    const [fen, moves] = rules.placeOf(this.#before);
    const { value, mark } = await this.#reviewer.judge([fen, [...moves, uci]]);
    if (!mark) return this.#say(`${name} holds (${score(value)}).`, "good", { ...step, value });
    this.#say(`${name} is ${mark === "inaccuracy" ? "an" : "a"} ${mark} (${score(value)}). Try another move.`, mark);
  }

  show() {
    const { board } = this.#desk.viewer;
    const squares = this.#mistake.move?.squares ?? [];
    if (this.#attempt) board.show(this.#attempt);
    board.showArrows(this.#attempt || squares.length === 0 ? [] : [{ squares, style: "played" }]);
    board.showValue(this.#attempt?.value ?? this.#before.value);
  }

  leave() {
    this.#reviewer.cancel();
    this.#desk.viewer.isLocked = false;
  }

  /** @param {number} index */
  #set(index) {
    if (index === this.#mistakes.length) return this.#stop();
    this.#reviewer.cancel();
    this.#index = index;
    this.#desk.viewer.node = this.#before;
    byId("exercise").textContent = `Mistake ${index + 1} of ${this.#mistakes.length}`;
    byId("next-exercise").textContent = index + 1 === this.#mistakes.length ? "Finish" : "Next";
    this.#say(`${numbered(this.#mistake)} was played. Find a better move for ${sideName(this.#before.turn)}.`, "");
  }

  #solve() {
    const best = betterThan(this.#mistake);
    this.#reviewer.cancel();
    this.#say(this.#mistake.criticism?.sentence ?? "", "", best);
  }

  #stop() {
    this.#desk.viewer.node = this.#mistake;
    this.#desk.enter(this.#desk.modes.study);
  }

  /** @type {(text: string, style: string, attempt?: Step & {value?: Value}) => void} */
  #say(text, style, attempt) {
    this.#attempt = attempt;
    Object.assign(byId("verdict"), { textContent: text, className: style });
    find("next-exercise", HTMLButtonElement).className = style === "good" ? "primary" : "plain";
    // Drawing the earlier position first would make a move that is already on the board slide again.
    if (attempt) this.#desk.refresh();
    else this.#desk.viewer.redraw();
  }
}
