import { clamp } from "../ui/drag.js";

/** How a map's picture is to be lit. `seasons` has a letter for each cell, or one for all. @typedef {{light: string, seasons: string}} Look */

/** What each light leaves of red, green and blue. @type {Record<string, number[] | undefined>} */
const LIGHTS = { dusk: [0.84, 0.74, 0.7], dark: [0.34, 0.4, 0.62] };

/** What each season makes of a green, by its brightness. @type {Record<string, ((red: number, green: number, blue: number) => number[]) | undefined>} */
const SEASONS = {
  s: (red, green, blue) => [red * 1.08, green * 0.98, blue * 0.8],
  a: (red, green, blue) => (red < 80 ? [green * 1.42, green * 0.8, blue * 0.6] : [green * 1.04, green * 0.92, blue]),
  w: (red, green) => (red < 80 ? [green * 0.95, green * 1.12, green * 1.15] : [green + 48, green + 56, green + 68]),
};

/**
 * Paints a drawing in its season and light. After dark, what is the colour of lamplight stays bright and glows.
 * @param {HTMLCanvasElement} canvas @param {ImageBitmap} picture @param {number} columns
 * @param {string} lamplight as "#rrggbb" @param {Look} look
 */
export function grade(canvas, picture, columns, lamplight, { light, seasons }) {
  const { width, height } = Object.assign(canvas, { width: picture.width, height: picture.height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.drawImage(picture, 0, 0);
  const dimming = LIGHTS[light];
  if (!dimming && !/[saw]/.test(seasons)) return;

  const image = pen.getImageData(0, 0, width, height);
  const { data } = image;
  const [cell, lamp] = [width / columns, Number.parseInt(lamplight.slice(1), 16)];
  const lit = new Map();
  const rows = Math.round(height / cell);
  /** Where two seasons meet, the border wanders off the grid. @param {number} x @param {number} y in cells */
  const seasonAt = (x, y) => {
    const wander = (/** @type {number} */ along) => 0.45 * Math.sin(along * 1.9) + 0.2 * Math.sin(along * 5.3);
    const [column, row] = [clamp(x + wander(y), 0, columns - 1), clamp(y + wander(x), 0, rows - 1)];
    return seasons[(Math.floor(row) * columns + Math.floor(column)) % seasons.length];
  };
  for (let at = 0; at < data.length; at += 4) {
    const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
    const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
    if (dimming && ((red << 16) | (green << 8) | blue) === lamp) {
      lit.set(Math.floor(y / cell) * columns + Math.floor(x / cell), [x, y]);
      continue;
    }
    const turned = green > red * 1.05 && green > blue * 1.2 && SEASONS[seasonAt(x / cell, y / cell)];
    if (turned) data.set(turned(red, green, blue), at);
    for (let channel = 0; dimming && channel < 3; channel++) data[at + channel] *= dimming[channel];
  }
  pen.putImageData(image, 0, 0);

  pen.globalCompositeOperation = "lighter";
  for (const [x, y] of lit.values()) {
    const glow = pen.createRadialGradient(x, y, 0, x, y, cell);
    glow.addColorStop(0, `${lamplight}${light === "dark" ? "48" : "20"}`);
    glow.addColorStop(1, `${lamplight}00`);
    pen.fillStyle = glow;
    pen.fillRect(x - cell, y - cell, 2 * cell, 2 * cell);
  }
}
