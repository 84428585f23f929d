/** A fix's preview. Unticked items are kept from page to page, until the rule is applied. */

import { byId, counted, element } from "./dom.js";

const setup = JSON.parse(byId("setup").textContent);
const key = `vaglio/${document.body.dataset.storageKey}/exceptions/${JSON.stringify(setup.key)}`;
const boxes = document.querySelectorAll(".previews [type=checkbox]");

/** @returns {Set<string>} */
const stored = () => new Set(JSON.parse(sessionStorage.getItem(key)) ?? setup.exceptions);

function show() {
  const exceptions = stored();
  for (const box of boxes) box.checked = !exceptions.has(box.value);
  byId("excepted").textContent = exceptions.size ? `, with ${counted(exceptions.size, "exception")}` : "";
  byId("exceptions").replaceChildren(...Array.from(exceptions, (value) => {
    const input = element("input", { type: "hidden", name: "exceptions", value });
    input.dataset.list = "";
    return input;
  }));
}

for (const box of boxes) {
  box.addEventListener("change", () => {
    const exceptions = stored();
    exceptions[box.checked ? "delete" : "add"](box.value);
    sessionStorage.setItem(key, JSON.stringify([...exceptions]));
    show();
  });
}
addEventListener("pageshow", show); // also on going back to an earlier page
show();
