import { track } from "../ui/cell.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { waiting } from "../ui/loading.js";
import { prose } from "./prose.js";
import { showSegment } from "./segments.js";
import { said, turnView } from "./turn.js";

/** @typedef {import("../play/session.js").Session} Session */
/** @typedef {import("../stage/media.js").Media} Media */

/** @param {Session} session */
function earlierButton(session) {
  // Pages run back from the head, so a token is good only while the oldest turn held is the one that it led to.
  let next = { pageToken: "", after: "" };
  async function readEarlier() {
    const oldest = session.turns.get()[0];
    let pageToken = next.after === oldest?.id ? next.pageToken : "";
    do {
      const page = await session.read("ListTurns", { pageSize: 100, pageToken, language: session.language });
      const held = session.turns.get();
      const older = page.turns.filter(({ number }) => number < (held[0]?.number ?? Infinity)).reverse();
      pageToken = page.nextPageToken;
      next = { pageToken, after: older[0]?.id };
      if (older.length) return session.turns.set([...older, ...held]);
    } while (pageToken);
  }
  const element = button("Earlier turns", readEarlier, "earlier");
  session.turns.watch((turns) => {
    element.hidden = (turns[0]?.number ?? 1) === 1;
  });
  return element;
}

/** What comes after the last turn: the one being told, or the words that wait for it. @param {Session} session @param {Media} media @param {boolean} isModel */
function upcoming(session, media, isModel) {
  const draft = session.draft.get();
  const messages = (draft?.messages ?? session.table.get().messages).map((message) => said(session, message));
  const telling =
    draft &&
    h(
      "div",
      "telling",
      draft.opening.map((it) => showSegment(it, media)),
      prose(draft.prose),
    );
  if (session.isTelling) return [messages, telling, waiting("The Game Master is writing…")];
  if (messages.length) return [messages, h("p", "muted", "Waiting for the turn to be played.")];
  if (session.outcome.get()) return h("p", "milestone", h("span", {}, icon("swords"), session.outcome.get()));
  if (session.turns.get().length) return null;
  if (session.game.get().turnCount) return waiting("Reading the story…");
  const hint =
    "No model is set up, so the built-in narrator tells only what the engine knows. Anyone may tell the rest from the GM's seat.";
  return h(
    "div",
    "blank-page",
    icon("quill"),
    h("h2", {}, "The first page is blank"),
    h("p", {}, "Say what you do, or just begin."),
    !isModel && session.isGm && h("small", {}, hint),
  );
}

/** The story so far. @param {Session} session @param {import("./teller.js").Teller} teller @param {Media} media */
export function chronicle(session, teller, media) {
  const log = h("div", { class: "turns", role: "log", "aria-label": "Turns" });
  const [next, end] = [h("div", "turn upcoming"), h("div", "chronicle-end")];
  const element = h(
    "div",
    { class: "chronicle", tabindex: 0, role: "group", "aria-label": "Narration" },
    earlierButton(session),
    log,
    next,
    end,
  );
  /** @type {Map<string, HTMLElement>} */
  let views = new Map();
  let latest = "";

  /** A long reply is shown from its start, and a short one whole. */
  function showLatest() {
    const top = /** @type {HTMLElement | null} */ (log.lastElementChild)?.offsetTop ?? 0;
    element.scrollTop = next.childElementCount ? element.scrollHeight : top - 12;
    // Observing afresh reports where the end is now, even if it has not crossed the edge.
    sight.unobserve(end);
    sight.observe(end);
  }

  const sight = new IntersectionObserver((entries) => {
    if (entries.at(-1)?.isIntersecting && !session.pages.get().length) session.unread.set(false);
  });
  session.signal.addEventListener("abort", () => sight.disconnect());

  session.turns.watch((turns) => {
    const [old, hadFocus] = [views, log.contains(document.activeElement) && document.activeElement?.ariaLabel];
    const fromEnd = element.scrollHeight - element.scrollTop;
    views = new Map();
    for (const turn of turns) {
      const key = `${turn.id}/${turn.swipeCount}`;
      views.set(key, old.get(key) ?? turnView(session, teller, media, turn));
    }
    for (const [key, view] of old) if (!views.has(key)) view.remove();
    for (const [index, view] of [...views.values()].entries()) {
      if (log.children[index] !== view) log.insertBefore(view, log.children[index] ?? null);
    }
    if (hadFocus && !log.contains(document.activeElement)) {
      const controls = [...(log.lastElementChild?.querySelectorAll("button") ?? [])];
      (controls.find((it) => it.ariaLabel === hadFocus && !it.disabled) ?? element).focus({ preventScroll: true });
    }
    if (latest === (turns.at(-1)?.id ?? "")) element.scrollTop = element.scrollHeight - fromEnd;
    else {
      latest = turns.at(-1)?.id ?? "";
      session.outcome.set("");
      session.unread.set(true);
      showLatest();
    }
  });

  const state = () => [
    session.draft.get(),
    session.table.get(),
    session.outcome.get(),
    !session.turns.get().length,
    !session.game.get().turnCount,
  ];
  track([session.draft, session.table, session.turns, session.game, session.outcome], state, () => {
    const following = !next.childElementCount || element.scrollHeight - element.scrollTop - element.clientHeight < 80;
    fill(next, upcoming(session, media, teller.isModel));
    element.classList.toggle("retelling", !!session.draft.get() && !!teller.pending.get().regenerate);
    if (following || !next.childElementCount) showLatest();
  });
  session.pages.onChange((pages) => {
    element.classList.toggle("held", pages.length > 0);
    if (!pages.length) showLatest();
  });
  return element;
}
