import { track } from "../ui/cell.js";
import { button, select, tool } from "../ui/controls.js";
import { fill, h, named } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { clearError, report } from "../ui/toast.js";

/** @typedef {import("../play/session.js").Session} Session */

const ACTIONS = [
  ["", "Talk"],
  ...["explore", "investigate", "shop", "craft", "travel"].map((id) => [id, words(id)]),
  ["none", "No time"],
];

/** Where the keyboard goes when the control that it was on is gone. */
export const focusComposer = () =>
  /** @type {HTMLElement | null} */ (document.querySelector(".composer textarea"))?.focus();

/** @param {Session} session */
function destinationChip(session) {
  const element = h("div", { "aria-live": "polite" });
  const clear = () => session.destination.set(null);
  session.destination.watch((picked) =>
    fill(
      element,
      picked &&
        h("p", "chip", icon("pin"), "Map position: ", named(picked.label), tool("close", "Clear destination", clear)),
    ),
  );
  track([session.game], () => session.game.get().world?.sceneMap, clear);
  return element;
}

/** The box that a player types in. @param {Session} session @param {import("./teller.js").Teller} teller */
export function composer(session, teller) {
  const typed = session.remembered("typed", "");
  const box = h("textarea", { rows: 1, dir: "auto", placeholder: "What do you do?", "aria-label": "Your message" });
  box.addEventListener("input", () => typed.set(box.value));
  typed.watch((text) => {
    if (box.value !== text) box.value = text;
  });
  const action = select(ACTIONS, "", undefined, { "aria-label": "What the turn is spent on" });
  let speaker = select([], "");
  const [speakers, main] = [h("span"), h("span")];

  /** Empties the box for the time of `task`, and gives the text back if that fails. @param {string} text @param {() => Promise<unknown>} task */
  async function sending(text, task) {
    clearError();
    try {
      await task();
    } catch (error) {
      typed.set([text, typed.get()].filter(Boolean).join("\n"));
      report(error);
    }
  }
  function take() {
    const text = typed.get().trim();
    typed.set("");
    return text;
  }
  function play() {
    if (session.isTelling) return;
    const message = take();
    const destination = session.destination.get()?.to;
    const goOn = teller.awaitsResult.get() && !message && !destination;
    const request = goOn ? { goOn } : { message, speaker: speaker.value, action: action.value, destination };
    sending(message, () => teller.play(request));
  }
  function say() {
    const text = take();
    return text ? sending(text, () => session.change("Say", { text, speaker: speaker.value })) : box.focus();
  }

  // With no model, a guest's words are for the person in the GM's seat, who plays the turn.
  const waitsForGm = !session.isGm && !teller.isModel;
  const send = () => (waitsForGm && !session.destination.get() ? say() : play());
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape")
      /** @type {HTMLElement | null} */ (document.querySelector(".stage :is([tabindex], button:enabled)"))?.focus();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (typed.get().trim() || session.destination.get()) send();
  });

  /** @param {string} label */
  const showMain = (label) =>
    fill(
      main,
      label === "Stop"
        ? button([icon("stop"), label], () => session.read("StopTurn", {}))
        : button([icon("send"), label], send, "primary"),
    );
  const mainLabel = () => {
    if (session.isTelling) return "Stop";
    if (waitsForGm || typed.get().trim() || session.destination.get()) return "Send";
    return session.game.get().turnCount ? "Go on" : "Begin";
  };
  track([session.draft, session.table, session.game, session.destination, typed], mainLabel, showMain);
  track(
    [session.game],
    () => session.game.get().party.filter((name) => session.plays(name)),
    (names) => {
      speaker = select(
        names.map((name) => [name, name]),
        speaker.value,
        undefined,
        { "aria-label": "Who speaks" },
      );
      fill(speakers, names.length > 1 && speaker);
    },
  );

  const unanswered = teller.pending.get();
  if (unanswered.requestId) sending(unanswered.message ?? "", () => teller.play(unanswered));

  const hold = !waitsForGm && tool("hourglass", "Say it, and wait for the others", say);
  const controls = h("div", "composer-row", speakers, !waitsForGm && action, h("span", "spacer"), hold, main);
  return h("div", "composer", destinationChip(session), h("div", "composer-box", box, controls));
}
