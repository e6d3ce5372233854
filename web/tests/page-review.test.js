// The review on the web page, and retrying mistakes.
import assert from "node:assert/strict";
import { test } from "node:test";

import { OVERSIGHTS, PHONE, SCHOLARS_MATE, reviewFile, visit } from "./page-harness.js";

test("a review is that of the program, and survives a reload", async t => {
  const user = await visit(t);
  await user.open(SCHOLARS_MATE);
  await user.click("Review the game");
  await user.sees("#actions", "Review again");
  await user.reload();
  const { output } = await reviewFile(SCHOLARS_MATE, "--nodes", "100000");
  assert.equal(await user.pgn(), output.replace(/\s+/g, " ").trim());
  await user.press("End", "p");
  assert.equal(await user.text("#played"), "3… Nf6??");
});

test("a review shows its progress, leaves the page free, and can be cancelled", async t => {
  const user = await visit(t);
  // Some hundreds of positions, so that it is still going when it is cancelled.
  const moves = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7";
  await user.open(`${moves} ${"Re2 -- Re1 -- Nh2 -- Nf3 -- ".repeat(12)} a3 a5 ${"Re2 -- Re1 -- ".repeat(24)} *`);
  const pgn = await user.pgn();
  await user.click("Review the game");
  await user.page.waitForFunction(() => document.getElementById("progress").value > 0);
  await user.press("ArrowRight");
  assert.equal(await user.text("#played"), "1. e4");
  await user.click("Cancel");
  await user.sees("#actions", "Review the game");
  assert.equal(await user.pgn(), pgn);
});

test("each mistake of a side can be retried, and the page says whether the new move holds", async t => {
  const user = await visit(t);
  const { output } = await reviewFile(OVERSIGHTS);
  await user.open(output);
  const pgn = await user.pgn();
  await user.click("Retry White’s 2 mistakes");
  assert.deepEqual(await user.texts("#exercise, #verdict"), [
    "Mistake 1 of 2",
    "1. a3?? was played. Find a better move for White.",
  ]);
  assert.equal(await user.page.locator("#moves, #better").filter({ visible: true }).count(), 0);

  await user.drag("a2", "a3");
  await user.sees("#verdict", "1. a3 is the move of the game.");
  await user.drag("a2", "a4");
  await user.sees("#verdict", "1. a4 is a blunder (#−3). Try another move.");
  // There are two mates, and the review names only one.
  const other = output.match(/R[de]8# was best/)[0].startsWith("Rd8") ? "Re8#" : "Rd8#";
  await user.type(other);
  await user.sees("#verdict.good", `1. ${other} holds (mate).`);

  await user.click("Next");
  await user.press("ArrowRight");
  assert.equal(await user.fen(), "7k/6pp/p1r5/8/8/P2RR3/6PP/7K w - - 0 2");
  await user.click("Show the best");
  assert.deepEqual(await user.squares(".check"), ["h8"]);
  await user.click("Finish");
  assert.deepEqual([await user.text("#played"), await user.pgn()], ["2. a4??", pgn]);
});

test("on a phone, what is said about a mistake is in view although the engine is on", async t => {
  const user = await visit(t, { device: PHONE });
  await user.open((await reviewFile(OVERSIGHTS)).output);
  await user.press("n", "e");
  const { y, height } = await user.page.locator("#better").boundingBox();
  assert.ok(y + height <= PHONE.viewport.height);
  await user.sees("#lines button");
});

test("a new move is judged at the greatest effort, whichever was chosen last", async t => {
  const prepare = context => context.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      window.nodes = job.nodes;
      post.call(this, job);
    };
  });
  const user = await visit(t, { prepare });
  await user.open((await reviewFile(OVERSIGHTS)).output);
  await user.click("Retry White’s 2 mistakes");
  await user.drag("a2", "a4");
  await user.sees("#verdict", "is a blunder");
  const deep = await user.page.locator("#effort option", { hasText: "Deep" }).getAttribute("value");
  assert.equal(await user.page.evaluate(() => window.nodes), Number(deep));
});

test("the better line goes with a deleted mistake, and does not become the game", async t => {
  const user = await visit(t);
  await user.open((await reviewFile(OVERSIGHTS)).output);
  await user.press("n", "n");
  assert.equal(await user.text("#played"), "1… a6??");
  await user.click("Delete");
  await user.press("End");
  assert.equal(await user.text("#played"), "1. a3??");
  assert.match(await user.pgn(), / \*$/);
});

test("a review is still shown after a further move", async t => {
  const user = await visit(t);
  await user.open((await reviewFile(OVERSIGHTS.replace("3. Rd8# 1-0", "*"))).output);
  await user.press("End");
  await user.type("h3");
  await user.press("Home");
  assert.match(await user.text("#actions"), /Retry White’s 2 mistakes/);
  assert.ok(await user.page.isVisible("#players"));
});
