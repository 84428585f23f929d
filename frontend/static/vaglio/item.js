import { byId } from "./dom.js";
import { actionFor } from "./keys.js";
import { PhotoStage } from "./photo.js";

new PhotoStage(byId("stage")).show(JSON.parse(byId("item").textContent));

// As on the review screen, Enter saves: a question has no line breaks.
document.querySelector("textarea").addEventListener("keydown", (event) => {
  if (!actionFor(event, [["Enter", "save", "Save"]])) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
