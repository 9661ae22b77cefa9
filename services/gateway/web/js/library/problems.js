import { h } from "../ui/dom.js";

/** @param {Api.catalog.Problem[]} problems */
export function problemList(problems) {
  const lines = problems.map(({ severity, message, file, path, line, column }) => {
    const isError = severity === "SEVERITY_ERROR";
    const where = [file, line > 0 && `line ${line}, column ${column}`, path].filter(Boolean).join(" · ");
    return h(
      "li",
      {},
      h("span", `badge ${isError ? "bad" : "warm"}`, isError ? "Error" : "Note"),
      h("div", "row-text", h("span", { dir: "auto" }, message), where && h("code", {}, where)),
    );
  });
  return lines.length > 0 && h("ul", { class: "problems", tabindex: 0, "aria-label": "Problems" }, lines);
}
