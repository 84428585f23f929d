/** Completes the answer field from the vocabulary. It never changes the text unasked. */

import { element } from "../dom.js";

const MOST = 6;
const { compare } = new Intl.Collator(undefined, { sensitivity: "base" });

export class Completion {
  /** @type {string[]} The most frequent first. */
  vocabulary = [];
  #chosen = -1;

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLElement} list
   */
  constructor(input, list) {
    Object.assign(this, { input, list });
    // Taking a completion also fires "input", but must leave the list as it is.
    input.addEventListener("input", (event) => event.isTrusted && this.#offer());
    input.addEventListener("blur", () => this.#show([]));
    input.addEventListener("keydown", (event) => this.#onKey(event));
    list.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      if (event.target !== list) this.#take([...list.children].indexOf(event.target));
      this.#show([]);
    });
  }

  /** @param {string} answer */
  learn(answer) {
    if (!this.vocabulary.includes(answer)) this.vocabulary.push(answer);
  }

  #offer() {
    const typed = this.input.value;
    const continues = (answer) => answer !== typed && compare(answer.slice(0, typed.length), typed) === 0;
    this.#show(typed ? this.vocabulary.filter(continues).slice(0, MOST) : []);
  }

  /** @param {string[]} answers */
  #show(answers) {
    this.#chosen = -1;
    this.list.replaceChildren(...answers.map((answer, index) => element("li", { role: "option", id: `completion-${index}` }, answer)));
    this.list.hidden = !answers.length;
    this.input.ariaExpanded = String(answers.length > 0);
    this.input.removeAttribute("aria-activedescendant");
  }

  /** @param {number} index */
  #take(index) {
    const options = [...this.list.children];
    this.#chosen = index;
    options.forEach((option, each) => (option.ariaSelected = String(each === index)));
    this.input.value = options[index].textContent;
    this.input.setAttribute("aria-activedescendant", options[index].id);
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const count = this.list.children.length;
    if (!count || event.isComposing || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    this.#take(event.key === "ArrowDown" ? (this.#chosen + 1) % count : (Math.max(this.#chosen, 0) + count - 1) % count);
  }
}
