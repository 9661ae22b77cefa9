const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child} children
 */
function furnish(element, attributes, children) {
  const entries = Object.entries(typeof attributes === "string" ? { class: attributes || undefined } : attributes);
  for (const [name, value] of entries) {
    if (value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * Makes an element. Every screen is built with this, so no text is ever parsed as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {...Child} children
 */
export const h = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} control */
const identity = (control) =>
  control.getAttribute("data-key") ?? control.getAttribute("aria-label") ?? control.textContent;

/**
 * Replaces what an element holds. The focus goes to the control that stands for the one that had
 * it, so that the keyboard keeps its place.
 * @param {HTMLElement} parent @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused !== parent && parent.contains(focused);
  parent.replaceChildren(...nodes(children));
  if (!focused || !hadFocus) return;
  const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(FOCUSABLE)]);
  const usable = controls.filter((control) => !control.matches(":disabled"));
  (usable.find((control) => identity(control) === identity(focused)) ?? usable[0])?.focus({ preventScroll: true });
}

/** A name that someone typed, kept from reordering the words round it. @param {string} text */
export const named = (text) => h("bdi", {}, text);

/** The attributes of an element that holds a ruleset's words. @param {Api.rules.Locale} [locale] */
export const inLocale = (locale) => ({ lang: locale?.language || undefined, dir: locale?.direction || undefined });

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const phone = matchMedia("(max-width: 52rem)");
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
