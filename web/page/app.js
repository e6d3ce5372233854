// The start of the web page: loads Ferz and the user's games, and joins the parts.

import { readAddress } from "./address.js";
import { Analysis } from "./analysis.js";
import { Desk } from "./desk.js";
import { byId, find, html } from "./dom.js";
import { Engine } from "./engine.js";
import { offerGames } from "./games.js";
import { loadFerz } from "./load.js";
import { Match } from "./match.js";
import { offerNewGame } from "./new-game.js";
import { complain, messageOf } from "./notice.js";
import { offerOpening } from "./open.js";
import { Retry } from "./retry.js";
import { Review } from "./review.js";
import { Reviewer } from "./reviewer.js";
import { offerSaving } from "./save.js";
import { keepSettings } from "./settings.js";
import { Shelf } from "./shelf.js";
import { Study } from "./study.js";
import { offerTyping } from "./typing.js";

async function start() {
  byId("keys").append(find("more-keys", HTMLTemplateElement).content);
  byId("side").prepend(find("panels", HTMLTemplateElement).content);
  byId("commentary").append(html("div", { id: "actions", class: "row", "data-in": "study" }));
  keepSettings();

  const [ferz, shelf] = await Promise.all([loadFerz(), Shelf.open()]);
  const [desk, engine, reviewer] = [new Desk(shelf), new Engine(ferz.url), new Reviewer(ferz.module)];
  const [analysis, retry] = [new Analysis(desk, engine), new Retry(desk, reviewer)];
  const review = new Review(desk, reviewer);
  desk.modes = { study: new Study(desk, analysis, review, retry), match: new Match(desk, engine) };

  offerNewGame(desk);
  offerOpening(desk, offerGames(desk));
  offerSaving(desk);
  offerTyping(desk);
  byId("analyse").onclick = () => {
    desk.open(Desk.blank());
    analysis.turnOn();
  };

  addEventListener("hashchange", () => desk.follow(readAddress()));
  try {
    desk.follow(readAddress());
  } catch (error) {
    // One game that will not open must not lock the user out of the others.
    desk.open(Desk.blank());
    complain(error);
  }
}

addEventListener("error", ({ error, message }) => complain(error ?? message));
addEventListener("unhandledrejection", ({ reason }) => complain(reason));
start().catch(error => {
  byId("loading-text").textContent = `Ferz could not start: ${messageOf(error)}`;
  byId("loading-progress").hidden = true;
  complain(error);
});
