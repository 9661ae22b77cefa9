import { button, monogram, tool } from "../ui/controls.js";
import { askName, confirm, dialog } from "../ui/dialog.js";
import { download, h, named } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce, report } from "../ui/toast.js";
import { catalogPicker } from "./catalogs.js";
import { openEditor } from "./editor.js";
import { Sheet } from "./layout.js";
import { memberOf, perMember } from "./members.js";
import { sheetView } from "./sheet.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Session} session @param {string} who @param {Sheet} sheet */
function openPicker(session, who, sheet) {
  const picked = new Set(Object.values(sheet.build.lists ?? {}).flatMap((rows) => rows.map((row) => row._catalog)));
  /** @param {Api.rules.CatalogEntry} entry */
  const action = ({ ref, label }) => {
    const add = async () => {
      await session.change("EditMember", { edit: { who, pick: [ref] } });
      picked.add(ref);
      element.textContent = "Add again";
      announce(`${label} is on the sheet.`);
    };
    /** @type {HTMLElement} */
    const element = button(picked.has(ref) ? "Add again" : "Add", add, { "aria-label": `Add ${label}` });
    return element;
  };
  dialog(`Add to ${who}'s sheet`, () => catalogPicker(session, "rows", action), "wide");
}

/** @param {Session} session @param {string} who @param {Sheet} sheet */
function sheetTools(session, who, sheet) {
  const file = h("input", { type: "file", accept: ".json,application/json" });
  const take = async () => session.change("EditMember", { edit: { who, sheetJson: await file.files?.[0].text() } });
  file.addEventListener("change", () => take().then(() => announce("The sheet is imported."), report));
  return [
    button([icon("quill"), "Edit"], () => openEditor(session, who, sheet)),
    !!sheet.layout.lists?.length && button([icon("plus"), "From a catalog"], () => openPicker(session, who, sheet)),
    tool("upload", "Import a sheet", () => file.click()),
    tool("download", "Export the sheet", () => download(`${who}.sheet.json`, new Blob([sheet.view.sheetJson]))),
  ];
}

/** @param {Session} session @param {Api.game.GetPartyResponse} party @param {string} who */
function memberPage(session, party, who) {
  const member = memberOf(party, who);
  const sheet = member.sheet && new Sheet(party, member.sheet);
  const dismiss = () =>
    confirm(`Remove ${who}?`, "Their sheet and bag go with them.", "Remove", () =>
      session.change("RemoveMember", { who }),
    );
  const recruit = () => askName("Add a member", "", "Add", (name) => session.change("AddMember", { member: { name } }));
  const roster = [
    button([icon("party"), "Add a member"], recruit),
    member !== party.members[0] && button("Remove from the party", dismiss),
  ];
  return [
    h(
      "header",
      "member",
      monogram(who),
      h("h3", {}, named(who)),
      h("div", "cluster", sheet && session.isGm && sheetTools(session, who, sheet)),
    ),
    member.notes.map((note) => h("p", "notice", note)),
    sheet ? sheetView(sheet) : h("p", "empty", "There is no sheet to show."),
    session.isGm && h("div", "cluster roster", roster),
  ];
}

/** @param {Session} session @param {AbortSignal} until */
export const partyDrawer = (session, until) =>
  perMember(
    session,
    until,
    () => true,
    () => session.read("GetParty", { language: session.language, withLayout: true }),
    (party, who) => memberPage(session, party, who),
  );
