import { button, tool } from "../ui/controls.js";
import { fill, h, named, phone } from "../ui/dom.js";
import { ARROWS, clamp, onDrag } from "../ui/drag.js";
import { icon } from "../ui/icons.js";
import { dayControl } from "./day-control.js";

/** The pixels kept free at the stage's edge, as `--gap` in the style sheet. */
const GAP = 10;

/** @typedef {import("../ui/cell.js").Cell<{x: number, y: number}>} Place */

/**
 * Lets `element` be dragged by `handle`, or moved with the arrow keys. Its place is kept as parts
 * of the free room round it, so that it stays in sight on any screen.
 * @param {HTMLElement} element @param {HTMLElement} handle @param {Place} place @param {() => boolean} allowed
 */
function movable(element, handle, place, allowed) {
  /** @param {number} dx @param {number} dy */
  const move = (dx, dy) => {
    const room = element.offsetParent ?? element;
    const [across, down] = [
      room.clientWidth - element.offsetWidth - 2 * GAP,
      room.clientHeight - element.offsetHeight - 2 * GAP,
    ];
    const { x, y } = place.get();
    place.set({ x: clamp(x + dx / Math.max(across, 1), 0, 1), y: clamp(y + dy / Math.max(down, 1), 0, 1) });
  };
  onDrag(handle, move, allowed);
  handle.addEventListener("keydown", (event) => {
    const step = ARROWS[event.key];
    if (step && allowed()) move(step[0] * 24, step[1] * 24);
  });
  place.watch(({ x, y }) => {
    element.style.setProperty("--x", String(x));
    element.style.setProperty("--y", String(y));
  });
}

/** The window that floats over the stage. On a phone it opens from a button. */
export class MapPanel {
  #title = h("h2");
  #body = h("div", "panel-body");

  /** @param {import("../play/session.js").Session} session */
  constructor(session) {
    const locked = session.remembered("locked", false);
    this.listOpen = session.remembered("places", true);
    const { face, editor } = dayControl(session);
    const lock = h("span");
    locked.watch((on) =>
      fill(
        lock,
        tool(on ? "lock" : "unlock", "Lock window", () => locked.set(!on), { "aria-pressed": on }),
      ),
    );
    const grip = h(
      "div",
      { class: "panel-grip", tabindex: 0, role: "group", "aria-label": "Move the map panel" },
      icon("grip"),
      this.#title,
    );
    const header = h(
      "header",
      {},
      grip,
      face,
      lock,
      tool("close", "Close", () => this.close(), { class: "tool on-phone" }),
    );
    this.window = h("section", { class: "map-panel floating", "aria-label": "Map panel" }, header, editor, this.#body);
    this.window.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
    const open = () => {
      this.window.classList.add("open");
      grip.focus();
    };
    this.opener = button([icon("map"), "Map"], open, "map-button floating on-phone");
    movable(this.window, grip, session.remembered("panel", { x: 0, y: 0 }), () => !locked.get() && !phone.matches);
    movable(this.opener, this.opener, session.remembered("button", { x: 0, y: 0 }), () => !locked.get());
    locked.watch((on) => this.window.classList.toggle("locked", on));
    this.elements = [this.opener, this.window];
  }

  close() {
    this.window.classList.remove("open");
    this.opener.focus();
  }

  /** @param {string} title @param {Child} body */
  show(title, body) {
    fill(this.#title, named(title));
    this.#title.title = title;
    fill(this.#body, body);
  }

  /** @param {string} title @param {string} name @param {HTMLElement[]} rows */
  showList(title, name, rows) {
    const list = h(
      "details",
      { open: this.listOpen.get() },
      h("summary", {}, name),
      h("ul", { class: "places", "aria-label": name }, rows),
    );
    list.addEventListener("toggle", () => this.listOpen.set(list.open));
    this.show(title, list);
  }
}
