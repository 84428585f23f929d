/** The answer's ending: it follows the question until the annotator chooses one. */

import { call } from "../api.js";
import { byId, element, gettext } from "../dom.js";

/** @typedef {import("./slots.js").Slot} Slot */

const PAUSE_MS = 120;
let timer;

/**
 * @param {Slot} slot
 * @returns {{answer: string, reason: string, noun: string}}
 */
const filledIn = (slot) => slot.filledIn ?? slot.item.prefill;

/**
 * @param {Slot} slot
 * @param {HTMLInputElement} field
 */
export function showEnding(slot, field) {
  const { answer, reason } = filledIn(slot);
  const { forms } = slot.item.prefill;
  const isMarked = Boolean(reason) && slot.text.answer === answer;
  field.classList.toggle("filled-in", isMarked);
  byId("answer-reason").textContent = isMarked ? reason : "";
  byId("answer-forms").hidden = forms.length < 2;
  byId("answer-forms").lastChild.replaceChildren(...forms.map((form) => element(form === slot.text.answer ? "b" : "span", {}, form)));
}

/**
 * @param {Slot} slot
 * @returns {string}
 */
export function nextEnding({ text, item: { prefill: { forms } } }) {
  return forms.length > 1 ? forms[(forms.indexOf(text.answer) + 1) % forms.length] : text.answer;
}

/**
 * Call it when the question has changed. A person's stored answer is never touched.
 * @param {Slot} slot
 * @param {(answer: string) => void} setAnswer Called at once, and again when the server has answered.
 */
export function followQuestion(slot, setAnswer) {
  const { prefill, revision } = slot.item;
  const { question } = slot.text;
  const follows = () => slot.text.question === question && slot.text.answer === filledIn(slot).answer;
  const fill = (answer, noun) => {
    slot.filledIn = { answer, noun, reason: noun && gettext("Agrees with “%(noun)s”", { noun }) };
    setAnswer(answer);
  };
  clearTimeout(timer);
  if (!prefill.inflects || (revision && !prefill.reason) || slot.sent || !follows()) return;
  if (!question.includes(filledIn(slot).noun)) fill(prefill.uninflected, "");
  timer = setTimeout(async () => {
    const { inflections, language } = byId("bench").dataset;
    const { ok, data } = await call("POST", inflections, { language, items: [{ question, answer: slot.text.answer }] });
    if (ok && follows() && !slot.sent && data.answers[0] !== slot.text.answer) fill(data.answers[0], data.nouns[0]);
  }, PAUSE_MS);
}
