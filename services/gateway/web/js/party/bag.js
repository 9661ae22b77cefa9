import { button, field, gauge, list, row, select, tool } from "../ui/controls.js";
import { confirm } from "../ui/dialog.js";
import { h, inLocale, named } from "../ui/dom.js";
import { sum } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { memberOf, perMember } from "./members.js";

/** @typedef {import("../play/session.js").Session} Session */

/** What a member's coins come to, and how much they carry. @param {Api.rules.Member} member @param {Child} [more] */
export function totals({ bagTotals }, more) {
  const load = bagTotals?.load;
  const most = load?.limit ?? load?.encumberedAbove ?? 0;
  return h(
    "div",
    "totals",
    h("p", "purse", icon("coins"), named(bagTotals?.purse.map(sum).join("; ") || "No money")),
    load &&
      h(
        "div",
        "pool",
        h("span", {}, load.encumbered ? "Encumbered" : "Load"),
        `${load.weight} / ${most} ${load.unit}`,
        gauge("Load", load.weight, most, load.encumbered ? "life" : ""),
      ),
    more,
  );
}

/** @param {Session} session @param {string} who @param {Api.rules.Stack} stack */
function actions(session, who, { ref, label, count, equipped, bound, switchedOn }) {
  const item = ref && !ref.startsWith("coin:") ? ref : label;
  const others = session.game.get().party.filter((name) => name !== who);
  /** @param {string} verb @param {Api.game.ItemAction} action */
  const move = (verb, action) =>
    button(verb, () => session.change("MoveItem", { who, item, action }), {
      "aria-label": `${verb} ${label}`,
      "data-key": `${item}/${verb.toLowerCase().replace("un", "")}`,
    });
  /** @param {string} verb @param {Api.game.ItemAction} action @param {HTMLSelectElement} [to] */
  const part = (verb, action, to) => {
    const many = h("input", { type: "number", min: 1, max: count, value: 1, required: true });
    const body = h("div", "inline", to && field("To", to), field("How many", many));
    confirm(`${verb} ${label}`, body, verb, () =>
      session.change("MoveItem", { who, item, action, to: to?.value, count: many.valueAsNumber }),
    );
  };
  return [
    equipped !== undefined && (equipped ? move("Unequip", "ITEM_ACTION_UNEQUIP") : move("Equip", "ITEM_ACTION_EQUIP")),
    bound !== undefined && (bound ? move("Unbind", "ITEM_ACTION_UNBIND") : move("Bind", "ITEM_ACTION_BIND")),
    switchedOn !== undefined &&
      button(switchedOn ? "Turn off" : "Turn on", () => session.change("SwitchItem", { who, item, on: !switchedOn })),
    others.length > 0 &&
      tool("gift", `Give ${label}`, () =>
        part(
          "Give",
          "ITEM_ACTION_GIVE",
          select(
            others.map((name) => [name, name]),
            "",
          ),
        ),
      ),
    tool("trash", `Drop ${label}`, () => part("Drop", "ITEM_ACTION_DROP")),
  ];
}

/** @param {Session} session @param {Api.game.GetPartyResponse} party @param {string} who */
function bag(session, party, who) {
  const member = memberOf(party, who);
  const rows = member.bag.map((stack) => {
    const { label, count, worn, worth, weight } = stack;
    const facts = [worth && `Worth ${sum(worth)}`, weight > 0 && `${weight} ${member.bagTotals?.load?.unit ?? ""}`];
    const title = [named(label), count > 1 && ` × ${count}`, " ", worn && h("span", "badge good", "Worn")];
    return row(title, facts.filter(Boolean).join(" · "), session.plays(who) && actions(session, who, stack));
  });
  return h("div", { class: "stack", ...inLocale(party.locale) }, totals(member), list(rows, "The bag is empty."));
}

/** @param {Session} session @param {AbortSignal} until */
export const bagDrawer = (session, until) =>
  perMember(
    session,
    until,
    () => true,
    () => session.read("GetParty", { language: session.language }),
    (party, who) => bag(session, party, who),
  );
