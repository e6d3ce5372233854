// Turns a file or pasted text into games for the shelf.

/** @import {Game, Shelf} from "./shelf.js" */
import { readFen, readGames, readTree } from "./rules.js";
import { newId } from "./shelf.js";

/** @typedef {{encoding: string, letters: string, onProgress: (games: number) => void}} Options */

const MAX_MEBIBYTES = 64;
const MAX_GAMES = 100_000;
/** How long reading goes on, in milliseconds, before the page gets a turn. */
const TURN = 30;
/** The page stands still while so many games are handed to the browser. */
const SAVED_AT_ONCE = 250;

/** The user has to say which encoding it is: several would give words, and all but one the wrong ones. */
export class EncodingError extends Error {}

/**
 * At least one of them is readable, or else it throws the first one's fault.
 * @type {(source: File | string, options: Options) => Promise<Game[]>}
 */
export async function read(source, { encoding, letters, onProgress }) {
  const [blob, file] = typeof source === "string" ? [new Blob([source]), undefined] : [source, source.name];
  const [name, added] = [file ?? "The text", Date.now()];
  if (blob.size > MAX_MEBIBYTES << 20) throw new Error(`${name} is larger than the limit of ${MAX_MEBIBYTES} MiB.`);
  if (/\.(gz|zst|zip)$/i.test(name)) throw new Error(`${name} is an archive. Unpack it first.`);

  const position = readFen(await blob.slice(0, 1000).text());
  if (position) return [{ id: newId(), label: { ...readTree(position).heading, file }, pgn: position, added }];

  const games = [];
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let turnEnds = performance.now() + TURN;
  for (const { label, pgn = "", garbled } of readGames(bytes, (file && encoding) || "utf-8", letters)) {
    if (garbled && file && !encoding) {
      throw new EncodingError(`${name} is not in Unicode. Check its encoding, and press Open.`);
    }
    if (games.length === MAX_GAMES) throw new Error(`${name} has more than the limit of ${MAX_GAMES} games.`);
    games.push({ id: newId(), label: { ...label, file }, pgn, added });
    if (performance.now() < turnEnds) continue;
    onProgress(games.length);
    await new Promise(resolve => setTimeout(resolve));
    turnEnds = performance.now() + TURN;
  }
  if (games.length === 0) throw new Error(`${name} holds no game in PGN.`);
  if (!games.some(game => game.pgn)) throw new Error(`${name} cannot be read: ${games[0].label.error}`);
  return games;
}

/**
 * Adds those that the shelf lacks, so that a file that is opened twice is not listed twice.
 * Returns them all, as the shelf has them.
 * @type {(shelf: Shelf, games: Game[]) => Promise<Game[]>}
 */
export async function shelve(shelf, games) {
  /** @param {Game} game */
  const key = ({ label, pgn }) => JSON.stringify([label.file, label.game, label.error, pgn]);
  const fromSameFile = shelf.list().filter(({ label }) => label.file === games[0].label.file);
  const known = new Map(fromSameFile.map(game => [key(game), game]));
  const shelved = games.map(game => known.get(key(game)) ?? game);
  const added = shelved.filter(game => !shelf.hasStored(game));
  // From the end, so that the file's first game is the latest, which a new visit opens.
  for (let end = added.length; end > 0; end -= SAVED_AT_ONCE) {
    await shelf.save(added.slice(Math.max(end - SAVED_AT_ONCE, 0), end));
  }
  return shelved;
}
