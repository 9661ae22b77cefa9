import { track } from "../ui/cell.js";
import { gauge, list, part, row } from "../ui/controls.js";
import { fill, h, named, svg } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { prose } from "./prose.js";

/** A story's clock, as a ring of segments. @param {Api.story.StoryClock} clock */
export function clockRing({ title, filled, segments }) {
  const arcs = Array.from({ length: segments }, (_, index) =>
    svg("circle", {
      class: index < filled ? "filled" : undefined,
      r: 15,
      pathLength: segments,
      "stroke-dasharray": `0.86 ${segments - 0.86}`,
      transform: `rotate(${((index + 0.07) * 360) / segments - 90})`,
    }),
  );
  const label = `${title}: ${filled} of ${segments}`;
  return svg("svg", { class: "ring", viewBox: "-20 -20 40 40", role: "img", "aria-label": label }, arcs);
}

/** @param {Api.story.Quest} quest */
const questLine = ({ title, text, done, progress = 0, goal }) =>
  h(
    "li",
    `row quest ${done ? "done" : ""}`,
    h("span", { class: "quest-mark", role: "img", "aria-label": done ? "Done" : "To do" }, done && icon("check")),
    h(
      "div",
      "row-text",
      h("strong", {}, named(title)),
      text && h("small", {}, named(text)),
      !!goal && gauge(title, progress, goal),
    ),
    !!goal && h("span", "figure", `${progress} / ${goal}`),
  );

/** @param {Api.story.StoryClock} clock */
const clockLine = (clock) =>
  h(
    "li",
    "row",
    clockRing(clock),
    h(
      "div",
      "row-text",
      h("strong", {}, named(clock.title)),
      clock.full && h("small", {}, "When it fills: ", named(clock.full)),
    ),
  );

/** @param {Pick<Api.game.Game, "story" | "world">} game */
function pages({ story, world }) {
  const standings = Object.entries(world?.standings ?? {}).map(([group, how]) =>
    row(named(group), "", h("span", "badge", words(how))),
  );
  const facts = [
    world?.place && row("Where", "", named(world.place.name)),
    world?.weather &&
      row("Weather", world.weather.description, `${words(world.weather.type)}, ${world.weather.temperature} °C`),
    world?.renown && row("Renown", "", words(world.renown)),
    story?.heldGround && row("Held ground", "Those who fall here do not die.", named(story.heldGround.label)),
  ];
  return [
    story?.ending && part(["The end: ", named(story.ending.title)], prose(story.ending.epilogue)),
    part("Quests", list(story?.quests.map(questLine) ?? [], "No quest yet. They appear here as the story sets them.")),
    !!story?.clocks.length && part("Clocks", list(story.clocks.map(clockLine))),
    part("The world", list(facts)),
    standings.length > 0 && part("Standing", list(standings)),
  ];
}

/** @param {import("../play/session.js").Session} session @param {AbortSignal} until */
export function journal(session, until) {
  const element = h("div", "stack roomy");
  const facts = () => ({ story: session.game.get().story, world: session.game.get().world });
  track([session.game], facts, (game) => fill(element, pages(game)), until);
  return element;
}
