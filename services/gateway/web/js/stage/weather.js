import { weatherEffects } from "../preferences.js";
import { track } from "../ui/cell.js";
import { h, reducedMotion } from "../ui/dom.js";

/** Speeds are in pixels a second; `streak` is how long a particle is drawn, in seconds. @typedef {{count: number, fall: number, drift: number, size: number, streak: number, colour: string, alpha: number}} Kind */

const RAIN = { count: 70, fall: 620, drift: 40, size: 1.2, streak: 0.03, colour: "#d5e6f7", alpha: 0.55 };
const SNOW = { count: 70, fall: 50, drift: 10, size: 3.5, streak: 0.001, colour: "#ffffff", alpha: 0.85 };
const FOG = { count: 9, fall: 0, drift: 9, size: 130, streak: 0, colour: "#e6ebf0", alpha: 0.3 };

/** @type {Record<string, Kind | undefined>} */
const KINDS = {
  rain: RAIN,
  heavy_rain: { ...RAIN, count: 170, fall: 780 },
  storm: { ...RAIN, count: 220, fall: 900, drift: 160 },
  hail: { ...SNOW, fall: 560, size: 2.5, streak: 0.006 },
  snow: SNOW,
  blizzard: { ...SNOW, count: 220, fall: 170, drift: 240, streak: 0.01 },
  fog: FOG,
  wind: { ...RAIN, count: 14, fall: 10, drift: 260, streak: 0.14, alpha: 0.3 },
  sandstorm: { ...RAIN, count: 220, fall: 25, drift: 380, size: 1.8, colour: "#e6c388" },
  heat_wave: { ...FOG, fall: -14, drift: 0, colour: "#ffc878", alpha: 0.16 },
};
const FIREFLIES = { count: 14, fall: -7, drift: 4, size: 3, streak: 0.001, colour: "#f3f08a", alpha: 0.9 };
/** @type {Record<string, number>} */
const GUSTS = { calm: 0.4, breezy: 1, windy: 1.6, gale: 2.4 };
const FRAME = 40;

/** @param {Api.world.WorldView} [world] */
function effectOf(world) {
  if (!world?.weather || world.map || !weatherEffects.get() || reducedMotion.matches) return null;
  const dark = world.light === "dark";
  const mild = dark && world.weather.type === "clear" && world.weather.temperature >= 12;
  const kind = mild ? FIREFLIES : KINDS[world.weather.type];
  if (!kind) return null;
  const [drift, alpha] = [kind.drift * (GUSTS[world.weather.wind] ?? 1), kind.alpha * (dark && !mild ? 0.55 : 1)];
  return { ...kind, drift, alpha, name: mild ? "fireflies" : world.weather.type };
}

/** @param {CanvasRenderingContext2D} pen @param {Kind} kind @param {number[][]} seeds @param {number} seconds */
function paint(pen, { fall, drift, size, streak, colour, alpha }, seeds, seconds) {
  const [width, height] = [pen.canvas.width + 2 * size, pen.canvas.height + 2 * size];
  const wrap = (/** @type {number} */ at, /** @type {number} */ span) => (((at % span) + span) % span) - size;
  Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth: size, lineCap: "round" });
  pen.beginPath();
  for (const [across, down, pace] of seeds) {
    const x = wrap(across * width + drift * pace * seconds + 12 * Math.sin(seconds * pace + down * 40), width);
    const y = wrap(down * height + fall * pace * seconds, height);
    if (streak) {
      pen.moveTo(x, y);
      pen.lineTo(x + drift * pace * streak, y + fall * pace * streak);
      continue;
    }
    const bank = pen.createRadialGradient(x, y, 0, x, y, size);
    bank.addColorStop(0, colour);
    bank.addColorStop(1, `${colour}00`);
    pen.fillStyle = bank;
    pen.fillRect(x - size, y - size, 2 * size, 2 * size);
  }
  pen.stroke();
}

/** Particles over the stage. In still weather nothing runs. @param {import("../play/session.js").Session} session */
export function weather(session) {
  const canvas = h("canvas", { class: "weather", "aria-hidden": true });
  const pen = canvas.getContext("2d");
  const { signal } = session;
  let timer = 0;
  /** @type {import("../ui/cell.js").Watchable} */
  const motion = { onChange: (watcher) => reducedMotion.addEventListener("change", watcher, { signal }) };
  track(
    [session.game, weatherEffects, motion],
    () => effectOf(session.game.get().world),
    (effect) => {
      clearInterval(timer);
      canvas.hidden = !effect;
      canvas.dataset.effect = effect?.name ?? "";
      if (!effect || !pen) return;
      const seeds = Array.from({ length: effect.count }, () => [
        Math.random(),
        Math.random(),
        0.6 + Math.random() * 0.7,
      ]);
      timer = setInterval(() => {
        if (document.hidden || session.drawer.get()) return;
        // Setting the size also clears the canvas.
        Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
        paint(pen, effect, seeds, performance.now() / 1000);
      }, FRAME);
    },
    signal,
  );
  signal.addEventListener("abort", () => clearInterval(timer));
  return canvas;
}
