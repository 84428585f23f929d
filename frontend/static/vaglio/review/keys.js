/** The keys of the review screen. */

/** @type {import("../keys.js").Key[]} */
export const KEYS = [
  ["Enter", "accept", "Save the item as it stands and show the next"],
  ["Q", "editQuestion", "Edit the question"],
  ["A", "editAnswer", "Edit the answer; ↓ and ↑ complete it"],
  ["E", "nextForm", "Change the answer's ending: back to the machine's, then through its forms"],
  ["T", "takeOffers", "Take the correction on offer"],
  ["D", "dismiss", "Dismiss the first warning"],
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
