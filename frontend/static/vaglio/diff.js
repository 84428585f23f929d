/** A word diff, for any script. */

import { element } from "./dom.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * @param {string} before
 * @param {string} after
 * @returns {{tag: "del" | "ins" | null, text: string}[]}
 */
function wordDiff(before, after) {
  const [old, now] = [before, after].map((text) => Array.from(segmenter.segment(text), (part) => part.segment));
  // common[i][j]: the most text that old from i and now from j have in common.
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      const kept = old[i] === now[j] ? common[i + 1][j + 1] + old[i].length : 0;
      common[i][j] = Math.max(kept, common[i + 1][j], common[i][j + 1]);
    }
  }
  const parts = [];
  let [removed, added] = ["", ""];
  const endChange = () => {
    parts.push({ tag: "del", text: removed }, { tag: "ins", text: added });
    removed = added = "";
  };
  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    if (old[i] === now[j]) {
      const word = now[j];
      i++, j++;
      // A space between two changed words belongs to the change.
      if (word === " " && removed && added && old[i] !== now[j]) {
        removed += word;
        added += word;
      } else {
        endChange();
        parts.push({ tag: null, text: word });
      }
    } else if (j === now.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      removed += old[i++];
    } else {
      added += now[j++];
    }
  }
  endChange();
  return parts.filter((part) => part.text);
}

/**
 * @param {Element} target
 * @param {string} before
 * @param {string} after
 * @param {{removals?: boolean}} options
 */
export function renderDiff(target, before, after, { removals = true } = {}) {
  const parts = wordDiff(before, after).filter(({ tag }) => removals || tag !== "del");
  target.replaceChildren(...parts.map(({ tag, text }) => (tag ? element(tag, {}, text) : text)));
}
