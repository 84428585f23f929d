/** An item as an example of its cluster. */

import { byId, element } from "../dom.js";

/**
 * @param {string} tag
 * @param {string} text
 * @returns {HTMLElement}
 */
export const translated = (tag, text) => element(tag, { lang: byId("bench").dataset.language, dir: "auto" }, text);

/**
 * @param {import("./deck.js").Example} example
 * @param {"eager" | "lazy"} loading
 * @returns {HTMLElement[]}
 */
export function exampleParts({ photo, source_question, silver_question, silver_answer }, loading = "eager") {
  const text = translated("span", `${silver_question} `);
  text.append(element("b", {}, silver_answer));
  return [
    photo ? element("img", { loading, src: photo, alt: "" }) : element("span", { className: "no-thumb" }),
    element("span", { className: "caption" }, element("span", { className: "muted" }, source_question), text),
  ];
}
