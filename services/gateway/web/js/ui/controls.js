import { h, named } from "./dom.js";
import { hueOf } from "./format.js";
import { icon } from "./icons.js";
import { clearError, report } from "./toast.js";

/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {Exclude<Attributes, string>} Extra */

/**
 * Runs a task, showing the wait on `control`, which takes no second press meanwhile.
 * @param {Element} control @param {() => unknown} task
 */
export async function busy(control, task) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  clearError();
  try {
    await task();
  } catch (error) {
    report(error);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** @param {Child} label @param {() => unknown} task @param {Attributes} [attributes] */
export function button(label, task, attributes = {}) {
  const extra = typeof attributes === "string" ? { class: attributes } : attributes;
  /** @type {HTMLButtonElement} */
  const element = h("button", { type: "button", ...extra, onclick: () => busy(element, task) }, label);
  return element;
}

/** A button that shows only an icon. @param {IconName} name @param {string} label @param {() => unknown} task @param {Extra} [extra] */
export const tool = (name, label, task, extra = {}) =>
  button(icon(name), task, { class: "tool", title: label, "aria-label": label, ...extra });

/** @param {Attributes} attributes @param {() => unknown} task @param {...Child} children */
export function form(attributes, task, ...children) {
  const element = h("form", attributes, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    busy(event.submitter ?? element.querySelector("[type=submit]") ?? element, task);
  });
  return element;
}

/** @param {Child} label @param {Extra} [extra] */
export const submit = (label, extra = {}) => h("button", { type: "submit", class: "primary", ...extra }, label);

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export function field(label, control, hint) {
  control.setAttribute("aria-label", label);
  return h("label", "field", h("span", {}, label), control, hint && h("small", {}, hint));
}

/**
 * @param {string[][]} options each a value and its label
 * @param {string} value @param {(value: string) => unknown} [onPick] @param {Extra} [extra]
 */
export function select(options, value, onPick, extra = {}) {
  const element = h(
    "select",
    extra,
    options.map(([id, label]) => h("option", { value: id, selected: id === value }, label)),
  );
  element.addEventListener("change", () => Promise.resolve(onPick?.(element.value)).catch(report));
  return element;
}

/** @param {Child} label @param {boolean} checked @param {(on: boolean) => unknown} onTurn @param {Child} [hint] @param {Extra} [extra] */
export function toggle(label, checked, onTurn, hint, extra = {}) {
  const input = h("input", { type: "checkbox", role: "switch", checked, ...extra });
  input.addEventListener("change", () => onTurn(input.checked));
  return h("label", "toggle", input, h("span", {}, h("strong", {}, label), hint && h("small", {}, hint)));
}

/**
 * A row of choices, of which one is on.
 * @param {string} label @param {string[][]} options each a value and its label
 * @param {string} value @param {(value: string) => unknown} onPick
 */
export function choices(label, options, value, onPick) {
  const buttons = options.map(([id, text]) => {
    const pick = () => {
      for (const [index, other] of buttons.entries()) other.ariaPressed = String(options[index][0] === id);
      return onPick(id);
    };
    return button(named(text), pick, { "aria-pressed": id === value });
  });
  return h("div", { class: "choices", role: "group", "aria-label": label }, buttons);
}

/** @param {string} label @param {number} value @param {number} max @param {string} [kind] */
export const gauge = (label, value, max, kind = "") =>
  h("span", {
    class: `gauge ${kind}`,
    role: "meter",
    "aria-label": label,
    "aria-valuenow": value,
    "aria-valuemin": 0,
    "aria-valuemax": max,
    "--part": max > 0 ? Math.min(1, value / max) : 0,
  });

/** Stands in for a portrait. @param {string} name */
export const monogram = (name) =>
  h("span", { class: "monogram", "aria-hidden": true, "--hue": hueOf(name) }, name.match(/[\p{L}\p{N}]/u)?.[0] ?? "?");

/** A line of a list: what it is, a word on it, and what can be done. @param {Child} title @param {Child} detail @param {...Child} actions */
export const row = (title, detail, ...actions) =>
  h(
    "li",
    "row",
    h("div", "row-text", h("strong", {}, title), detail && h("small", {}, detail)),
    h("div", "cluster", actions),
  );

/** @param {Child[]} rows @param {string} [none] what to say in place of an empty list */
export const list = (rows, none) => (rows.length ? h("ul", "rows", rows) : none && h("p", "empty", none));

/** @param {Child} title @param {...Child} children */
export const part = (title, ...children) => h("section", "part", h("h3", {}, title), children);
