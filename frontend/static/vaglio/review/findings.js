/** What the checks say about the item on show. They run on the server, and never hold up a key. */

import { call } from "../api.js";
import { element, gettext } from "../dom.js";
import { actionButton } from "../keys.js";
import { Shelf } from "../storage.js";

/**
 * @typedef {import("./slots.js").Text} Text
 * @typedef {[start: number, end: number][]} Spans In code points.
 * @typedef {{check: string, field: string, message: string, spans: Spans, english_spans: Spans}} Finding
 * @typedef {{text: Text, findings: Finding[], dismissed: Set<string>}} Checked
 */

const PAUSE_MS = 250;

/**
 * @param {string} text
 * @param {Spans} spans
 * @returns {(Node | string)[]}
 */
function marked(text, spans) {
  const characters = [...text];
  const part = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let at = 0;
  for (const [start, end] of spans) {
    if (start < at) continue;
    parts.push(part(at, start), element("mark", {}, part(start, end)));
    at = end;
  }
  return [...parts, part(at)];
}

/** @param {string} message What it quotes may run right to left. */
const isolated = (message) => message.split(/(?<=“)(.*?)(?=”)/).map((part, index) => (index % 2 ? element("bdi", {}, part) : part));

/** @param {Finding} finding */
const keyOf = ({ check, field }) => `${check} ${field}`;

export class Findings {
  /** @type {WeakMap<object, Checked>} */
  #known = new WeakMap();
  #item;
  #timer;

  /**
   * @param {HTMLElement} list Its `data-url` is the API's address for findings.
   * @param {{question: HTMLTextAreaElement, answer: HTMLInputElement}} fields
   * @param {string} project
   */
  constructor(list, fields, project) {
    Object.assign(this, { list, fields });
    /** @type {Shelf<string[]>} For the items that are not judged yet. */
    this.dismissals = new Shelf(`dismissed/${project}`);
    for (const field of Object.values(fields)) field.addEventListener("input", () => this.#recheckSoon());
  }

  /**
   * Call it whenever a script has filled the fields.
   * @param {{question_id: string, findings?: Finding[]}} item
   * @param {Text} loaded The text that the item's findings are about.
   */
  show(item, loaded) {
    this.#item = item;
    if (!this.#known.has(item)) {
      const dismissed = new Set(this.dismissals.get(item.question_id));
      this.#known.set(item, { text: loaded, findings: item.findings ?? [], dismissed });
    }
    this.#draw();
    this.#recheckSoon();
  }

  /** @param {number} position Among the warnings on show. */
  dismiss(position) {
    const finding = this.#open()[position];
    if (!finding) return;
    const { dismissed } = this.#known.get(this.#item);
    dismissed.add(keyOf(finding));
    this.#draw();
    this.dismissals.put(this.#item.question_id, [...dismissed]);
  }

  /** Call it when the item on show has been judged, and so will not be served again. */
  release() {
    this.dismissals.remove(this.#item.question_id);
  }

  /** @returns {Text} */
  #typed() {
    return { question: this.fields.question.value, answer: this.fields.answer.value };
  }

  /** @param {Text} text */
  #isTyped(text) {
    return Object.entries(this.#typed()).every(([name, value]) => text[name] === value);
  }

  /** @returns {Finding[]} */
  #open() {
    const checked = this.#known.get(this.#item);
    return checked?.findings.filter((finding) => !checked.dismissed.has(keyOf(finding))) ?? [];
  }

  #recheckSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#recheck(), PAUSE_MS);
  }

  async #recheck() {
    const [item, text] = [this.#item, this.#typed()];
    const checked = this.#known.get(item);
    if (!checked) return;
    if (!this.#isTyped(checked.text)) {
      const { ok, data } = await call("POST", this.list.dataset.url, { question_id: item.question_id, ...text });
      if (item !== this.#item || !this.#isTyped(text)) return;
      // With no answer, say nothing rather than something about an older text.
      if (!ok) return this.list.replaceChildren();
      Object.assign(checked, { text, findings: data.findings });
    } else if (this.list.childElementCount === this.#open().length) return;
    this.#draw();
  }

  #draw() {
    this.list.replaceChildren(...this.#open().map((finding, position) => this.#row(finding, position)));
  }

  /**
   * @param {Finding} finding
   * @param {number} position
   */
  #row({ field, message, spans, english_spans: inEnglish }, position) {
    const { lang, dir } = this.fields[field];
    const text = this.#known.get(this.#item).text[field];
    const words = spans.length
      ? element("span", { lang, dir }, ...marked(text, spans))
      : element("span", { lang: "en" }, ...(inEnglish.length ? marked(this.#item[`source_${field}`], inEnglish) : []));
    const button = actionButton("dismiss", position, { className: "quiet" }, gettext("Dismiss"), element("kbd", { hidden: position > 0 }, "D"));
    return element("li", {}, element("p", {}, ...isolated(message), words), button);
  }
}
