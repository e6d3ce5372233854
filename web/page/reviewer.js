// Runs the library's review in a worker, so that the page stays free and a review can be cancelled.

/** @import {Place} from "./rules.js" */
/** @import {Mark, Value} from "./tree.js" */
import { find } from "./dom.js";

/** @typedef {{nodes: number} & ({pgn: string} | {place: Place})} Job */
/** @typedef {number | {answer: string} | {error: string}} News A number is the share that is done. */

export class Reviewer {
  /** @type {Worker | undefined} */
  #worker;
  #module;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /** @type {(pgn: string, onProgress: (share: number) => void) => Promise<string>} */
  review(pgn, onProgress) {
    return this.#run({ pgn, nodes: Number(find("effort", HTMLSelectElement).value) }, onProgress);
  }

  /**
   * At the greatest effort: a lesser one than the review's could miss what that found, and let a bad move hold.
   * @type {(place: Place) => Promise<{value: Value, mark?: Mark}>}
   */
  async judge(place) {
    const efforts = [...find("effort", HTMLSelectElement).options].map(option => Number(option.value));
    return JSON.parse(await this.#run({ place, nodes: Math.max(...efforts) }));
  }

  /** The promise of a cancelled job is never settled. */
  cancel() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** @type {(job: Job, onProgress?: (share: number) => void) => Promise<string>} */
  #run(job, onProgress) {
    const worker = (this.#worker ??= new Worker("review-worker.js", { type: "module" }));
    worker.postMessage({ ...job, module: this.#module });
    return new Promise((resolve, reject) => {
      worker.onerror = () => reject(new Error("The review could not start, so reload the page."));
      worker.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
        if (typeof data === "number") onProgress?.(data);
        else if ("answer" in data) resolve(data.answer);
        else reject(new Error(data.error));
      };
    });
  }
}
