import { field, select, toggle } from "../ui/controls.js";
import { fill, h, inLocale, named } from "../ui/dom.js";

/** The ruleset and its layers. @param {Api.catalog.Document[]} documents */
export function rulesStep(documents) {
  const rulesets = documents.filter(({ kind }) => kind === "ruleset");
  const layerFiles = documents.filter(({ kind }) => kind === "layer");
  const toggles = h("div", { class: "stack", role: "group", "aria-label": "Layers" });
  /** In the order chosen, which is the order in which layer files apply. @type {Set<string>} */
  const chosen = new Set();

  function showLayers() {
    const ruleset = rulesets.find(({ id }) => id === choice.value);
    if (!ruleset) return fill(toggles, h("p", "muted", "With no ruleset there are bags, but no sheets or checks."));
    const files = layerFiles.map(({ id, name }) => ({ id, label: name, summary: "", conflicts: [] }));
    /** @type {Api.rules.LayerInfo[]} */
    const layers = [...ruleset.layers, ...files];
    const shown = layers.map(({ id, label, summary, conflicts }) => {
      const rival = layers.find((other) => chosen.has(other.id) && conflicts.includes(other.id));
      const hint = [
        summary && h("bdi", inLocale(ruleset.locale), summary),
        rival && h("em", "reason", "Cannot be on together with ", named(rival.label), "."),
      ];
      const turn = (/** @type {boolean} */ on) => {
        if (on) chosen.add(id);
        else chosen.delete(id);
        showLayers();
      };
      const extra = { disabled: !!rival, "data-key": id };
      return toggle(h("bdi", inLocale(ruleset.locale), label), chosen.has(id), turn, hint, extra);
    });
    fill(toggles, shown, shown.length > 0 && h("small", "muted", "Layers are fixed for the life of the game."));
  }

  const options = [...rulesets.map(({ id, name }) => [id, name]), ["", "No ruleset"]];
  const choice = select(options, options[0][0], () => {
    chosen.clear();
    showLayers();
  });
  showLayers();
  return {
    element: [field("Ruleset", choice), toggles],
    value: () => ({ rulesetId: choice.value, layers: [...chosen] }),
  };
}
