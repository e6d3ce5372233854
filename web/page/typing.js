// Moves by keyboard.

/** @import {Desk} from "./desk.js" */
import { byId, find, isShortcut } from "./dom.js";
import { complain, dismiss } from "./notice.js";
import { readMove } from "./rules.js";

/** @param {Desk} desk */
export function offerTyping(desk) {
  const field = find("typed", HTMLInputElement);
  byId("typing").onsubmit = submit => {
    submit.preventDefault();
    if (!field.value.trim()) return;
    if (!desk.mode.allowsMove?.()) return complain("It is not your move.");
    try {
      desk.mode.move?.(readMove(desk.viewer.node.fen, field.value.trim()));
      field.value = "";
      dismiss();
    } catch (error) {
      complain(error);
      field.select();
    }
  };
  field.onkeydown = ({ key }) => {
    if (key === "Escape") field.blur();
    // With no text to move through, the arrows are free for the game.
    if (!field.value && key === "ArrowLeft") desk.viewer.step("back");
    if (!field.value && key === "ArrowRight") desk.viewer.step("forward");
  };
  addEventListener("keydown", press => {
    if (!isShortcut(press) || press.key.toLowerCase() !== "m") return;
    press.preventDefault();
    field.focus();
  });
}
