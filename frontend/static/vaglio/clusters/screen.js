/** The cluster screen: one English answer at a time. */

import { byId, counted, element } from "../dom.js";
import { bindKeys } from "../keys.js";
import { openProblem, savesInWords } from "../outbox-notices.js";
import { outbox } from "../outbox.js";
import { storing } from "../storage.js";
import { Deck, standingRule } from "./deck.js";
import { field, showDraft } from "./draft.js";
import { exampleParts } from "./examples.js";
import { openSplit } from "./split.js";

/** @type {import("../keys.js").Key[]} */
const KEYS = [
  ["Enter", "accept", "Save the rule as it stands and show the next answer"],
  ["1–9", "pick", "Take one of the translated forms"],
  ["A", "type", "Type the canonical form; an empty one leaves the items as translated"],
  ["Esc", "leaveField", "Leave the field, keeping what you typed"],
  ["D", "split", "Split off a different sense"],
  ["R", "reset", "Reset: drop your edits"],
  ["B", "back", "Go back one answer"],
  ["U", "undo", "Undo your last save"],
  ["S", "skip", "Skip"],
  ["C", "conflict", "Look at a save that could not be stored"],
  ["?", "help", "Show these keys"],
];
const PREPARED_AHEAD = 4;

const bench = byId("bench");
const deck = new Deck(JSON.parse(byId("queue").textContent), bench.dataset);
/** @type {Map<import("./deck.js").Slot, HTMLElement[]>} Built early, so that their photos load. */
let galleries = new Map();
/** @type {import("./deck.js").Slot | undefined} */
let shown;

/** @param {import("./deck.js").Slot} slot */
function gallery({ cluster }) {
  const tiles = cluster.forms.flatMap((form) => form.examples).map((example) => element("li", {}, ...exampleParts(example)));
  for (const tile of tiles) tile.querySelector("img")?.decode().catch(() => {});
  return tiles;
}

function render() {
  const near = deck.slots.slice(Math.max(deck.position - 1, 0), deck.position + PREPARED_AHEAD + 1);
  galleries = new Map(near.map((slot) => [slot, galleries.get(slot) ?? gallery(slot)]));
  if (deck.current !== shown) showCluster(deck.current);
  if (shown) showDraft(shown);
  const finished = deck.position >= deck.names.length;
  [bench.hidden, byId("idle").hidden] = [!shown, Boolean(shown)];
  [byId("finished").hidden, byId("fetching").hidden] = [!finished, finished];
  byId("idle").querySelector("button").hidden = !deck.position;
  byId("progress").value = deck.position;
  byId("progress-text").textContent = `${(deck.position + 1).toLocaleString("en")} of ${counted(deck.names.length, "answer")}`;
}

/** @param {import("./deck.js").Slot | undefined} slot */
function showCluster(slot) {
  shown = slot;
  if (bench.contains(document.activeElement)) document.activeElement.blur();
  if (!slot) return;
  const { english, items } = slot.cluster;
  byId("english").textContent = english;
  byId("items-link").textContent = counted(items, "item");
  for (const link of bench.querySelectorAll("[data-base]")) link.href = link.dataset.base + encodeURIComponent(english);
  byId("examples").replaceChildren(...galleries.get(slot));
}

/** @param {import("./deck.js").Sense} sense */
function addSense(sense) {
  const { cluster, draft } = shown;
  // The rest cannot keep the form that has just become a sense of its own.
  const rest = cluster.forms.find((form) => form.canonical !== sense.canonical && !sense.values.includes(form.text));
  const canonical = draft.canonical === sense.canonical ? (rest?.canonical ?? "") : draft.canonical;
  act("edit", { canonical, senses: [...draft.senses, sense] });
}

/** @type {Record<string, (detail: any) => void>} Those that need a cluster on show. */
const clusterActions = {
  accept() {
    deck.save();
    deck.goTo(deck.position + 1);
  },
  edit: (changes) => deck.edit(changes),
  pick: (number) => deck.edit({ canonical: shown.cluster.forms[number - 1]?.canonical ?? field.value }),
  type() {
    field.focus();
    field.select();
  },
  split: () => openSplit(shown, addSense),
  removeSense: (index) => deck.edit({ senses: shown.draft.senses.toSpliced(index, 1) }),
  reset: () => deck.edit(standingRule(shown)),
  skip: () => deck.goTo(deck.position + 1),
};

/** @type {Record<string, () => void>} */
const otherActions = {
  back: () => deck.goTo(deck.position - 1),
  undo: () => deck.undo(),
  conflict: openProblem,
};

/**
 * @param {string} name
 * @param {unknown} detail
 */
function act(name, detail) {
  const failure = storing(() => (otherActions[name] ?? (shown && clusterActions[name]))?.(detail));
  Object.assign(byId("editor-error"), { hidden: !failure, textContent: failure });
  render();
}

function showSaves() {
  byId("outbox-state").textContent = byId("idle-outbox").textContent = savesInWords();
}

bindKeys(KEYS, act);
field.addEventListener("input", () => act("edit", { canonical: field.value }));
field.form.addEventListener("submit", (event) => event.preventDefault());
deck.addEventListener("change", render);
outbox.addEventListener("change", showSaves);
showSaves();
render();
deck.fetch();
