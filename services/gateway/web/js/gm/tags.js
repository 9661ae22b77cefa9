import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** Each a button's label and its tag. The caret goes into the first empty value. */
const TAGS = [
  ["Check", '[skill_check: skill="" dc="12"]'],
  ["Damage", '[sheet: op="damage" pool="" amount="1"]'],
  ["Condition", '[sheet: op="condition" condition="" state="on"]'],
  ["Rest", '[sheet: op="rest" rest=""]'],
  ["Give", '[inventory: action="add" item="" count="1"]'],
  ["Take", '[inventory: action="remove" item="" count="1"]'],
  ["Place", '[place: name=""]'],
  ["Days", '[world: days=""]'],
  ["Time", '[time: of_day=""]'],
  ["Weather", '[weather: type=""]'],
  ["Fight", '[fight: start=""]'],
  ["Dungeon", '[map: kind="cave" name=""]'],
];

const ANSWERED_TAG = /\[[a-z_]+:(?:"(?:[^"\\]|\\.)*"|[^"[\]])*\]/g;

/** @param {HTMLTextAreaElement} box @param {string} tag */
export function insertTag(box, tag) {
  const start = box.selectionStart;
  box.setRangeText(tag, start, box.selectionEnd, "end");
  const gap = tag.indexOf('""');
  if (gap >= 0) box.setSelectionRange(start + gap + 1, start + gap + 1);
  box.dispatchEvent(new Event("input"));
  box.focus();
}

/** @param {HTMLTextAreaElement} box */
export const tagButtons = (box) =>
  h(
    "div",
    { class: "cluster tags", role: "group", "aria-label": "Insert a tag" },
    TAGS.map(([label, tag]) => button(label, () => insertTag(box, tag))),
  );

/** How each tag of a reply was answered. @param {Api.game.Turn} [turn] */
export function tagAnswers(turn) {
  const refusals = new Map(turn?.refusals.map(({ tag, code }) => [tag, code]));
  const tags = [...(turn?.reply.match(ANSWERED_TAG) ?? [])];
  const lines = [...tags, ...[...refusals.keys()].filter((tag) => !tags.includes(tag))].map((tag) => {
    const code = refusals.get(tag);
    return h(
      "li",
      {},
      h("span", `badge ${code ? "bad" : "good"}`, code ? `Refused: ${code}` : "Done"),
      h("code", {}, tag),
    );
  });
  return lines.length
    ? h("ul", { class: "problems", "aria-label": "Answers to the tags" }, lines)
    : h("p", "muted", "The latest reply has no tags.");
}
