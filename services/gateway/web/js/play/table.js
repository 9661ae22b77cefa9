import { games } from "../api/client.js";
import { Media } from "../stage/media.js";
import { playMusic } from "../stage/music.js";
import { stage } from "../stage/stage.js";
import { chronicle } from "../story/chronicle.js";
import { composer } from "../story/composer.js";
import { cutscene } from "../story/cutscene.js";
import { ending } from "../story/ending.js";
import { Teller } from "../story/teller.js";
import { track } from "../ui/cell.js";
import { fill, h } from "../ui/dom.js";
import { failure, waiting } from "../ui/loading.js";
import { drawer, drawerTabs } from "./drawer.js";
import { Session } from "./session.js";
import { topBar } from "./top-bar.js";

/** @param {Session} session */
function connection(session) {
  const element = h("div", "connection");
  const show = () => {
    if (session.lost.get())
      fill(
        element,
        failure(session.lost.get(), () => location.reload()),
      );
    else fill(element, !session.connected.get() && waiting("Connection lost. Reconnecting; what you type is kept."));
  };
  track([session.connected, session.lost], () => [session.connected.get(), !!session.lost.get()], show);
  return element;
}

/** @param {string} gameId @param {Api.catalog.GetCallerResponse} caller @param {AbortSignal} signal */
export async function tableScreen(gameId, caller, signal) {
  const [{ game }, { narrator }] = await Promise.all([games("GetGame", { gameId }), games("GetNarrator", {})]);
  if (!game) throw new Error("the server sent no game");
  const session = new Session(game, caller, signal);
  const media = new Media(session);
  const teller = new Teller(session, !!narrator?.isModel);
  document.title = `${game.name || "Untitled game"} · Loremesh`;
  const story = h(
    "section",
    { class: "story", "aria-label": "Story" },
    chronicle(session, teller, media),
    connection(session),
    composer(session, teller),
  );
  const main = h("main", {}, stage(session, media), story, ending(session), cutscene(session, media), drawer(session));
  playMusic(session, media);
  session.follow();
  return h("div", "table", topBar(session), drawerTabs(session), main);
}
