import { logLine } from "../fight/log-line.js";
import { h, named } from "../ui/dom.js";
import { counted, signed, words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { prose } from "./prose.js";

/** @type {Record<string, string>} */
const ITEM_VERBS = { add: "gains", remove: "loses", buy: "buys", pay: "pays", loot: "finds" };

/** @param {import("../ui/icons.js").IconName} name @param {string} kind @param {...Child} text */
const happening = (name, kind, ...text) => h("p", `happening ${kind}`, icon(name), h("span", {}, text));

/** @param {Api.turn.Check} check */
function checkCard({ who, skill, difficulty, dice, rolls, modifier, total, result }) {
  const faces = rolls.map((face) => h("span", { class: "die", "data-sides": /d(\d+)/.exec(dice)?.[1] }, face));
  return h(
    "div",
    `check ${result.endsWith("success") ? "good" : "bad"}`,
    h("span", { class: "dice", role: "img", "aria-label": `${dice} rolled ${rolls.join(", ")}` }, faces),
    h(
      "div",
      "row-text",
      h("strong", {}, named(who), who && " · ", named(skill)),
      h("small", {}, `${dice}${modifier ? ` ${signed(modifier)}` : ""} = ${total}, against ${difficulty}`),
    ),
    h("span", "verdict", words(result)),
  );
}

/** @param {Api.turn.ItemChange} change */
export const itemText = ({ who, action, item, count, to, price, fromStory }) => [
  named(who),
  ` ${fromStory ? "is given" : (ITEM_VERBS[action] ?? `${action}s`)} `,
  h("strong", {}, named(item), count > 1 && ` × ${count}`),
  to && [" to ", named(to)],
  price && [" for ", named(price)],
];

/** @param {Api.turn.Page} page @param {import("../stage/media.js").Media} media */
const spoken = (page, media) =>
  page.speaker
    ? h(
        "div",
        "spoken",
        media.portrait(page),
        h("div", {}, h("strong", "speaker", named(page.speaker)), prose(page.text)),
      )
    : prose(page.text);

/** One part of a reply. A kind that this page does not know shows nothing. @param {Api.turn.Segment} segment @param {import("../stage/media.js").Media} media @returns {Child} */
export function showSegment(segment, media) {
  const { page, check, item, sheet, arrival, timePassed, fight, party } = segment;
  if (segment.prose) return prose(segment.prose.text);
  if (page) return spoken(page, media);
  if (check) return checkCard(check);
  if (item) return happening(item.fromStory ? "gift" : "bag", item.fromStory ? "gift" : "", itemText(item));
  if (sheet)
    return happening(
      "heart",
      "",
      named(sheet.who),
      ` · ${words(sheet.op)}: `,
      named(sheet.target),
      " ",
      h("strong", {}, named(sheet.now)),
    );
  if (arrival) return h("p", "milestone", h("span", {}, icon("pin"), named(arrival.name)));
  if (timePassed)
    return h("p", "milestone", h("span", {}, icon("hourglass"), `${counted(timePassed.days, "day")} later`));
  if (party) return happening("party", "", named(party.who), party.joined ? " joins the party" : " leaves the party");
  return fight?.lines.map((line) => happening("swords", "", logLine(line)));
}
