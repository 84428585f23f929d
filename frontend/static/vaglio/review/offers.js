/** Earlier corrections that fit the item on show. One key takes them. */

import { call } from "../api.js";
import { renderDiff } from "../diff.js";
import { element } from "../dom.js";
import { outbox } from "../outbox.js";

/** @typedef {import("./slots.js").Slot} Slot */

/**
 * @param {Slot} slot
 * @returns {{field: "question" | "answer", text: string}[]} Those for fields that are as they came.
 */
const openOffers = ({ item, text }) => item.offers.filter(({ field }) => text[field] === item.prefill[field]);

/**
 * @param {Slot} slot
 * @returns {import("./slots.js").Text}
 */
export const withOffers = (slot) => ({ ...slot.text, ...Object.fromEntries(openOffers(slot).map(({ field, text }) => [field, text])) });

/** Fires "change" when the offers for the items in hand have been renewed. */
export class Offers extends EventTarget {
  #outdated = false;

  /**
   * @param {HTMLElement} button Its `data-url` is the API's address for offers.
   * @param {import("./queue.js").Queue} queue
   */
  constructor(button, queue) {
    super();
    Object.assign(this, { button, queue });
    outbox.addEventListener("change", () => this.#renew());
  }

  /** @param {Slot} slot */
  show(slot) {
    const lines = openOffers(slot).map(({ field, text }) => {
      const line = element("span");
      renderDiff(line, slot.text[field], text);
      return line;
    });
    this.button.lastElementChild.replaceChildren(...lines);
    this.button.hidden = !lines.length;
  }

  /** Call it after a save that teaches something: the items in hand came before it. */
  outdate() {
    this.#outdated = true;
  }

  async #renew() {
    if (!this.#outdated || outbox.entries.some((entry) => !entry.refusal)) return;
    this.#outdated = false;
    const items = this.queue.ahead.map((slot) => slot.item).filter((item) => !item.revision);
    const hand = items.map(({ question_id, prefill: { question, answer } }) => ({ question_id, question, answer }));
    const { ok, data } = await call("POST", this.button.dataset.url, { items: hand });
    if (!ok) return;
    for (const item of items) item.offers = data.offers[item.question_id] ?? [];
    this.dispatchEvent(new Event("change"));
  }
}
