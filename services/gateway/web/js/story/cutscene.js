import { button } from "../ui/controls.js";
import { fill, h, named } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { focusComposer } from "./composer.js";
import { prose } from "./prose.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Api.turn.Segment[]} segments */
const pagesOf = (segments) => segments.flatMap(({ page }) => (page ? [page] : []));

/** Queues each page once: an opening's as the turn begins, and the rest when it is committed. @param {Session} session */
function queuePages(session) {
  const seen = session.remembered("seen", 0);
  let opened = 0;
  let playing = "";
  const queue = (/** @type {Api.turn.Page[]} */ pages) => {
    if (pages.length) session.pages.set([...session.pages.get(), ...pages]);
  };
  session.draft.onChange((draft) => {
    const pages = pagesOf(draft?.opening ?? []);
    queue(pages.slice(opened));
    opened = draft ? Math.max(opened, pages.length) : 0;
  });
  session.turns.onChange((turns) => {
    const latest = turns.at(-1);
    // A rewind or a swipe takes its turn's scene with it.
    if (!session.draft.get() && !turns.some(({ id }) => id === playing) && session.pages.get().length)
      session.pages.set([]);
    // Entry ids rise, so a swipe or a rewind to a turn already read does not play its scene again.
    if (!latest || Number(latest.id) <= seen.get()) return;
    seen.set(Number(latest.id));
    playing = latest.id;
    const pages = pagesOf(latest.segments);
    queue(pages.slice(opened));
    // The watch may bring a turn before that turn's own stream has brought its opening.
    if (session.draft.get()) opened = Math.max(opened, pages.length);
  });
}

/** Cutscene pages, one at a time. @param {Session} session @param {import("../stage/media.js").Media} media */
export function cutscene(session, media) {
  const figure = h("div", "cutscene-figure");
  const words = h("div", { class: "cutscene-words", "aria-live": "polite" });
  const left = h("small", "muted spacer");
  const onward = button(["Next", icon("forward")], () => session.pages.set(session.pages.get().slice(1)), "primary");
  const skip = button("Skip", () => session.pages.set([]), "quiet");
  const box = h("div", "cutscene-box", words, h("div", "cluster", left, skip, onward));
  const element = h("section", { class: "cutscene", "aria-label": "Cutscene" }, figure, box);

  session.pages.watch(([page, ...rest]) => {
    const [opening, hadFocus] = [element.hidden, element.contains(document.activeElement)];
    element.hidden = !page;
    if (!page) return hadFocus && focusComposer();
    fill(figure, page.speaker && media.portrait(page));
    fill(words, page.speaker && h("strong", "speaker", named(page.speaker)), prose(page.text));
    fill(left, rest.length ? `${rest.length} more` : "Last page");
    if (!opening) return;
    session.drawer.set("");
    onward.focus();
  });
  queuePages(session);
  return element;
}
