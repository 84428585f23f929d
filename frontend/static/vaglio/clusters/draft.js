/** The rule in the making: its forms and senses, why it is proposed, and what it would merge. */

import { byId, counted, element } from "../dom.js";
import { actionButton } from "../keys.js";
import { isDecided, standingRule } from "./deck.js";
import { translated } from "./examples.js";

const WAYS = { form: "translated as", type: "questions of type", words: "questions with", variants: "its variants" };

export const field = byId("editor").elements.canonical;

/** @param {import("./deck.js").Slot} slot */
export function showDraft(slot) {
  const { cluster, draft: { canonical, senses } } = slot;
  if (field.value !== canonical) field.value = canonical;
  byId("canonical-label").textContent = senses.length ? "Canonical form of the rest" : "Canonical form";
  byId("reason").textContent = reasonFor(slot);
  const cautions = cautionsFor(slot);
  Object.assign(byId("cautions"), { hidden: !cautions.length, textContent: cautions.join("\n") });
  byId("forms").replaceChildren(...cluster.forms.map(({ text, items, canonical: plain }, index) => element("li", {}, actionButton(
    "pick", index + 1, { ariaPressed: String(plain === canonical) },
    element("kbd", { hidden: index > 8 }, String(index + 1)), translated("b", text), element("small", {}, items.toLocaleString("en")),
  ))));
  byId("senses-part").hidden = !senses.length;
  byId("senses").replaceChildren(...senses.map(({ by, values, canonical: label }, index) => element(
    "li", {}, translated("b", label),
    element("span", { className: "muted" }, by === "items" ? counted(values.length, "chosen item") : `${WAYS[by]} ${values.join(", ")}`),
    actionButton("removeSense", index, { className: "quiet" }, "Remove"),
  )));
}

/**
 * @param {import("./deck.js").Slot} slot
 * @returns {string}
 */
function reasonFor(slot) {
  const { cluster, draft, sent } = slot;
  const isStanding = draft.canonical === standingRule(slot).canonical;
  if (isStanding && sent.length) return "You saved this.";
  if (isStanding && isDecided(cluster)) return `Set by ${cluster.rule.author ?? "a command"}.`;
  return draft.canonical === cluster.proposal ? cluster.reason : `Proposed: ${cluster.proposal}`;
}

/**
 * @param {import("./deck.js").Slot} slot
 * @returns {string[]} What accepting would merge.
 */
function cautionsFor({ cluster, draft }) {
  const label = draft.canonical.trim();
  const words = new Set(cluster.forms.map((form) => form.canonical));
  const lost = label && words.size > 1 && !draft.senses.length ? [...words].filter((word) => word !== label) : [];
  const others = new Map(Object.entries(cluster.shared_with)).get(label);
  return [
    lost.length && `This also replaces ${lost.slice(0, 5).map((word) => `“${word}”`).join(", ")}${lost.length > 5 ? " and more" : ""}. Split off any other sense.`,
    others && `“${label}” also stands for ${others.join(", ")}.`,
  ].filter(Boolean);
}
