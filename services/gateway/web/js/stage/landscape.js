import { h, svg } from "../ui/dom.js";
import { hueOf } from "../ui/format.js";

const [WIDTH, HEIGHT] = [1200, 600];

/** Numbers from 0 to 1 that depend only on the seed. @param {number} seed */
function dice(seed) {
  let state = seed * 7919 + 13;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** A line of hills, as its height at each point. @param {() => number} roll @param {number} level @param {number} swing */
function ridge(roll, level, swing) {
  const waves = [170, 75, 31].map((length) => ({ length, phase: roll() * 7 }));
  return (/** @type {number} */ x) =>
    waves.reduce((y, { length, phase }) => y + (Math.sin(x / length + phase) * swing * length) / 170, level);
}

/** @param {(x: number) => number} height @param {number} step */
function outline(height, step) {
  const points = Array.from({ length: WIDTH / step + 1 }, (_, n) => `${n * step} ${height(n * step).toFixed(1)}`);
  return `M0 ${HEIGHT}L${points.join("L")}V${HEIGHT}z`;
}

/** @param {() => number} roll @param {(x: number) => number} height @param {number} count @param {number} size */
function pines(roll, height, count, size) {
  const pine = () => {
    const [x, s] = [roll() * WIDTH, size * (0.6 + roll() * 0.7)];
    const tier = (/** @type {number} */ n) =>
      `M${x - s * (1 - n / 4)} ${height(x) + 6 - n * s}h${2 * s * (1 - n / 4)}l${-s * (1 - n / 4)} ${-1.9 * s}z`;
    return [0, 1, 2].map(tier).join("");
  };
  return Array.from({ length: count }, pine).join("");
}

/**
 * A backdrop for a scene that has no picture: the same hills for the same name, under the sky of the hour.
 * @param {string} name @param {string} timeOfDay @param {string} [sky] "clear", "grey", or "none" below ground
 * @param {string} [season]
 */
export function landscape(name, timeOfDay, sky = "clear", season = "spring") {
  const roll = dice(hueOf(name));
  const [far, middle, near, front] = [
    ridge(roll, 330, 55),
    ridge(roll, 410, 36),
    ridge(roll, 480, 26),
    ridge(roll, 560, 18),
  ];
  const stars = Array.from({ length: 70 }, () => `M${Math.round(roll() * WIDTH)} ${Math.round(roll() * 300)}v.1`);
  const lamps = [640, 700, 790, 905, 1040].map((x) => `M${x} ${near(x) + 14 + roll() * 22}v.1`).join("");
  return h(
    "div",
    { class: "landscape", "data-time": timeOfDay, "data-sky": sky, "data-season": season, "aria-hidden": true },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "xMidYMax slice" },
      svg("path", { class: "stars", d: stars.join("") }),
      svg(
        "g",
        "orb",
        [120, 76, 44].map((r) => svg("circle", { cx: 800, r, opacity: r > 44 ? 0.12 : 1 })),
      ),
      svg("path", { class: "hill roof", "--near": "100%", d: outline(ridge(roll, 520, 60), 24) }),
      svg("path", { class: "hill", "--near": "22%", d: outline(far, 40) }),
      svg("path", { class: "hill", "--near": "45%", d: outline(middle, 10) }),
      svg("path", { class: "hill", "--near": "72%", d: outline(near, 10) }),
      svg("path", { class: "hill pines", "--near": "72%", d: pines(roll, near, 30, 9) }),
      svg("path", { class: "lamps halo", d: lamps }),
      svg("path", { class: "lamps", d: lamps }),
      svg("path", { class: "hill", "--near": "100%", d: outline(front, 10) }),
      svg("path", { class: "hill pines", "--near": "100%", d: pines(roll, front, 12, 22) }),
    ),
  );
}
