// The other end of reviewer.js.

/** @import {Job, News} from "./reviewer.js" */
import init, { judge, review } from "./bindings.js";

/** @param {News} news */
const tell = news => postMessage(news);

onmessage = async (/** @type {MessageEvent<Job & {module: WebAssembly.Module}>} */ { data: job }) => {
  try {
    await init({ module_or_path: job.module });
    tell({ answer: "pgn" in job ? review(job.pgn, job.nodes) : judge(...job.place, job.nodes) });
  } catch (error) {
    tell({ error: error instanceof Error ? error.message : String(error) });
  }
};
