import { succession, track } from "../ui/cell.js";
import { button, select, tool } from "../ui/controls.js";
import { h, named, phone } from "../ui/dom.js";
import { clamp } from "../ui/drag.js";
import { icon } from "../ui/icons.js";
import { failure, waiting } from "../ui/loading.js";
import { destinationOf, isAt, nameOf, sceneMap } from "./scene-map.js";

const ZOOM = { least: 75, most: 180, step: 25 };

/** Fills the panel with the game's scene maps. @param {import("../play/session.js").Session} session @param {import("./panel.js").MapPanel} panel @param {AbortSignal} until */
export function sceneMaps(session, panel, until) {
  const zoom = session.remembered("zoom", 100);
  const scrolled = { left: 0, top: 0 };
  const next = succession(until);
  /** The current one first. @type {Api.world.SceneMap[]} */
  let maps = [];
  let viewedId = "";
  /** On a phone, the spot that was tapped and is not yet the destination. @type {Api.world.SceneSpot | undefined} */
  let tapped;
  const generate = () => session.change("WriteSceneMap", {}).then(load);

  /** @param {Api.world.SceneMap} map @param {Api.world.SceneSpot} spot */
  function choose(map, spot) {
    session.destination.set({ to: destinationOf(map, spot), label: nameOf(spot) });
    if (phone.matches) panel.close();
  }

  /** @param {Api.world.SceneMap} map */
  function footer(map) {
    if (map !== maps[0])
      return (
        session.isGm &&
        button("Make this the current map", () => session.change("SwitchSceneMap", { sceneMapId: map.id }))
      );
    const spot = tapped ?? map.spots.find((it) => isAt(map, it, map.position));
    if (!spot) return null;
    const here = isAt(map, spot, map.position);
    const text = h(
      "div",
      "row-text",
      h("strong", {}, named(nameOf(spot))),
      h("small", {}, here ? "You are here" : named(spot.description)),
    );
    return [text, !here && button("Set destination", () => choose(map, spot), "primary")];
  }

  /** @param {Api.world.SceneMap} map */
  function toolbar(map) {
    const options = maps.map(({ id, name }, index) => [id, index ? name : `${name} (Current)`]);
    const view = (/** @type {string} */ id) => {
      [viewedId, tapped] = [id, undefined];
      show();
    };
    // From 180 the way back is 175, so that 100 can be reached again.
    const step = (/** @type {number} */ sign) => () =>
      zoom.set(
        clamp(
          (sign > 0 ? Math.floor : Math.ceil)(zoom.get() / ZOOM.step) * ZOOM.step + sign * ZOOM.step,
          ZOOM.least,
          ZOOM.most,
        ),
      );
    return [
      maps.length > 1 && select(options, map.id, view, { "aria-label": "Map to show" }),
      h(
        "div",
        "panel-tools",
        session.isGm && tool("wand", "Generate another map", generate),
        h("span", "spacer"),
        tool("minus", "Zoom out", step(-1), { disabled: zoom.get() <= ZOOM.least }),
        h("output", { "aria-label": "Zoom" }, `${zoom.get()}%`),
        tool("plus", "Zoom in", step(1), { disabled: zoom.get() >= ZOOM.most }),
      ),
    ];
  }

  function show() {
    const map = maps.find(({ id }) => id === viewedId) ?? maps[0];
    if (!map)
      return panel.show(
        "Map",
        h(
          "div",
          "panel-footer",
          h("span", "muted spacer", "No map yet"),
          session.isGm && button([icon("wand"), "Generate"], generate),
        ),
      );
    /** @param {Api.world.SceneSpot} spot */
    const press = (spot) => {
      if (map !== maps[0]) return;
      tapped = phone.matches ? spot : undefined;
      if (!phone.matches && !isAt(map, spot, map.position)) choose(map, spot);
      else show();
    };
    const picked = tapped ? destinationOf(map, tapped) : session.destination.get()?.to;
    const sheet = h(
      "div",
      { class: "scene-scroller", "--zoom": zoom.get() / 100 },
      sceneMap(map, map === maps[0] ? picked : undefined, press),
    );
    sheet.addEventListener("scroll", () => Object.assign(scrolled, { left: sheet.scrollLeft, top: sheet.scrollTop }));
    panel.show(map.name, [toolbar(map), sheet, h("div", "panel-footer", footer(map))]);
    sheet.scrollTo(scrolled);
  }

  async function load() {
    const current = next();
    try {
      const answer = session.game.get().world?.sceneMap ? (await session.read("ListSceneMaps", {})).sceneMaps : [];
      if (current.aborted) return;
      [maps, tapped] = [answer, undefined];
      show();
    } catch (error) {
      if (!current.aborted) panel.show("Map", failure(error, load));
    }
  }

  panel.show("Map", waiting("Loading…"));
  track([session.game], () => session.game.get().revision, load, until);
  zoom.onChange(show, until);
  session.destination.onChange(show, until);
}
