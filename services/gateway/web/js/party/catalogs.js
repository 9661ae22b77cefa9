import { allPages } from "../api/client.js";
import { field, list, row, select } from "../ui/controls.js";
import { fill, h, inLocale } from "../ui/dom.js";
import { loaded } from "../ui/loading.js";

/** @typedef {import("../play/session.js").Session} Session */
/** @typedef {(entry: Api.rules.CatalogEntry) => Child} Action */

const MOST_ROWS = 60;

/** @param {Session} session @param {string} catalog @param {HTMLInputElement} search @param {Action} action */
function entries(session, catalog, search, action) {
  return loaded(
    () => allPages((paging) => session.read("ListCatalogEntries", { ...paging, catalog, language: session.language })),
    (pages) => {
      const all = pages.flatMap((page) => page.entries);
      const element = h("div", { class: "stack", ...inLocale(pages[0].locale) });
      const show = () => {
        const wanted = search.value.trim().toLowerCase();
        const found = all.filter((it) =>
          [it.label, ...Object.values(it.filters)].join(" ").toLowerCase().includes(wanted),
        );
        const rows = found.slice(0, MOST_ROWS).map((entry) => row(entry.label, entry.summary, action(entry)));
        const rest =
          found.length > MOST_ROWS && h("p", "muted", `And ${found.length - MOST_ROWS} more. Search to narrow them.`);
        fill(element, list(rows, "Nothing here matches."), rest);
      };
      search.oninput = show;
      show();
      return element;
    },
  ).element;
}

/**
 * Searches the catalog entries that the game's layers leave on offer.
 * @param {Session} session @param {"rows" | "creatures"} holds @param {Action} action
 */
export function catalogPicker(session, holds, action) {
  return loaded(
    () => session.read("ListCatalogEntries", { pageSize: 1, language: session.language }),
    ({ catalogs }) => {
      const options = catalogs.filter((it) => it.holds === holds).map(({ id, label }) => [id, label]);
      if (!options.length)
        return h("p", "empty", `This ruleset has no catalog of ${holds === "rows" ? "things for a sheet" : holds}.`);
      const [search, body] = [h("input", { type: "search" }), h("div", "catalog-entries")];
      const open = (/** @type {string} */ id) => fill(body, entries(session, id, search, action));
      open(options[0][0]);
      return [h("div", "inline", field("Catalog", select(options, "", open)), field("Search", search)), body];
    },
  ).element;
}
