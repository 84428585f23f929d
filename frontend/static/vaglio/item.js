import { byId } from "./dom.js";
import { PhotoStage } from "./photo.js";

new PhotoStage(byId("stage")).show(JSON.parse(byId("item").textContent));
