import { openSettings } from "../settings.js";
import { tool } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/**
 * The page round every screen but the table.
 * @param {string} title @param {Api.catalog.GetCallerResponse | null} caller @param {...Child} content
 */
export function frame(title, caller, ...content) {
  document.title = `${title} · Loremesh`;
  /** @param {string} href @param {string} label */
  const link = (href, label) => h("a", { href, "aria-current": label === title ? "page" : undefined }, label);
  const mayMake = caller && caller.role !== "ROLE_PLAYER";
  return h(
    "div",
    "lobby",
    h(
      "header",
      "masthead",
      h("a", { class: "brand", href: "#/", "aria-label": "Loremesh" }, icon("die"), h("span", {}, "Loremesh")),
      mayMake && h("nav", {}, link("#/", "Games"), link("#/new", "New game"), link("#/library", "Library")),
      caller && tool("settings", "Settings", openSettings),
    ),
    h(
      "main",
      "stack roomy",
      h("h1", { tabindex: -1, class: title === "Games" ? "unseen" : undefined }, title),
      content,
    ),
  );
}
