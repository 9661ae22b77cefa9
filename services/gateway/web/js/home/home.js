import { allDocuments, games, newRequestId } from "../api/client.js";
import { language } from "../preferences.js";
import { landscape } from "../stage/landscape.js";
import { button, monogram, tool } from "../ui/controls.js";
import { confirm } from "../ui/dialog.js";
import { h, named } from "../ui/dom.js";
import { counted, words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { loaded } from "../ui/loading.js";
import { forgetGame } from "../ui/stored.js";
import { frame } from "./frame.js";

async function playSample() {
  const sample = (await allDocuments(language.get())).filter((document) => document.sample);
  const [ruleset, world] = ["ruleset", "world"].map((kind) => sample.find((it) => it.kind === kind));
  if (!world) throw new Error("the sample was removed from this library. Choose New game instead");
  const setup = { name: world.name, rulesetId: ruleset?.id, worldId: world.id };
  const { game } = await games("CreateGame", { ...setup, party: [{ name: "Wren" }], requestId: newRequestId() });
  location.hash = `#/game/${game?.id}`;
}

function hero() {
  return h(
    "section",
    "hero",
    landscape("Loremesh", "evening"),
    h(
      "div",
      "hero-words",
      h("h2", {}, "The lamps are lit. Pull up a chair."),
      h("p", {}, "A world that remembers, rules that hold, and a story that waits for what you do next."),
      h(
        "div",
        "cluster",
        button([icon("die"), "Play the sample"], playSample, "primary large"),
        h("a", { class: "button large", href: "#/new" }, "Make your own"),
      ),
    ),
  );
}

/** @param {Api.game.GameSummary} game @param {(() => unknown) | false} onDeleted */
function gameCard({ id, name, turnCount, updateTime, setup }, onDeleted) {
  const title = name || "Untitled game";
  const when = new Date(updateTime ?? 0).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const remove = () =>
    confirm(`Delete ${title}?`, "Its whole history goes. Branches made from it stay.", "Delete", async () => {
      await games("DeleteGame", { gameId: id, requestId: newRequestId() });
      forgetGame(id);
      if (onDeleted) await onDeleted();
    });
  return h(
    "li",
    "card game-card",
    monogram(title),
    h(
      "div",
      "row-text",
      h("a", { href: `#/game/${id}` }, named(title)),
      h("small", {}, [counted(turnCount, "turn"), ...(setup?.layers ?? []).map(words)].join(" · ")),
      h("small", {}, when),
    ),
    onDeleted && tool("trash", `Delete ${title}`, remove),
  );
}

/** @param {boolean} mayDelete @param {string} pageToken @returns {HTMLElement} */
function gameList(mayDelete, pageToken) {
  return loaded(
    () => games("ListGames", { pageSize: 30, pageToken }),
    ({ games: page, nextPageToken }, reload) => {
      /** @type {HTMLElement} */
      const older = button("Older games", () => older.replaceWith(gameList(mayDelete, nextPageToken)));
      const cards = page.map((game) => gameCard(game, mayDelete && reload));
      if (!cards.length) return h("p", "empty", "No game yet. Each one that you start will wait for you here.");
      return [h("ul", "cards", cards), nextPageToken && older];
    },
  ).element;
}

/** @param {Api.catalog.GetCallerResponse} caller */
export function homeScreen(caller) {
  const isGm = caller.role !== "ROLE_PLAYER";
  return frame("Games", caller, isGm && hero(), h("section", "stack", h("h2", {}, "Your games"), gameList(isGm, "")));
}
