import { branchFrom, rewindTo } from "../play/history.js";
import { tool } from "../ui/controls.js";
import { h, named } from "../ui/dom.js";
import { prose } from "./prose.js";
import { showSegment } from "./segments.js";

/** @typedef {import("../play/session.js").Session} Session */

/** @param {Session} session @param {Api.game.PlayerMessage} message */
export const said = (session, { speaker, text }) =>
  h("div", "said", h("strong", "speaker", named(speaker || session.game.get().party[0])), prose(text));

/** @param {Session} session @param {import("./teller.js").Teller} teller @param {Api.game.Turn} turn */
function tellings(session, teller, { swipe, swipeCount }) {
  const choose = (/** @type {number} */ step) => () => session.change("SelectSwipe", { swipe: swipe + step });
  return [
    swipeCount > 1 && [
      tool("back", "Previous telling", choose(-1), { disabled: swipe === 0 }),
      h("span", {}, `${swipe + 1} of ${swipeCount}`),
      tool("forward", "Next telling", choose(1), { disabled: swipe === swipeCount - 1 }),
    ],
    tool("redo", "Regenerate", () => teller.play({ regenerate: true })),
  ];
}

/**
 * @param {Session} session @param {import("./teller.js").Teller} teller @param {import("../stage/media.js").Media} media
 * @param {Api.game.Turn} turn
 */
export function turnView(session, teller, media, turn) {
  const { number, messages, segments } = turn;
  const controls = session.isGm && [
    h("span", "cluster if-latest", tellings(session, teller, turn)),
    tool("rewind", `Rewind to turn ${number}`, () => rewindTo(session, turn), { class: "tool unless-latest" }),
    tool("branch", `Branch from turn ${number}`, () => branchFrom(session, turn)),
  ];
  return h(
    "article",
    { class: "turn", "aria-label": `Turn ${number}` },
    messages.map((message) => said(session, message)),
    h(
      "div",
      "telling",
      segments.map((segment) => showSegment(segment, media)),
    ),
    h("footer", {}, h("span", "turn-number", `Turn ${number}`), controls),
  );
}
