import { fightScreen } from "../fight/fight.js";
import { overworld } from "../maps/overworld.js";
import { MapPanel } from "../maps/panel.js";
import { sceneMaps } from "../maps/scene-maps.js";
import { site } from "../maps/site.js";
import { town } from "../maps/town.js";
import { clockRing } from "../story/journal.js";
import { Cell, succession, track } from "../ui/cell.js";
import { button, tool } from "../ui/controls.js";
import { fill, h, named } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { scene } from "./scene.js";
import { weather } from "./weather.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Session} session */
function clocks(session) {
  const element = h("ul", { class: "stage-clocks", "aria-label": "Clocks" });
  const show = (/** @type {Api.story.StoryClock[]} */ all) =>
    fill(
      element,
      all.map((clock) => h("li", { title: clock.full || undefined }, clockRing(clock), named(clock.title))),
    );
  track([session.game], () => session.game.get().story?.clocks ?? [], show);
  return element;
}

/** What the party sees: the scene, a map or a fight. @param {Session} session @param {import("./media.js").Media} media */
export function stage(session, media) {
  const [view, switcher] = [h("div", "stage-view"), h("span")];
  const panel = new MapPanel(session);
  const entered = session.remembered("town", false);
  // A fight's screen stays after its end, until the outcome has been read.
  const onField = new Cell(false);
  const next = succession(session.signal);
  session.game.watch(({ fight, world }) => {
    if (fight) onField.set(true);
    if (!world?.inTown && !world?.map) entered.set(false);
  });

  function mapKind() {
    const { world } = session.game.get();
    if (world?.map) return "site";
    if (!world?.renown) return "";
    return world.inTown && entered.get() ? "town" : "overworld";
  }
  const front = () => {
    if (session.pages.get().length) return "scene";
    return onField.get() ? "fight" : (session.view.get() === "map" && mapKind()) || "scene";
  };

  /** @param {string} kind @param {AbortSignal} until */
  function open(kind, until) {
    if (kind === "fight") return fightScreen(session, () => onField.set(false), until);
    if (kind === "site") return site(session, panel, until);
    if (kind === "town") return town(session, panel, () => entered.set(false), until);
    if (kind === "overworld") return overworld(session, panel, () => entered.set(true), until);
    sceneMaps(session, panel, until);
    return scene(session, media, until);
  }

  const enlarge = () => {
    enlarger.ariaPressed = String(element.classList.toggle("large"));
  };
  /** @type {HTMLElement} */
  const enlarger = tool("expand", "Enlarge the view", enlarge, { class: "tool on-phone", "aria-pressed": false });
  const controls = h("div", "stage-controls", h("div", "cluster", switcher, enlarger), clocks(session));
  /** @type {HTMLElement} */
  const element = h(
    "section",
    { class: "stage", "aria-label": "Stage" },
    view,
    weather(session),
    panel.elements,
    controls,
  );

  track([session.game, session.view, session.pages, entered, onField], front, (kind) => {
    element.dataset.view = kind;
    fill(view, open(kind, next()));
  });
  track(
    [session.game, session.view],
    () => [!!session.game.get().world?.map, !!mapKind(), session.view.get() === "map"],
    ([below, any, onMap]) => {
      const label = onMap ? "Show the scene" : `Show the ${below ? "map" : "overworld"}`;
      const flip = () => session.view.set(onMap ? "scene" : "map");
      fill(
        switcher,
        any && button([icon(onMap ? "image" : "map"), h("span", "on-desk", label)], flip, { "aria-label": label }),
      );
    },
  );
  return element;
}
