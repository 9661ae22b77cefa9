import { succession, track } from "../ui/cell.js";
import { fill, h, named } from "../ui/dom.js";
import { landscape } from "./landscape.js";

/** @typedef {import("../play/session.js").Session} Session */

const SUNNY = ["clear", "cloudy", "wind", "heat_wave"];

/** The background of the latest cutscene page that has been reached, unless the party has arrived somewhere since. @param {Session} session */
function backgroundOf(session) {
  const ahead = session.pages
    .get()
    .slice(1)
    .filter((page) => page.background).length;
  const segments = [...session.turns.get().flatMap((turn) => turn.segments), ...(session.draft.get()?.opening ?? [])];
  const changes = segments.filter(({ page, arrival }) => page?.background || (arrival && !session.pages.get().length));
  return changes.at(-1 - ahead)?.page?.background.toLowerCase() ?? "";
}

/** Where the party stands, as a picture. @param {Session} session @param {import("./media.js").Media} media @param {AbortSignal} until */
export function scene(session, media, until) {
  const [painted, picture, caption] = [h("div"), h("div"), h("div", "scene-caption")];
  const next = succession(until);
  const setting = () => {
    const { world, name } = session.game.get();
    const sky = world?.map ? "none" : SUNNY.includes(world?.weather?.type ?? "clear") ? "clear" : "grey";
    const place = world?.map?.name || world?.sceneMap?.label || world?.place?.name || "";
    return {
      place,
      seed: world?.place?.name || name,
      time: world?.timeOfDay ?? "morning",
      sky,
      season: world?.season,
      weather: !world?.map && world?.weather?.description,
    };
  };
  track(
    [session.game],
    setting,
    ({ place, seed, time, sky, season, weather }) => {
      fill(painted, landscape(seed, time, sky, season));
      fill(caption, place && h("h2", {}, named(place)), weather && h("p", {}, weather));
    },
    until,
  );
  track(
    [session.turns, session.pages, media.index],
    () => media.index.get()?.backgrounds[backgroundOf(session)],
    async (file) => {
      const current = next();
      const src = await media.url(file);
      if (!current.aborted) fill(picture, src && h("img", { class: "backdrop", src, alt: "" }));
    },
    until,
  );
  return h("div", "scene", painted, picture, caption);
}
