/** Says on every page when saves are waiting, and lets their author decide the refused ones. */

import { explain } from "./api.js";
import { renderDiff } from "./diff.js";
import { byId, gettext, ngettext } from "./dom.js";
import { outbox } from "./outbox.js";

const dialog = byId("problem");
const notice = byId("outbox-problems");
const refused = () => outbox.entries.filter((entry) => entry.refusal);

/** @returns {string} */
export function savesInWords() {
  const { length } = outbox.entries;
  return length ? ngettext("%(number)s save not stored yet", "%(number)s saves not stored yet", length) : gettext("All saves are stored");
}

function showNotices() {
  byId("outbox-offline").hidden = outbox.link !== "offline";
  byId("outbox-signed-out").hidden = outbox.link !== "signed-out";
  const { length } = refused();
  notice.hidden = !length;
  notice.firstChild.textContent = ngettext("%(number)s save could not be stored as it stood.", "%(number)s saves could not be stored as they stood.", length);
}

/**
 * @param {{state?: string}} theirs A rule has no state.
 * @param {boolean} own
 * @returns {string}
 */
function outcomeOfKeeping({ state }, own) {
  if (!state) return gettext("If you keep yours, it replaces the other, which stays in the history.");
  if (state === "excluded") return gettext("The item stays excluded. If you keep yours, it goes into its history.");
  if (state === "gold" && (own || "reviewer" in dialog.dataset)) return gettext("If you keep yours, it replaces the other.");
  return gettext("If you keep yours, a reviewer chooses between the two.");
}

/**
 * @param {import("./outbox.js").Entry} entry
 * @param {boolean} own
 * @returns {string}
 */
function whoSaved({ rule }, own) {
  if (rule) return own ? gettext("You saved this rule meanwhile") : gettext("Someone saved this rule meanwhile");
  return own ? gettext("You saved this item meanwhile") : gettext("Someone saved this item meanwhile");
}

/** Shows the oldest refused save, beside the text that it met. */
export function openProblem() {
  const [entry] = refused();
  if (!entry) return;
  const theirs = entry.refusal.data.current;
  const own = theirs?.author === dialog.dataset.username;
  const part = (name) => dialog.querySelector(`[data-show="${name}"]`);
  byId("problem-title").textContent = theirs ? whoSaved(entry, own) : explain(entry.refusal);
  part("english").textContent = entry.english;
  part("question").textContent = entry.body.question ?? "";
  part("answer").textContent = entry.rule ?? entry.body.answer ?? "";
  for (const each of dialog.querySelectorAll("[data-if-conflict]")) each.hidden = !theirs;
  if (theirs) {
    part("author").textContent = `${theirs.author ?? gettext("Imported")}${theirs.state ? ` (${gettext(theirs.state)})` : ""}`;
    part("outcome").textContent = outcomeOfKeeping(theirs, own);
    renderDiff(part("theirQuestion"), entry.body.question ?? "", theirs.question ?? "", { removals: false });
    renderDiff(part("theirAnswer"), entry.rule ?? entry.body.answer, theirs.summary ?? theirs.answer, { removals: false });
  }
  dialog.querySelector("form").onsubmit = ({ submitter: { value } }) => {
    const body = theirs ? { ...entry.body, [entry.rule ? "base_rule" : "base_revision"]: theirs.id } : entry.body;
    if (value === "keep") outbox.update({ ...entry, body, refusal: undefined });
    if (value === "drop") outbox.discard(entry);
  };
  dialog.showModal();
}

notice.querySelector("button").addEventListener("click", (event) => {
  event.currentTarget.blur();
  openProblem();
});
outbox.addEventListener("change", showNotices);
showNotices();
