import { button, list, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { loaded } from "../ui/loading.js";
import { insertTag } from "./tags.js";

/**
 * The events that the story leaves to the GM, each with its note and a button that inserts its mark.
 * @param {import("../play/session.js").Session} session @param {HTMLTextAreaElement} box
 */
export function markableEvents(session, box) {
  /** @param {Api.game.GetStoryResponse} answer */
  const show = ({ storyJson }) => {
    /** @type {{events?: {id: string, note?: string, gm?: true}[]}} */
    const { events = [] } = JSON.parse(storyJson || "{}");
    const mark = (/** @type {string} */ id) =>
      button("Mark", () => insertTag(box, `[story: event="${id}"]`), { "aria-label": `Mark ${id}` });
    const rows = events.filter(({ gm }) => gm).map(({ id, note }) => row(id, note, mark(id)));
    return list(rows, "This game's story leaves no event to the GM.");
  };
  return loaded(() => session.read("GetStory", {}), show).element;
}

/** @param {Api.story.Explanation} explanation */
function eventRow({ eventId, verdict, summary, requirements }) {
  const happened = ["VERDICT_FIRED", "VERDICT_MARKED", "VERDICT_DONE"].includes(verdict);
  const unmet = requirements.filter(({ met }) => !met).map(({ wanted, found }) => h("div", {}, `${wanted}: ${found}`));
  const badge = h("span", `badge ${happened ? "good" : ""}`, words(verdict.replace("VERDICT_", "").toLowerCase()));
  // The summary already gives the first reason.
  return row(eventId, [summary, happened ? [] : unmet.slice(1)], badge);
}

/**
 * Why each of the story's events did or did not fire on the latest turn. It is read only while it is unfolded.
 * @param {import("../play/session.js").Session} session @param {AbortSignal} until
 */
export function explainedEvents(session, until) {
  const body = h("div");
  const element = h("details", {}, h("summary", {}, "Why each event did or did not fire"), body);
  /** @param {Api.game.ExplainEventsResponse} answer */
  const show = ({ events, differs }) => [
    differs && h("p", "notice", "The story was edited since, so this is how the turn would go now."),
    list(events.map(eventRow), "This game has no story."),
  ];
  const ask = () => session.read("ExplainEvents", { turn: session.game.get().turnCount || 1 });
  const read = () => fill(body, element.open && loaded(ask, show).element);
  element.addEventListener("toggle", read);
  session.turns.onChange(read, until);
  return element;
}
