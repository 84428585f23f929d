/** What every page does once someone is signed in. */

import { renderDiff } from "./diff.js";
import "./forms.js";
import "./outbox-notices.js";

for (const text of document.querySelectorAll("[data-diff-from]")) {
  renderDiff(text, text.dataset.diffFrom, text.textContent);
}
