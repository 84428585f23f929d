/** The words beside the photo: the English, the edits, and what Enter would do. */

import { renderDiff } from "../diff.js";
import { byId, gettext } from "../dom.js";
import { hasUnsentEdit } from "./slots.js";

export const bench = byId("bench");
export const editor = byId("editor");
export const fields = { question: editor.elements.question, answer: editor.elements.answer };

/** @param {import("../photo.js").Item} item */
export function showEnglish(item) {
  bench.dataset.questionId = item.question_id;
  byId("source-question").textContent = item.source_question ?? gettext("This item has no English yet.");
  byId("source-answer").textContent = item.source_answer ?? "";
  byId("item-link").href = `${bench.dataset.items}${encodeURIComponent(item.question_id)}/`;
}

/** @param {import("./slots.js").Slot} slot */
export function showChanges(slot) {
  const { item, text, sent } = slot;
  for (const name of Object.keys(fields)) {
    const machine = item[`silver_${name}`] ?? text[name];
    if (machine === text[name]) byId(`${name}-diff`).replaceChildren();
    else renderDiff(byId(`${name}-diff`), machine, text[name]);
  }
  const [look, label] = badgeOf(slot);
  Object.assign(byId("state"), { className: `badge ${look}`, textContent: label });
  const changesGold = item.revision && !sent && text.answer !== item.revised_answer;
  byId("accept-label").textContent = hasUnsentEdit(slot) || changesGold ? gettext("Save correction") : sent ? gettext("Next") : gettext("Accept");
  byId("editor-error").hidden = true;
}

/** @param {string} message */
export function complain(message) {
  Object.assign(byId("editor-error"), { hidden: false, textContent: message });
}

/**
 * @param {import("./slots.js").Slot} slot
 * @returns {[look: string, label: string]}
 */
function badgeOf({ item, sent, undone }) {
  if (sent) return sent.verdict === "flag" ? ["flagged", gettext("you flagged this")] : ["done", gettext("you saved this")];
  return undone ? ["waiting", gettext("save undone")] : [item.state, gettext(item.state)];
}
