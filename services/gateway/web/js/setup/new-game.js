import { allDocuments, catalog, games, newRequestId } from "../api/client.js";
import { frame } from "../home/frame.js";
import { language } from "../preferences.js";
import { field, form, select, submit } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { partyStep } from "./party-step.js";
import { rulesStep } from "./rules-step.js";
import { worldStep } from "./world-step.js";

const INTROS = [
  ["", "As the story's author has it"],
  ["defined", "With exactly these words"],
  ["guided", "The Game Master opens, guided by me"],
  ["none", "No intro"],
];

function introStep() {
  const text = h("textarea", { rows: 4, maxlength: 8000, dir: "auto" });
  const box = field("Intro text", text, "An author may lock their own intro, which then stands.");
  const show = (/** @type {string} */ id) => {
    text.required = id === "defined" || id === "guided";
    box.hidden = !text.required;
  };
  const mode = select(INTROS, "", show);
  show("");
  return {
    element: [field("How the game opens", mode), box],
    value: () => (mode.value ? { mode: mode.value, text: text.required ? text.value : "" } : undefined),
  };
}

/** @param {string} title @param {Child} content */
const step = (title, content) => h("section", "card stack step", h("h2", {}, title), content);

/** @param {Api.catalog.GetCallerResponse} caller */
export async function newGameScreen(caller) {
  const [documents, { kits }] = await Promise.all([allDocuments(language.get()), catalog("ListStarterKits", {})]);
  const rules = rulesStep(documents);
  const world = worldStep(documents, kits, rules.value);
  const [intro, party] = [introStep(), partyStep()];
  const name = h("input", { maxlength: 100, dir: "auto", placeholder: "Named after its world" });

  async function begin() {
    const setting = await world.value();
    const { game } = await games("CreateGame", {
      ...rules.value(),
      ...setting,
      name: name.value.trim() || setting.name || `${party.value()[0].name}'s story`,
      intro: intro.value(),
      party: party.value(),
      requestId: newRequestId(),
    });
    location.hash = `#/game/${game?.id}`;
  }

  return frame(
    "New game",
    caller,
    form(
      "stack roomy steps",
      begin,
      step("Rules", rules.element),
      step("World", world.element),
      step("Opening", intro.element),
      step("Party", party.element),
      h("div", "inline", field("Name of the game", name), submit("Begin", { class: "primary large" })),
    ),
  );
}
