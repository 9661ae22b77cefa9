import { button, gauge, monogram, part, tool } from "../ui/controls.js";
import { h, inLocale, named } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loading.js";
import { boardView } from "./board.js";
import { logLine } from "./log-line.js";
import { pickFight } from "./start.js";
import { openFighter, openOutcome, openProp } from "./steps.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @type {Record<string, string>} */
const OUTCOMES = { victory: "Victory", defeat: "Defeat", flee: "The party got away" };

/** @param {string} label @param {Child} badges @param {number | undefined} health @param {number | undefined} most */
const vitals = (label, badges, health, most) =>
  h(
    "span",
    "row-text",
    h(
      "span",
      "fighter-name",
      h("strong", {}, named(label)),
      health !== undefined && h("bdi", { class: "figure", dir: "ltr" }, `${health} / ${most}`),
    ),
    health !== undefined && h("span", { "aria-hidden": true }, gauge("Health", health, most ?? 0, "life")),
    h("span", "cluster", badges),
  );

/** @param {Api.rules.Fighter} fighter @param {boolean} isActing @param {(() => void) | false} open */
function fighterCard(
  {
    name,
    label,
    foe,
    status,
    health,
    maxHealth,
    defense,
    conditions,
    deathSaves: saves,
    legendaryResistance,
    maxLegendaryResistance,
  },
  isActing,
  open,
) {
  const badges = [
    isActing && h("span", "badge warm", "Acting"),
    status !== "up" && h("span", "badge bad", words(status)),
    defense !== undefined && h("span", "badge", `Defense ${defense}`),
    conditions.map((it) => h("span", "badge", it)),
    saves &&
      h(
        "span",
        "badge",
        `Saves ${saves.successes}/${saves.successesNeeded}, failures ${saves.failures}/${saves.failuresToDie}`,
      ),
    maxLegendaryResistance > 0 && h("span", "badge", `Resistance ${legendaryResistance}/${maxLegendaryResistance}`),
  ];
  const attributes = {
    class: `fighter ${foe ? "foe" : ""} ${status} ${isActing ? "acting" : ""}`,
    disabled: !open,
    "data-key": name,
  };
  return h(
    "li",
    {},
    button([monogram(label), vitals(label, badges, health, maxHealth)], open || (() => {}), attributes),
  );
}

/** @param {Session} session @param {Api.rules.Fight} fight @param {() => void} leave */
function heading(session, { name, round, outcome, heldGround }, leave) {
  const steps = [
    button("Next turn", () => session.change("StepFight", { nextTurn: true }), "primary"),
    button("Next round", () => session.change("StepFight", { nextRound: true })),
    session.isGm && tool("plus", "More foes", () => pickFight(session)),
    tool("flag", "End the fight", () => openOutcome(session)),
  ];
  return h(
    "header",
    "fight-heading",
    icon("swords"),
    h(
      "div",
      "row-text",
      h("h2", {}, OUTCOMES[outcome] ?? named(name || "A fight")),
      h("small", {}, `Round ${round}`, heldGround && [" · Held ground: ", named(heldGround)]),
    ),
    h("div", "cluster", outcome ? button("Leave the field", leave, "primary") : steps),
  );
}

/** @param {Session} session @param {Api.rules.Fight} fight @param {Api.rules.Locale | undefined} locale */
function field(session, { fighters, turnOrder, acting, board, log, outcome }, locale) {
  const mayStep = !outcome;
  const order = [...new Set([...turnOrder, ...fighters.keys()])];
  const cards = order.map((index) =>
    fighterCard(
      fighters[index],
      index === acting && !outcome && !["felled", "dead"].includes(fighters[index].status),
      mayStep && (() => openFighter(session, fighters[index])),
    ),
  );
  const props = (board?.props ?? []).map((prop) => {
    const face = vitals(prop.label, !prop.health && h("span", "badge bad", "Broken"), prop.health, prop.maxHealth);
    return h(
      "li",
      {},
      button(face, () => openProp(session, prop), {
        class: "fighter",
        disabled: !mayStep || !prop.health,
        "data-key": prop.id,
      }),
    );
  });
  const lines = log
    .toReversed()
    .map((line) => h("li", { class: line.event === "FIGHT_EVENT_ROUND" ? "round" : undefined }, logLine(line)));
  return h(
    "div",
    { class: "fight-field", ...inLocale(locale) },
    h(
      "div",
      "stack",
      part("Turn order", h("ol", "stack", cards)),
      props.length > 0 && part("On the field", h("ul", "stack", props)),
    ),
    h(
      "div",
      "stack",
      board && boardView(board),
      part("Log", h("ol", { class: "fight-log", "aria-label": "Fight log" }, lines)),
    ),
  );
}

/** @param {Session} session @param {() => void} leave @param {AbortSignal} until */
export function fightScreen(session, leave, until) {
  const latest = h("p", { class: "unseen", role: "status" });
  const body = loaded(
    () => session.read("GetFight", { language: session.language }),
    ({ fight, locale }) => {
      if (!fight) {
        if (!session.game.get().fight) leave();
        return null;
      }
      session.outcome.set(OUTCOMES[fight.outcome] ?? "");
      latest.textContent = fight.log.at(-1)?.text ?? "";
      return [heading(session, fight, leave), field(session, fight, locale)];
    },
  );
  session.game.onChange(body.reload, until);
  return h("section", { class: "fight", "aria-label": "Fight" }, body.element, latest);
}
