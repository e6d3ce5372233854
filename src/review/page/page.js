// Names and comments reach the page only as text nodes and attributes, never as markup.

const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const RESULTS = { "1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½", "*": "vs" };
const games = [...document.querySelectorAll("script[type='application/json']")].map(block => JSON.parse(block.text));
const byId = id => document.getElementById(id);

let game;
// The start, then each move.
let steps;
let ply = 0;
// How far the board has gone into the better line for the move at `ply`.
let detour = 0;
let isFlipped = false;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

function button(attributes, onclick, ...children) {
  return Object.assign(html("button", attributes, ...children), { onclick });
}

const tag = (of, name) => (of.tags[name] ?? "").replace(/(\.\?\?)+$|^[?.\-\s]*$/, "").trim();
const player = (of, side) => tag(of, side) || side;
const isByWhite = step => step.fen.split(" ")[1] === "b";
const moveNumber = step => step.fen.split(" ")[5] - (isByWhite(step) ? 0 : 1);
const numbered = step => `${moveNumber(step)}${isByWhite(step) ? "." : "…"} ${step.san}`;
const glyph = step => GLYPHS[step.mark] ?? "";
const score = step => step.eval === "#0" ? "mate" : step.eval.replace("-", "−").replace(/^(?=\d)(?!0\.00)/, "+");
const nextMistake = () => steps.findIndex((step, index) => index > ply && step.remark);

// The board

/** The top left corner of a square such as "e4". */
function corner(square) {
  const [file, row] = [square.charCodeAt(0) - 97, 8 - square[1]];
  return isFlipped ? { x: 700 - 100 * file, y: 700 - 100 * row } : { x: 100 * file, y: 100 * row };
}

/** Each square's name and FEN letter, with "." for an empty one. */
function squares(fen) {
  const letters = fen.split(" ")[0].replace(/\d/g, count => ".".repeat(count)).replaceAll("/", "");
  return [...letters].map((letter, index) => ["abcdefgh"[index % 8] + (8 - (index >> 3)), letter]);
}

const tile = (square, style) => svg("rect", { ...corner(square), width: 100, height: 100, class: style });

function drawSquare(square) {
  const { x, y } = corner(square);
  const [shade, ink] = (x + y) % 200 ? ["dark", "light"] : ["light", "dark"];
  const parts = [tile(square, shade)];
  if (x === 0) parts.push(svg("text", { x: 5, y: y + 19, class: ink }, square[1]));
  if (y === 700) parts.push(svg("text", { x: x + 86, y: 795, class: ink }, square[0]));
  return parts;
}

function drawMan([square, letter]) {
  const kind = letter.toLowerCase();
  const style = `man ${kind === letter ? "black" : "white"}`;
  return svg("use", { href: `#${kind}`, ...corner(square), class: style, "data-square": square });
}

function drawArrow(uci) {
  const [from, to] = [corner(uci), corner(uci.slice(2))];
  const [length, angle] = [Math.hypot(to.x - from.x, to.y - from.y), Math.atan2(to.y - from.y, to.x - from.x)];
  return svg("path", {
    class: "arrow",
    d: `M22 -9H${length - 42}V-25L${length - 4} 0L${length - 42} 25V9H22z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${angle * 180 / Math.PI})`,
  });
}

function drawBadge(step) {
  const { x, y } = corner(step.uci.slice(2));
  const transform = `translate(${Math.min(x + 90, 777)} ${Math.max(y + 10, 23)})`;
  return svg("g", { class: `badge ${step.mark}`, transform }, svg("circle", { r: 21 }), svg("text", { y: 8 }, glyph(step)));
}

