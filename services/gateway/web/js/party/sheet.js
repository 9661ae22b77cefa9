import { gauge, part } from "../ui/controls.js";
import { h, inLocale, named } from "../ui/dom.js";
import { signed } from "../ui/format.js";
import { held } from "./layout.js";

/** @typedef {import("./layout.js").Sheet} Sheet */

/** More derived values than this are mostly workings, and start folded. */
const FEW = 12;

/** @param {Child[][]} pairs each a name and its value */
const pairList = (pairs) =>
  h(
    "dl",
    "pairs",
    pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/** @param {string} title @param {Child[][]} pairs */
const pairPart = (title, pairs) => pairs.length > 0 && part(title, pairList(pairs));

/** A number reads left to right in any script. @param {string | number} text */
const figure = (text) => h("bdi", { dir: "ltr" }, text);

/** @template T @param {Record<string, T>} values @param {{id: string}[]} [order] */
function inOrder(values, order = []) {
  const place = (/** @type {string} */ id) => order.findIndex((it) => it.id === id) >>> 0;
  return Object.entries(values).sort(([one], [other]) => place(one) - place(other));
}

/** @param {Sheet} sheet */
function condition(sheet) {
  const { pools, tracks, conditions, states } = sheet.view;
  const bars = inOrder(pools, sheet.layout.live?.pools).map(([id, { value, max, temp }], index) => {
    const label = sheet.label(`pools.${id}`);
    return h(
      "div",
      "pool",
      h("span", {}, label),
      figure(`${value} / ${max}${temp ? ` +${temp}` : ""}`),
      gauge(label, value, max, index ? "" : "life"),
    );
  });
  const isWorthShowing = (/** @type {[string, number]} */ [id, value]) => {
    const track = sheet.layout.live?.tracks?.find((it) => it.id === id);
    return !track?.showWhenSet || value !== (track.default ?? track.min);
  };
  const badges = [
    ...conditions.map((id) => h("span", "badge bad", sheet.label(`conditions.${id}`))),
    ...Object.entries(states).map(([id, value]) =>
      h("span", "badge", `${sheet.label(`states.${id}`)}: ${sheet.label(`states.${id}.${value}`)}`),
    ),
    ...Object.entries(sheet.notes).map(([id, text]) =>
      h("span", "badge warm", `${sheet.label(`text.${id}`)}: ${text}`),
    ),
    ...inOrder(tracks, sheet.layout.live?.tracks)
      .filter(isWorthShowing)
      .map(([id, value]) => h("span", "badge", `${sheet.label(`tracks.${id}`)} ${value}`)),
  ];
  return [bars.length > 0 && h("div", "pools", bars), badges.length > 0 && h("div", "cluster", badges)];
}

/** @param {Sheet} sheet */
function abilities(sheet) {
  const tiles = sheet.layout.abilities?.map((ability) => {
    const [score, modifier] = [held(ability, sheet.build.abilities), sheet.view.abilityMods[ability.id] ?? 0];
    const name = h("span", {}, sheet.label(`abilities.${ability.id}`, ability.label));
    return h(
      "li",
      {},
      name,
      h("strong", {}, figure(signed(modifier))),
      score !== modifier && h("small", {}, String(score)),
    );
  });
  return !!tiles?.length && h("ul", "abilities", tiles);
}

/** @param {Sheet} sheet @param {import("./layout.js").List} list */
function rows(sheet, { id, label, columns: [first, ...rest] }) {
  const lines = sheet.build.lists?.[id]?.map((row) => {
    const cells = rest
      .filter((column) => row[column.id])
      .map((column) => {
        const path = `lists.${id}.${column.id}`;
        const name = sheet.label(path, column.label);
        return row[column.id] === true ? name : `${name}: ${sheet.valueLabel(path, column, held(column, row))}`;
      });
    const title = sheet.valueLabel(`lists.${id}.${first.id}`, first, held(first, row));
    return h("li", "row", h("div", "row-text", h("strong", {}, named(title)), h("small", {}, cells.join(" · "))));
  });
  return !!lines?.length && part(sheet.label(`lists.${id}`, label), h("ul", "rows", lines));
}

/** A sheet, to read. @param {Sheet} sheet */
export function sheetView(sheet) {
  const { layout, view, build } = sheet;
  /** @param {"skills" | "saves"} group */
  const rated = (group) =>
    (layout[group] ?? []).map(({ id, label }) => [
      sheet.label(`${group}.${id}`, label),
      figure(signed(view[group][id] ?? 0)),
    ]);
  /** @param {import("./layout.js").Field} field */
  const detail = (field) => {
    const path = `fields.${field.id}`;
    return [sheet.label(path, field.label), named(sheet.valueLabel(path, field, held(field, build.fields)))];
  };
  const fields = sheet.shown(layout.fields).filter((field) => held(field, build.fields));
  const derived = sheet.shown(layout.derived).map(({ id, label, signed: hasSign }) => {
    const value = view.derived[id] ?? 0;
    return [sheet.label(`derived.${id}`, label), figure(hasSign ? signed(value) : value)];
  });
  return h(
    "div",
    { class: "stack roomy sheet", ...inLocale(sheet.locale) },
    condition(sheet),
    abilities(sheet),
    sheet.sectioned(fields).map(([title, inside]) => pairPart(title, inside.map(detail))),
    pairPart("Skills", rated("skills")),
    pairPart("Saves", rated("saves")),
    sheet.shown(layout.lists).map((list) => rows(sheet, list)),
    derived.length > FEW
      ? h("details", {}, h("summary", {}, "Worked out"), pairList(derived))
      : pairPart("Worked out", derived),
  );
}
