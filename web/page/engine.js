// Talks UCI to ferz.js, one search at a time.

import { complain } from "./notice.js";

/**
 * @typedef {object} Search
 * @property {string} position The command.
 * @property {string} limits What follows `go`.
 * @property {number} [lines]
 * @property {string} [elo] Absent or empty for full strength.
 * @property {(info: Info) => void} [onLine]
 * @property {(uci: string) => void} [onMove]
 */

/** @typedef {{depth: number, rank: number, isMate: boolean, amount: number, moves: string[]}} Info */

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  #isSearching = false;
  /** The search whose answers are wanted. @type {Search | undefined} */
  #running;
  /** The one to start once the engine has stopped. @type {Search | undefined} */
  #waiting;
  #url;

  /** @param {string} url Of the WebAssembly module. */
  constructor(url) {
    this.#url = url;
  }

  /** @param {Search} search It replaces any other, of which nothing more is heard. */
  search(search) {
    this.stop();
    this.#waiting = search;
    if (!this.#isSearching) this.#startWaiting();
  }

  stop() {
    if (this.#running) this.#send("stop");
    this.#running = this.#waiting = undefined;
  }

  #startWaiting() {
    [this.#running, this.#waiting] = [this.#waiting, undefined];
    this.#isSearching = this.#running !== undefined;
    if (!this.#running) return;
    const { position, limits, lines = 1, elo } = this.#running;
    // The page always spells castling as Chess960 does.
    const options = { UCI_Chess960: true, MultiPV: lines, UCI_LimitStrength: Boolean(elo), ...(elo && { UCI_Elo: elo }) };
    for (const [name, value] of Object.entries(options)) this.#send(`setoption name ${name} value ${value}`);
    this.#send(position);
    this.#send(`go ${limits}`);
  }

  /** @param {string} command */
  #send(command) {
    if (!this.#worker) {
      this.#worker = new Worker(`ferz.js#${encodeURIComponent(this.#url)}`);
      this.#worker.onmessage = ({ data }) => this.#hear(data.split(" "));
      this.#worker.onerror = ({ message }) => complain(`The engine has failed, so reload the page. ${message ?? ""}`);
    }
    this.#worker.postMessage(command);
  }

  /** @param {string[]} words */
  #hear(words) {
    /** @param {string} word */
    const after = word => (words.includes(word) ? words.slice(words.indexOf(word) + 1) : []);
    const search = this.#running;
    if (words[0] === "bestmove") {
      this.#startWaiting();
      search?.onMove?.(words[1]);
    } else if (words[0] === "info" && words[1] !== "string" && after("pv").length > 0) {
      const [unit, amount] = after("score");
      const [depth, rank] = [Number(after("depth")[0]), Number(after("multipv")[0] ?? 1)];
      search?.onLine?.({ depth, rank, isMate: unit === "mate", amount: Number(amount), moves: after("pv") });
    }
  }
}
