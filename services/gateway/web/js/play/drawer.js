import { seat } from "../gm/seat.js";
import { bagDrawer } from "../party/bag.js";
import { marketDrawer } from "../party/market.js";
import { partyDrawer } from "../party/party.js";
import { journal } from "../story/journal.js";
import { succession } from "../ui/cell.js";
import { button, tool } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @typedef {import("./session.js").Session} Session */

/** @type {{id: string, label: string, icon: import("../ui/icons.js").IconName, open(session: Session, until: AbortSignal): Child}[]} */
const DRAWERS = [
  { id: "journal", label: "Journal", icon: "book", open: journal },
  { id: "party", label: "Party", icon: "party", open: partyDrawer },
  { id: "bag", label: "Bag", icon: "bag", open: bagDrawer },
  { id: "market", label: "Market", icon: "coins", open: marketDrawer },
  { id: "seat", label: "GM's seat", icon: "crown", open: seat },
];

/** @param {Session} session */
export function drawerTabs(session) {
  const tabs = DRAWERS.filter(({ id }) => id !== "seat" || session.isGm).map(({ id, label, icon: name }) => {
    const tab = button([icon(name), h("span", {}, label)], () =>
      session.drawer.set(session.drawer.get() === id ? "" : id),
    );
    session.drawer.watch((open) => {
      if (!open && tab.ariaExpanded === "true") tab.focus();
      tab.ariaExpanded = String(open === id);
    });
    return tab;
  });
  return h("nav", { class: "drawer-tabs", "aria-label": "Table" }, tabs);
}

/** Lies over the stage, so that on a wide screen the story stays in sight. @param {Session} session */
export function drawer(session) {
  const element = h("section", "drawer");
  const next = succession(session.signal);
  const close = () => session.drawer.set("");
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());
  session.drawer.watch((id) => {
    const [until, chosen] = [next(), DRAWERS.find((it) => it.id === id)];
    element.hidden = !chosen;
    if (!chosen) return fill(element);
    const title = h("h2", { tabindex: -1 }, chosen.label);
    element.ariaLabel = chosen.label;
    fill(
      element,
      h("header", "titled", title, tool("close", "Close", close)),
      h("div", "drawer-body stack", chosen.open(session, until)),
    );
    title.focus();
  });
  return element;
}
