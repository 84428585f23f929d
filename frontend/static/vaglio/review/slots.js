/** An item in the annotator's hands: what they typed, and what they last sent. */

import { newId, outbox } from "../outbox.js";
import { Shelf } from "../storage.js";

/**
 * @typedef {{question: string, answer: string}} Text
 * @typedef {Text & {verdict: string, reason?: string, comment?: string, save_id: string}} Sent
 * @typedef {object} Slot
 * @property {import("../photo.js").Item} item
 * @property {string} route
 * @property {Text} text
 * @property {number} seconds
 * @property {Sent} [sent]
 * @property {boolean} [undone] A save of it was taken back.
 * @property {{answer: string, reason: string, noun: string}} [filledIn] Since the question was edited.
 * @property {boolean} [drafted] Another tab may hold the same item, and a draft of its own.
 */

/**
 * @param {import("../photo.js").Item} item
 * @returns {Text}
 */
const loadedText = ({ prefill: { question, answer } }) => ({ question, answer });

/**
 * @param {Text} one
 * @param {Text} other
 * @returns {boolean}
 */
const sameText = (one, other) => one.question === other.question && one.answer === other.answer;

/**
 * @param {import("../photo.js").Item} item
 * @param {string} route
 * @returns {Slot}
 */
export const newSlot = (item, route) => ({ item, route, text: loadedText(item), seconds: 0 });

/**
 * @param {Slot} slot
 * @returns {boolean}
 */
export const hasUnsentEdit = (slot) => !sameText(slot.text, slot.sent ?? loadedText(slot.item));

/**
 * The text before the unsent edit or, with no such edit, the machine's.
 * @param {Slot} slot
 * @returns {Text}
 */
export function earlierText(slot) {
  const machine = { question: slot.item.silver_question ?? "", answer: slot.item.silver_answer ?? "" };
  const { question, answer } = hasUnsentEdit(slot) ? (slot.sent ?? loadedText(slot.item)) : machine;
  return { question, answer };
}

/** Puts slots' text where a reload or a dropped network cannot lose it. */
export class Saver {
  /**
   * @param {string} project
   * @param {{revisions: string, undo: string}} urls
   */
  constructor(project, urls) {
    this.urls = urls;
    /** @type {Shelf<Slot>} */
    this.drafts = new Shelf(`drafts/${project}`);
  }

  /** @returns {string[]} The items whose saves have not reached the server. */
  get unconfirmed() {
    return outbox.entries.filter((entry) => entry.url === this.urls.revisions).map((entry) => entry.questionId);
  }

  /** @param {Slot} slot */
  keepDraft(slot) {
    const wasDrafted = slot.drafted;
    slot.drafted = hasUnsentEdit(slot);
    if (slot.drafted) this.drafts.put(slot.item.question_id, slot);
    else if (wasDrafted) this.drafts.remove(slot.item.question_id);
  }

  /**
   * @param {Slot} slot
   * @param {{verdict: string, reason?: string, comment?: string}} judgement
   */
  save(slot, judgement) {
    const { item, sent, route, seconds } = slot;
    // Passing an item again, unchanged, neither saves it twice nor takes back its flag.
    if (sent && judgement.verdict === "validate" && !hasUnsentEdit(slot)) return;
    const next = { ...slot.text, ...judgement, save_id: newId() };
    this.#post(slot, this.urls.revisions, {
      ...next,
      route,
      seconds,
      question_id: item.question_id,
      base_revision: item.revision,
      shown_silver: item.silver,
      replaces: sent?.save_id ?? null,
    });
    slot.sent = next;
    this.keepDraft(slot);
  }

  /** @param {Slot} slot What was typed stays in the fields. */
  undo(slot) {
    this.#post(slot, this.urls.undo, { save_id: slot.sent.save_id });
    slot.sent = undefined;
    slot.undone = true;
    this.keepDraft(slot);
  }

  /**
   * @param {Slot} slot
   * @param {string} url
   * @param {object} body
   */
  #post({ item, sent }, url, body) {
    outbox.add({ url, body, questionId: item.question_id, english: item.source_question ?? "" });
    const outdated = outbox.entries.find((entry) => entry.refusal && entry.body.save_id === sent?.save_id);
    if (outdated) outbox.remove(outdated);
  }
}
