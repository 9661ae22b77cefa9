import { toBlob } from "../api/bytes.js";
import { allDocuments, catalog } from "../api/client.js";
import { language } from "../preferences.js";
import { worldPreview } from "../setup/preview.js";
import { list, row, tool } from "../ui/controls.js";
import { confirm, dialog } from "../ui/dialog.js";
import { download, h, inLocale } from "../ui/dom.js";
import { counted, words } from "../ui/format.js";
import { loaded } from "../ui/loading.js";
import { dropZone } from "./importing.js";

/** Shown even when empty, in this order. @type {Record<string, string>} */
const SHELVES = {
  ruleset: "Rulesets",
  world: "Worlds",
  story: "Stories",
  "map-pack": "Map packs",
  "tile-pack": "Tile packs",
};

/** @param {Api.catalog.Document} document @param {() => unknown} reload */
function documentRow({ id, kind, name, version, layers, hasStory, sample, locale }, reload) {
  const facts = [
    sample && "Sample",
    version > 0 && `Version ${version}`,
    layers.length > 0 && counted(layers.length, "layer"),
    hasStory && "With a story",
  ];
  const save = async () => {
    const file = await catalog("ExportDocument", { id });
    download(file.name, toBlob(file.content));
  };
  const remove = () =>
    confirm(`Remove ${name}?`, "Games that use it play on.", "Remove", async () => {
      await catalog("RemoveDocument", { id });
      await reload();
    });
  return row(
    h("bdi", inLocale(locale), name),
    facts.filter(Boolean).join(" · "),
    kind === "world" && tool("map", `Look at ${name}`, () => void dialog(name, () => worldPreview(id), "wide")),
    tool("download", `Export ${name}`, save),
    tool("trash", `Remove ${name}`, remove),
  );
}

export function shelvesTab() {
  /** @type {Api.catalog.Document[]} */
  let held = [];
  const shelves = loaded(
    () => allDocuments(language.get()),
    (documents, reload) => {
      held = documents;
      const kinds = new Set([...Object.keys(SHELVES), ...documents.map(({ kind }) => kind)]);
      const cards = [...kinds].map((kind) => {
        const rows = documents.filter((it) => it.kind === kind).map((it) => documentRow(it, reload));
        return h(
          "section",
          "card stack",
          h("h2", {}, SHELVES[kind] ?? `${words(kind)} files`),
          list(rows, "None yet."),
        );
      });
      return h("div", "columns", cards);
    },
  );
  return [dropZone(() => held, shelves.reload), shelves.element];
}
