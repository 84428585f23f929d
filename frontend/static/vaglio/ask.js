/** Asks a run about a photo, without leaving the page. */

import { call, explain } from "./api.js";
import { byId, element } from "./dom.js";

const POLL_MS = 500;
const form = byId("ask");
const say = (className, text) => byId("answers").replaceChildren(element("p", { className }, text));

/** A canvas, since the page may load no image that is not the server's. */
async function showPhoto() {
  const { photo, image_id } = form.elements;
  const address = `${form.dataset.photos}?image_id=${encodeURIComponent(image_id.value.trim())}`;
  const file = photo.files[0] ?? (image_id.value && (await (await fetch(address)).blob()));
  const image = await createImageBitmap(file).catch(() => null);
  const canvas = Object.assign(byId("shown"), { hidden: !image, width: image?.width, height: image?.height });
  if (image) canvas.getContext("2d").drawImage(image, 0, 0);
}

/** @param {{answer: string, probability: number}} guess */
function guessRow({ answer, probability }) {
  const line = element("div", { className: "heading" }, element("b", { dir: "auto" }, answer), `${(100 * probability).toFixed(1)}%`);
  return element("div", {}, line, element("progress", { value: probability, ariaLabel: answer }));
}

async function ask() {
  const body = new FormData(form);
  if (!form.elements.photo.files.length) body.delete("photo");
  say("muted", "Asking…");
  let reply = await call("POST", form.dataset.ask, body, () => {});
  while (reply.ok && ["waiting", "running"].includes(reply.data.state)) {
    if (reply.data.lacks_worker) say("note warn", "No worker is running. Start one with “vaglio worker predict”.");
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    reply = await call("GET", `${form.dataset.ask}${reply.data.id}/`);
  }
  if (reply.ok && reply.data.answers) byId("answers").replaceChildren(...reply.data.answers.map(guessRow));
  else say("note bad", reply.ok ? reply.data.error || "The question was cancelled." : explain(reply));
}

/** @param {HTMLInputElement} other The way of naming a photo that no longer counts. */
function photoChanged(other) {
  other.value = "";
  byId("answers").replaceChildren();
  showPhoto();
}

if (form) {
  const { photo, image_id, question } = form.elements;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await ask();
    form.ariaBusy = null;
  });
  form.querySelector(".thumbs")?.addEventListener("click", ({ target }) => {
    image_id.value = target.closest("button")?.value ?? image_id.value;
    photoChanged(photo);
    question.focus();
  });
  photo.addEventListener("change", () => photoChanged(image_id));
  image_id.addEventListener("change", () => photoChanged(photo));
  showPhoto();
}
