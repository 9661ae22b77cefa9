import { keys } from "./api/client.js";
import { hasCode } from "./api/errors.js";
import { keepInvitation } from "./api/key.js";
import { frame } from "./home/frame.js";
import { homeScreen } from "./home/home.js";
import { keyScreen } from "./home/key.js";
import { language, theme } from "./preferences.js";
import { succession } from "./ui/cell.js";
import { failure, waiting } from "./ui/loading.js";
import { clearError, raiseToasts } from "./ui/toast.js";

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
const nextVisit = succession();

/** @param {string[]} path @param {AbortSignal} signal */
async function screenAt([name, id], signal) {
  const caller = await keys("GetCaller", {});
  const gameId = name === "game" ? id : caller.gameId;
  if (gameId) return (await import("./play/table.js")).tableScreen(gameId, caller, signal);
  if (name === "new") return (await import("./setup/new-game.js")).newGameScreen(caller);
  if (name === "library") return (await import("./library/library.js")).libraryScreen(caller, id);
  return homeScreen(caller);
}

async function visit() {
  const path = location.hash.split("/").slice(1);
  if (path[0] === "join" && path[2]) {
    keepInvitation(path[2]);
    // Replaced, so that the key is in neither the address bar nor the history.
    history.replaceState(null, "", `#/game/${path[1]}`);
    return visit();
  }
  const signal = nextVisit();
  for (const open of document.querySelectorAll("dialog")) open.close();
  clearError();
  screen.replaceChildren(waiting("Laying the table…"));
  const shown = await screenAt(path, signal).catch((error) =>
    hasCode(error, "unauthenticated") ? keyScreen(visit) : frame("Something went wrong", null, failure(error, visit)),
  );
  if (signal.aborted) return;
  screen.replaceChildren(shown);
  shown.querySelector("h1")?.focus({ preventScroll: true });
}

theme.watch((name) => document.documentElement.setAttribute("data-theme", name));
language.onChange(visit);
addEventListener("hashchange", visit);
raiseToasts();
visit();
