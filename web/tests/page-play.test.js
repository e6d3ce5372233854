// Games against Ferz on the web page.
import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, visit } from "./page-harness.js";

/** Waits for the user's turn after that many half-moves, or for the end of the game. Returns whether it goes on. */
async function awaitTurn(user, plies) {
  await user.page.waitForFunction(
    plies => document.body.dataset.mode === "study" || document.querySelectorAll("#moves > button").length === plies,
    plies,
  );
  return user.page.locator("#turn").isVisible();
}

/** The legal move that ends furthest up the board, with the king if it can move: a quick way to lose. */
async function recklessMove(user) {
  const gestures = await user.page.evaluate(async fen => (await import("./rules.js")).gestures(fen), await user.fen());
  const [king] = await user.squares('#army .white[href="#k"]');
  const rashness = ({ from, to }) => 10 * (from === king) + Number(to[1]);
  return gestures.filter(({ promotion }) => !promotion).sort((a, b) => rashness(b) - rashness(a))[0];
}

/** What the engine says is held back from `hold()`, and from the start, until `release()`. */
const holdEngine = context => context.addInitScript(() => {
  const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
  let released;
  window.hold = () => void (released = new Promise(resolve => (window.release = resolve)));
  window.hold();
  Object.defineProperty(Worker.prototype, "onmessage", {
    set(hear) {
      set.call(this, message => released.then(() => hear(message)));
    },
  });
});

test("a whole game is played by drag and by click, ended by the arbiter, and reviewed", async t => {
  const user = await visit(t);
  await user.play({ strength: "2500" });
  await user.drag("e2", "e4");
  for (let plies = 2; await awaitTurn(user, plies); plies += 2) {
    const { from, to } = await recklessMove(user);
    await (plies % 4 ? user.clickSquares(from, to) : user.drag(from, to));
  }
  assert.match(await user.text("#remark"), /^Black wins after .*#: White is checkmated\.$/);
  assert.match(await user.pgn(), /\[White "You"\] \[Black "Ferz at 2500"\] \[Result "0-1"\].* 1\. e4 .*# 0-1$/);

  await user.click("Review the game");
  await user.page.selectOption("#effort", "20000");
  await user.sees("#actions", "Retry White’s");
  assert.match(await user.pgn(), /\[Ferz: Accuracy: White \d+%, Black \d+%\.\]\} 0-1$/);
});

test("Ferz opens a game of Chess960, which survives a take-back and a reload, and is resigned", async t => {
  // A few arrays allow a mate in two, so the draw of one is fixed.
  const user = await visit(t, { prepare: context => context.addInitScript(() => (Math.random = () => 0.5)) });
  await user.play({ colour: "black", start: "chess960", "time-control": "1800+0" });
  await awaitTurn(user, 1);
  const before = await user.fen();
  assert.match(before, /^bbqrnknr\/pppppppp\//);
  assert.equal(await user.page.getAttribute("#table", "data-side"), "black");
  assert.ok(await user.page.isDisabled("#take-back"));
  await user.type("h6");
  await awaitTurn(user, 3);
  await user.click("Take back");
  assert.equal(await user.fen(), before);

  await user.reload();
  assert.equal(await user.fen(), before);
  assert.match(await user.text("#turn"), /^Your move, after 1\. /);
  assert.equal(await user.page.getAttribute("#table", "data-side"), "black");
  await user.type("a6");
  await awaitTurn(user, 3);
  assert.equal(await user.count("#black-clock.running"), 1);
  await user.click("Resign");
  assert.deepEqual(await user.texts("#remark, #comments"), ["White won.", "Black resigned."]);
  assert.match(await user.pgn(), /\[Result "1-0"\].*\[Variant "Chess960"\] \[WhiteElo "1200"\] 1\. \S+ a6 2\. \S+ \{Black resigned\.\} 1-0$/);
});

test("a fallen flag loses, unless the opponent cannot mate", async t => {
  const user = await visit(t, { prepare: context => context.clock.install() });
  for (const [fen, ending] of [
    ["4k3/p7/8/8/8/8/7P/4K3 w - - 0 1", ["Black won.", "White ran out of time."]],
    ["4k3/8/8/8/8/8/7P/4K3 w - - 0 1", ["The game was drawn.", "White ran out of time, but Black cannot mate."]],
  ]) {
    await user.open(fen);
    await user.play({ "time-control": "1800+0" });
    await user.type("h3");
    await user.sees("#white-clock.running");
    await user.page.clock.fastForward("31:00");
    await user.sees("#comments", "ran out of time");
    assert.deepEqual(await user.texts("#remark, #comments"), ending);
  }
});

test("Ferz does not lose on time while the page stands still", async t => {
  const user = await visit(t, { prepare: context => context.clock.install().then(() => holdEngine(context)) });
  await user.play({ "time-control": "1800+0" });
  await user.page.evaluate(() => window.release());
  await user.type("a3");
  await awaitTurn(user, 2);
  await user.page.evaluate(() => window.hold());
  await user.type("h3");
  await user.sees("#black-clock.running");
  await user.page.clock.fastForward("31:00");
  await user.page.evaluate(() => window.release());
  assert.ok(await awaitTurn(user, 4));
});

test("a move that is taken back gives up its increment", async t => {
  const user = await visit(t);
  await user.play({ "time-control": "900+10" });
  await user.type("a3");
  await awaitTurn(user, 2);
  for (let times = 0; times < 3; times++) {
    await user.type("h3");
    await awaitTurn(user, 4);
    await user.click("Take back");
  }
  for (const face of await user.texts("#white-clock, #black-clock")) assert.ok(face <= "15:00", face);
});

test("a draw can be claimed only when a rule allows it", async t => {
  const user = await visit(t);
  await user.open("r3k3/8/8/8/8/8/8/4K2R w - - 98 80");
  await user.play();
  assert.ok(await user.page.isDisabled("#claim"));
  await user.open("r3k3/8/8/8/8/8/8/4K2R w - - 99 80");
  await user.play();
  await user.click("Claim a draw");
  assert.match(await user.pgn(), / 80\. \S+ \{White claimed a draw by the fifty-move rule\.\} 1\/2-1\/2$/);
});

test("a reply to a move that was taken back, or in a game that was left, is never played", async t => {
  const user = await visit(t, { prepare: holdEngine });
  // Black has one reply to Rg1 and another to Rb7.
  const start = async () => {
    await user.open("7k/8/8/8/8/8/8/KR6 w - -");
    await user.play();
  };
  for (const leave of [() => user.click("Take back"), () => user.click("Resign").then(start), start]) {
    await start();
    await user.type("Rg1");
    await leave();
    await user.type("Rb7");
    await user.page.evaluate(() => window.release());
    await awaitTurn(user, 2);
    assert.match(await user.pgn(), / 1\. Rb7 Kg8 \*$/);
    await user.reload();
  }
});

test("on a phone, the end of a game is in view although the engine is on", async t => {
  const user = await visit(t, { device: PHONE });
  await user.open("6k1/5ppp/8/8/8/8/8/R3K3 w - -");
  await user.press("e");
  await user.play();
  await user.clickSquares("a1", "a8");
  await user.sees("#remark", "checkmated");
  const { y, height } = await user.page.locator("#actions").boundingBox();
  assert.ok(y + height <= PHONE.viewport.height);
});
