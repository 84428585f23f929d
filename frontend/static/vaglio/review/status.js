/** The parts of the review screen around the item: progress, recent saves and the empty states. */

import { byId, counted, element } from "../dom.js";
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
    const scope = { sample: "judgements", queue: "in the project", risk: "in the project, riskiest first", search: "found" }[route];
    byId("progress-text").textContent = `${bar.value.toLocaleString("en")} of ${bar.max.toLocaleString("en")} ${scope}`;
  }
  const times = queue.behind.filter((slot) => slot.sent && slot.seconds < BREAK_SECONDS).slice(-PACE_ITEMS).map((slot) => slot.seconds);
  const pace = times.length ? times.reduce((sum, each) => sum + each) / times.length : earlier.pace;
  const judged = counted(earlier.judged + queue.judged, "item");
  byId("own-progress").textContent = `You: ${judged}${pace ? `, ${pace.toFixed(1)} s each` : ""}`;
}

/**
 * @param {import("./slots.js").Slot} slot
 * @param {import("../outbox.js").Entry[]} entries
 * @returns {HTMLElement}
 */
function recentRow({ sent, text }, entries) {
  const { question, answer } = sent ?? text;
  const entry = sent && entries.find((each) => each.body.save_id === sent.save_id);
  let [state, look] = sent?.verdict === "flag" ? ["flagged", "flagged"] : ["saved", "done"];
  if (!sent) [state, look] = ["skipped", ""];
  else if (entry?.refusal) [state, look] = ["needs you", "failed"];
  else if (entry) [state, look] = [outbox.link === "up" ? "saving" : "waiting", "waiting"];
  return element("li", {}, element("span", { dir: "auto" }, `${question} ${answer}`), element("span", { className: `badge ${look}` }, state));
}

/** @param {import("./queue.js").Queue} queue */
function showIdle({ status, refusal, ranOut, behind, judgedSinceFetch }) {
  let reason = status?.held_by_others && status.route !== "search" ? "held" : status?.route;
  if (refusal) reason = "refused";
  else if (!ranOut) reason = outbox.link === "up" ? "loading" : "unreachable";
  const idle = byId("idle");
  for (const message of idle.querySelectorAll("[data-idle]")) message.hidden = message.dataset.idle !== reason;
  const rest = status ? Math.max(status.total - status.done - judgedSinceFetch, 0) : 0;
  byId("sample-rest").textContent = rest ? `It still needs ${counted(rest, "judgement")}: from a second person, on skipped items, or on items not yet translated.` : "It is complete.";
  byId("search-rest").hidden = !status?.held_by_others;
  byId("search-rest").firstChild.textContent = `${counted(status?.held_by_others ?? 0, "item")} did not come up, being held by others.`;
  byId("refusal").textContent = refusal;
  idle.querySelector('[data-action="back"]').hidden = !behind.length;
  const unskip = idle.querySelector('[data-action="unskip"]');
  unskip.hidden = !status?.skipped;
  unskip.textContent = `Review the ${counted(status?.skipped ?? 0, "item")} that you skipped`;
}
