import { catalog } from "../api/client.js";
import { h } from "../ui/dom.js";
import { loaded } from "../ui/loading.js";

/** @param {string} worldId */
export const worldPreview = (worldId) =>
  loaded(
    () => catalog("DrawWorld", { worldId }),
    ({ drawing }) =>
      h("img", { class: "preview", alt: "A map of the world", src: `data:image/png;base64,${drawing?.png}` }),
  ).element;
