import { allPages } from "../api/client.js";
import { focusComposer } from "../story/composer.js";
import { button, field, form, list, row, submit, tool } from "../ui/controls.js";
import { askName, confirm, dialog } from "../ui/dialog.js";
import { h, named } from "../ui/dom.js";
import { loaded } from "../ui/loading.js";
import { announce } from "../ui/toast.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session @param {Api.game.Turn} turn */
export function rewindTo(session, { number }) {
  const warning = "The story, the clock, the sheets and the bags all go back. To keep both futures, branch instead.";
  confirm(
    `Rewind to turn ${number}?`,
    warning,
    "Rewind",
    () => session.change("Rewind", { turn: number }),
    focusComposer,
  );
}

/** @param {Session} session @param {Api.game.Turn} turn */
export function branchFrom(session, { id, number }) {
  askName(`Branch from turn ${number}`, `${session.game.get().name} (branch)`, "Branch", async (name) => {
    const { game } = await session.change("BranchGame", { entryId: id, name });
    location.hash = `#/game/${game?.id}`;
  });
}

/** @param {Session} session */
export function startNextSession(session) {
  confirm("Start the next session?", "The party, the world and the story carry over.", "Start", async () => {
    const { game } = await session.change("StartNextSession", {});
    announce(`Session ${game?.session} begins.`);
  });
}

/** @param {Session} session */
export function openCheckpoints(session) {
  dialog("Checkpoints", (close) => {
    const saved = loaded(
      () => allPages((paging) => session.read("ListCheckpoints", paging)),
      (pages, reload) => {
        const rows = pages
          .flatMap((page) => page.checkpoints)
          .map(({ name, turnCount }) =>
            row(
              named(name),
              `Turn ${turnCount}`,
              button("Restore", () => session.change("RestoreCheckpoint", { name }).then(close), {
                "aria-label": `Restore ${name}`,
              }),
              tool("trash", `Delete ${name}`, () => session.change("DeleteCheckpoint", { name }).then(reload)),
            ),
          );
        return list(rows, "Name this moment, and you can come back to it.");
      },
    );
    const name = h("input", { required: true, maxlength: 60, dir: "auto" });
    const save = async () => {
      await session.change("SaveCheckpoint", { name: name.value });
      name.value = "";
      await saved.reload();
    };
    return [saved.element, form("inline", save, field("Name", name), submit("Save"))];
  });
}
