/** The items behind and ahead of the annotator. It fetches early, so that no key waits for it. */

import { call, explain, isRefusal } from "../api.js";
import { outbox } from "../outbox.js";
import { hasUnsentEdit, newSlot } from "./slots.js";

/** @typedef {import("./slots.js").Slot} Slot */

const IN_HAND = 40;
const REFILL_BELOW = 25;
const KEPT_BEHIND = 200;
const RETRY_MS = 3000;
const RENEW_MS = 60_000;
// Leases are renewed only for someone who is still there, so that the others' items come back.
const AWAY_MS = 5 * 60_000;

/** @param {Slot} slot */
const isUntouched = (slot) => !slot.sent && !hasUnsentEdit(slot);

/** Fires "change" when its items change other than by the annotator's own hand. */
export class Queue extends EventTarget {
  /** @type {Slot[]} */
  behind = [];
  /** @type {Slot[]} The first one is on show. */
  ahead;
  /** @type {?{route: string, held_by_others: number, skipped: number, done: number, total: number}} */
  status = null;
  refusal = "";
  ranOut = false;
  /** Items passed, items judged, and of those the ones that `status` does not count yet. */
  moved = 0;
  judged = 0;
  judgedSinceFetch = 0;
  #skips = [];
  #fetching = false;
  #fetchedAt = 0;
  #activeAt = Date.now();

  /**
   * @param {string} url
   * @param {{filters: object, past_samples: boolean, riskiest_first: boolean, after: string}} scope
   * @param {import("./slots.js").Saver} saver
   */
  constructor(url, scope, saver) {
    super();
    Object.assign(this, { url, scope, saver });
    this.searching = Object.keys(scope.filters).length > 0 && !scope.riskiest_first;
    this.ahead = saver.drafts.all();
    setInterval(() => this.#tend(), RETRY_MS);
    // Someone's tabs share their leases, so each lets go of what another has saved.
    outbox.addEventListener("added-elsewhere", ({ detail: entry }) => {
      if (entry.url !== saver.urls.revisions) return;
      this.#drop((slot) => slot.item.question_id === entry.questionId && isUntouched(slot));
    });
    outbox.addEventListener("discarded", ({ detail: entry }) => {
      if (this.#drop((slot) => slot.sent && slot.sent.save_id === entry.body.save_id)) this.count(-1);
    });
  }

  /** @returns {Slot | undefined} */
  get current() {
    return this.ahead[0];
  }

  /** @param {1 | -1} change An item was judged, or that was undone. */
  count(change) {
    this.judged += change;
    this.judgedSinceFetch += change;
  }

  forward() {
    this.moved++;
    this.behind.push(this.ahead.shift());
    this.behind.splice(0, this.behind.length - KEPT_BEHIND);
    this.#activeAt = Date.now();
    if (this.#wantsMore && (!this.ranOut || !this.current)) this.fetch();
  }

  back() {
    if (!this.behind.length) return;
    this.moved--;
    this.ahead.unshift(this.behind.pop());
    this.#skips = this.#skips.filter((id) => id !== this.current.item.question_id);
  }

  skip() {
    if (!this.current.sent) this.#skips.push(this.current.item.question_id);
    this.forward();
    this.fetch();
  }

  /** @param {{unskip?: boolean}} options */
  async fetch({ unskip = false } = {}) {
    if (this.#fetching) return;
    this.#fetching = true;
    const skip = this.#skips.splice(0);
    const have = [...this.#idsAhead, ...this.saver.unconfirmed];
    const size = Math.max(IN_HAND - this.ahead.length, 0);
    const stored = this.judged - this.saver.unconfirmed.length;
    const reply = await call("POST", this.url, { ...this.scope, size, have, skip, unskip });
    this.#fetching = false;
    this.#fetchedAt = Date.now();
    this.refusal = isRefusal(reply) ? explain(reply) : "";
    if (reply.ok) {
      this.judgedSinceFetch = this.#uncounted(reply.data.done, this.judged - stored);
      this.#takeIn(reply.data, size);
    } else {
      this.#skips.push(...skip);
    }
    outbox.heard(reply);
    this.dispatchEvent(new Event("change"));
  }

  get #idsAhead() {
    return this.ahead.map((slot) => slot.item.question_id);
  }

  get #wantsMore() {
    return this.ahead.length < REFILL_BELOW;
  }

  /**
   * Saves that were on their way may or may not be in `done`, so the count on show decides.
   * @param {number} done
   * @param {number} onTheirWay
   * @returns {number}
   */
  #uncounted(done, onTheirWay) {
    const shown = this.status ? this.status.done + this.judgedSinceFetch : Infinity;
    return Math.min(Math.max(shown - done, 0), onTheirWay);
  }

  /**
   * @param {{items: import("../photo.js").Item[], lost: string[]} & Queue["status"]} answer
   * @param {number} size How many items were asked for.
   */
  #takeIn({ items, lost, ...status }, size) {
    const isLost = (slot) => isUntouched(slot) && slot !== this.current && lost.includes(slot.item.question_id);
    this.ahead = this.ahead.filter((slot) => !isLost(slot));
    const known = new Set(this.#idsAhead);
    this.ahead.push(...items.filter((item) => !known.has(item.question_id)).map((item) => newSlot(item, status.route)));
    if (this.searching && items.length) this.scope.after = items.at(-1).question_id;
    this.ranOut = items.length < size;
    this.status = status;
  }

  /**
   * @param {(slot: Slot) => boolean} unwanted
   * @returns {boolean} Whether there was any.
   */
  #drop(unwanted) {
    const found = [...this.ahead, ...this.behind].some(unwanted);
    this.ahead = this.ahead.filter((slot) => !unwanted(slot));
    this.behind = this.behind.filter((slot) => !unwanted(slot));
    this.dispatchEvent(new Event("change"));
    return found;
  }

  #tend() {
    const present = Date.now() - this.#activeAt < AWAY_MS;
    const due = Date.now() - this.#fetchedAt > RENEW_MS;
    const needy = this.#skips.length || !this.current || outbox.link !== "up" || (this.#wantsMore && !this.ranOut);
    if (!document.hidden && (present ? due || needy : !this.current && due)) this.fetch();
  }
}
