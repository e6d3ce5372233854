// The mode of a game against Ferz.

/** @import {Desk} from "./desk.js" */
/** @import {Engine} from "./engine.js" */
/** @import {Ruling, Tags} from "./rules.js" */
import { Clock } from "./clock.js";
import { byId, find } from "./dom.js";
import { numbered } from "./format.js";
import * as rules from "./rules.js";
import { endOf, opponent, pathTo } from "./tree.js";

/** With no clock. */
const THINKING_TIME = 1500;
/** A reply that comes sooner than this is hard to follow. */
const QUICKEST_REPLY = 350;
/** Each side's first move takes no time, and earns none. */
const FREE_PLIES = 2;

export class Match {
  name = "match";
  /** @type {Clock | undefined} */
  #clock;
  #reply = 0;
  /** The draw that the user may claim. @type {Ruling | null} */
  #claim = null;
  #desk;
  #engine;

  /**
   * @param {Desk} desk
   * @param {Engine} engine
   */
  constructor(desk, engine) {
    this.#desk = desk;
    this.#engine = engine;
    byId("take-back").onclick = () => this.#takeBack();
    byId("claim").onclick = () => this.#claim && this.#end(this.#claim);
    byId("resign").onclick = () => confirm("Resign the game?") && this.#end(rules.forfeit(this.#last, this.#side, false));
  }

  get #last() {
    return endOf(this.#desk.viewer.tree.root);
  }

  get #side() {
    return this.#desk.game.side ?? "white";
  }

  enter() {
    const times = this.#desk.game.terms?.clock;
    this.#clock = times && new Clock(times, this.#side, () => this.#flag());
    this.#desk.viewer.node = this.#last;
    this.#goOn();
  }

  allowsMove() {
    return this.#desk.viewer.node === this.#last && this.#last.turn === this.#side;
  }

  /** @param {string} uci The user's or Ferz's. */
  move(uci) {
    if (this.#clock?.left(this.#last.turn) === 0) return this.#flag();
    this.#clock?.press();
    this.#desk.commit(this.#desk.extend(this.#last, uci));
    this.#goOn();
  }

  show() {
    const isUsersTurn = this.#last.turn === this.#side;
    const after = this.#last.move ? `, after ${numbered(this.#last)}` : "";
    byId("turn").textContent = isUsersTurn ? `Your move${after}` : "Ferz is thinking…";
    this.#claim = isUsersTurn ? rules.claim(this.#last) : null;
    find("claim", HTMLButtonElement).disabled = !this.#claim;
    find("take-back", HTMLButtonElement).disabled = !this.#usersLastMove();
  }

  leave() {
    this.#stopThinking();
    this.#clock?.remove();
  }

  #goOn() {
    const { game: { terms }, modes } = this.#desk;
    if (!terms) return this.#desk.enter(modes.study);
    if (pathTo(this.#last).length >= FREE_PLIES) this.#clock?.start(this.#last.turn);
    if (this.#last.turn === this.#side) return;

    const [start, clock] = [performance.now(), terms.clock];
    const limits = clock
      ? `wtime ${clock.white} btime ${clock.black} winc ${clock.increment} binc ${clock.increment}`
      : `movetime ${THINKING_TIME}`;
    const pause = Math.min(QUICKEST_REPLY, (clock?.[this.#last.turn] ?? Infinity) / 100);
    this.#engine.search({
      position: rules.positionCommand(this.#last),
      limits,
      elo: terms.elo,
      onMove: uci => (this.#reply = setTimeout(() => this.move(uci), start + pause - performance.now())),
    });
  }

  #stopThinking() {
    this.#engine.stop();
    clearTimeout(this.#reply);
  }

  #usersLastMove() {
    return pathTo(this.#last).findLast(node => node.move?.side === this.#side);
  }

  #takeBack() {
    const before = this.#usersLastMove()?.parent;
    if (!before) return;
    this.#stopThinking();
    this.#clock?.stop();
    const timed = pathTo(this.#last).slice(Math.max(pathTo(before).length, FREE_PLIES));
    for (const { turn } of timed) this.#clock?.takeBack(opponent(turn));
    before.children = [];
    this.#desk.commit(before);
    this.#goOn();
  }

  #flag() {
    this.#end(rules.forfeit(this.#last, this.#last.turn, true), { Termination: "time forfeit" });
  }

  /** @type {(ruling: Ruling, tags?: Tags) => void} */
  #end({ result, reason, uci }, tags) {
    const last = uci ? this.#desk.extend(this.#last, uci) : this.#last;
    last.comments = [reason];
    this.#desk.commit(last, { ...tags, Result: result });
    this.#goOn();
  }
}
