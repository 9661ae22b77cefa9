import { catalog, games } from "../api/client.js";
import { problemList } from "../library/problems.js";
import { button, choices, field, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { worldPreview } from "./preview.js";

const SCALES = ["town", "region", "realm", "world", "sector"];
const SOURCES = [
  ["library", "Choose one"],
  ["new", "Generate one"],
  ["none", "No world"],
];

/** @typedef {() => {rulesetId: string, layers: string[]}} Rules */

/** @param {Api.catalog.StarterKit[]} kits @param {Rules} rules @param {Set<string>} kept ids of the library's worlds */
function generator(kits, rules, kept) {
  const summary = h("span", {}, kits[0]?.summary);
  const options = kits.map(({ id, label }) => [id, label]);
  const kit = select(options, "", (id) => fill(summary, kits.find((it) => it.id === id)?.summary));
  const scale = select([["", "The setting's own"], ...SCALES.map((id) => [id, words(id)])], "");
  const seed = h("input", { type: "number", min: 0, max: 2 ** 32 - 1, placeholder: "Random" });
  const premise = h("textarea", { rows: 2, maxlength: 600, dir: "auto" });
  const result = h("div", "stack");
  let world = { id: "", name: "" };

  async function generate() {
    const choice = { id: kit.value, scale: scale.value };
    const wish = premise.value.trim();
    const brief = wish ? await games("WriteBrief", { kit: choice, premise: wish, ...rules() }) : undefined;
    const number = seed.value ? seed.valueAsNumber : Math.floor(Math.random() * 1e6);
    const name = `${kit.selectedOptions[0].text} ${number}`;
    const made = await catalog("GenerateWorld", { kit: choice, seed: number, briefJson: brief?.briefJson, name });
    const passedOver = world.id;
    world = made;
    fill(
      result,
      worldPreview(made.id),
      h("small", "muted", [name, brief?.note].filter(Boolean).join(". ")),
      problemList(made.notes),
    );
    // Only the world that is played should stay on the shelves. A GM's key may not remove one.
    if (passedOver && passedOver !== made.id && !kept.has(passedOver)) {
      await catalog("RemoveDocument", { id: passedOver }).catch(() => {});
    }
  }

  const element = [
    field("Setting", kit, summary),
    h("div", "inline", field("Size", scale), field("Seed", seed)),
    field("Premise", premise, "Optional. What should this world be about?"),
    button([icon("wand"), "Generate and preview"], generate),
    result,
  ];
  return { element, world: async () => (world.id ? world : generate().then(() => world)) };
}

/** The world and its story. @param {Api.catalog.Document[]} documents @param {Api.catalog.StarterKit[]} kits @param {Rules} rules */
export function worldStep(documents, kits, rules) {
  const worlds = documents.filter(({ kind }) => kind === "world");
  const stories = documents.filter(({ kind }) => kind === "story");
  const made = generator(kits, rules, new Set(worlds.map(({ id }) => id)));
  const body = h("div", "stack");
  const chosen = select(
    worlds.map(({ id, name }) => [id, name]),
    "",
    () => show("library"),
  );
  const story = select([["", "The world's own, if it has one"], ...stories.map(({ id, name }) => [id, name])], "");
  let source = worlds.length ? "library" : "new";

  /** @param {string} id */
  function show(id) {
    source = id;
    if (id === "new") fill(body, made.element);
    else if (id === "none") fill(body, h("p", "muted", "A classic game: scene maps, and no overworld."));
    else fill(body, field("World", chosen), worldPreview(chosen.value));
  }

  async function value() {
    const world =
      source === "new" ? await made.world() : worlds.find(({ id }) => source === "library" && id === chosen.value);
    return { worldId: world?.id, storyId: story.value, name: world?.name };
  }

  show(source);
  const sources = choices("Where the world comes from", SOURCES.slice(worlds.length ? 0 : 1), source, show);
  return { element: [sources, body, field("Story", story)], value };
}