function drawBoard(step) {
  const board = squares(step.fen);
  const parts = board.flatMap(([square]) => drawSquare(square));
  if (step.uci && step.san !== "--") parts.push(...[step.uci, step.uci.slice(2)].map(square => tile(square, `trail ${step.mark ?? ""}`)));
  if (/[+#]$/.test(step.san)) {
    const { x, y } = corner(board.find(([, letter]) => letter === (isByWhite(step) ? "k" : "K"))[0]);
    parts.push(svg("circle", { cx: x + 50, cy: y + 50, r: 42, class: "check" }));
  }
  parts.push(...board.filter(([, letter]) => letter !== ".").map(drawMan));
  if (step.better_line?.length) parts.push(drawArrow(step.better_line[0].uci));
  if (step.mark) parts.push(drawBadge(step));
  byId("board").replaceChildren(...parts);
  byId("board").setAttribute("aria-label", `Position: ${step.fen}`);
  byId("gauge").classList.toggle("flipped", isFlipped);
  byId("white-share").style.height = `${steps[detour ? ply - 1 : ply].white_chances}%`;
}

// Beside the board

const graphX = index => 1000 * index / Math.max(steps.length - 1, 1);

function drawGraph() {
  const points = steps.map((step, index) => `${graphX(index)} ${194 - 1.88 * step.white_chances}`);
  byId("graph").replaceChildren(
    svg("path", { class: "share", d: `M0 200L${points.join("L")}H1000V200z` }),
    svg("path", { class: "level", d: "M0 100H1000" }),
    svg("path", { class: "now", id: "now" }),
  );
  steps.forEach((step, index) => {
    if (step.mark) byId("graph").append(svg("path", { class: `dot ${step.mark}`, d: `M${points[index]}h.01` }));
  });
}

function listMoves() {
  byId("moves").replaceChildren();
  game.moves.forEach((step, index) => {
    if (isByWhite(step) || index === 0) byId("moves").append(html("span", {}, moveNumber(step)));
    if (!isByWhite(step) && index === 0) byId("moves").append(html("span", {}));
    const parts = [step.san + glyph(step), html("small", {}, score(step))];
    byId("moves").append(button({ id: `ply-${index + 1}`, class: step.mark ?? "" }, () => go(index + 1), ...parts));
  });
}

function listPlayers() {
  byId("players").tBodies[0].replaceChildren(...["White", "Black"].map(side => {
    const { accuracy, inaccuracies, mistakes, blunders } = game[side.toLowerCase()];
    const figures = [accuracy === null ? "–" : `${Math.round(accuracy)}%`, inaccuracies, mistakes, blunders];
    return html("tr", {}, html("th", {}, player(game, side)), ...figures.map(figure => html("td", {}, figure)));
  }));
}

function ending() {
  const isOffBoard = game.summary.startsWith("Play goes on") && game.result !== "*";
  return isOffBoard ? { "1-0": "White won.", "0-1": "Black won." }[game.result] ?? "The game was drawn." : game.summary;
}

function comment(step) {
  byId("commentary").className = `card ${step.mark ?? ""}`;
  byId("played").textContent = ply ? numbered(step) + glyph(step) : "Starting position";
  byId("evaluation").textContent = score(step);
  const milestone = ply === game.moves.length ? ending() : ply === 0 ? "Step forward, or go straight to a mistake." : "";
  byId("remark").textContent = [step.remark, milestone].join(" ").trim();
  byId("better").replaceChildren(...(step.better_line ?? []).map((better, index) => button(
    index + 1 === detour ? { "aria-current": "step" } : {},
    () => go(ply, index + 1),
    index === 0 || isByWhite(better) ? numbered(better) : better.san,
  )));
  // Commands such as [%clk 0:05:00] are for programs.
  byId("comments").textContent = step.comments.join(" ").replace(/\[%[^[\]]*\]/g, "").trim();
}

// Moving about

function go(newPly, newDetour = 0) {
  ply = Math.max(0, Math.min(newPly, game.moves.length));
  detour = Math.min(newDetour, steps[ply].better_line?.length ?? 0);
  drawBoard(detour ? steps[ply].better_line[detour - 1] : steps[ply]);
  comment(steps[ply]);
  byId("now").setAttribute("d", `M${graphX(ply)} 0V200`);
  const [list, current] = [byId("moves"), byId(`ply-${ply}`)];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop - (list.clientHeight - current.offsetHeight) / 2 : 0;
  byId("first").disabled = byId("back").disabled = ply === 0;
  byId("last").disabled = byId("forward").disabled = ply === game.moves.length && !detour;
  byId("next-mistake").disabled = nextMistake() < 0;
}

function open(index) {
  game = games[index];
  steps = [game.start, ...game.moves];
  byId("white").textContent = player(game, "White");
  byId("black").textContent = player(game, "Black");
  byId("result").textContent = RESULTS[game.result];
  byId("occasion").textContent = ["Event", "Site", "Date", "Opening"].map(name => tag(game, name)).filter(Boolean).join(" · ");
  document.title = `${player(game, "White")} – ${player(game, "Black")}`;
  drawGraph();
  listMoves();
  listPlayers();
  go(0);
}

const actions = {
  first: () => go(0),
  back: () => detour ? go(ply, detour - 1) : go(ply - 1),
  forward: () => detour ? go(ply, detour + 1) : go(ply + 1),
  last: () => go(Infinity),
  flip: () => { isFlipped = !isFlipped; go(ply, detour); },
  "next-mistake": () => nextMistake() > 0 && go(nextMistake()),
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip", n: "next-mistake" };

/** How far across its element a click fell, from 0 to 1. */
function across(click) {
  const { left, width } = click.currentTarget.getBoundingClientRect();
  return (click.clientX - left) / width;
}

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("board").onclick = click => across(click) < 0.5 ? actions.back() : actions.forward();
byId("graph").onclick = click => go(Math.round(across(click) * game.moves.length));
byId("games").onchange = ({ target }) => { open(target.selectedIndex); target.blur(); };
addEventListener("keydown", press => {
  const action = actions[KEYS[press.key] ?? KEYS[press.key.toLowerCase()]];
  if (!action || press.altKey || press.ctrlKey || press.metaKey || press.target === byId("games")) return;
  press.preventDefault();
  action();
});

for (const each of games) {
  byId("games").append(html("option", {}, `${each.game}. ${player(each, "White")} – ${player(each, "Black")}`));
}
byId("games").hidden = games.length === 1;
open(0);
