import { h, named, svg } from "../ui/dom.js";

/** What stands on each kind of tile, in a square of 10. @type {Record<string, string | undefined>} */
const MARKS = {
  f: "M5 1L7.3 5H6.3L8.3 8H5.6V9.3H4.4V8H1.7L3.7 5H2.7z",
  m: "M.5 9L4 2l2 3.5L7 4l2.5 5z",
  r: "M2 8.5V3h1.8v2.5h1.4V4.5H7v2h1.2v2z",
  w: "M1.5 4q1.2-1.2 2.4 0t2.4 0v.7q-1.2 1.2-2.4 0t-2.4 0zM4 7q1.2-1.2 2.4 0t2.4 0v.7q-1.2 1.2-2.4 0T4 7.7z",
  "#": "M0 4.8h10v.4H0zM4.8 0h.4v5h-.4zM1.8 5h.4v5h-.4zM7.8 5h.4v5h-.4z",
  g: "M3 8L2.4 5.5 3.8 7.2 4.4 4.5 5 7.2 6.4 5.5 5.8 8z",
};

/** A painted battlefield as it stands this round. @param {Api.turn.Board} board */
export function boardView({ name, scene, rows, heights, growth, seasons, props, told }) {
  const tiles = rows.flatMap((row, y) =>
    [...row].map((kind, x) => {
      const mark = MARKS[kind] ?? MARKS[growth[y]?.[x]];
      const attributes = {
        transform: `translate(${x * 10} ${y * 10})`,
        "data-kind": kind,
        "data-season": seasons[y]?.[x],
        "--height": heights[y]?.[x] ?? 0,
      };
      return svg("g", attributes, svg("rect", { width: 10, height: 10 }), mark && svg("path", { d: mark }));
    }),
  );
  const marks = props.flatMap(({ label, cells, health }) =>
    cells.map(({ x, y }) =>
      svg(
        "rect",
        { class: health ? "prop" : "prop broken", x: x * 10 + 2, y: y * 10 + 2, width: 6, height: 6, rx: 1 },
        svg("title", {}, label),
      ),
    ),
  );
  const names = props.flatMap(({ label, cells: [cell] }) =>
    cell ? [svg("text", { x: cell.x * 10 + 5, y: cell.y * 10 + 0.5 }, label)] : [],
  );
  const viewBox = `0 0 ${(rows[0]?.length ?? 0) * 10} ${rows.length * 10}`;
  return h(
    "figure",
    "board",
    svg(
      "svg",
      { viewBox, role: "img", "aria-label": `The battlefield: ${name}`, "data-scene": scene },
      tiles,
      marks,
      names,
    ),
    h(
      "figcaption",
      {},
      named(name),
      told.map((line) => h("em", {}, " ", named(line))),
    ),
  );
}
