/**
 * Sends a form with `data-api` to the REST API.
 *
 * data-method: other than POST. data-then: where to go, with {field} taken from the answer.
 * data-reveal: a field of the answer to show instead. data-on-change: submit on every choice.
 * data-confirm: a question to ask first. data-list, on a control: its value goes into a list.
 */

import { call, explain } from "./api.js";
import { element } from "./dom.js";
import { refresh } from "./live.js";
import { newId } from "./outbox.js";

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} submitter
 * @returns {object | FormData}
 */
function bodyOf(form, submitter) {
  const controls = [...form.elements].filter((control) => {
    if (control.type === "submit") return control === submitter && control.name;
    return control.name && (control.type === "hidden" || control.checkVisibility());
  });
  const fields = {};
  for (const control of controls) {
    const { name, type, value } = control;
    if ("list" in control.dataset) {
      fields[name] ??= [];
      if (type !== "checkbox" || control.checked) fields[name].push(value);
    } else if (type === "checkbox") {
      fields[name] = control.checked;
    } else if (type === "file") {
      if (control.files.length) fields[name] = control.files[0];
    } else if (value || !["number", "select-one"].includes(type)) {
      fields[name] = value;
    }
  }
  if (!Object.values(fields).some((value) => value instanceof File)) return fields;
  const upload = new FormData();
  for (const [name, value] of Object.entries(fields)) upload.append(name, value);
  return upload;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} submitter
 */
async function submit(form, submitter) {
  const { api, method = "POST", then, reveal } = form.dataset;
  if (form.elements.save_id) form.elements.save_id.value = newId();
  const body = bodyOf(form, submitter);
  const show = (content) => {
    form.querySelector(".outcome")?.remove();
    content.classList.add("outcome");
    form.append(content);
    return content;
  };
  const bar = body instanceof FormData && show(element("progress", { ariaLabel: "Upload" }));
  form.ariaBusy = "true";
  const reply = await call(method, api, body, (share) => bar && (bar.value = share));
  form.ariaBusy = null;
  if (!reply.ok) {
    show(element("p", { className: "note bad", role: "alert" }, explain(reply))).scrollIntoView({ block: "nearest" });
  } else if (reveal) {
    const value = reply.data[reveal];
    show(element("input", { className: "secret", readOnly: true, ariaLabel: reveal, value })).select();
    if (!form.closest("[data-refresh]")) refresh("[data-refresh]");
  } else if (then) {
    location.assign(then.replace(/{(\w+)}/g, (_, field) => encodeURIComponent(reply.data[field])));
  } else {
    location.reload();
  }
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (!form.ariaBusy && (!form.dataset.confirm || confirm(form.dataset.confirm))) submit(form, event.submitter);
});

addEventListener("change", ({ target }) => {
  if (target.matches("[data-on-change] :is(select, [type=checkbox])")) target.form.requestSubmit();
});
