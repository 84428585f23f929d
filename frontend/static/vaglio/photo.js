/** An item's photo, with zoom and the boxes of the objects that its question names. */

import { element, gettext } from "./dom.js";

/**
 * An item as the API sends it.
 * @typedef {object} Item
 * @property {string} question_id
 * @property {string} image_id
 * @property {string} state
 * @property {?string} photo
 * @property {?string} source_question
 * @property {?string} source_answer
 * @property {?number} silver
 * @property {?string} silver_question
 * @property {?string} silver_answer
 * @property {?number} revision
 * @property {?string} revised_question
 * @property {?string} revised_answer
 * @property {{name: string, left: number, top: number, right: number, bottom: number}[]} boxes
 */

const DECODED_AHEAD = 6;
const percent = (share) => `${100 * Math.min(Math.max(share, 0), 1)}%`;

export class PhotoStage {
  /** @type {Map<string, HTMLImageElement>} */
  #images = new Map();
  /** @type {Item | undefined} */
  #shown;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
    stage.addEventListener("click", (event) => {
      this.toggleZoom();
      this.#follow(event);
    });
    stage.addEventListener("pointermove", (event) => this.#follow(event));
  }

  /** @param {Item} item */
  show(item) {
    this.#shown = item;
    this.stage.classList.remove("zoomed");
    if (!item.photo) {
      this.stage.replaceChildren(element("p", {}, gettext("Photo %(image_id)s has not been imported.", item)));
      return;
    }
    const image = this.#image(item);
    const frame = element("div", { className: "frame" }, image, ...item.boxes.map(drawBox));
    image.onload = () => frame.style.setProperty("--ratio", image.naturalWidth / image.naturalHeight);
    if (image.naturalWidth) image.onload();
    const [first] = item.boxes;
    if (first) frame.style.transformOrigin = `${percent((first.left + first.right) / 2)} ${percent((first.top + first.bottom) / 2)}`;
    this.stage.replaceChildren(frame);
  }

  /**
   * Fetches these items' photos, decodes the first few, and lets go of all others.
   * @param {Item[]} items
   */
  prepare(items) {
    const wanted = new Map(items.filter((item) => item.photo).map((item) => [item.photo, item]));
    this.#images = new Map(Array.from(wanted, ([url, item]) => [url, this.#image(item)]));
    // The photo on show had failed, and has just been asked for again.
    if (this.#images.get(this.#shown?.photo)?.isConnected === false) this.show(this.#shown);
    for (const image of [...this.#images.values()].slice(0, DECODED_AHEAD)) image.decode().catch(() => {});
  }

  toggleZoom() {
    this.stage.classList.toggle("zoomed");
  }

  toggleBoxes() {
    this.stage.classList.toggle("no-boxes");
  }

  /**
   * @param {Item} item
   * @returns {HTMLImageElement}
   */
  #image({ photo, image_id }) {
    const known = this.#images.get(photo);
    const failed = known?.complete && !known.naturalWidth;
    if (known && !failed) return known;
    const image = element("img", { src: photo, alt: gettext("Photo %(image_id)s", { image_id }), decoding: "sync" });
    image.dataset.imageId = image_id;
    this.#images.set(photo, image);
    return image;
  }

  /** @param {PointerEvent} event */
  #follow({ clientX, clientY }) {
    if (!this.stage.classList.contains("zoomed")) return;
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    this.stage.firstChild.style.transformOrigin = `${percent((clientX - left) / width)} ${percent((clientY - top) / height)}`;
  }
}

/**
 * @param {Item["boxes"][number]} box
 * @returns {HTMLElement}
 */
function drawBox({ name, left, top, right, bottom }) {
  const box = element("div", { className: top < 0.05 ? "box at-top" : "box" }, element("span", { lang: "en" }, name));
  box.style.inset = [top, 1 - right, 1 - bottom, left].map(percent).join(" ");
  return box;
}
