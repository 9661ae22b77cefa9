import { frame } from "../home/frame.js";
import { choices } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { languagesTab } from "./languages.js";
import { packagesTab } from "./packages.js";
import { shelvesTab } from "./shelves.js";
import { tilesTab } from "./tiles.js";

const TABS = [
  { id: "shelves", label: "Shelves", open: shelvesTab },
  { id: "packages", label: "Packages", open: packagesTab },
  { id: "tiles", label: "Tile packs", open: tilesTab },
  { id: "languages", label: "Languages", open: languagesTab },
];

/** @param {Api.catalog.GetCallerResponse} caller @param {string} [wanted] */
export function libraryScreen(caller, wanted) {
  const body = h("div", "stack roomy");
  /** @param {string | undefined} id */
  const open = (id) => {
    const tab = TABS.find((it) => it.id === id) ?? TABS[0];
    history.replaceState(null, "", `#/library/${tab.id}`);
    fill(body, tab.open());
    return tab.id;
  };
  const options = TABS.map(({ id, label }) => [id, label]);
  return frame("Library", caller, choices("Part of the library", options, open(wanted), open), body);
}
