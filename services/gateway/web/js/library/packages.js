import { allPages, packages } from "../api/client.js";
import { language } from "../preferences.js";
import { button, field, form, list, row, submit, tool } from "../ui/controls.js";
import { confirm } from "../ui/dialog.js";
import { h, named } from "../ui/dom.js";
import { counted, languageName } from "../ui/format.js";
import { loaded } from "../ui/loading.js";
import { announce } from "../ui/toast.js";

/** @typedef {() => Promise<unknown>} Reload */

/** @param {Api.catalog.IndexNote[]} notes */
const noteList = (notes) => notes.map((note) => h("p", "notice", h("code", {}, note.indexUrl), " ", note.message));

/** @param {Api.catalog.Listing} listing @param {string} verb @param {Reload} reload */
function installButton({ id, version, sha256, indexUrl, name }, verb, reload) {
  const install = async () => {
    const { packs } = await packages("InstallPackage", { id, version, sha256, indexUrl });
    const failed = packs.find(({ outcome }) => outcome === "PACK_OUTCOME_FAILED");
    await reload();
    if (failed)
      throw new Error(`${name} is installed, but not its translation: ${failed.reason}. Save Languages to retry`);
    announce(`${name} ${version} is installed.`);
  };
  return button(verb, install, { class: "primary", "aria-label": `${verb} ${name}` });
}

/** @param {Api.catalog.InstalledPackage} installed @param {Reload} reload */
function installedRow({ id, name, version, previousVersion, update, languages }, reload) {
  const uninstall = () => packages("UninstallPackage", { id }).then(reload);
  return row(
    named(name),
    [version, ...languages.map(languageName), update && `${update.version} is out`].filter(Boolean).join(" · "),
    update && installButton(update, "Update", reload),
    update && button("Skip", () => packages("DeclineUpdate", { id, version: update.version }).then(reload)),
    previousVersion && button(`Back to ${previousVersion}`, () => packages("RollBackPackage", { id }).then(reload)),
    tool("trash", `Uninstall ${name}`, () =>
      confirm(`Uninstall ${name}?`, "Its games play on.", "Uninstall", uninstall),
    ),
  );
}

/** @param {Api.catalog.Listing} listing @param {Reload} reload */
function listingRow(listing, reload) {
  const { name, version, description, obstacle, installedVersion, languages } = listing;
  return row(
    [named(name), " ", h("span", "badge", version)],
    named([description, languages.map(languageName).join(", "), obstacle].filter(Boolean).join(" · ")),
    installedVersion === version
      ? h("span", "badge good", "Installed")
      : !obstacle && installButton(listing, installedVersion ? "Update" : "Install", reload),
  );
}

export function packagesTab() {
  const url = h("input", { type: "url", required: true, placeholder: "https://…/index.json" });
  const query = h("input", { type: "search" });
  /** @type {Reload} */
  const reload = () => Promise.all([indexes, installed, offered].map((it) => it.reload()));
  const indexes = loaded(
    () => packages("ListIndexes", {}),
    ({ urls }) => {
      const forget = (/** @type {string} */ it) => packages("RemoveIndex", { url: it }).then(reload);
      const rows = urls.map((it) =>
        row(
          h("code", {}, it),
          "",
          tool("trash", `Remove ${it}`, () => forget(it)),
        ),
      );
      return list(rows, "Nothing is fetched until you add an index.");
    },
  );
  const installed = loaded(
    () => packages("ListInstalled", { checkUpdates: true }),
    (answer) =>
      list(
        answer.packages.map((it) => installedRow(it, reload)),
        "Nothing is installed.",
      ),
  );
  const offered = loaded(
    () => allPages((paging) => packages("SearchPackages", { ...paging, query: query.value, language: language.get() })),
    (pages) => {
      const rows = pages.flatMap((page) => page.packages).map((it) => listingRow(it, reload));
      return [noteList(pages[0].notes), list(rows, "No package is on offer. Add an index, or search for less.")];
    },
  );
  const add = async () => {
    const added = await packages("AddIndex", { url: url.value });
    url.value = "";
    announce(`The index lists ${counted(added.packageCount, "package")}.`);
    await reload();
  };
  const search = form("inline", offered.reload, field("Search", query), submit("Search", { class: "" }));
  const adding = form("inline", add, field("Index address", url), submit("Add index"));
  return [
    h(
      "div",
      "columns",
      h("section", "card stack", h("h2", {}, "Indexes"), indexes.element, adding),
      h("section", "card stack", h("h2", {}, "Installed"), installed.element),
    ),
    h("section", "card stack", h("h2", {}, "Browse"), search, offered.element),
  ];
}
