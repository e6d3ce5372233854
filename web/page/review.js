// The mode in which the game is being reviewed. It can be stepped through meanwhile, but not changed.

/** @import {Desk} from "./desk.js" */
/** @import {Reviewer} from "./reviewer.js" */
import { byId, find } from "./dom.js";

export class Review {
  name = "review";
  #desk;
  #reviewer;

  /**
   * @param {Desk} desk
   * @param {Reviewer} reviewer
   */
  constructor(desk, reviewer) {
    this.#desk = desk;
    this.#reviewer = reviewer;
    byId("cancel").onclick = () => desk.enter(desk.modes.study);
    byId("effort").onchange = () => desk.enter(this);
  }

  async enter() {
    const [desk, progress] = [this.#desk, find("progress", HTMLProgressElement)];
    progress.value = 0;
    try {
      desk.replace(await this.#reviewer.review(desk.game.pgn, share => (progress.value = share)), "0");
    } finally {
      desk.enter(desk.modes.study);
    }
  }

  leave() {
    this.#reviewer.cancel();
  }
}
