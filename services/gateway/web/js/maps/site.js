import { button } from "../ui/controls.js";
import { fill, h, named } from "../ui/dom.js";
import { ARROWS } from "../ui/drag.js";
import { report } from "../ui/toast.js";
import { MapView } from "./map-view.js";
import { sameCell } from "./overworld.js";
import { whoIsThere } from "./town.js";

/** Any walk costs a minute, so steps made within this many milliseconds of each other are sent as one. */
const STRIDE = 350;

/** A dungeon, a cave or a station. @param {import("../play/session.js").Session} session @param {import("./panel.js").MapPanel} panel @param {AbortSignal} until */
export function site(session, panel, until) {
  const map = new MapView(session, "The map. Arrow keys walk.", until);
  // Below ground the edge is as dark as what lies past it.
  map.camera.leeway = 0;
  /** @type {Api.world.MapView | undefined} */
  let view;
  /** Where the arrow keys have led, until the server has been told. @type {Api.turn.Cell | undefined} */
  let stepped;
  let timer = 0;
  let walking = Promise.resolve();

  const isPickable = (/** @type {Api.turn.Cell} */ { x, y }) =>
    !!view && x >= 0 && x < view.width && view.pickable[y * view.width + x] === "1";
  const partyCell = () => session.game.get().world?.map?.at;

  /** Walks are made one after another, in the order asked. @param {Api.turn.Cell | undefined} cell */
  function walk(cell) {
    walking = walking.then(async () => {
      if (!sameCell(cell, partyCell())) await session.change("Walk", { to: { cell } }).catch(report);
      if (stepped === cell) stepped = undefined;
      map.showParty(stepped ?? partyCell());
    });
    return walking;
  }

  map.camera.frame.addEventListener("click", (event) => {
    const cell = map.camera.cellAt(event);
    if (isPickable(cell)) walk(cell);
  });
  map.camera.frame.addEventListener("keydown", (event) => {
    const [step, from] = [ARROWS[event.key], stepped ?? partyCell()];
    if (!step || !from || event.shiftKey) return;
    event.preventDefault();
    const cell = { x: from.x + step[0], y: from.y + step[1] };
    if (!isPickable(cell) && !sameCell(cell, view?.party)) return;
    stepped = cell;
    map.showParty(cell);
    clearTimeout(timer);
    timer = setTimeout(() => walk(cell), STRIDE);
  });

  /** @param {Api.world.MapView} shown */
  function describe({ name, areas, spots, wayOut, party }) {
    const { area, canLeave } = session.game.get().world?.map ?? {};
    const spot = spots.find(({ at }) => sameCell(at, party));
    const detail =
      whoIsThere(spot?.people ?? []) || (canLeave ? "At the way out" : "Pick a spot, or use the arrow keys");
    const exit = canLeave
      ? button("Leave", () => session.change("LeaveMap", {}), "primary")
      : button("To the way out", () => walk(wayOut));
    fill(
      map.card,
      h("div", "row-text", h("strong", {}, named(spot?.name || area || name)), h("small", {}, named(detail))),
      exit,
    );
    const stops = [...areas.map((it) => ({ ...it, people: [] })), ...spots];
    const rows = stops.map((it) =>
      h(
        "li",
        {},
        button([named(it.name), h("small", {}, named(whoIsThere(it.people)))], () => walk(it.at)),
      ),
    );
    panel.showList(name, "Places found", rows);
    map.showLabels(stops.flatMap(({ name: text, at }) => (at ? [{ text, at, kind: "aside" }] : [])));
    map.showRoute([], wayOut);
  }

  map.follow(async () => {
    const { map: read } = await session.read("GetMap", {});
    if (!read) return;
    await map.paint("MAP_KIND_SITE", read, [read.name, read.look, read.ground, read.props], {
      light: "day",
      seasons: "",
    });
    if (until.aborted) return;
    view = read;
    map.showParty(stepped ?? partyCell());
    describe(read);
    map.showFolk(read.spots.flatMap(({ at, people }) => (at && people.length ? [at] : [])));
  });
  return map.element;
}
