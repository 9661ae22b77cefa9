import { succession } from "../ui/cell.js";
import { button, tool } from "../ui/controls.js";
import { fill, h, named, phone } from "../ui/dom.js";
import { ARROWS } from "../ui/drag.js";
import { duration } from "../ui/format.js";
import { report } from "../ui/toast.js";

/**
 * Somewhere to walk to. `reach` is how near its middle a click must be, in cells.
 * @typedef {{id: string, name: string, detail: string, at: {x: number, y: number}, reach: number, here: boolean,
 *   unlisted?: boolean, minutes?: string, goal: Api.world.Goal}} Stop
 */

/** Picks a place on the overworld or in a town, shows the way there, and walks it. */
export class Picker {
  /** @type {Stop[]} */
  #stops = [];
  /** @type {Stop | undefined} */
  #picked;
  #next = succession();
  /** What can be done where the party stands. @type {() => Child} */
  actions = () => null;
  /** The cells that a trip is drawn through. @type {(trip: Api.world.Trip) => Api.turn.Cell[]} */
  trace = (trip) => trip.cells;

  /** @param {import("./map-view.js").MapView} map @param {import("./panel.js").MapPanel} panel @param {string} listName */
  constructor(map, panel, listName) {
    this.map = map;
    this.panel = panel;
    this.listName = listName;
    const { camera } = map;
    camera.frame.addEventListener("click", (event) => {
      const cell = camera.cellAt(event);
      this.#pick(this.#nearest(cell, (_dx, _dy, stop, away) => (away <= stop.reach ? away : Infinity)));
    });
    camera.frame.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {string} title @param {Stop[]} stops */
  show(title, stops) {
    this.#stops = stops;
    const rows = stops
      .filter((stop) => !stop.unlisted || stop.here)
      .map((stop) => {
        const when = stop.here ? "Here" : stop.minutes && duration(stop.minutes);
        const pick = () => {
          this.#pick(stop);
          if (!phone.matches) return;
          this.panel.close();
          this.map.camera.frame.focus();
        };
        return h("li", {}, button([named(stop.name), h("small", {}, when ?? "No way")], pick, { "data-key": stop.id }));
      });
    this.panel.showList(title, this.listName, rows);
    this.#pick(stops.find(({ id, here }) => id === this.#picked?.id && !here));
  }

  /** @param {{x: number, y: number}} from @param {(dx: number, dy: number, stop: Stop, away: number) => number} cost */
  #nearest(from, cost) {
    const costed = this.#stops.map((stop) => {
      const [dx, dy] = [stop.at.x - from.x, stop.at.y - from.y];
      return { stop, cost: cost(dx, dy, stop, Math.hypot(dx, dy)) };
    });
    return costed.filter((it) => it.cost < Infinity).sort((one, other) => one.cost - other.cost)[0]?.stop;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [step, from] = [ARROWS[event.key], this.#picked ?? this.#stops.find(({ here }) => here) ?? this.#stops[0]];
    if (event.key === "Escape") this.#pick(undefined);
    if (event.key === "Enter") /** @type {HTMLElement | null} */ (this.map.card.querySelector(".primary"))?.click();
    if (!step || event.shiftKey || !from) return;
    event.preventDefault();
    const ahead = this.#nearest(from.at, (dx, dy, _stop, away) => {
      const along = dx * step[0] + dy * step[1];
      return along > 0 ? 3 * away - 2 * along : Infinity;
    });
    if (ahead) this.#pick(ahead);
  }

  /** @param {Stop | undefined} stop */
  #pick(stop) {
    const { map } = this;
    const current = this.#next();
    this.#picked = stop;
    map.showRoute([], stop?.at);
    if (stop) map.camera.reveal(stop.at);
    if (!stop || stop.here) {
      const here = this.#stops.find((it) => it.here);
      return fill(map.card, here && this.#describe(here, "You are here"), h("div", "cluster", this.actions()));
    }
    const way = h("span", {}, stop.minutes ? duration(stop.minutes) : "There is no way there for now");
    const walk = () => map.session.change("Walk", { to: stop.goal }).then(map.refresh);
    const buttons = [
      stop.minutes && button("Walk there", walk, "primary"),
      tool("close", "Pick nothing", () => this.#pick(undefined)),
    ];
    fill(map.card, this.#describe(stop, way), h("div", "cluster", buttons));
    if (!stop.minutes) return;
    map.session.read("PreviewWalk", { to: stop.goal }).then(
      ({ trip }) => {
        if (!trip || current.aborted) return;
        const [ways, through] = [
          new Set(trip.legs.map((leg) => leg.way)),
          trip.legs.slice(0, -1).map((leg) => leg.placeName),
        ];
        if (ways.size)
          way.append(` by ${[...ways].join(" and ")}`, through.length ? `, through ${through.join(", ")}` : "");
        map.showRoute(this.trace(trip), stop.at);
      },
      (error) => current.aborted || report(error),
    );
  }

  /** @param {Stop} stop @param {Child} way */
  #describe({ name, detail }, way) {
    return h("div", "row-text", h("strong", {}, named(name)), h("small", {}, way, detail && [" · ", named(detail)]));
  }
}
