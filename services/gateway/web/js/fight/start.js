import { catalogPicker } from "../party/catalogs.js";
import { button, field, form, submit } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { fill, h, named } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** Picks foes, to start a fight or to join the one that is on. @param {import("../play/session.js").Session} session */
export function pickFight(session) {
  const joining = !!session.game.get().fight;
  /** @type {{ref: string, label: string}[]} */
  const foes = [];
  const roster = h("div", { class: "cluster", "aria-live": "polite" });
  const typed = h("input", { dir: "auto", placeholder: "Bandit, Bandit" });
  /** @param {() => unknown} change */
  const after = (change) => () => {
    change();
    const chips = foes.map(({ label }, index) =>
      button(
        [named(label), icon("close")],
        after(() => foes.splice(index, 1)),
        { "aria-label": `Take out ${label}` },
      ),
    );
    fill(roster, chips);
    typed.required = !foes.length;
  };
  typed.required = true;
  dialog(
    joining ? "More foes" : "Start a fight",
    (close) => {
      async function start() {
        const creatures = [...foes.map(({ ref }) => ref), ...typed.value.split(",").map((name) => name.trim())].filter(
          Boolean,
        );
        await (joining
          ? session.change("StepFight", { join: { creatures } })
          : session.change("StartFight", { creatures }));
        session.drawer.set("");
        close();
      }
      const add = (/** @type {Api.rules.CatalogEntry} */ entry) =>
        button(
          "Add",
          after(() => foes.push(entry)),
          { "aria-label": `Add ${entry.label}` },
        );
      return [
        catalogPicker(session, "creatures", add),
        roster,
        form("inline", start, field("Or by name", typed), submit("To arms")),
      ];
    },
    "wide",
  );
}
