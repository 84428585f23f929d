/** The dialog that splits a sense off a cluster, with a preview of what moves. */

import { call, explain } from "../api.js";
import { byId, counted, element } from "../dom.js";
import { exampleParts, translated } from "./examples.js";

const PAUSE_MS = 150;
const [FIRST_ITEMS, MOST_ITEMS] = [30, 1000];
const dialog = byId("split");
const form = dialog.querySelector("form");
const { canonical, by, words } = form.elements;

/** @type {{slot: import("./deck.js").Slot, chosen: Set<string>, types: string[], limit: number}} */
let state;
let timer;
let requests = 0;

/** @returns {import("./deck.js").Sense} */
function sense() {
  const values = by.value === "words" ? words.value.split(",").map((word) => word.trim()).filter(Boolean) : [...state.chosen];
  return { by: by.value, values, canonical: canonical.value.trim() };
}

/**
 * @param {string} value
 * @param {...(Node | string)} content
 * @returns {HTMLElement}
 */
const choice = (value, ...content) =>
  element("label", { className: "check" }, element("input", { type: "checkbox", value, checked: state.chosen.has(value) }), ...content);

function showValues() {
  const options = {
    form: () => state.slot.cluster.forms.map(({ text, items }) => choice(text, translated("span", text), element("small", { className: "muted" }, String(items)))),
    type: () => (state.types.length ? state.types.map((type) => choice(type, type)) : ["These items have no question types. GQA's official files bring them."]),
    items: () => ["Tick the items below."],
  }[by.value]?.();
  byId("split-values").replaceChildren(...(options ?? []));
  byId("split-values").hidden = !options;
  byId("split-words").hidden = Boolean(options);
}

async function preview() {
  const { cluster, draft } = state.slot;
  const added = sense().values.length ? [{ ...sense(), canonical: "new" }] : [];
  const request = ++requests;
  const body = { english: cluster.english, senses: [...draft.senses, ...added], limit: state.limit };
  const reply = await call("POST", byId("bench").dataset.preview, body);
  if (request !== requests) return;
  Object.assign(byId("split-error"), { hidden: reply.ok, textContent: reply.ok ? "" : explain(reply) });
  if (!reply.ok) return;
  const { outcomes, types } = reply.data;
  const [moves = { items: 0, examples: [] }, stays] = [outcomes.slice(draft.senses.length, -1)[0], outcomes.at(-1)];
  const focused = document.activeElement.closest(".preview input")?.value;
  showOutcome("moves", moves, moves.items === 1 ? "moves" : "move");
  showOutcome("stays", stays, stays.items === 1 ? "stays" : "stay");
  [...form.querySelectorAll(".preview input")].find((box) => box.value === focused)?.focus();
  byId("split-more").hidden = state.limit >= Math.min(Math.max(moves.items, stays.items), MOST_ITEMS);
  const isNews = types.length !== state.types.length;
  state.types = types;
  if (isNews && by.value === "type") showValues();
}

/**
 * @param {string} id
 * @param {{items: number, examples: import("./deck.js").Example[]}} outcome
 * @param {string} verb
 */
function showOutcome(id, { items, examples }, verb) {
  byId(`${id}-title`).textContent = `${counted(items, "item")} ${verb}`;
  byId(id).replaceChildren(...examples.map((example) => {
    const parts = exampleParts(example, "lazy");
    return element("li", {}, by.value === "items" ? choice(example.question_id, ...parts) : element("div", { className: "check" }, ...parts));
  }));
}

/**
 * @param {import("./deck.js").Slot} slot
 * @param {(sense: import("./deck.js").Sense) => void} add
 */
export function openSplit(slot, add) {
  state = { slot, chosen: new Set(), types: [], limit: FIRST_ITEMS };
  form.reset();
  by.value = slot.cluster.forms.length > 1 ? "form" : "words";
  for (const part of form.querySelectorAll(".preview :is(ul, h3)")) part.replaceChildren();
  form.onsubmit = (event) => {
    if (!event.submitter.value) return;
    if (sense().values.length && sense().canonical) return add(sense());
    event.preventDefault();
    Object.assign(byId("split-error"), { hidden: false, textContent: "Give the sense a form, and choose the items that it takes." });
  };
  showValues();
  preview();
  dialog.showModal();
}

form.addEventListener("input", ({ target }) => {
  if (target === canonical) return;
  if (target === by) {
    state.chosen.clear();
    showValues();
  } else if (target.type === "checkbox") {
    state.chosen[target.checked ? "add" : "delete"](target.value);
    if (by.value === "form" && target.checked) canonical.value ||= state.slot.cluster.forms.find(({ text }) => text === target.value).canonical;
  }
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
});

byId("split-more").addEventListener("click", () => {
  state.limit = Math.min(state.limit * 4, MOST_ITEMS);
  preview();
});
