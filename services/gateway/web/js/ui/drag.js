/** A pointer that has moved less than this has pressed, not dragged. */
const SLACK = 5;

/**
 * Follows drags that start on `handle`. The click that ends a drag is swallowed.
 * @param {HTMLElement} handle @param {(dx: number, dy: number) => void} onMove
 * @param {() => boolean} [allowed]
 */
export function onDrag(handle, onMove, allowed = () => true) {
  /** @type {PointerEvent | undefined} */
  let last;
  let dragged = false;
  handle.addEventListener("pointerdown", (event) => {
    last = event.isPrimary && event.button === 0 && allowed() ? event : undefined;
    dragged = false;
  });
  handle.addEventListener("pointermove", (event) => {
    if (last?.pointerId !== event.pointerId || !event.buttons) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (!dragged && Math.hypot(dx, dy) < SLACK) return;
    dragged = true;
    last = event;
    handle.setPointerCapture(event.pointerId);
    onMove(dx, dy);
  });
  handle.addEventListener("pointerup", () => {
    last = undefined;
  });
  const swallow = (/** @type {MouseEvent} */ event) => {
    if (dragged && event.detail) event.stopImmediatePropagation();
    dragged = false;
  };
  handle.addEventListener("click", swallow, { capture: true });
}

/** The step that each arrow key makes. @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
