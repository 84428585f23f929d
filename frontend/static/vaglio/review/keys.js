/** The keys of the review screen. None but Enter and Esc acts inside a field. */

import { element } from "../dom.js";

/** @type {[key: string, action: string, meaning: string][]} */
const KEYS = [
  ["Enter", "accept", "Save the item as it stands and show the next"],
  ["Q", "editQuestion", "Edit the question"],
  ["A", "editAnswer", "Edit the answer; ↓ and ↑ complete it"],
  ["Esc", "leaveField", "Leave the field, keeping what you typed"],
  ["R", "reset", "Reset: drop your edit or, with none, take the machine text"],
  ["B", "back", "Go back one item"],
  ["U", "undo", "Undo your last save"],
  ["S", "skip", "Skip, and leave the item to someone else"],
  ["F", "flag", "Flag the item for a reviewer"],
  ["Z", "zoom", "Zoom in or out"],
  ["H", "boxes", "Hide or show the boxes"],
  ["C", "conflict", "Look at a save that could not be stored"],
  ["G", "guidelines", "Show the guidelines"],
  ["?", "help", "Show these keys"],
];
const IME_KEY_CODE = 229; // Safari ends a composition before the Enter that confirms it.

/**
 * @param {KeyboardEvent} event
 * @returns {string | undefined}
 */
export function actionFor(event) {
  const { key, code } = event;
  // A dialog that has just closed can hold the focus for one more frame.
  const target = event.target.closest("dialog") ? document.body : event.target;
  const composing = event.isComposing || event.keyCode === IME_KEY_CODE;
  if (composing || event.ctrlKey || event.altKey || event.metaKey || !key) return undefined;
  if (document.querySelector("dialog[open]")) return undefined;
  if (key === "Enter" && target.matches("a, button")) return undefined;
  if (target.matches("input, textarea") && key !== "Enter" && key !== "Escape") return undefined;
  // On a keyboard without Latin letters, go by the key's place.
  const latin = /^\P{Script=Latin}$/u.test(key) && code.startsWith("Key") ? code.slice(3) : key;
  const name = key === "Escape" ? "Esc" : latin.length === 1 ? latin.toUpperCase() : latin;
  return KEYS.find(([each]) => each === name)?.[1];
}

/** @param {HTMLElement} list */
export function listKeys(list) {
  for (const [key, , meaning] of KEYS) {
    list.append(element("dt", {}, element("kbd", {}, key)), element("dd", {}, meaning));
  }
}
