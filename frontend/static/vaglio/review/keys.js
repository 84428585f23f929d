/** The keys of the review screen. */

import { gettext } from "../dom.js";

/** @type {import("../keys.js").Key[]} */
export const KEYS = [
  ["Enter", "accept", gettext("Save the item as it stands and show the next")],
  ["Q", "editQuestion", gettext("Edit the question")],
  ["A", "editAnswer", gettext("Edit the answer; ↓ and ↑ complete it")],
  ["E", "nextForm", gettext("Change the answer's ending: back to the machine's, then through its forms")],
  ["T", "takeOffers", gettext("Take the correction on offer")],
  ["D", "dismiss", gettext("Dismiss the first warning")],
  ["Esc", "leaveField", gettext("Leave the field, keeping what you typed")],
  ["R", "reset", gettext("Reset: drop your edit or, with none, take the machine text")],
  ["B", "back", gettext("Go back one item")],
  ["U", "undo", gettext("Undo your last save")],
  ["S", "skip", gettext("Skip, and leave the item to someone else")],
  ["F", "flag", gettext("Flag the item for a reviewer")],
  ["Z", "zoom", gettext("Zoom in or out")],
  ["H", "boxes", gettext("Hide or show the boxes")],
  ["C", "conflict", gettext("Look at a save that could not be stored")],
  ["G", "guidelines", gettext("Show the guidelines")],
  ["?", "help", gettext("Show these keys")],
];
