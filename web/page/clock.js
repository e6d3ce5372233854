// The two clocks of a game.

/** @import {Side} from "./tree.js" */
import { byId } from "./dom.js";
import { SIDES } from "./tree.js";

const TICK = 100;
/** After so long with no tick, the page has stood still: for a question to the user, or in a sleeping tab. */
const STALL = 5 * TICK;
/** From here on, tenths of a second are shown. */
const LOW = 10_000;

/** @param {number} milliseconds */
function face(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = milliseconds < LOW ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}${tenths}`;
}

export class Clock {
  /** @type {Side | undefined} */
  #running;
  #since = 0;
  #lastRead = 0;
  #timer = 0;
  #times;
  #user;
  #onFlag;

  /**
   * @param {Record<Side | "increment", number>} times In milliseconds. The clock writes to it when it stops.
   * @param {Side} user
   * @param {(side: Side) => void} onFlag
   */
  constructor(times, user, onFlag) {
    this.#times = times;
    this.#user = user;
    this.#onFlag = onFlag;
    this.#draw();
  }

  /** @param {Side} side */
  left(side) {
    const now = performance.now();
    // Ferz cannot move while the page stands still, so that time is not Ferz's.
    if (this.#running !== this.#user && now - this.#lastRead > STALL) this.#since += now - this.#lastRead;
    this.#lastRead = now;
    const spent = side === this.#running ? now - this.#since : 0;
    return Math.max(0, Math.round(this.#times[side] - spent));
  }

  /** @param {Side} side */
  start(side) {
    this.stop();
    [this.#running, this.#since] = [side, performance.now()];
    this.#timer = setInterval(() => (this.left(side) > 0 ? this.#draw() : this.#onFlag(side)), TICK);
    this.#draw();
  }

  /** Ends a move, which earns the increment. */
  press() {
    if (this.#running) this.#times[this.#running] += this.#times.increment;
    this.stop();
  }

  /** @param {Side} side It gives up the increment of a move, but keeps as much for the next, so that no flag falls. */
  takeBack(side) {
    const { [side]: time, increment } = this.#times;
    this.#times[side] = Math.max(time - increment, Math.min(time, increment));
    this.#draw();
  }

  stop() {
    clearInterval(this.#timer);
    if (this.#running) this.#times[this.#running] = this.left(this.#running);
    this.#running = undefined;
    this.#draw();
  }

  remove() {
    this.stop();
    for (const side of SIDES) byId(`${side}-clock`).textContent = "";
  }

  #draw() {
    for (const side of SIDES) {
      const dial = byId(`${side}-clock`);
      dial.textContent = face(this.left(side));
      dial.classList.toggle("running", side === this.#running);
      dial.classList.toggle("low", this.left(side) < LOW);
    }
  }
}
