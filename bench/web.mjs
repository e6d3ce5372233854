// The WebAssembly build beside the native one, and beside another engine for the web, in one run.
//
//   node bench/web.mjs target/release/ferz [PEER.js]
//
// Run `make web` and `npm ci --prefix web` first. The peer's .wasm lies beside its script, under the same name.
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

import { SITE, launch, serve } from "../web/tests/browser.js";
import { Host } from "../web/tests/host.js";

const ROUNDS = 5;
const STOPS = 20;
const MOVE_TIME_MS = 500;
const FERZ = path.join(SITE, "ferz.js");
/** The bench's positions with no castling rights, which read the same in either variant. */
const POSITIONS = readFileSync(new URL("../src/uci/bench.epd", import.meta.url), "utf8")
  .split("\n")
  .filter((fen) => fen.split(" ")[2] === "-");

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The nodes and the speed of one bench.
 * @param {Host} host
 */
async function bench(host) {
  const [nodes, , speed] = (await host.ask("bench", / nps$/)).slice(-1)[0].split(" ").map(Number);
  return { nodes, speed };
}

/**
 * The first bench is given apart, as V8 is still optimising the module while it runs.
 * @param {string} program
 */
async function besideNative(program) {
  const hosts = { native: new Host(program), node: new Host(process.execPath, [FERZ]) };
  const rounds = [];
  while (rounds.length <= ROUNDS) rounds.push({ native: await bench(hosts.native), node: await bench(hosts.node) });
  await Promise.all([hosts.native.quit(), hosts.node.quit()]);
  const [first, ...later] = rounds;
  const row = (/** @type {"native" | "node"} */ build) => ({
    nodes: first[build].nodes,
    "nps, first bench": first[build].speed,
    "nps, later": median(later.map((round) => round[build].speed)),
    "of native, later": Number(median(later.map((round) => round[build].speed / round.native.speed)).toFixed(2)),
  });
  console.table({ native: row("native"), [`Node ${process.versions.node}`]: row("node") });
  if (rounds.some(({ native, node }) => native.nodes !== node.nodes)) throw new Error("the node counts differ");
}

/** @param {string} script */
function download(script) {
  const files = [script, script.replace(/\.js$/, ".wasm")].map((file) => readFileSync(file));
  const megabytes = (/** @type {Buffer[]} */ buffers) => Number((Buffer.concat(buffers).length / 1e6).toFixed(1));
  return { MB: megabytes(files), "MB, gzipped": megabytes(files.map((file) => gzipSync(file))) };
}

/** @param {string} script */
async function underNode(script) {
  const starts = [];
  while (starts.length < ROUNDS) {
    const [start, host] = [performance.now(), new Host(process.execPath, [script])];
    await host.ask("uci", /^uciok/);
    await host.ask("position startpos\ngo depth 1", /^bestmove/);
    starts.push(performance.now() - start);
    await host.quit();
  }
  const host = new Host(process.execPath, [script]);
  await host.ask("uci", /^uciok/);
  await host.ask("position startpos\ngo movetime 3000", /^bestmove/);
  const speeds = [];
  for (const fen of POSITIONS) {
    const answer = await host.ask(`ucinewgame\nposition fen ${fen}\ngo movetime ${MOVE_TIME_MS}`, /^bestmove/);
    speeds.push(Number(answer.findLast((line) => line.includes(" nps "))?.match(/ nps (\d+)/)?.[1]));
  }
  await host.quit();
  return { "first move in Node, ms": Math.round(median(starts)), "nps in Node": median(speeds) };
}

/**
 * Runs in the page. Each search is stopped at another moment.
 * @param {{name: string, stops: number}} settings
 */
async function timeWorker({ name, stops }) {
  const [start, worker] = [performance.now(), new Worker(name)];
  const ask = (/** @type {string} */ command, /** @type {string} */ last) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => data.startsWith(last) && resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage(command);
    });
  await ask("uci", "uciok");
  await ask("go depth 1", "bestmove");
  const firstMove = performance.now() - start;
  const delays = [];
  while (delays.length < stops) {
    worker.postMessage("go infinite");
    await new Promise((resolve) => setTimeout(resolve, 50 + 23 * delays.length));
    const asked = performance.now();
    await ask("stop", "bestmove");
    delays.push(performance.now() - asked);
  }
  worker.terminate();
  return { firstMove, delays };
}

/** @param {string} script */
async function inChromium(script) {
  const [site, browser] = await Promise.all([serve(path.dirname(script)), launch()]);
  try {
    const page = await browser.newPage();
    await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto(`${site.url}blank`);
    const { firstMove, delays } = await page.evaluate(timeWorker, { name: path.basename(script), stops: STOPS });
    return {
      "first move in Chromium, ms": Math.round(firstMove),
      "stop in Chromium, median ms": Math.round(median(delays)),
      "stop in Chromium, worst ms": Math.round(Math.max(...delays)),
    };
  } finally {
    await browser.close();
    site.close();
  }
}

const [native, ...peers] = process.argv.slice(2);
if (!native) {
  console.error("usage: node bench/web.mjs NATIVE_FERZ [PEER.js]");
  process.exit(2);
}
await besideNative(native);
/** @type {Record<string, Record<string, number>>} */
const table = {};
for (const script of [FERZ, ...peers]) {
  const figures = { ...download(script), ...(await underNode(script)), ...(await inChromium(script)) };
  for (const [name, figure] of Object.entries(figures)) (table[name] ??= {})[path.basename(script)] = figure;
}
console.table(table);
