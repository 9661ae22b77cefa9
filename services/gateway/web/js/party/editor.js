import { button, field, form, part, select, submit, tool } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { h, inLocale } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { held } from "./layout.js";

/** @typedef {import("./layout.js").Sheet} Sheet */
/** @typedef {import("./layout.js").Field} Field */
/** @typedef {import("./layout.js").Value} Value */
/** @typedef {import("./layout.js").Values} Values */

/**
 * The control for one value. It offers what the game's layers leave, and also the value already held.
 * @param {Sheet} sheet @param {string} path @param {Field} spec @param {Value} value @param {(value: Value) => void} onEdit
 */
function control(sheet, path, spec, value, onEdit) {
  const { type = "number", values = [], min, max, maxLength } = spec;
  const label = sheet.label(path, spec.label);
  if (type === "enum") {
    const options = values.map((id) => [id, sheet.valueLabel(path, spec, id)]);
    const kept = values.includes(String(value))
      ? []
      : [[String(value), `${sheet.valueLabel(path, spec, value)} (no longer on offer)`]];
    return field(label, select([...kept, ...options], String(value), onEdit));
  }
  if (type === "boolean") {
    const box = h("input", { type: "checkbox", checked: value === true });
    box.addEventListener("change", () => onEdit(box.checked));
    return h("label", "tick", box, label);
  }
  const input =
    type === "longtext"
      ? h("textarea", { rows: 3, maxlength: maxLength, dir: "auto" }, String(value))
      : h("input", {
          type: type === "number" ? "number" : "text",
          value: String(value),
          maxlength: maxLength,
          placeholder: spec.example,
          readonly: !!spec.sum,
        });
  input.addEventListener("input", () => {
    // Limits bind only what is edited, so that an odd value already held does not block the rest.
    if (type === "number") Object.assign(input, { min, max, required: true, step: spec.integer === false ? "any" : 1 });
    onEdit(type === "number" ? Number(input.value) : input.value);
  });
  return field(label, input);
}

/** @param {Sheet} sheet @param {import("./layout.js").List} list @param {(rows: Values[]) => void} onEdit */
function listEditor(sheet, { id, label, columns, maxItems }, onEdit) {
  const rows = structuredClone(sheet.build.lists?.[id] ?? []);
  /** @param {Values} row */
  function rowEditor(row) {
    const cells = columns.map((column) =>
      control(sheet, `lists.${id}.${column.id}`, column, held(column, row), (value) => {
        row[column.id] = value;
        onEdit(rows);
      }),
    );
    const remove = () => {
      rows.splice(rows.indexOf(row), 1);
      element.remove();
      changed();
      more.focus();
    };
    /** @type {HTMLElement} */
    const element = h("li", "inline list-row", h("div", "fields", cells), tool("trash", "Remove this row", remove));
    return element;
  }
  function changed() {
    more.disabled = rows.length >= maxItems;
    onEdit(rows);
  }
  const lines = h("ul", "stack", rows.map(rowEditor));
  const add = () => {
    rows.push({});
    lines
      .appendChild(rowEditor(rows[rows.length - 1]))
      .querySelector("input")
      ?.focus();
    changed();
  };
  const more = button([icon("plus"), "Add a row"], add, { disabled: rows.length >= maxItems });
  return part(sheet.label(`lists.${id}`, label), lines, more);
}

/** Edits a build. Only what is changed is sent. @param {import("../play/session.js").Session} session @param {string} who @param {Sheet} sheet */
export function openEditor(session, who, sheet) {
  const { layout, build } = sheet;
  /** @type {Record<string, Record<string, Value | Values[]>>} */
  const patch = {};
  /** @type {Map<import("./layout.js").Part, HTMLElement>} */
  const hideable = new Map();
  function hide() {
    const shown = new Set(
      sheet.shown([...hideable.keys()], { ...build.fields, .../** @type {Values} */ (patch.fields) }),
    );
    for (const [spec, element] of hideable) element.hidden = !shown.has(spec);
  }
  /** @param {string} group @param {string} id @returns {(value: Value | Values[]) => void} */
  const edit = (group, id) => (value) => {
    patch[group] = { ...patch[group], [id]: value };
    hide();
  };
  /** @param {import("./layout.js").Part} spec @param {HTMLElement} element */
  const remember = (spec, element) => hideable.set(spec, element).get(spec);

  /** @param {string} title @param {"abilities" | "fields" | "skills" | "saves"} group @param {Field[]} [specs] */
  function section(title, group, specs = []) {
    const controls = specs.map((spec) =>
      remember(spec, control(sheet, `${group}.${spec.id}`, spec, held(spec, build[group]), edit(group, spec.id))),
    );
    return controls.length > 0 && part(title, h("div", "fields", controls));
  }
  /** Skills and saves, as choices of a tier. @param {import("./layout.js").Part[]} [parts] @param {string[]} [offered] */
  function tiered(parts = [], offered = layout.proficiencyTiers?.map(({ id }) => id)) {
    const valueLabels = Object.fromEntries(
      (layout.proficiencyTiers ?? []).map(({ id, label }) => [id, sheet.label(`tiers.${id}`, label)]),
    );
    return offered?.length ? parts.map((it) => ({ ...it, type: "enum", values: offered, valueLabels })) : [];
  }

  const parts = [
    section("Abilities", "abilities", layout.abilities),
    sheet.sectioned(layout.fields ?? []).map(([title, fields]) => section(title, "fields", fields)),
    section("Skills", "skills", tiered(layout.skills, layout.skillTiers)),
    section("Saves", "saves", tiered(layout.saves, layout.saveTiers)),
    layout.lists?.map((list) => remember(list, listEditor(sheet, list, edit("lists", list.id)))),
  ];
  hide();
  dialog(
    `${who}'s sheet`,
    (close) => {
      const save = async () => {
        if (Object.keys(patch).length)
          await session.change("EditMember", { edit: { who, buildPatchJson: JSON.stringify(patch) } });
        close();
      };
      const buttons = h("div", "cluster end sticky", button("Cancel", close), submit("Save"));
      return form("stack", save, h("div", { class: "stack roomy", ...inLocale(sheet.locale) }, parts), buttons);
    },
    "wide",
  );
}
