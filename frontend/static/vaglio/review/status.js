/** The parts of the review screen around the item: progress, recent saves and the empty states. */

import { byId, element, gettext, ngettext } from "../dom.js";
import { savesInWords } from "../outbox-notices.js";
import { outbox } from "../outbox.js";

const RECENT = 3;
const PACE_ITEMS = 30;
const BREAK_SECONDS = 120;

/**
 * @param {import("./queue.js").Queue} queue
 * @param {{judged: number, pace: ?number}} earlier The annotator's own figures at page load.
 */
export function showStatus(queue, earlier) {
  const entries = outbox.entries;
  showProgress(queue, earlier);
  byId("recent").replaceChildren(...queue.behind.slice(-RECENT).reverse().map((slot) => recentRow(slot, entries)));
  const waiting = savesInWords();
  byId("outbox-state").textContent = waiting;
  byId("idle-outbox").textContent = queue.behind.length || entries.length ? waiting : "";
  byId("bench").hidden = !queue.current;
  byId("idle").hidden = Boolean(queue.current);
  if (!queue.current) showIdle(queue);
}

/**
 * @param {import("./queue.js").Queue} queue
 * @param {{judged: number, pace: ?number}} earlier
 */
function showProgress(queue, earlier) {
  const bar = byId("progress");
  if (queue.status) {
    const { done, total, route } = queue.status;
    bar.max = (queue.searching ? Number(bar.dataset.found) : total) || 1;
    bar.value = queue.searching ? queue.moved : done + queue.judgedSinceFetch;
    const scope = { sample: gettext("judgements"), queue: gettext("in the project"), risk: gettext("in the project, riskiest first"), search: gettext("found") }[route];
    byId("progress-text").textContent = gettext("%(done)s of %(total)s %(scope)s", { done: bar.value, total: bar.max, scope });
  }
  const times = queue.behind.filter((slot) => slot.sent && slot.seconds < BREAK_SECONDS).slice(-PACE_ITEMS).map((slot) => slot.seconds);
  const pace = times.length ? times.reduce((sum, each) => sum + each) / times.length : earlier.pace;
  const judged = ngettext("You: %(number)s item", "You: %(number)s items", earlier.judged + queue.judged);
  const seconds = pace?.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  byId("own-progress").textContent = pace ? gettext("%(judged)s, %(seconds)s s each", { judged, seconds }) : judged;
}

/**
 * @param {import("./slots.js").Slot} slot
 * @param {import("../outbox.js").Entry[]} entries
 * @returns {HTMLElement}
 */
function recentRow({ sent, text }, entries) {
  const { question, answer } = sent ?? text;
  const entry = sent && entries.find((each) => each.body.save_id === sent.save_id);
  let [state, look] = sent?.verdict === "flag" ? [gettext("flagged"), "flagged"] : [gettext("saved"), "done"];
  if (!sent) [state, look] = [gettext("skipped"), ""];
  else if (entry?.refusal) [state, look] = [gettext("needs you"), "failed"];
  else if (entry) [state, look] = [outbox.link === "up" ? gettext("saving") : gettext("waiting"), "waiting"];
  const { lang, dir } = byId("question-diff");
  return element("li", {}, element("span", { lang, dir }, `${question} `, element("bdi", {}, answer)), element("span", { className: `badge ${look}` }, state));
}

/** @param {import("./queue.js").Queue} queue */
function showIdle({ status, refusal, ranOut, behind, judgedSinceFetch }) {
  let reason = status?.held_by_others && status.route !== "search" ? "held" : status?.route;
  if (refusal) reason = "refused";
  else if (!ranOut) reason = outbox.link === "up" ? "loading" : "unreachable";
  const idle = byId("idle");
  for (const message of idle.querySelectorAll("[data-idle]")) message.hidden = message.dataset.idle !== reason;
  const rest = status ? Math.max(status.total - status.done - judgedSinceFetch, 0) : 0;
  byId("sample-rest").textContent = rest ? `${ngettext("It still needs %(number)s judgement", "It still needs %(number)s judgements", rest)}: ${gettext("from a second person, on skipped items, or on items not yet translated.")}` : gettext("It is complete.");
  byId("search-rest").hidden = !status?.held_by_others;
  byId("search-rest").firstChild.textContent = ngettext("%(number)s item did not come up, being held by others.", "%(number)s items did not come up, being held by others.", status?.held_by_others ?? 0);
  byId("refusal").textContent = refusal;
  idle.querySelector('[data-action="back"]').hidden = !behind.length;
  const unskip = idle.querySelector('[data-action="unskip"]');
  unskip.hidden = !status?.skipped;
  unskip.textContent = ngettext("Review the %(number)s item that you skipped", "Review the %(number)s items that you skipped", status?.skipped ?? 0);
}
