import { button, field, form, submit, tool } from "./controls.js";
import { h } from "./dom.js";
import { clearError, raiseToasts } from "./toast.js";

/**
 * Opens a modal dialog, and resolves when it closes.
 * @param {string} title @param {(close: () => void) => Child} content @param {string} [kind]
 * @returns {Promise<void>}
 */
export function dialog(title, content, kind = "") {
  const element = h("dialog", { class: kind, "aria-label": title });
  const close = () => {
    element.close();
    raiseToasts();
  };
  element.append(
    h("header", "titled", h("h2", { dir: "auto" }, title), tool("close", "Close", close)),
    h("div", "stack", content(close)),
  );
  document.body.append(element);
  element.showModal();
  raiseToasts();
  return new Promise((resolve) =>
    element.addEventListener("close", () => {
      clearError();
      element.remove();
      raiseToasts();
      resolve();
    }),
  );
}

/**
 * Does `task` once the reader agrees. If it fails, the dialog stays.
 * @param {string} title @param {Child} body @param {string} verb @param {() => unknown} task
 * @param {() => void} [onClosed]
 */
export function confirm(title, body, verb, task, onClosed) {
  const closed = dialog(title, (close) => {
    const agree = async () => {
      await task();
      close();
    };
    const buttons = h("div", "cluster end", button("Cancel", close), submit(verb));
    return form("stack", agree, typeof body === "string" ? h("p", {}, body) : body, buttons);
  });
  closed.then(onClosed);
}

/**
 * Asks for a name, and gives it to `task`.
 * @param {string} title @param {string} value @param {string} verb @param {(name: string) => unknown} task
 */
export function askName(title, value, verb, task) {
  const input = h("input", { value, required: true, maxlength: 100, autofocus: true, dir: "auto" });
  confirm(title, field("Name", input), verb, () => task(input.value.trim()));
}
