/** Saves wait here, in order, until the server has confirmed them. Each user has their own. */

import { call, isRefusal } from "./api.js";
import { Shelf } from "./storage.js";

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} url
 * @property {Record<string, any>} body
 * @property {string} [questionId]
 * @property {string} [rule] For an answer rule: what it says.
 * @property {string} english
 * @property {import("./api.js").Reply} [refusal] It then waits for its author's decision.
 */

const RETRY_MS = 2000;

/** @returns {string} A UUID's worth of chance; randomUUID() is missing on plain HTTP. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Fires "change" whenever its entries or its `link` do. */
class Outbox extends EventTarget {
  /** @type {"up" | "offline" | "signed-out"} */
  link = "up";
  /** @type {Shelf<Entry>} */
  #shelf = new Shelf("outbox");
  #sending = false;

  /** @returns {Entry[]} */
  get entries() {
    return this.#shelf.all();
  }

  /**
   * Throws if the browser cannot store it.
   * @param {Omit<Entry, "key">} entry
   */
  add(entry) {
    const after = Number.parseInt(this.entries.at(-1)?.key ?? "0");
    this.update({ ...entry, key: `${Math.max(Date.now(), after + 1)}-${newId()}` });
  }

  /** @param {Entry} entry */
  update(entry) {
    this.#shelf.put(entry.key, entry);
    this.#changed();
    this.send();
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.#shelf.remove(entry.key);
    this.#changed();
  }

  /** @param {Entry} entry One that was refused, and that its author gives up. */
  discard(entry) {
    this.remove(entry);
    this.dispatchEvent(new CustomEvent("discarded", { detail: entry }));
  }

  /** @param {StorageEvent} event */
  noticeOtherTab({ key, oldValue, newValue }) {
    if (key?.startsWith(this.#shelf.prefix) && newValue && !oldValue) {
      this.dispatchEvent(new CustomEvent("added-elsewhere", { detail: JSON.parse(newValue) }));
    }
    this.#changed();
  }

  /** @param {import("./api.js").Reply} reply Any answer says how the link is. */
  heard(reply) {
    const answered = reply.ok || isRefusal(reply);
    this.link = answered ? "up" : reply.status === 401 ? "signed-out" : "offline";
    this.#changed();
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    try {
      for (let entry; (entry = this.entries.find((each) => !each.refusal)); ) {
        const reply = await call("POST", entry.url, entry.body);
        this.heard(reply);
        if (reply.ok) this.remove(entry);
        else if (isRefusal(reply)) this.update({ ...entry, refusal: reply });
        else break;
      }
    } finally {
      this.#sending = false;
    }
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();

setInterval(() => outbox.send(), RETRY_MS);
addEventListener("online", () => outbox.send());
addEventListener("storage", (event) => outbox.noticeOtherTab(event));
outbox.send();
