/** The clusters to go through. They are fetched early and saved through the outbox, so no key waits. */

import { call } from "../api.js";
import { newId, outbox } from "../outbox.js";
import { Shelf } from "../storage.js";

/**
 * @typedef {{by: string, values: string[], canonical: string}} Sense
 * @typedef {{canonical: string, senses: Sense[]}} Rule
 * @typedef {{question_id: string, photo: ?string, source_question: string, silver_question: string, silver_answer: string}} Example
 * @typedef {object} Cluster
 * @property {string} english
 * @property {number} items
 * @property {{text: string, canonical: string, items: number, examples: Example[]}[]} forms
 * @property {?(Rule & {id: number, author: ?string})} rule
 * @property {string} proposal
 * @property {string} reason
 * @property {Record<string, string[]>} shared_with
 * @typedef {{cluster: Cluster, draft: Rule, sent: (Rule & {save_id: string})[]}} Slot
 */

const AT_ONCE = 20;
const AHEAD = 30;
const RETRY_MS = 3000;

/**
 * @param {Cluster} cluster
 * @returns {boolean} Whether a person has decided it, which a safe change alone has not.
 */
export const isDecided = ({ rule }) =>
  Boolean(rule && (rule.canonical || !rule.senses.length || rule.senses.some((sense) => sense.by !== "variants")));

/**
 * @param {Slot} slot
 * @returns {Rule} What was last saved, else what is proposed.
 */
export function standingRule({ cluster, sent }) {
  const { canonical, senses } = sent.at(-1) ?? (isDecided(cluster) ? cluster.rule : { canonical: cluster.proposal, senses: [] });
  return { canonical, senses };
}

/** @param {Slot} slot */
const isEdited = (slot) => JSON.stringify(slot.draft) !== JSON.stringify(standingRule(slot));

/** Fires "change" when clusters arrive. */
export class Deck extends EventTarget {
  position = 0;
  /** @type {Slot[]} */
  slots = [];
  #fetching = false;

  /**
   * @param {string[]} names The English answers, in order.
   * @param {{project: string, clusters: string, rules: string, undo: string}} setup
   */
  constructor(names, setup) {
    super();
    Object.assign(this, { names, setup });
    /** @type {Shelf<{english: string, draft: Rule}>} */
    this.drafts = new Shelf(`rule-drafts/${setup.project}`);
    setInterval(() => this.fetch(), RETRY_MS);
  }

  /** @returns {Slot | undefined} */
  get current() {
    return this.slots[this.position];
  }

  /** @param {number} position */
  goTo(position) {
    this.position = Math.max(position, 0);
    this.fetch();
  }

  async fetch() {
    const names = this.names.slice(this.slots.length, this.slots.length + AT_ONCE);
    if (this.#fetching || !names.length || this.slots.length > this.position + AHEAD) return;
    this.#fetching = true;
    const reply = await call("GET", `${this.setup.clusters}?${new URLSearchParams(names.map((name) => ["english", name]))}`);
    this.#fetching = false;
    outbox.heard(reply);
    if (!reply.ok) return;
    const found = new Map(reply.data.results.map((cluster) => [cluster.english, cluster]));
    this.names = this.names.filter((name) => found.has(name) || !names.includes(name));
    this.slots.push(...names.filter((name) => found.has(name)).map((name) => this.#newSlot(found.get(name))));
    this.dispatchEvent(new Event("change"));
    this.fetch();
  }

  /** @param {Partial<Rule>} changes To the rule on show. They survive a reload. */
  edit(changes) {
    const slot = this.current;
    const { english } = slot.cluster;
    slot.draft = { ...slot.draft, ...changes };
    if (isEdited(slot)) this.drafts.put(english, { english, draft: slot.draft });
    else this.drafts.remove(english);
  }

  save() {
    const slot = this.current;
    const { cluster, draft, sent } = slot;
    if (!isEdited(slot) && (sent.length || isDecided(cluster))) return;
    const saved = { ...draft, save_id: newId() };
    const rule = [...draft.senses, draft].map((each) => each.canonical || "as translated").join("; ");
    const body = { ...saved, english: cluster.english, base_rule: cluster.rule?.id ?? null };
    outbox.add({ url: this.setup.rules, body, english: cluster.english, rule });
    sent.push(saved);
    this.edit({});
  }

  /** Takes back the last save at or before the cluster on show, and shows that one. */
  undo() {
    const position = this.slots.findLastIndex((slot, index) => index <= this.position && slot.sent.length);
    if (position < 0) return;
    const { cluster, sent } = this.slots[position];
    const { save_id } = sent.at(-1);
    outbox.add({ url: this.setup.undo, body: { save_id }, english: cluster.english });
    const refused = outbox.entries.find((entry) => entry.refusal && entry.body.save_id === save_id);
    if (refused) outbox.remove(refused);
    sent.pop();
    this.goTo(position);
  }

  /**
   * @param {Cluster} cluster
   * @returns {Slot}
   */
  #newSlot(cluster) {
    // A save from before a reload may still be on its way.
    const waiting = outbox.entries.filter(({ url, english }) => url === this.setup.rules && english === cluster.english);
    const slot = { cluster, sent: waiting.map((entry) => entry.body) };
    const kept = this.drafts.get(cluster.english);
    return { ...slot, draft: kept?.draft ?? standingRule(slot) };
  }
}
