import { button, list, part, row } from "../ui/controls.js";
import { h, inLocale, named } from "../ui/dom.js";
import { sum } from "../ui/format.js";
import { announce } from "../ui/toast.js";
import { totals } from "./bag.js";
import { memberOf, perMember } from "./members.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Api.rules.Money} [money] */
const price = (money) => h("span", "price", named(sum(money) ?? ""));

/** @param {Session} session @param {string} who @param {Api.rules.Seller} seller @param {Api.rules.Money[]} purse */
function stall(session, who, { id, label, only, willing, wares, stock }, purse) {
  const rows = [...stock, ...wares].map((ware) => {
    const buy = async () => {
      await session.change("BuyItem", { who, item: ware.ref, seller: id });
      announce(`Bought ${ware.label} for ${sum(ware.price)}.`);
    };
    const held = purse.find(({ family }) => family === ware.price?.family)?.worth ?? 0;
    const obstacle =
      (!willing && "Not for you") ||
      (ware.left === 0 && "Sold out") ||
      (Number(held) < Number(ware.price?.worth) && "Too dear");
    const left = ware.left !== undefined && h("span", "badge", `${ware.left} left`);
    const attributes = {
      disabled: !!obstacle,
      "aria-label": `Buy ${ware.label}`,
      "data-key": `${id}/${ware.ref}`,
      title: obstacle || undefined,
    };
    return row(
      [named(ware.label), " ", left],
      named(ware.summary),
      price(ware.price),
      button(obstacle || "Buy", buy, attributes),
    );
  });
  return part(
    named(label || "For sale"),
    only && h("p", "muted", "Deals only with: ", named(only)),
    list(rows, "Nothing today."),
  );
}

/** @param {Session} session @param {string} who @param {Api.rules.Bid} bid */
function bidRow(session, who, { ref, label, seller, price: offer }) {
  const sell = async () => {
    await session.change("SellItem", { who, item: ref, seller });
    announce(`Sold ${label} for ${sum(offer)}.`);
  };
  return row(named(label), "", price(offer), button("Sell", sell, { "aria-label": `Sell ${label}` }));
}

/** @param {Session} session @param {AbortSignal} until */
export const marketDrawer = (session, until) =>
  perMember(
    session,
    until,
    (name) => session.plays(name),
    (who) =>
      Promise.all([
        session.read("GetMarket", { who, language: session.language }),
        session.read("GetParty", { language: session.language }),
      ]),
    ([{ market, locale }, party], who) => {
      if (!market) return h("p", "empty", "There is no market here. Look for one in a settlement.");
      const member = memberOf(party, who);
      const theirs =
        market.purse && h("small", "muted", "The sellers can pay ", named(sum(market.purse) ?? ""), " today.");
      return h(
        "div",
        { class: "stack roomy", ...inLocale(locale) },
        totals(member, theirs),
        market.sellers.map((seller) => stall(session, who, seller, member.bagTotals?.purse ?? [])),
        market.bids.length > 0 && part("They would buy", list(market.bids.map((bid) => bidRow(session, who, bid)))),
      );
    },
  );
