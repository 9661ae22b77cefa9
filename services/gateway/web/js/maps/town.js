import { button } from "../ui/controls.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { MapView } from "./map-view.js";
import { sameCell } from "./overworld.js";
import { Picker } from "./picker.js";

/** @type {Record<string, string>} */
const SEASON_LETTERS = { spring: "p", summer: "s", autumn: "a", winter: "w" };

/** @param {Api.world.PersonView[]} people */
export const whoIsThere = (people) =>
  people.map(({ name, role }) => (name ? `${name} (${role})` : words(role))).join(", ");

/** @param {Api.world.TownStop} stop */
const middleOf = ({ at = { x: 0, y: 0 }, width, height }) => ({
  x: at.x + (width - 1) / 2,
  y: at.y + (height - 1) / 2,
});

/** Those in the square stand about it. Of those indoors, one shows at the door by day. @param {Api.world.TownStop} stop @param {boolean} isDark */
function folkOf({ kind, at, width, height, door, people }, isDark) {
  if (kind !== "square" || !at) return door && people.length && !isDark ? [{ x: door.x - 0.7, y: door.y - 0.2 }] : [];
  return people.slice(0, 12).map((_, n) => ({
    x: at.x + ((n * 0.618 + 0.1) % 1) * (width - 1),
    y: at.y + ((n * 0.382 * 1.9) % 1) * (height - 1),
  }));
}

/** @param {import("../play/session.js").Session} session @param {import("./panel.js").MapPanel} panel @param {() => void} leave @param {AbortSignal} until */
export function town(session, panel, leave, until) {
  const map = new MapView(session, "The town. Arrow keys pick a building, and Enter walks there.", until);
  const picker = new Picker(map, panel, "Places in town");
  picker.actions = () => [
    session.game.get().world?.canEnterMap &&
      button([icon("down"), "Go down"], () => session.change("EnterMap", {}), "primary"),
    button("Leave town", leave),
  ];
  map.follow(async () => {
    const { town: view } = await session.read("GetTown", {});
    if (!view) return;
    const light = session.game.get().world?.light ?? "day";
    const drawnFrom = [view.settlementId, view.ground, view.season, view.stops.map(({ at, kind }) => [at, kind])];
    await map.paint("MAP_KIND_TOWN", view, drawnFrom, { light, seasons: SEASON_LETTERS[view.season] ?? "" });
    if (until.aborted) return;
    const labelled = ["place", "landmark", "work"].flatMap((kind) => view.stops.filter((stop) => stop.kind === kind));
    map.showParty(view.party);
    map.showLabels(
      labelled.map((it) => ({
        text: words(it.name),
        at: { ...middleOf(it), y: (it.at?.y ?? 0) - 0.3 },
        kind: it.kind === "work" ? "aside" : "",
      })),
    );
    map.showFolk(view.stops.flatMap((stop) => folkOf(stop, light === "dark")));
    const stops = view.stops.map((stop) => ({
      id: stop.id,
      name: stop.name.charAt(0).toUpperCase() + stop.name.slice(1),
      detail: whoIsThere(stop.people) || "Nobody is in",
      unlisted: stop.kind === "home" && !stop.people.length,
      at: middleOf(stop),
      reach: Math.hypot(stop.width, stop.height) / 2,
      here: sameCell(stop.door, view.party),
      minutes: stop.minutes,
      goal: { buildingId: stop.id },
    }));
    picker.show(view.name, stops);
  });
  return map.element;
}
