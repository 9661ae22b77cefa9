import { hasCode } from "../api/errors.js";
import { said } from "../story/turn.js";
import { track } from "../ui/cell.js";
import { button, field, form, part, submit, toggle } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loading.js";
import { explainedEvents, markableEvents } from "./events.js";
import { openInvitations } from "./invitations.js";
import { insertTag, tagAnswers, tagButtons } from "./tags.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {string} title @param {string | undefined} text @param {boolean} open */
const promptPart = (title, text, open) =>
  h("details", { open }, h("summary", {}, title), h("pre", { tabindex: 0, "aria-label": title }, text));

/** @param {Api.game.Game} game @param {HTMLTextAreaElement} box */
function secrets({ flags, world }, box) {
  const buttons = Object.entries(flags).map(([id, value]) => {
    const tag =
      typeof value === "boolean" ? `[story: flag="${id}" value="${!value}"]` : `[story: flag="${id}" add="1"]`;
    return button([id, h("strong", {}, String(value))], () => insertTag(box, tag), {
      title: `Insert ${tag}`,
      "data-key": id,
    });
  });
  return [
    buttons.length ? h("div", "cluster tags", buttons) : h("p", "muted", "This game's story has no flags."),
    world?.morale && h("p", "muted", `Morale is ${world.morale.tier} (${world.morale.score}).`),
  ];
}

/** A person tells the turn: they read the prompt, and write the reply. @param {Session} session @param {AbortSignal} until */
export function seat(session, until) {
  const typed = session.remembered("reply", "");
  const box = h("textarea", { rows: 5, required: true, dir: "auto", class: "reply" }, typed.get());
  box.addEventListener("input", () => typed.set(box.value));
  const [flags, answers] = [h("div", "stack"), h("div", { "aria-live": "polite" })];
  let regenerate = false;
  /** The draft that the prompt on show belongs to. @type {Promise<Api.game.BeginTurnResponse> | undefined} */
  let draft;

  const cancel = () => draft?.then(({ turnToken }) => session.read("CancelTurn", { turnToken })).catch(() => {});
  const prompt = loaded(
    () => {
      cancel();
      draft = session.change("BeginTurn", { regenerate });
      return draft;
    },
    ({ prompt: parts, messages }) => [
      messages.map((message) => said(session, message)),
      promptPart("This turn", parts?.turn, true),
      promptPart("Standing instructions", parts?.standing, false),
    ],
  );
  until.addEventListener("abort", cancel);

  async function commit() {
    const begun = await draft;
    // Committing spends the draft, so the reload that follows must not cancel it first.
    draft = undefined;
    try {
      const { turn, game } = await session.change("CommitTurn", { turnToken: begun?.turnToken, reply: box.value });
      box.value = "";
      typed.set("");
      if (turn) session.splice(turn.number - 1, [turn]);
      session.adopt(game);
    } catch (error) {
      if (hasCode(error, "unavailable")) draft = begun && Promise.resolve(begun);
      else await prompt.reload();
      throw error;
    }
  }

  let opened = false;
  const moment = () => [session.game.get().revision, session.table.get().messages, session.isTelling];
  track(
    [session.game, session.table, session.draft],
    moment,
    () => opened && !session.isTelling && prompt.reload(),
    until,
  );
  opened = true;
  session.game.watch((game) => fill(flags, secrets(game, box)), until);
  session.turns.watch((turns) => fill(answers, tagAnswers(turns.at(-1))), until);

  const retell = (/** @type {boolean} */ on) => {
    regenerate = on;
    prompt.reload();
  };
  const actions = h(
    "div",
    "cluster",
    toggle("Replace the latest reply", false, retell),
    h("span", "spacer"),
    submit([icon("quill"), "Tell it"]),
  );
  return h(
    "div",
    "seat",
    h(
      "div",
      "stack roomy",
      form("stack", commit, field("Your reply", box), tagButtons(box), actions),
      part("Answers to the tags", answers),
      part("Events", markableEvents(session, box), explainedEvents(session, until)),
      part("Flags", flags),
    ),
    h(
      "div",
      "stack roomy",
      part("The prompt", prompt.element),
      button([icon("link"), "Invite a player"], () => openInvitations(session)),
    ),
  );
}
