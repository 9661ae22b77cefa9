import { explain } from "../api/errors.js";
import { succession } from "./cell.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";

/** @param {string} text */
export const waiting = (text) => h("p", { class: "waiting", role: "status" }, text);

/** @param {unknown} error @param {() => unknown} retry */
export function failure(error, retry) {
  const [what, advice] = explain(error);
  const text = h("p", {}, h("strong", {}, what), " ", advice);
  return h("div", { class: "notice bad", role: "alert" }, text, button("Try again", retry));
}

/**
 * A part of a screen that shows something read from the server: first the wait, and then the
 * answer or the error. Reading again leaves it alone if the answer is the same.
 * @template T
 * @param {() => Promise<T>} read @param {(answer: T, reload: () => Promise<void>) => Child} show
 */
export function loaded(read, show) {
  const element = h("div", "stack", waiting("Loading…"));
  const next = succession();
  let shown = "";
  async function reload() {
    const signal = next();
    try {
      const answer = await read();
      const json = JSON.stringify(answer);
      if (signal.aborted || json === shown) return;
      shown = json;
      fill(element, show(answer, reload));
    } catch (error) {
      if (signal.aborted) return;
      shown = "";
      fill(element, failure(error, reload));
    }
  }
  reload();
  return { element, reload };
}
