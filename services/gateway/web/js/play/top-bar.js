import { pickFight } from "../fight/start.js";
import { openInvitations } from "../gm/invitations.js";
import { openSettings } from "../settings.js";
import { track } from "../ui/cell.js";
import { button, tool } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { fill, h, named } from "../ui/dom.js";
import { timeOf, words } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { openCheckpoints, startNextSession } from "./history.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session */
function openMenu(session) {
  dialog("Game controls", (close) => {
    /** @param {import("../ui/icons.js").IconName} name @param {string} label @param {(session: Session) => void} open */
    const item = (name, label, open) =>
      button([icon(name), label], () => {
        close();
        open(session);
      });
    const forGm = [
      item("link", "Invite a player", openInvitations),
      item("flag", "Checkpoints", openCheckpoints),
      !session.game.get().fight && item("swords", "Start a fight", pickFight),
      item("sunrise", "Start the next session", startNextSession),
    ];
    return h("div", "menu", session.isGm && forGm, item("settings", "Settings", openSettings));
  });
}

/** @param {Api.game.Game} game */
function circumstances({ clock, world, session }) {
  const weather = world?.weather;
  return [
    `Day ${clock?.day}, ${timeOf(clock)}`,
    weather && `${words(weather.type)}, ${weather.temperature} °C`,
    words(world?.season ?? ""),
    session > 1 && `Session ${session}`,
  ].filter((it) => !!it);
}

/** @param {Session} session */
export function topBar(session) {
  const facts = h("p", "circumstances");
  const show = (/** @type {Child[]} */ parts) =>
    fill(
      facts,
      parts.map((it) => h("span", {}, it)),
    );
  track([session.game], () => circumstances(session.game.get()), show);
  return h(
    "header",
    "top-bar",
    !session.caller.gameId && h("a", { class: "button tool", href: "#/", "aria-label": "All games" }, icon("back")),
    h("div", "row-text", h("h1", { tabindex: -1 }, named(session.game.get().name || "Untitled game")), facts),
    tool("more", "Game controls", () => openMenu(session)),
  );
}
