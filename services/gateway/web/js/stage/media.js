import { toBlob } from "../api/bytes.js";
import { Cell } from "../ui/cell.js";
import { monogram } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/toast.js";

/** The pictures and music of a game's map pack. Each file is fetched once, when it is first needed. */
export class Media {
  index = new Cell(/** @type {Api.catalog.Media | undefined} */ (undefined));
  /** @type {Map<string, Promise<string>>} */
  #urls = new Map();

  /** @param {import("../play/session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.ready = session.read("GetMedia", {}).then(({ media }) => this.index.set(media), report);
    session.signal.addEventListener("abort", () => {
      for (const url of this.#urls.values()) url.then(URL.revokeObjectURL);
    });
  }

  /** Empty if the file cannot be had: the game plays on without it. @param {Api.catalog.MediaFile} [file] */
  async url(file) {
    if (!file) return "";
    const { digest } = file;
    const fetched = async () => {
      try {
        const { content, mediaType } = await this.session.read("GetMediaFile", { digest });
        return URL.createObjectURL(toBlob(content, mediaType));
      } catch {
        this.#urls.delete(digest);
        return "";
      }
    };
    const url = this.#urls.get(digest) ?? fetched();
    this.#urls.set(digest, url);
    return url;
  }

  /** The speaker's initial, and then their picture if the pack has one. @param {Api.turn.Page} page */
  portrait({ speaker, speakerId, expression }) {
    const element = h("span", "portrait", monogram(speaker));
    this.ready.then(async () => {
      const likeness = this.index.get()?.people[speakerId];
      const src = await this.url(likeness?.expressions[expression] ?? likeness?.portrait);
      if (src) element.replaceChildren(h("img", { src, alt: `Portrait of ${speaker}` }));
    });
    return element;
  }
}
