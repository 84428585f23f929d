/** The dialog that asks why an item is flagged. A digit picks the reason. */

import { byId } from "../dom.js";
import { nameOf } from "../keys.js";

const dialog = byId("flag");
const form = dialog.querySelector("form");
const { reason, comment } = form.elements;

/** @param {(flag: {reason: string, comment: string}) => void} send Not called if they cancel. */
export function askForFlag(send) {
  form.reset();
  form.onsubmit = ({ submitter }) => {
    if (submitter.value) send({ reason: reason.value, comment: comment.value });
  };
  dialog.showModal();
}

form.addEventListener("keydown", (event) => {
  if (event.target.type !== "radio" || event.key.length > 1 || event.key === " ") return;
  const picked = reason[nameOf(event) - 1];
  if (picked) {
    event.preventDefault();
    picked.checked = true;
  }
  // Any other character is the comment's first.
  comment.focus();
});
