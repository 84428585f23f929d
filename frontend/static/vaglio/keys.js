/** One key for each action of a screen. None but Enter and Esc acts inside a field. */

import { byId, element, gettext } from "./dom.js";

/** @typedef {[key: string, action: string, meaning: string]} Key */

const IME_KEY_CODE = 229; // Safari ends a composition before the Enter that confirms it.
/** @type {Record<string, () => void>} What every screen does alike. */
const SHARED = { help: () => byId("help").showModal(), leaveField: () => document.activeElement.blur() };

/**
 * On a keyboard without Latin letters or digits, a key goes by its place.
 * @param {KeyboardEvent} event
 * @returns {string}
 */
export function nameOf({ key, code }) {
  if (/^[?؟？]$/.test(key)) return "?";
  if (/^\P{Script=Latin}+$/u.test(key) && code.startsWith("Key")) return code.slice(3);
  if (/^\P{ASCII}$/u.test(key) && code.startsWith("Digit")) return code.slice(5);
  return key === "Escape" ? "Esc" : key.length === 1 ? key.toUpperCase() : key;
}

/**
 * @param {KeyboardEvent} event
 * @param {Key[]} keys
 * @returns {string | undefined}
 */
export function actionFor(event, keys) {
  // A dialog that has just closed can hold the focus for one more frame.
  const target = event.target.closest("dialog") ? document.body : event.target;
  const composing = event.isComposing || event.keyCode === IME_KEY_CODE;
  if (composing || event.ctrlKey || event.altKey || event.metaKey || !event.key) return undefined;
  if (document.querySelector("dialog[open]")) return undefined;
  const key = nameOf(event);
  if (key === "Enter" && target.matches("a, button")) return undefined;
  if (target.matches("input, textarea") && key !== "Enter" && key !== "Esc") return undefined;
  return keys.find(([each]) => each === (/^[1-9]$/.test(key) ? "1–9" : key))?.[1];
}

/**
 * Binds the keys and the buttons with `data-action`, and lists the keys in the help.
 * @param {Key[]} keys
 * @param {(action: string, detail?: string) => void} act Gets the key, or the button's value.
 */
export function bindKeys(keys, act) {
  const run = (name, detail) => (SHARED[name] ?? act)(name, detail);
  addEventListener("keydown", (event) => {
    const name = actionFor(event, keys);
    if (!name) return;
    event.preventDefault();
    // A key held down would accept what nobody saw.
    if (!event.repeat) run(name, nameOf(event));
  });
  addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    button?.blur(); // or the next Enter would press it again
    if (button) run(button.dataset.action, button.value);
  });
  for (const [key, , meaning] of keys) {
    byId("keys").append(element("dt", {}, element("kbd", {}, key === "Enter" ? gettext("Enter") : key)), element("dd", {}, meaning));
  }
}

/**
 * A button that `bindKeys` answers to.
 * @param {string} action
 * @param {number} value
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} content
 * @returns {HTMLElement}
 */
export function actionButton(action, value, properties, ...content) {
  const button = element("button", { type: "button", value, ...properties }, ...content);
  button.dataset.action = action;
  return button;
}
