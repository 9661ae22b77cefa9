import { toBlob } from "../api/bytes.js";
import { tool } from "../ui/controls.js";
import { fill, h, named, svg } from "../ui/dom.js";
import { failure, waiting } from "../ui/loading.js";
import { Camera } from "./camera.js";
import { grade } from "./grading.js";
import { readTiles } from "./tile-pack.js";

/** @typedef {import("../play/session.js").Session} Session */
/** Words on a map. They come most important first: one with no room is left out. @typedef {{text: string, at: {x: number, y: number}, kind: string}} Label */

/** The ground of each kind of map as last drawn, so that a look at the scene and back costs nothing. @type {Map<string, {key: string, drawing: Api.world.Drawing, picture: ImageBitmap}>} */
const drawings = new Map();
/** @type {WeakMap<Session, import("./tile-pack.js").Tiles>} */
const packs = new WeakMap();

/** @param {{x: number, y: number}} cell */
const position = ({ x, y }) => ({ "--x": x, "--y": y });

/** What the overworld, a town and a dungeon share: the drawn ground, and the labels, figures and route on it. */
export class MapView {
  /** Says what is picked, and holds what can be done. */
  card = h("div", { class: "map-card", "aria-live": "polite" });
  #ground = h("canvas", { class: "map-ground", "aria-hidden": true });
  #route = svg("svg", { class: "map-route", "aria-hidden": true });
  #folk = h("div", { "aria-hidden": true });
  #party = h("div", { class: "figure-on-map party", "aria-hidden": true });
  #labels = h("div", { "aria-hidden": true });
  #status = h("div", "map-status", waiting("Drawing the map…"));
  #painted = "";
  #refreshes = 0;
  /** @type {import("./tile-pack.js").Tiles} */
  #tiles = () => undefined;
  #at = { x: -1, y: -1 };

  /** @param {Session} session @param {string} label @param {AbortSignal} until */
  constructor(session, label, until) {
    this.session = session;
    this.until = until;
    this.camera = new Camera(label, () => this.#thinLabels(), until);
    this.camera.sheet.append(this.#ground, this.#route, this.#folk, this.#party, this.#labels);
    const zoom = h(
      "div",
      "map-zoom",
      tool("plus", "Zoom in", () => this.camera.zoom(1.25)),
      tool("minus", "Zoom out", () => this.camera.zoom(0.8)),
      tool("locate", "Find the party", () => this.camera.centre(this.#at)),
    );
    this.element = h("div", "map-view", this.camera.frame, this.card, zoom, this.#status);
  }

  /**
   * Runs `load` now and after each change to the game, one run at a time. The clock's ticking alone changes no map.
   * @param {() => Promise<void>} load
   */
  follow(load) {
    let [running, done] = [false, ""];
    const wanted = () => {
      const { world, clock, turnCount, setup } = this.session.game.get();
      return JSON.stringify([
        world,
        clock?.day,
        clock?.hour,
        turnCount,
        setup,
        this.session.turns.get().at(-1)?.id,
        this.#refreshes,
      ]);
    };
    const run = async () => {
      if (running || this.until.aborted || done === wanted()) return;
      [running, done] = [true, wanted()];
      try {
        await load();
        fill(this.#status);
      } catch (error) {
        if (done === wanted())
          fill(
            this.#status,
            failure(error, () => this.refresh()),
          );
      }
      running = false;
      await run();
    };
    this.refresh = () => {
      this.#refreshes++;
      return run();
    };
    this.session.game.watch(run, this.until);
  }

  /** Reads the map again, as after a walk that the game's summary does not show. */
  refresh = async () => {};

  /**
   * @param {Api.game.DrawMapRequest["kind"]} kind @param {{width: number, height: number}} size
   * @param {unknown} drawnFrom all that the picture depends on @param {import("./grading.js").Look} look
   */
  async paint(kind, { width, height }, drawnFrom, look) {
    const key = JSON.stringify([this.session.id, drawnFrom]);
    let held = drawings.get(kind);
    if (held?.key !== key) {
      const { drawing } = await this.session.read("DrawMap", { kind });
      if (!drawing) throw new Error("the server drew no map");
      held = { key, drawing, picture: await createImageBitmap(toBlob(drawing.png)) };
      drawings.set(kind, held);
    }
    if (this.#painted !== key + JSON.stringify(look)) {
      grade(this.#ground, held.picture, width, held.drawing.lamplight, look);
      this.#route.setAttribute("viewBox", `-0.5 -0.5 ${width} ${height}`);
      this.element.dataset.light = look.light;
      this.camera.resize(width, height);
      // A setting with no pack has plain counters.
      this.#tiles = await (packs.get(this.session) ??
        (held.drawing.family ? readTiles(held.drawing.family) : () => undefined));
      packs.set(this.session, this.#tiles);
      fill(this.#party, this.#tiles("party"));
      this.#painted = key + JSON.stringify(look);
    }
    return held.drawing;
  }

  /** @param {Api.turn.Cell} [cell] */
  showParty(cell) {
    if (!cell || (cell.x === this.#at.x && cell.y === this.#at.y)) return;
    if (this.#at.x < 0) this.camera.centre(cell);
    else this.camera.reveal(cell);
    this.#at = cell;
    for (const [name, value] of Object.entries(position(cell))) this.#party.style.setProperty(name, String(value));
  }

  /** @param {{x: number, y: number}[]} cells */
  showFolk(cells) {
    fill(
      this.#folk,
      cells.map((cell, index) => h("div", { class: "figure-on-map", ...position(cell) }, this.#tiles("folk", index))),
    );
  }

  /** @param {Label[]} labels */
  showLabels(labels) {
    fill(
      this.#labels,
      labels.map(({ text, at, kind }) => h("span", { class: `map-label ${kind}`, ...position(at) }, named(text))),
    );
    this.#thinLabels();
  }

  /** @param {Api.turn.Cell[]} cells @param {{x: number, y: number}} [goal] */
  showRoute(cells, goal) {
    const points = cells.map(({ x, y }) => `${x},${y + 0.2}`).join(" ");
    const lines = cells.length > 1 ? ["under", "over"].map((kind) => svg("polyline", { class: kind, points })) : [];
    this.#route.replaceChildren(...lines, ...(goal ? [svg("circle", { cx: goal.x, cy: goal.y, r: 0.75 })] : []));
  }

  #thinLabels() {
    const measured = [...this.#labels.children].map((label) => ({ label, box: label.getBoundingClientRect() }));
    /** @type {DOMRect[]} */
    const taken = [];
    for (const { label, box } of measured) {
      const crowded = taken.some(
        (it) => it.left < box.right && box.left < it.right && it.top < box.bottom && box.top < it.bottom,
      );
      label.classList.toggle("crowded", crowded);
      if (!crowded) taken.push(box);
    }
  }
}
