import { toBase64 } from "../api/bytes.js";
import { catalog } from "../api/client.js";
import { button, field, select } from "../ui/controls.js";
import { fill, h, named } from "../ui/dom.js";
import { counted, languageName, words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { failure, waiting } from "../ui/loading.js";
import { problemList } from "./problems.js";

const LARGEST_FILE = 132 * 1024 * 1024;

/** Within the folder that was chosen. @param {File} file */
const pathOf = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;

/** @typedef {() => Api.catalog.Document[]} Shelves */

/** @param {string} kind @param {File} file @param {string} verdict @param {...Child} details */
const outcome = (kind, file, verdict, ...details) =>
  h("div", `notice stack ${kind}`, h("p", {}, h("strong", {}, named(file.name)), " ", verdict), details);

/**
 * Checks a file, imports it if it is sound, and shows the outcome in `slot`.
 * @param {File} file @param {HTMLElement} slot @param {Shelves} shelves
 * @param {{rulesetId?: string, beside?: File[]}} [along] the ruleset of a translation, or the rest of a folder
 * @returns {Promise<void>}
 */
async function importInto(file, slot, shelves, along = {}) {
  const { rulesetId, beside: others = [] } = along;
  if (others.reduce((bytes, it) => bytes + it.size, file.size) > LARGEST_FILE)
    return fill(slot, outcome("bad", file, "is over the limit of 132 MiB. Split it up."));
  try {
    fill(slot, waiting(`Checking ${file.name}…`));
    const beside = Object.fromEntries(await Promise.all(others.map(async (it) => [pathOf(it), await toBase64(it)])));
    const request = { name: file.name, content: await toBase64(file), beside, rulesetId };
    const { kind, problems } = await catalog("CheckFile", request);
    const errors = problems.filter(({ severity }) => severity === "SEVERITY_ERROR").length;
    if (errors) {
      const verdict = `has ${counted(errors, "error")}, and was not imported. Mend it and drop it in again.`;
      return fill(slot, outcome("bad", file, verdict, problemList(problems)));
    }
    if (kind === "translation" && !rulesetId) {
      const rulesets = shelves().flatMap((it) => (it.kind === "ruleset" ? [[it.id, it.name]] : []));
      const choice = select([["", "Choose…"], ...rulesets], "", (id) =>
        importInto(file, slot, shelves, { rulesetId: id }),
      );
      return fill(slot, outcome("", file, "is a translation.", field("Add it to", choice)));
    }
    fill(slot, waiting(`Importing ${file.name}…`));
    const { document, notes, unchanged, offeredLanguages, keptLanguages } = await catalog("ImportFile", request);
    const verdict = `${unchanged ? "was already here" : "is in the library"}: ${words(kind)}, ${document?.name}.`;
    const dropped = offeredLanguages.filter((code) => !keptLanguages.includes(code)).map(languageName);
    const hint = `It also comes in ${dropped.join(", ")}. To read that, keep the language under Languages and import it again.`;
    fill(slot, outcome("good", file, verdict, dropped.length > 0 && h("p", {}, hint), problemList(notes)));
  } catch (error) {
    fill(
      slot,
      failure(error, () => importInto(file, slot, shelves, along)),
    );
  }
}

/** @param {Shelves} shelves @param {() => unknown} onImported */
export function dropZone(shelves, onImported) {
  const outcomes = h("div", { class: "stack", "aria-live": "polite" });
  /** @param {File[]} files */
  async function take(files) {
    fill(outcomes);
    const isFolder = files.some((file) => file.webkitRelativePath);
    const heads = isFolder ? ["mappack.json", "ruleset.json"] : ["mappack.json"];
    const [head] = heads.flatMap((name) => files.filter((file) => pathOf(file) === name));
    if (isFolder && !head)
      return fill(
        outcomes,
        h("p", "notice bad", "That folder has no mappack.json or ruleset.json. Choose the one that does."),
      );
    const beside = head && files.filter((file) => file !== head && !/(^|\/)\./.test(pathOf(file)));
    for (const file of head ? [head] : files) {
      await importInto(file, outcomes.appendChild(h("div")), shelves, { beside });
      onImported();
    }
  }
  const input = h("input", { type: "file", multiple: true, class: "unseen", "aria-label": "Import files" });
  const folder = h("input", { type: "file", webkitdirectory: true });
  for (const picker of [input, folder]) {
    picker.addEventListener("change", () => {
      take([...(picker.files ?? [])]);
      picker.value = "";
    });
  }
  const zone = h(
    "label",
    "drop-zone",
    input,
    icon("upload"),
    h("strong", {}, "Drop a file here, or choose one"),
    h("small", {}, "A ruleset, package, layer, translation, world, story or tile pack"),
  );
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    take([...(event.dataTransfer?.files ?? [])]);
  });
  return h(
    "div",
    "stack",
    zone,
    h(
      "div",
      "cluster",
      button("Import a folder", () => folder.click()),
      h("small", "muted", "A map pack, or a ruleset with its catalogs"),
    ),
    outcomes,
  );
}
