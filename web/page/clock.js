// The two clocks of a game.

/** @import {Side} from "./tree.js" */
import { byId } from "./dom.js";
import { SIDES } from "./tree.js";

const TICK = 100;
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
  #timer = 0;
  #times;
  #onFlag;

  /**
   * @param {Record<Side | "increment", number>} times In milliseconds. The clock writes to it when it stops.
   * @param {(side: Side) => void} onFlag
   */
  constructor(times, onFlag) {
    this.#times = times;
    this.#onFlag = onFlag;
    this.#draw();
  }

  /** @param {Side} side */
  left(side) {
    const spent = side === this.#running ? performance.now() - this.#since : 0;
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
