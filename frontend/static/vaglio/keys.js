/** One key for each action of a screen. None but Enter and Esc acts inside a field. */

import { byId, element } from "./dom.js";

/** @typedef {[key: string, action: string, meaning: string]} Key */

const IME_KEY_CODE = 229; // Safari ends a composition before the Enter that confirms it.

/**
 * @param {KeyboardEvent} event
 * @param {Key[]} keys
 * @returns {string | undefined}
 */
export function actionFor(event, keys) {
  const { key, code } = event;
  // A dialog that has just closed can hold the focus for one more frame.
  const target = event.target.closest("dialog") ? document.body : event.target;
  const composing = event.isComposing || event.keyCode === IME_KEY_CODE;
  if (composing || event.ctrlKey || event.altKey || event.metaKey || !key) return undefined;
  if (document.querySelector("dialog[open]")) return undefined;
  if (key === "Enter" && target.matches("a, button")) return undefined;
  if (target.matches("input, textarea") && key !== "Enter" && key !== "Escape") return undefined;
  // On a keyboard without Latin letters, go by the key's place.
  const latin = /^\P{Script=Latin}$/u.test(key) && code.startsWith("Key") ? code.slice(3) : key;
  const name = key === "Escape" ? "Esc" : latin.length === 1 ? latin.toUpperCase() : latin;
  return keys.find(([each]) => each === (/^[1-9]$/.test(name) ? "1–9" : name))?.[1];
}

/**
 * Binds the keys and the buttons with `data-action`, and lists the keys in the help.
 * @param {Key[]} keys
 * @param {(action: string, detail?: string) => void} act Gets the key, or the button's value.
 */
export function bindKeys(keys, act) {
  addEventListener("keydown", (event) => {
    const name = actionFor(event, keys);
    if (!name) return;
    event.preventDefault();
    // A key held down would accept what nobody saw.
    if (!event.repeat) act(name, event.key);
  });
  addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    button?.blur(); // or the next Enter would press it again
    if (button) act(button.dataset.action, button.value);
  });
  for (const [key, , meaning] of keys) {
    byId("keys").append(element("dt", {}, element("kbd", {}, key)), element("dd", {}, meaning));
  }
}
