import { ApiError, explain } from "../api/errors.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const toasts = h("div", { class: "toasts", "aria-live": "polite" });

/** Nothing outside a modal dialog can be read or pressed, so the toasts follow the topmost one. */
export function raiseToasts() {
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== host) host.append(toasts);
}

/** Says that something went well. @param {string} text */
export function announce(text) {
  const toast = h("p", { class: "toast", dir: "auto" }, icon("check"), text);
  toasts.replaceChildren(toast);
  setTimeout(() => toast.remove(), 4000);
}

/** Says what went wrong and what to do, until it is dismissed. @param {unknown} error */
export function report(error) {
  if (error instanceof ApiError && error.reason === "turn-stopped") return announce("Stopped. The game is as it was.");
  const [what, advice] = explain(error);
  const dismiss = { class: "tool", type: "button", "aria-label": "Dismiss", onclick: () => toasts.replaceChildren() };
  const text = h("p", {}, h("strong", {}, what), " ", advice);
  toasts.replaceChildren(h("div", { class: "toast bad", role: "alert" }, text, h("button", dismiss, icon("close"))));
}

/** An error is out of date once something else is tried. */
export const clearError = () => toasts.querySelector(".bad")?.remove();
