// The ways in for a game or a position: the Open dialog, a dropped file, and a paste.

/** @import {Desk} from "./desk.js" */
import { byId, find, isForControl } from "./dom.js";
import { messageOf } from "./notice.js";
import { EncodingError, read, shelve } from "./read.js";

/**
 * @param {Desk} desk
 * @param {(query: string) => void} showGames
 */
export function offerOpening(desk, showGames) {
  const [dialog, form] = [find("open-dialog", HTMLDialogElement), find("open-form", HTMLFormElement)];
  const [pasted, chooser] = [find("pasted", HTMLTextAreaElement), find("file", HTMLInputElement)];
  const [encoding, submit] = [find("encoding", HTMLSelectElement), find("read", HTMLButtonElement)];
  /** Whether the page, and not the user, has chosen the encoding. */
  let isSuggested = false;

  /** @type {(text: string, style?: string) => void} */
  function say(text, style = "") {
    Object.assign(byId("open-status"), { textContent: text, className: style });
    dialog.showModal();
  }

  /** Reads what the dialog holds. After a fault it still holds that, and the board is as it was. */
  async function open() {
    if (submit.disabled) return;
    submit.disabled = true;
    try {
      const games = await shelve(desk.shelf, await read(chooser.files?.[0] ?? pasted.value, {
        encoding: encoding.value,
        letters: find("letters", HTMLInputElement).value.trim(),
        onProgress: count => say(`${count} games read…`),
      }));
      for (const each of document.querySelectorAll("dialog")) each.close();
      form.reset();
      desk.open(games.find(game => game.pgn) ?? games[0]);
      if (games.length > 1) showGames(games[0].label.file ?? "");
    } catch (error) {
      if (error instanceof EncodingError) [encoding.value, isSuggested] = ["windows-1252", true];
      say(messageOf(error), "error");
    } finally {
      submit.disabled = false;
    }
  }

  /** An encoding that was suggested for the last file would garble this one without a word. */
  function openAnother() {
    if (isSuggested) [encoding.value, isSuggested] = ["", false];
    open();
  }

  /** @param {DataTransfer | null} data */
  function receive(data) {
    if (!data || (data.files.length === 0 && !data.getData("text").trim())) return;
    if (data.files.length > 1) return say("Open one file at a time.", "error");
    // What is dropped on the dialog is read with the choices that it shows.
    if (!dialog.open) form.reset();
    chooser.value = "";
    if (data.files.length > 0) chooser.files = data.files;
    else pasted.value = data.getData("text");
    openAnother();
  }

  byId("open").onclick = () => say("");
  chooser.onchange = () => chooser.files?.length && openAnother();
  encoding.onchange = () => (isSuggested = false);
  pasted.oninput = () => (chooser.value = "");
  form.onsubmit = event => {
    event.preventDefault();
    open();
  };
  addEventListener("paste", paste => isForControl(paste) || receive(paste.clipboardData));
  addEventListener("dragover", drag => drag.preventDefault());
  addEventListener("drop", drop => {
    drop.preventDefault();
    receive(drop.dataTransfer);
  });
}
