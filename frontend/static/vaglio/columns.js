/** Shows the first rows of a table that is about to be imported, and asks which column is which. */

import { call, explain } from "./api.js";
import { byId, element } from "./dom.js";

const LABELS = { question_id: "Question id", image_id: "Image id", question: "Question", answer: "Answer" };
const ENOUGH_BYTES = 1024 ** 2;
const form = byId("import");

/**
 * @param {File} file
 * @returns {Promise<FormData>}
 */
async function startOf(file) {
  // XLSX and Parquet keep their index at the end.
  const indexed = /^(PK|PAR1)/.test(await file.slice(0, 4).text());
  const body = new FormData();
  body.append("file", indexed ? file : file.slice(0, ENOUGH_BYTES), file.name);
  return body;
}

/**
 * @param {string} part
 * @param {{header: string[], rows: string[][], columns: Record<string, string | null>}} table
 * @returns {HTMLElement[]}
 */
function render(part, { header, rows, columns }) {
  if (!header.length) return [];
  const choices = Object.entries(columns).map(([name, found]) => {
    const options = header.filter((heading) => heading.trim()).map((heading) => new Option(heading, heading, false, heading === found));
    const select = element("select", { name: `${part}_${name}_column`, required: true }, new Option("Choose a column…", ""), ...options);
    return element("label", {}, LABELS[name], select);
  });
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, { dir: "auto" }, cell)));
  const table = element("table", {}, element("thead", {}, line("th", header)), element("tbody", {}, ...rows.map((row) => line("td", row))));
  return [
    element("div", { className: "fields" }, ...choices),
    element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: "The first rows" }, table),
  ];
}

for (const place of form.querySelectorAll("[data-preview-of]")) {
  const part = place.dataset.previewOf;
  const [upload, inbox] = [form.elements[part], form.elements[`${part}_from_inbox`]];
  let newest = 0;
  place.parentElement.addEventListener("change", async ({ target }) => {
    if (place.contains(target)) return;
    const turn = ++newest;
    const [file] = upload.files;
    if (!file && !inbox?.value) return place.replaceChildren();
    place.replaceChildren(element("p", { className: "hint" }, "Reading the first rows…"));
    const body = file ? await startOf(file) : { file_from_inbox: inbox.value };
    const reply = await call("POST", form.dataset.preview, body, () => {}); // with no time limit
    if (turn !== newest) return;
    if (reply.ok) place.replaceChildren(...render(part, reply.data));
    else place.replaceChildren(element("p", { className: "note bad", role: "alert" }, explain(reply)));
  });
}
