/** Classes a model's wrong answers, one key each. Choices go through the outbox. */

import { call, explain } from "./api.js";
import { byId } from "./dom.js";
import { bindKeys } from "./keys.js";
import { savesInWords } from "./outbox-notices.js";
import { outbox } from "./outbox.js";
import { PhotoStage } from "./photo.js";

const PHOTOS_AHEAD = 10;
const bench = byId("bench");
const stage = new PhotoStage(byId("stage"));
const buttons = [...byId("classes").children];

const reply = await call("GET", bench.dataset.mistakes);
const mistakes = reply.ok ? reply.data.map((each) => ({ ...each, boxes: [] })) : [];
// What this browser chose before a reload, and has not been able to send yet.
for (const { url, body } of outbox.entries) {
  const mistake = url === bench.dataset.mistakes && mistakes.find((each) => each.question_id === body.question_id);
  if (mistake) mistake.chosen = body.key;
}

/**
 * @param {number} start
 * @returns {number} The first mistake from there on that has no class; or past the last.
 */
function nextOpen(start) {
  const found = mistakes.findIndex((each, index) => index >= start && !each.chosen);
  return found < 0 ? mistakes.length : found;
}

let at = nextOpen(0);

function show() {
  const mistake = mistakes[at];
  const classed = mistakes.filter((each) => each.chosen).length;
  const tally = `${classed} of ${mistakes.length} classed`;
  bench.hidden = !mistake;
  byId("idle").hidden = Boolean(mistake);
  byId("idle-text").textContent = reply.ok ? tally : explain(reply);
  if (!mistake) return;
  const english = [mistake.source_question, mistake.source_answer].filter(Boolean).join(" ");
  const suggestion = mistake.suggested && !mistake.chosen ? `Enter accepts the suggestion. ${mistake.reason}.` : "";
  const texts = { question: mistake.question, source: english, expected: mistake.expected, given: mistake.given || "(none)" };
  for (const [id, text] of Object.entries({ ...texts, reason: suggestion, "progress-text": tally })) byId(id).textContent = text;
  Object.assign(byId("progress"), { max: mistakes.length, value: classed });
  byId("item-link").href = `${bench.dataset.items}${encodeURIComponent(mistake.question_id)}/`;
  byId("rule-link").href = bench.dataset.rule + encodeURIComponent(mistake.source_answer ?? "");
  for (const button of buttons) {
    button.classList.toggle("primary", Number(button.value) === mistake.chosen);
    button.classList.toggle("suggested", Boolean(suggestion) && Number(button.value) === mistake.suggested);
  }
  stage.show(mistake);
  stage.prepare(mistakes.slice(Math.max(at - 1, 0), at + PHOTOS_AHEAD));
}

/** @param {?number} key */
function save(key) {
  const { question_id, question } = mistakes[at];
  outbox.add({ url: bench.dataset.mistakes, body: { question_id, key }, english: question });
  mistakes[at].chosen = key;
}

/** @param {string | number | null} key */
function choose(key) {
  if (!buttons.some((button) => button.value === String(key))) return;
  save(Number(key));
  at = nextOpen(at + 1);
}

const actions = {
  choose,
  accept: () => choose(mistakes[at].chosen ?? mistakes[at].suggested),
  back: () => (at = Math.max(at - 1, 0)),
  skip: () => (at += 1),
  clear: () => save(null),
};
const keys = [
  ["1–9", "choose", "Choose this class, and go on"],
  ["Enter", "accept", "Accept the suggested class"],
  ["B", "back", "Go back one"],
  ["S", "skip", "Go on without choosing"],
  ["U", "clear", "Take the class away"],
  ["Z", "zoom", "Zoom the photo"],
  ["?", "help", "Show these keys"],
];

bindKeys(keys, (action, detail) => {
  if (action === "zoom") return stage.toggleZoom();
  if (mistakes[at] || action === "back") actions[action](detail);
  return show();
});
outbox.addEventListener("change", () => (byId("outbox-state").textContent = savesInWords()));
show();
