// The user's games, which the browser keeps in IndexedDB.

/** @import {Label} from "./picker.js" */
/** @import {Side} from "./tree.js" */
import { messageOf, warn } from "./notice.js";

/**
 * @typedef {object} Terms Those of a game against Ferz that is still going on.
 * @property {string} elo Empty for full strength.
 * @property {Record<Side | "increment", number>} [clock] In milliseconds, as of the last move.
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {Label} label
 * @property {string} pgn Empty if it could not be read.
 * @property {number} added When, as `Date.now()` gives it. The games of one file share it.
 * @property {number} [changed] When it was last stored.
 * @property {string} [revision] Its key in the database.
 * @property {Side} [side] The user's, in a game against Ferz.
 * @property {Terms} [terms]
 */

/** Of the shape of `Game`. A page that is older than the database leaves it alone. */
const VERSION = 1;
const STORE = "games";

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const outcome = request =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(a: Game, b: Game) => number} */
const byLatestChange = (a, b) => (b.changed ?? 0) - (a.changed ?? 0);

/** @param {unknown} error */
function warnOfLoss(error) {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  warn(`This browser will not keep your games, so save them as PGN: ${isFull ? "its storage is full" : messageOf(error)}`);
}

export class Shelf {
  /** @type {Map<string, Game>} */
  games = new Map();
  /** @type {IDBDatabase | undefined} */
  #database;
  /** By id, the revisions that a write has yet to replace. They stay if it fails. @type {Map<string, string[]>} */
  #superseded = new Map();

  static async open() {
    const shelf = new Shelf();
    try {
      const opening = indexedDB.open("ferz", VERSION);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "revision" });
      shelf.#database = await outcome(opening);
      // A later version, opened in another tab, would otherwise wait for this one for ever.
      shelf.#database.onversionchange = () => {
        shelf.#database?.close();
        shelf.#database = undefined;
        warnOfLoss("a later version of the page is open, so reload this one");
      };
      /** @type {Game[]} */
      const stored = await outcome(shelf.#database.transaction(STORE).objectStore(STORE).getAll());
      for (const game of stored.sort(byLatestChange)) {
        if (shelf.games.has(game.id)) game.id = game.revision ?? newId();
        shelf.games.set(game.id, game);
      }
    } catch (error) {
      warnOfLoss(error);
    }
    return shelf;
  }

  /** The newest first, and those of a file in its order. */
  list() {
    return [...this.games.values()].sort((a, b) => b.added - a.added || (a.label.game ?? 0) - (b.label.game ?? 0));
  }

  /** The readable game that was added or changed last. */
  latest() {
    return this.list().sort(byLatestChange).find(game => game.pgn);
  }

  /**
   * Each game is stored under a new key, and replaces only the revision that this tab knows. So when two tabs
   * change one game, both versions are kept.
   * @param {Game[]} games
   */
  async save(games) {
    const [changed, old] = [Date.now(), games.map(game => this.#revisionsOf(game.id))];
    for (const [index, game] of games.entries()) {
      this.#superseded.set(game.id, old[index]);
      this.games.set(game.id, Object.assign(game, { changed, revision: newId() }));
    }
    if (!(await this.#write(games, old.flat()))) return;
    // A later write of the same game may still fail.
    for (const [index, { id }] of games.entries()) if (this.#superseded.get(id) === old[index]) this.#superseded.delete(id);
  }

  /** @param {Game} game */
  hasStored({ id }) {
    return this.games.has(id) && !this.#superseded.has(id);
  }

  /** @param {string[]} ids */
  remove(ids) {
    const old = ids.flatMap(id => this.#revisionsOf(id));
    for (const id of ids) this.games.delete(id);
    return this.#write([], old);
  }

  /** @param {string} id Any of the game's revisions that are returned may be the one in the database. */
  #revisionsOf(id) {
    const latest = this.games.get(id)?.revision;
    return [...(this.#superseded.get(id) ?? []), ...(latest ? [latest] : [])];
  }

  /**
   * Returns whether it worked. A failure is told to the user. The games are then still there until the page is closed.
   * @type {(games: Game[], oldRevisions: string[]) => Promise<boolean>}
   */
  async #write(games, oldRevisions) {
    try {
      const transaction = this.#database?.transaction(STORE, "readwrite");
      if (!transaction) return false;
      for (const game of games) transaction.objectStore(STORE).put(game);
      for (const revision of oldRevisions) transaction.objectStore(STORE).delete(revision);
      // Otherwise the browser would wait to hear from the page, which may be reloading.
      transaction.commit();
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return true;
    } catch (error) {
      warnOfLoss(error);
      return false;
    }
  }
}
