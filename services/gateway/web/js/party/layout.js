import { words } from "../ui/format.js";

/**
 * The parts of a ruleset's `sheet` block that the table reads.
 * @typedef {string | number | boolean} Value
 * @typedef {{field: string, equals?: Value, notEquals?: Value, in?: Value[]}} HideWhen
 * @typedef {{id: string, label: string, section?: string, hideWhen?: HideWhen}} Part
 * @typedef {Part & {type?: string, default?: Value, min?: number, max?: number, integer?: boolean, maxLength?: number,
 *   values?: string[], valueLabels?: Record<string, string>, example?: string, sum?: string[]}} Field
 * @typedef {Part & {maxItems: number, columns: Field[]}} List
 * @typedef {{sections?: Part[], abilities?: Field[], skills?: Part[], saves?: Part[], fields?: Field[],
 *   derived?: (Part & {signed?: boolean})[], lists?: List[], proficiencyTiers?: Part[], skillTiers?: string[],
 *   saveTiers?: string[], live?: {pools?: Part[], tracks?: (Field & {showWhenSet?: boolean})[]}}} Layout
 * @typedef {Record<string, Value | undefined>} Values
 * @typedef {{abilities?: Values, skills?: Values, saves?: Values, fields?: Values, lists?: Record<string, Values[]>}} Build
 */

/** A member's sheet, with what is needed to read it. */
export class Sheet {
  /** @param {Api.game.GetPartyResponse} party @param {Api.rules.SheetView} view */
  constructor({ layoutJson, labels, locale }, view) {
    /** @type {Layout} */
    this.layout = JSON.parse(layoutJson || "{}");
    /** @type {Build} */
    this.build = JSON.parse(view.sheetJson || "{}").build ?? {};
    /** @type {Record<string, string>} */
    this.notes = JSON.parse(view.liveJson || "{}").text ?? {};
    this.labels = labels;
    this.locale = locale;
    this.view = view;
  }

  /** In the reader's language. @param {string} path such as "skills.climb" @param {string} [english] */
  label(path, english) {
    return this.labels[path] ?? english ?? words(path.slice(path.search(/[^.:]*$/)));
  }

  /** @param {string} path @param {Field} field @param {Value} value */
  valueLabel(path, field, value) {
    if (typeof value === "boolean") return value ? "Yes" : "No";
    return this.labels[`${path}.${value}`] ?? field.valueLabels?.[String(value)] ?? String(value);
  }

  /** The parts by the title of their section; those with none come first. @template {Part} T @param {T[]} parts @returns {[string, T[]][]} */
  sectioned(parts) {
    const sections = [{ id: undefined, label: "Details" }, ...(this.layout.sections ?? [])];
    return sections.map(({ id, label }) => [
      this.label(`sections.${id}`, label),
      parts.filter(({ section }) => section === id),
    ]);
  }

  /** @template {Part} T @param {T[]} [parts] @param {Values} [fields] the values that decide what is hidden */
  shown(parts = [], fields = this.build.fields) {
    return parts.filter(({ hideWhen }) => {
      const field = this.layout.fields?.find(({ id }) => id === hideWhen?.field);
      if (!hideWhen || !field) return true;
      const stored = held(field, fields);
      const value = field.values && !field.values.includes(String(stored)) ? held(field) : stored;
      if (hideWhen.in) return !hideWhen.in.includes(value);
      return "equals" in hideWhen ? value !== hideWhen.equals : value === hideWhen.notEquals;
    });
  }
}

/** The stored value, or the one that a blank sheet reads. @param {Field} field @param {Values} [values] @returns {Value} */
export function held({ id, type = "number", default: given, values: options, min = 0, max = 0 }, values) {
  const blank = { number: Math.max(min, Math.min(max, 0)), boolean: false, enum: options?.[0] }[type];
  return values?.[id] ?? given ?? blank ?? "";
}
