import { svg } from "./dom.js";

/** @param {number} x @param {number} y @param {number} r */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  back: "M15 5l-7 7 7 7",
  bag: "M9 3h6l-1.5 4h-3zM10.5 7C6 9 4 13 4 17c0 3 3 4 8 4s8-1 8-4c0-4-2-8-6.5-10",
  book: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  branch: `${ring(6, 19, 2)}${ring(6, 5, 2)}${ring(18, 7, 2)}M6 7v10M18 9c0 5-12 3-12 8`,
  check: "M4 13l5 5L20 6",
  close: "M6 6l12 12M18 6L6 18",
  coins: `${ring(9, 9, 6)}M18 10a6 6 0 1 1-8 8M9 7v4`,
  crown: "M4 19h16M4 16L3 7l5.5 4L12 4l3.5 7L21 7l-1 9z",
  die: "M12 2l9 5v10l-9 5-9-5V7zM12 7l5 9H7zM12 2v5M3 7h18l-4 9 4 1M3 7l4 9-4 1M7 16l5 6 5-6",
  down: "M3 5h5v5h5v5h5v5h3",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  expand: "M4 9V4h5M20 15v5h-5M4 4l6 6M20 20l-6-6",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  forward: "M9 5l7 7-7 7",
  gift: "M4 12v8h16v-8M3 8h18v4H3zM12 8v12M12 8C6 8 6 3 9 3c2 0 3 5 3 5s1-5 3-5c3 0 3 5-3 5",
  grip: "M9 6v.1M9 12v.1M9 18v.1M15 6v.1M15 12v.1M15 18v.1",
  heart: "M12 20C-4 10 7-1 12 8c5-9 16 2 0 12z",
  hourglass: "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18",
  image: `M3 5h18v14H3zM3 17l6-6 5 5 2-2 5 4${ring(16, 9, 1)}`,
  link: "M10 14l4-4M11 6l1.5-1.5a5 5 0 0 1 7 7L18 13M13 18l-1.5 1.5a5 5 0 0 1-7-7L6 11",
  locate: `${ring(12, 12, 6)}M12 2v4M12 18v4M2 12h4M18 12h4M12 12v.1`,
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  minus: "M5 12h14",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  more: `${ring(5, 12, 1)}${ring(12, 12, 1)}${ring(19, 12, 1)}`,
  party: `${ring(9, 8, 3.5)}M2 20c0-8 14-8 14 0M16 4.5a3.5 3.5 0 0 1 0 7M18.5 15c2 .8 3.5 2.5 3.5 5`,
  pin: `M12 22c-10-10-7-19 0-19s10 9 0 19z${ring(12, 10, 2.2)}`,
  plus: "M5 12h14M12 5v14",
  quill: "M3 21L14 10M7 17C6 8 13 3 21 3c0 8-5 15-14 14z",
  redo: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .3 5",
  rewind: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  send: "M12 20V5M5 11l7-7 7 7",
  settings: `M3 7h9M18 7h3M3 17h3M12 17h9${ring(15, 7, 3)}${ring(9, 17, 3)}`,
  stop: "M7 7h10v10H7z",
  sun: `${ring(12, 12, 4)}M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M19 19l-1.5-1.5M5 19l1.5-1.5M19 5l-1.5 1.5`,
  sunrise: "M2 19h20M7 19a5 5 0 0 1 10 0M4 12l1.5 1.5M20 12l-1.5 1.5M12 10V4M9 7l3-3 3 3",
  sunset: "M2 19h20M7 19a5 5 0 0 1 10 0M4 12l1.5 1.5M20 12l-1.5 1.5M12 4v6M9 7l3 3 3-3",
  swords: "M4 4l13 13M14 19l5-5M17 17l3 3M20 4L7 17M10 19l-5-5M7 17l-3 3",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  unlock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.5-2",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  wand: "M4 20L15 9M18 2v5M15.5 4.5h5M9 3v3M7.5 4.5h3M20 12v3M18.5 13.5h3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
