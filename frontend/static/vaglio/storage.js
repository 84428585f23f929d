/** Records that outlast a reload. Each has a key of its own, so tabs never overwrite each other. */

import { gettext } from "./dom.js";

/** @template Value */
export class Shelf {
  /** @param {string} name */
  constructor(name) {
    this.prefix = `vaglio/${document.body.dataset.storageKey}/${name}/`;
  }

  /** @returns {Value[]} In the order of their keys. */
  all() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.sort().map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
  }

  /**
   * @param {string} key
   * @returns {?Value}
   */
  get(key) {
    return JSON.parse(localStorage.getItem(this.prefix + key));
  }

  /**
   * @param {string} key
   * @param {Value} value
   */
  put(key, value) {
    localStorage.setItem(this.prefix + key, JSON.stringify(value));
  }

  /** @param {string} key */
  remove(key) {
    localStorage.removeItem(this.prefix + key);
  }
}

/**
 * @param {() => void} action One that stores something.
 * @returns {string} Why it could not, or nothing.
 */
export function storing(action) {
  try {
    action();
    return "";
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return gettext("Nothing was saved: this browser's storage is full or switched off.");
  }
}
