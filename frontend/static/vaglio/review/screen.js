/** The review screen: shows the current item and carries out the annotator's actions. */

import { call } from "../api.js";
import { byId, gettext } from "../dom.js";
import { bindKeys } from "../keys.js";
import { openProblem } from "../outbox-notices.js";
import { outbox } from "../outbox.js";
import { PhotoStage } from "../photo.js";
import { storing } from "../storage.js";
import { Completion } from "./completion.js";
import { bench, complain, editor, fields, showChanges, showEnglish } from "./desk.js";
import { followQuestion, nextEnding, showEnding } from "./endings.js";
import { Findings } from "./findings.js";
import { askForFlag } from "./flag.js";
import { KEYS } from "./keys.js";
import { Offers, withOffers } from "./offers.js";
import { Queue } from "./queue.js";
import { Saver, earlierText, hasUnsentEdit } from "./slots.js";
import { showStatus } from "./status.js";

const setup = JSON.parse(byId("setup").textContent);
const address = new URL(location.href);

const photos = new PhotoStage(byId("stage"));
const completion = new Completion(fields.answer, byId("completions"));
const saver = new Saver(setup.project, bench.dataset);
const queue = new Queue(
  bench.dataset.queue,
  {
    filters: setup.filters,
    past_samples: address.searchParams.has("all"),
    riskiest_first: address.searchParams.get("order") === "risk",
    after: address.searchParams.get("after") ?? "",
  },
  saver,
);
const findings = new Findings(byId("findings"), fields, setup.project);
const offers = new Offers(byId("offers"), queue);

/** @type {import("./slots.js").Slot | undefined} */
let shown;
let shownAt = 0;

function render() {
  if (queue.current !== shown) showItem(queue.current);
  showStatus(queue, setup);
  photos.prepare([...queue.ahead, ...queue.behind.slice(-3)].map((slot) => slot.item));
}

/** @param {import("./slots.js").Slot | undefined} slot */
function showItem(slot) {
  [shown, shownAt] = [slot, performance.now()];
  if (bench.contains(document.activeElement)) document.activeElement.blur();
  if (!slot) {
    delete bench.dataset.questionId;
    return;
  }
  photos.show(slot.item);
  showEnglish(slot.item);
  showText();
}

function showText() {
  for (const [name, field] of Object.entries(fields)) field.value = shown.text[name];
  showEdits();
  findings.show(shown.item, shown.item.prefill);
}

function showEdits() {
  showChanges(shown);
  showEnding(shown, fields.answer);
  offers.show(shown);
}

/** @param {import("./slots.js").Text} text */
function replaceText(text) {
  shown.text = text;
  saver.keepDraft(shown);
  showText();
}

/** @param {import("./slots.js").Slot} slot */
function agreeAnswer(slot) {
  followQuestion(slot, (answer) => {
    if (slot !== shown) return;
    // The question is left alone: someone is typing in it.
    fields.answer.value = answer;
    fields.answer.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

/** @param {{verdict: string, reason?: string, comment?: string}} judgement */
function judge(judgement) {
  const isFirst = !shown.sent;
  shown.seconds += (performance.now() - shownAt) / 1000;
  const teaches = hasUnsentEdit(shown) || shown.item.offers.length > 0;
  saver.save(shown, judgement);
  findings.release();
  if (teaches) offers.outdate();
  if (isFirst) queue.count(1);
  moveOn(() => queue.forward());
}

/** @param {() => void} step */
function moveOn(step) {
  if (queue.searching) {
    // A reload then goes on from here.
    address.searchParams.set("after", shown.item.question_id);
    history.replaceState(null, "", address);
  }
  step();
}

/** @type {Record<string, (detail: any) => void>} Those that need an item on show. */
const itemActions = {
  accept() {
    const empty = Object.keys(fields).find((name) => !shown.text[name].trim());
    if (empty && (!shown.sent || hasUnsentEdit(shown))) {
      fields[empty].focus();
      const cause = empty === "question" ? gettext("The question cannot be empty.") : gettext("The answer cannot be empty.");
      complain(`${cause} ${gettext("Flag the item if it cannot be translated.")}`);
      return;
    }
    completion.learn(shown.text.answer.trim());
    judge({ verdict: "validate" });
  },
  editQuestion() {
    fields.question.focus();
    fields.question.setSelectionRange(fields.question.value.length, fields.question.value.length);
  },
  editAnswer() {
    fields.answer.focus();
    fields.answer.select();
  },
  reset() {
    shown.filledIn = undefined;
    replaceText(earlierText(shown));
  },
  takeOffers() {
    replaceText(withOffers(shown));
    agreeAnswer(shown);
  },
  dismiss: (position) => findings.dismiss(Number(position) || 0),
  nextForm: () => replaceText({ ...shown.text, answer: nextEnding(shown) }),
  skip() {
    if (hasUnsentEdit(shown)) complain(gettext("Save your edit, or reset it, before you skip."));
    else moveOn(() => queue.skip());
  },
  flag: () => askForFlag((flag) => act("sendFlag", flag)),
  sendFlag: (flag) => judge({ verdict: "flag", ...flag }),
  zoom: () => photos.toggleZoom(),
};

/** @type {Record<string, () => void>} */
const otherActions = {
  back: () => queue.back(),
  undo() {
    if (!shown?.sent && !queue.behind.some((slot) => slot.sent)) return;
    while (!queue.current?.sent) queue.back();
    saver.undo(queue.current);
    offers.outdate();
    queue.count(-1);
    showItem(queue.current);
  },
  unskip: () => queue.fetch({ unskip: true }),
  boxes: () => photos.toggleBoxes(),
  conflict: openProblem,
  guidelines: () => byId("guidelines").showModal(),
};

/** @param {() => void} action */
function attempt(action) {
  const failure = storing(action);
  if (failure) complain(failure);
}

/**
 * @param {string} name
 * @param {unknown} detail
 */
function act(name, detail) {
  attempt(() => (otherActions[name] ?? (shown && itemActions[name]))?.(detail));
  render();
}

bindKeys(KEYS, act);

editor.addEventListener("input", ({ target }) => {
  shown.text = { question: fields.question.value, answer: fields.answer.value };
  if (target === fields.question) agreeAnswer(shown);
  showEdits();
  attempt(() => saver.keepDraft(shown));
});

editor.addEventListener("submit", (event) => event.preventDefault());

queue.addEventListener("change", render);
offers.addEventListener("change", () => shown && offers.show(shown));
outbox.addEventListener("change", () => showStatus(queue, setup));
render();
await queue.fetch();
const { ok, data } = await call("GET", bench.dataset.answers);
if (ok) completion.vocabulary = data;
