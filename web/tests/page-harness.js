// Uses the page as a person does. Every test also fails on a script error or a request to another origin.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launch, serve } from "./browser.js";

const FERZ = process.env.FERZ ?? fileURLToPath(new URL("../../target/debug/ferz", import.meta.url));
/** Only a fault takes this long. */
const PATIENCE = 120_000;

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 660 }, isMobile: true, hasTouch: true };
export const SCHOLARS_MATE = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0";
/** Each move but the last overlooks a mate on the back rank, so it is marked whatever the network. */
export const OVERSIGHTS = '[FEN "7k/p5pp/2r5/8/8/3RR3/P5PP/7K w - - 0 1"] 1. a3 a6 2. a4 a5 3. Rd8# 1-0';
export const MARKUP = "</script><img src=x onerror=document.title=1><!--";

let browser;
let server;
let folder;

before(async () => {
  [browser, server, folder] = await Promise.all([launch(), serve(), mkdtemp(path.join(tmpdir(), "ferz-"))]);
});

after(async () => {
  server.close();
  await Promise.all([browser.close(), rm(folder, { recursive: true })]);
});

/** Runs `ferz review`, and returns what it prints and the address of its page. */
export async function reviewFile(pgn, ...flags) {
  const own = await mkdtemp(path.join(folder, "review-"));
  const [input, page] = [path.join(own, "games.pgn"), path.join(own, "review.html")];
  await writeFile(input, pgn);
  const command = ["review", ...(flags.length > 0 ? flags : ["--depth", "9"]), "--html", page, input];
  const [error, output] = await new Promise(resolve =>
    execFile(FERZ, command, { maxBuffer: Infinity }, (...outcome) => resolve(outcome)),
  );
  // A game that cannot be read gives the status 1.
  assert.ok(!error || error.code === 1, error);
  return { output, url: pathToFileURL(page).href };
}

/** Opens the web page, or another address, as someone who has never been there. */
export async function visit(test, { url = server.url, device = DESKTOP, prepare } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ ...device, permissions, reducedMotion: "reduce" });
  context.setDefaultTimeout(PATIENCE);
  const faults = [];
  const own = url.startsWith("file:") ? url.split("#")[0] : server.url;
  context.on("request", request => request.url().replace(/^blob:/, "").startsWith(own) || faults.push(request.url()));
  context.on("weberror", error => faults.push(error.error().stack));
  // The browser reports here what the content security policy has stopped.
  context.on("console", message => message.type() === "error" && faults.push(message.text()));
  context.on("dialog", dialog => dialog.accept());
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(context);
  return User.at(context, url);
}

class User {
  static async at(context, url) {
    const user = Object.assign(new User(), { page: await context.newPage() });
    await user.page.goto(url);
    await user.sees(".piece");
    return user;
  }

  /** The same page in another tab. */
  twin() {
    return User.at(this.page.context(), this.page.url());
  }

  /** Waits for something to show, with that text in it if one is given. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  /** The squares of the shapes that a selector finds, in alphabetical order. */
  async squares(selector) {
    return (await this.page.locator(selector).evaluateAll(shapes => shapes.map(shape => shape.dataset.square))).sort();
  }

  async fen() {
    return (await this.page.locator("#board").getAttribute("aria-label")).replace("Position: ", "");
  }

  /** Presses the button of that name. */
  click(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" }).first().click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async centre(square) {
    const { x, y, width, height } = await this.page.locator(`#ground [data-square=${square}]`).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  async clickSquares(...squares) {
    for (const square of squares) await this.page.mouse.click(...(await this.centre(square)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.centre(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.centre(to)), { steps: 3 });
    await this.page.mouse.up();
  }

  async type(...moves) {
    for (const move of moves) {
      await this.page.fill("#typed", move);
      await this.press("Enter");
    }
    await this.press("Escape");
  }

  /** Gives text to the Open dialog, which stays open if it is refused. */
  async offer(text) {
    await this.page.click("#open");
    await this.page.fill("#pasted", text);
    await this.page.click("#read");
  }

  async open(text) {
    await this.offer(text);
    await this.page.locator("#open-dialog").waitFor({ state: "hidden" });
  }

  async openFile(name, bytes) {
    await this.page.click("#open");
    await this.page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(bytes) });
  }

  /** `choices` are by the id of each list in the dialog. */
  async play(choices = {}) {
    await this.page.click("#play");
    for (const [id, value] of Object.entries(choices)) await this.page.selectOption(`#${id}`, value);
    await this.click("Start the game");
  }

  /** As the Save dialog has it, on one line. */
  async pgn() {
    await this.page.click("#save");
    const pgn = await this.page.inputValue("#pgn");
    await this.press("Escape");
    return pgn.replace(/\s+/g, " ").trim();
  }

  /** Waits for the address to name that move. */
  reaches(ply) {
    return this.page.waitForURL(url => url.hash.endsWith(`&ply=${ply}`));
  }

  async reload() {
    await this.page.reload();
    await this.sees(".piece");
  }
}
