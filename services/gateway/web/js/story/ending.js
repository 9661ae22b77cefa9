import { startNextSession } from "../play/history.js";
import { track } from "../ui/cell.js";
import { button } from "../ui/controls.js";
import { fill, h, named } from "../ui/dom.js";
import { focusComposer } from "./composer.js";
import { prose } from "./prose.js";

/** The last page, once the cutscenes before it are read. @param {import("../play/session.js").Session} session */
export function ending(session) {
  const element = h("section", { class: "ending", "aria-label": "The ending" });
  const dismissed = session.remembered("ending", "");
  const due = () => {
    const reached = session.game.get().story?.ending;
    return reached && reached.id !== dismissed.get() && !session.pages.get().length ? reached : null;
  };
  session.game.onChange(({ story }) => story?.ending || dismissed.set(""));
  track([session.game, session.pages, dismissed], due, (reached) => {
    const hadFocus = element.contains(document.activeElement);
    element.hidden = !reached;
    if (!reached) return hadFocus && focusComposer();
    const title = h("h2", { tabindex: -1 }, named(reached.title));
    const onward = session.isGm && button("Start the next session", () => startNextSession(session));
    const actions = h(
      "div",
      "cluster",
      button("Back to the table", () => dismissed.set(reached.id), "primary"),
      onward,
    );
    fill(
      element,
      h("div", "ending-page", h("p", "milestone", h("span", {}, "The end")), title, prose(reached.epilogue), actions),
    );
    title.focus();
  });
  return element;
}
