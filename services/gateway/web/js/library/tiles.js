import { toBlob } from "../api/bytes.js";
import { allDocuments, catalog } from "../api/client.js";
import { readTiles } from "../maps/tile-pack.js";
import { field, select, tool } from "../ui/controls.js";
import { download, h } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { loaded } from "../ui/loading.js";

const SAMPLED = ["forest", "mountains", "sea", "marker1", "marker3", "stall", "party"];

/** @param {string} family */
function swatch(family) {
  const canvas = h("canvas", { class: "swatch", width: SAMPLED.length * 48, height: 48, "aria-hidden": true });
  const paint = async () => {
    const tiles = await readTiles(family);
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.imageSmoothingEnabled = false;
    for (const [index, id] of SAMPLED.entries()) {
      for (const tile of [tiles("grass"), tiles(id)]) if (tile) pen.drawImage(tile, index * 48, 0, 48, 48);
    }
  };
  paint().catch(() => canvas.remove());
  return canvas;
}

/** @param {Api.catalog.TileChoice} choice @param {Api.catalog.Document[]} packs @param {() => unknown} reload */
function familyCard({ family, packId }, packs, reload) {
  const options = [["", "Built in"], ...packs.map(({ id, name }) => [id, name])];
  const choose = select(options, packId, (id) => catalog("ChooseTilePack", { family, packId: id }).then(reload));
  const save = async () => {
    const { content } = await catalog("GetTilePack", { family });
    download(`${family}.tilepack.json`, toBlob(content));
  };
  const exporting = tool("download", `Export the ${words(family)} pack`, save);
  return h("li", "card stack", swatch(family), h("div", "inline", field(words(family), choose), exporting));
}

export function tilesTab() {
  const cards = loaded(
    () => Promise.all([catalog("ListTileChoices", {}), allDocuments("")]),
    ([{ choices }, documents], reload) => {
      const packs = documents.filter(({ kind }) => kind === "tile-pack");
      return h(
        "ul",
        "cards",
        choices.map((choice) => familyCard(choice, packs, reload)),
      );
    },
  );
  return [h("p", "muted", "Choose what each setting is drawn with. Import more packs on the shelves."), cards.element];
}
