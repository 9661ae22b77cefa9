import { music } from "../preferences.js";
import { succession, track } from "../ui/cell.js";

/** Plays the story's cue, or else the track of the place. @param {import("../play/session.js").Session} session @param {import("./media.js").Media} media */
export function playMusic(session, media) {
  const audio = Object.assign(new Audio(), { loop: true, volume: 0.5 });
  const { signal } = session;
  const next = succession(signal);
  const wanted = () => {
    const { story, world } = session.game.get();
    const tracks = media.index.get()?.music ?? {};
    const chosen =
      tracks[story?.music ?? ""] ?? Object.values(tracks).find((it) => it.places.includes(world?.place?.id ?? ""));
    return music.get() ? chosen?.file : undefined;
  };
  /** @param {Api.catalog.MediaFile | undefined} file */
  async function play(file) {
    const current = next();
    audio.pause();
    const url = await media.url(file);
    if (!url || current.aborted) return;
    audio.src = url;
    // A browser plays nothing until the page has been touched.
    audio
      .play()
      .catch(() => addEventListener("click", () => audio.play().catch(() => {}), { once: true, signal: current }));
  }
  track([session.game, media.index, music], wanted, play, signal);
  signal.addEventListener("abort", () => audio.pause());
}
