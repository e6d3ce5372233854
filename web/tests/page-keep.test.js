// Games and positions on their way into the web page, kept there, and on their way out.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { MARKUP, SCHOLARS_MATE, visit } from "./page-harness.js";

const GAME = '[White "Müller"]\n[Result "*"]\n\n1. e4 {Très bien.} *\n\n';

async function drop(user, name, text, times = 1) {
  const dataTransfer = await user.page.evaluateHandle(([name, text, times]) => {
    const data = new DataTransfer();
    data.items.add(new File([text.repeat(times)], name));
    return data;
  }, [name, text, times]);
  await user.page.dispatchEvent("#board", "drop", { dataTransfer });
}

test("a reload loses no game, no place in it and no setting", async t => {
  const user = await visit(t);
  await user.open(SCHOLARS_MATE);
  await user.click("Analyse");
  await user.page.selectOption("#line-count", "2");
  await user.press("e");
  await user.type("d4", "d5");
  await user.press("ArrowLeft");
  await user.type("Nf6");
  await user.reaches("1.1.1");
  await user.reload();
  assert.deepEqual([await user.text("#played"), await user.page.inputValue("#line-count")], ["1… Nf6", "2"]);

  await user.page.goto(user.page.url().split("#")[0]);
  await user.sees("#played", "1… d5");
  await user.click("Games");
  await user.click(/1–0/);
  assert.match(await user.pgn(), /Qxf7# 1-0$/);
});

test("two tabs that change one game keep both versions", async t => {
  const user = await visit(t);
  await user.open("1. e4 *");
  const twin = await user.twin();
  await user.type("d4");
  await user.reload();
  await twin.type("c4");
  await twin.reload();
  await twin.click("Games");
  assert.equal(await twin.text("#count"), "2 of 2");
  await twin.page.click(".game:not([aria-current])");
  assert.match(await twin.pgn(), /1\. e4 \(1\. d4\) \*$/);
});

test("bad input gets the library's message, and loses nothing", async t => {
  const user = await visit(t);
  await user.type("e4");
  const pgn = await user.pgn();
  for (const [text, message] of [
    ["1. e4 e5 2. Ke3", /line 1: White's move 2: 'Ke3' is illegal: the king on e1 cannot reach e3/],
    ["8/8/8/8/8/8/8/K7 w - - 0 1", /king/],
    ["rnbqkbnr/pppppppp/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", /ranks/],
    [`1. e4 ${"(1. d4 ".repeat(201)}${")".repeat(201)}`, /limit of 200/],
    [" ", /holds no game/],
  ]) {
    await user.offer(text);
    await user.sees("#open-status.error", message);
    assert.equal(await user.page.inputValue("#pasted"), text);
    await user.press("Escape");
  }
  await drop(user, "huge.pgn", " ", (64 << 20) + 1);
  await user.sees("#open-status.error", "huge.pgn is larger than the limit of 64 MiB.");
  await user.press("Escape");
  assert.equal(await user.pgn(), pgn);

  await user.page.goto(user.page.url().replace(/#.*/, "#game=nothing"));
  await user.sees("#notice", "a game that this browser does not have");
  await user.click("Games");
  assert.equal(await user.text("#count"), "1 of 1");
});

test("names and comments that hold HTML stay text, and a quote stays inside its tag", async t => {
  const user = await visit(t);
  const tags = `[White "${MARKUP}"] [Black "\\"] [Event \\"x"]`;
  await user.openFile("<img src=x>.pgn", `${tags} 1. e4 {${MARKUP}} *\n\n[Variant "<img src=x>"] 1. e4 *`);
  await user.sees(".unreadable", "<img src=x>.pgn, game 2");
  await user.click(/onerror/);
  await user.type("e4", "e5");
  await user.click("e4");
  assert.deepEqual(await user.texts("#comments, #white, #black"), [MARKUP, MARKUP, '"] [Event "x']);
  assert.equal(await user.pgn(), `${tags} 1. e4 {${MARKUP}} 1... e5 *`);
  assert.equal(await user.count("img"), 0);
});

test("a file reads the same however it was saved", async t => {
  const user = await visit(t);
  const expected = GAME.replace(/\s+/g, " ").trim();
  const windows = `\ufeff${GAME.replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    await user.openFile(`${encoding}.pgn`, Buffer.from(windows, encoding));
    await user.page.locator("#open-dialog").waitFor({ state: "hidden" });
    assert.equal(await user.pgn(), expected);
  }
  await user.openFile("western.pgn", Buffer.from(GAME, "latin1"));
  await user.sees("#open-status", "western.pgn is not in Unicode");
  await user.page.click("#read");
  await user.page.locator("#open-dialog").waitFor({ state: "hidden" });
  assert.equal(await user.pgn(), expected);
});

test("a game can be dropped or pasted, and then saved or copied", async t => {
  const user = await visit(t);
  await drop(user, "game.pgn", GAME);
  await user.sees("#white", "Müller");
  await user.press("End");

  await user.click("Save");
  const [download] = await Promise.all([user.page.waitForEvent("download"), user.click("Download PGN")]);
  assert.equal(await readFile(await download.path(), "utf8"), GAME);
  await user.click("Copy FEN");
  await user.sees("#save-status", "The FEN is copied.");
  await user.press("Escape", "Control+v");
  await user.sees("#occasion", "Analysis of a position");
  assert.equal(await user.fen(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
});

test("a file of 1,000 games is listed once, searched, kept and removed", async t => {
  const user = await visit(t);
  const games = Array.from({ length: 1000 }, (_, index) => `[White "Player ${index + 1}x"]\n${SCHOLARS_MATE}`);
  games[1] = '[White "Bad"]\n1. e5 *';
  for (let times = 0; times < 2; times++) {
    await user.openFile("club.pgn", games.join("\n\n"));
    await user.sees("#count", "1000 of 1000, 1 unreadable");
    await user.page.fill("#search", "player 777x");
    await user.press("Enter");
    await user.reload();
    assert.equal(await user.text("#white"), "Player 777x");
  }
  await user.click("Games");
  await user.page.fill("#search", "unreadable");
  await user.click("Remove the listed games");
  await user.reload();
  await user.click("Games");
  assert.equal(await user.text("#count"), "999 of 999");
});

test("games that a later version has stored are left alone, and the page says that it cannot keep its own", async t => {
  const user = await visit(t);
  await user.page.evaluate(() => new Promise(resolve => (indexedDB.open("ferz", 2).onsuccess = () => resolve())));
  await user.sees("#notice", "a later version of the page is open");
  await user.reload();
  await user.sees("#notice", "This browser will not keep your games");
  await user.type("e4");
  assert.match(await user.pgn(), /1\. e4 \*$/);
  assert.deepEqual(await user.page.evaluate(() => indexedDB.databases()), [{ name: "ferz", version: 2 }]);
});

test("when the storage is full, the page says so until the user has closed the warning", async t => {
  const user = await visit(t);
  const browser = await user.page.context().newCDPSession(user.page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(user.page.url()).origin, quotaSize: 1 });
  await user.open(GAME);
  assert.ok(await user.page.isVisible("#notice"));
  await user.type("Ke3");
  await user.click("Analyse");
  assert.ok(await user.page.isVisible("#notice"));
  assert.match(await user.text("#notice p"), /save them as PGN: its storage is full$/);
  await user.page.click("#notice .close");
  assert.ok(await user.page.isHidden("#notice"));
});

test("an encoding that the page suggested for one file is not used for the next", async t => {
  const user = await visit(t);
  await user.openFile("western.pgn", Buffer.from(GAME, "latin1"));
  await user.sees("#open-status", "western.pgn is not in Unicode");
  await user.press("Escape");
  await user.openFile("unicode.pgn", GAME);
  await user.page.locator("#open-dialog").waitFor({ state: "hidden" });
  assert.equal(await user.text("#white"), "Müller");
});

test("a file that is dropped on the dialog is read with its piece letters", async t => {
  const user = await visit(t);
  await user.click("Open");
  await user.page.fill("#letters", "KDTLS");
  await drop(user, "german.pgn", "1. Sf3 *");
  await user.sees("#moves button", "Nf3");
});

test("a PGN that opens with a web address is not taken for a FEN", async t => {
  const user = await visit(t);
  await user.open(`https://example.org/games/1\n${GAME}`);
  assert.equal(await user.text("#white"), "Müller");
});

test("the search stays when a game that it has found is removed", async t => {
  const user = await visit(t);
  await user.open(`${SCHOLARS_MATE}\n\n${GAME}${GAME}`);
  await user.page.fill("#search", "muller");
  await user.page.click(".remove");
  assert.equal(await user.text("#count"), "1 of 2");
});

test("once there is room again, a refused file can be kept and a game whose change was refused can be removed", async t => {
  const user = await visit(t);
  await user.open(SCHOLARS_MATE);
  await user.reload();
  await user.page.evaluate(() => {
    const { commit } = IDBTransaction.prototype;
    window.makeRoom = () => (IDBTransaction.prototype.commit = commit);
    IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
  });
  await user.type("d4");
  await user.open(GAME);
  await user.page.click("#notice .close");

  await user.page.evaluate(() => void window.makeRoom());
  await user.open(GAME);
  await user.click("Games");
  await user.page.locator(".remove").last().click();
  await user.reload();
  await user.click("Games");
  assert.equal(await user.text("#count"), "1 of 1");
  assert.match(await user.text(".game"), /Müller/);
});
