import { h } from "../ui/dom.js";
import { ARROWS, clamp, onDrag } from "../ui/drag.js";

const LARGEST_CELL = 128;
/** How far past its edge a map may be dragged, as a part of the frame, to bring it out from under a panel. */
const OVERSHOOT = 0.4;

/** Pans and zooms a sheet of cells in a frame, by pointer, wheel, pinch and keyboard. */
export class Camera {
  sheet = h("div", "map-sheet");
  /** How far from the middle, as a part of the frame, the party may be shown to keep the map's edge out of sight. */
  leeway = 0.35;
  #columns = 1;
  #rows = 1;
  /** A cell's side in pixels; 0 until the frame has a size. */
  #cell = 0;
  /** The point of the sheet, in cells, that is in the middle of the frame. */
  #middle = { x: 0, y: 0 };
  /** The point to keep clear of the panels, until someone moves the camera by hand. @type {{x: number, y: number} | undefined} */
  #aim;

  /** @param {string} label @param {() => void} onScale @param {AbortSignal} until */
  constructor(label, onScale, until) {
    this.onScale = onScale;
    this.frame = h("div", { class: "map-frame", tabindex: 0, role: "application", "aria-label": label }, this.sheet);
    onDrag(this.frame, (dx, dy) => this.#pan(-dx, -dy));
    this.#listenForZoom();
    const observer = new ResizeObserver(() => this.#place());
    observer.observe(this.frame);
    until.addEventListener("abort", () => observer.disconnect());
  }

  #listenForZoom() {
    const { frame } = this;
    frame.addEventListener("wheel", (event) => this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 500)), {
      passive: true,
    });
    frame.addEventListener("keydown", ({ key, shiftKey, ctrlKey, metaKey }) => {
      const step = ARROWS[key];
      if (step && shiftKey) this.#pan(step[0] * 60, step[1] * 60);
      else if ("+=-".includes(key) && !ctrlKey && !metaKey) this.zoom(key === "-" ? 0.8 : 1.25);
    });
    let spread = 0;
    const pinch = (/** @type {TouchEvent} */ { type, touches }) => {
      const [one, other] = touches;
      const now = other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
      if (type === "touchmove" && spread && now) this.zoom(now / spread);
      spread = now;
    };
    frame.addEventListener("touchstart", pinch, { passive: true });
    frame.addEventListener("touchmove", pinch, { passive: true });
  }

  /** @param {number} columns @param {number} rows */
  resize(columns, rows) {
    if (columns !== this.#columns || rows !== this.#rows) this.#cell = 0;
    [this.#columns, this.#rows] = [columns, rows];
    this.#place();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#cell *= factor;
    this.#place();
  }

  /** @param {Api.turn.Cell} cell */
  centre({ x, y }) {
    this.#middle = { x: x + 0.5, y: y + 0.5 };
    this.#aim = this.#middle;
    this.#place();
  }

  /** Centres on a cell only if it is near the frame's edge or past it. @param {Api.turn.Cell} cell */
  reveal(cell) {
    const { clientWidth, clientHeight } = this.frame;
    const away = (/** @type {"x" | "y"} */ axis) => Math.abs(cell[axis] + 0.5 - this.#middle[axis]) * this.#cell;
    if (!this.#cell || away("x") > clientWidth * 0.25 || away("y") > clientHeight * 0.2) this.centre(cell);
  }

  /** @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const { left, top } = this.sheet.getBoundingClientRect();
    return { x: Math.floor((clientX - left) / this.#cell), y: Math.floor((clientY - top) / this.#cell) };
  }

  /** @param {number} dx @param {number} dy in pixels */
  #pan(dx, dy) {
    if (!this.#cell) return;
    this.#middle = { x: this.#middle.x + dx / this.#cell, y: this.#middle.y + dy / this.#cell };
    this.#aim = undefined;
    this.#place();
  }

  #place() {
    const { clientWidth, clientHeight } = this.frame;
    if (!clientWidth || !clientHeight) return;
    const fits = [clientWidth / this.#columns, clientHeight / this.#rows];
    const start = Math.max(...fits, clientWidth < 600 ? 24 : 32);
    this.#cell = clamp(this.#cell || start, Math.min(...fits) * 0.8, LARGEST_CELL);
    /** @param {"x" | "y"} axis @param {number} cells @param {number} pixels */
    const within = (axis, cells, pixels) => {
      const [span, aim] = [pixels / this.#cell, this.#aim?.[axis]];
      const half = Math.min(span * (aim === undefined ? 0.5 - OVERSHOOT : 0.5), cells / 2);
      const at = clamp(aim ?? this.#middle[axis], half, cells - half);
      return aim === undefined ? at : clamp(at, aim - span * this.leeway, aim + span * this.leeway);
    };
    this.#middle = { x: within("x", this.#columns, clientWidth), y: within("y", this.#rows, clientHeight) };
    const { style } = this.sheet;
    const rescaled = style.getPropertyValue("--cell") !== `${this.#cell}px`;
    style.setProperty("--cell", `${this.#cell}px`);
    style.width = `${this.#columns * this.#cell}px`;
    style.height = `${this.#rows * this.#cell}px`;
    style.translate = `${Math.round(clientWidth / 2 - this.#middle.x * this.#cell)}px ${Math.round(clientHeight / 2 - this.#middle.y * this.#cell)}px`;
    if (rescaled) this.onScale();
  }
}
