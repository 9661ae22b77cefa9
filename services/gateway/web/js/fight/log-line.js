import { h, named } from "../ui/dom.js";

/** A line of a fight's log. The sentence is English, and the names in it may run right to left. @param {Api.turn.FightLine} line */
export function logLine({ text, who, what }) {
  /** @param {string} piece @param {string[]} names @returns {Child} */
  const isolated = (piece, [name, ...rest]) =>
    name ? piece.split(name).map((between, index) => [index > 0 && named(name), isolated(between, rest)]) : piece;
  return h("bdi", { dir: "ltr" }, isolated(text, [who, what].filter(Boolean)));
}
