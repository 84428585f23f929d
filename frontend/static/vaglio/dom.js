/** Small helpers for building pages. Text always goes in as text, never as markup. */

/**
 * @param {string} id
 * @returns {any}
 */
export const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {Record<string, string | string[]>} It comes inside the page, and not at all in English. */
const texts = JSON.parse(byId("texts")?.textContent ?? "{}");

/**
 * The text in the page's language, with values for its `%(name)s` places.
 * @param {string} text
 * @param {Record<string, string | number>} values
 * @returns {string}
 */
export const gettext = (text, values = {}) => filled(texts[text] ?? text, values);

/**
 * @param {string} one
 * @param {string} many
 * @param {number} number
 * @returns {string}
 */
export const ngettext = (one, many, number) => filled((texts[one] ?? [one, many])[Number(number !== 1)], { number });

const filled = (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => values[name].toLocaleString(document.documentElement.lang, { useGrouping: true }));

/**
 * For the pages that are in English only.
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
