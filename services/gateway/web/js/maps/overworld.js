import { runIdleClock } from "../stage/idle-clock.js";
import { button } from "../ui/controls.js";
import { words } from "../ui/format.js";
import { MapView } from "./map-view.js";
import { Picker } from "./picker.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Api.turn.Cell | undefined} one @param {Api.turn.Cell | undefined} other */
export const sameCell = (one, other) => one?.x === other?.x && one?.y === other?.y;

/** A trip's legs, each along the road that was drawn for it. @param {Api.world.Trip} trip @param {Api.world.Drawing} drawing */
function alongRoads({ cells }, { ways }) {
  const roads = ways.flatMap((way) => [way.cells, way.cells.toReversed()]);
  return cells.slice(1).flatMap((to, index) => {
    const from = cells[index];
    return roads.find((road) => sameCell(road[0], from) && sameCell(road.at(-1), to)) ?? [from, to];
  });
}

/** @param {Api.world.Marker} marker @returns {import("./picker.js").Stop} */
function stopOf({ id, name, at = { x: 0, y: 0 }, size, lock, ruined, here, minutes }) {
  const detail = [words(size || "site"), ruined && "in ruins", lock === "sealed" && "sealed"]
    .filter(Boolean)
    .join(", ");
  return { id, name, detail, at, reach: 1.5, here, minutes, goal: { placeId: id } };
}

/** @param {Api.world.OverworldView} land @returns {import("./map-view.js").Label[]} */
function labelsOf({ places, captions }) {
  const largest = Math.max(...places.map(({ rank }) => rank));
  const weight = (/** @type {Api.world.Marker} */ it) => (it.here ? 100 : it.size ? it.rank + 1 : 0);
  const kind = (/** @type {Api.world.Marker} */ it) => {
    if (it.here) return "here";
    if (!it.size || it.ruined) return it.lock === "sealed" ? "aside sealed" : "aside";
    return it.rank === largest ? "great" : "";
  };
  const labels = [
    ...places
      .toSorted((one, other) => weight(other) - weight(one))
      .map((it) => ({ text: it.name, at: it.at, kind: kind(it) })),
    ...captions.map(({ text, at, ruin }) => ({ text, at, kind: ruin ? "aside" : "region" })),
  ];
  return labels.flatMap(({ at, ...label }) => (at ? [{ at, ...label }] : []));
}

/** @param {Session} session @param {import("./panel.js").MapPanel} panel @param {() => void} enterTown @param {AbortSignal} until */
export function overworld(session, panel, enterTown, until) {
  const map = new MapView(session, "The overworld. Arrow keys pick a place, and Enter walks there.", until);
  const picker = new Picker(map, panel, "Places");
  picker.actions = () => {
    const { inTown, canEnterMap } = session.game.get().world ?? {};
    if (inTown) return button("Enter", enterTown, "primary");
    return canEnterMap && button("Enter", () => session.change("EnterMap", {}), "primary");
  };
  map.follow(async () => {
    const { overworld: land } = await session.read("GetOverworld", {});
    if (!land) return;
    const marks = land.places.map(({ id, at, rank, ruined }) => JSON.stringify([id, at, rank, ruined])).sort();
    const { light = "day", season } = session.game.get().world ?? {};
    const drawing = await map.paint("MAP_KIND_OVERWORLD", land, [land.ground, marks, season], {
      light,
      seasons: land.seasons,
    });
    if (until.aborted) return;
    picker.trace = (trip) => alongRoads(trip, drawing);
    map.showParty(land.party);
    map.showLabels(labelsOf(land));
    picker.show("Overworld", land.places.map(stopOf));
  });
  if (session.isGm) runIdleClock(session, until);
  return map.element;
}
