import { button } from "../ui/controls.js";
import { h, named, svg } from "../ui/dom.js";

/** @typedef {Api.world.SceneSpot} Spot */

/** @param {Api.world.SceneMap} map @param {Spot} spot @returns {Api.world.Destination} */
export const destinationOf = (map, { id, x, y }) => (map.type === "node" ? { node: id } : { cell: { x, y } });

/** @param {Api.world.SceneMap} map @param {Spot} spot @param {Api.world.Destination} [place] */
export const isAt = (map, { id, x, y }, place) =>
  map.type === "node" ? place?.node === id : place?.cell?.x === x && place.cell.y === y;

/** @param {Spot} spot */
export const nameOf = ({ label, discovered }) => (discovered && label) || "Somewhere unexplored";

/** @param {Api.world.SceneMap} map */
function edges({ spots, edges: all }) {
  const lines = all.map(({ from, to, walked }) => {
    const [one, other] = [from, to].map((id) => spots.find((spot) => spot.id === id));
    return svg("line", { class: walked ? "walked" : undefined, x1: one?.x, y1: one?.y, x2: other?.x, y2: other?.y });
  });
  return svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true }, lines);
}

/**
 * A grid of cells, or joined nodes.
 * @param {Api.world.SceneMap} map @param {Api.world.Destination | undefined} picked @param {(spot: Spot) => void} onPress
 */
export function sceneMap(map, picked, onPress) {
  const isGrid = map.type !== "node";
  const spots = map.spots.map((spot) => {
    const [here, name] = [isAt(map, spot, map.position), nameOf(spot)];
    const face = [
      spot.discovered ? spot.emoji : "?",
      !isGrid && spot.discovered && h("span", "spot-name", named(name)),
    ];
    return button(face, () => onPress(spot), {
      class: `spot ${here ? "here" : ""} ${spot.discovered ? "" : "unknown"}`,
      title: [name, spot.description].filter(Boolean).join(": "),
      disabled: !spot.pickable && !here,
      "aria-label": here ? `${name}. You are here` : name,
      "aria-pressed": isAt(map, spot, picked),
      "data-key": `${spot.id}/${spot.x}/${spot.y}`,
      "data-terrain": spot.terrain,
      "--x": spot.x,
      "--y": spot.y,
    });
  });
  const attributes = { class: isGrid ? "scene-grid" : "scene-nodes", "--columns": map.width, "--rows": map.height };
  return h("div", attributes, !isGrid && edges(map), spots);
}
