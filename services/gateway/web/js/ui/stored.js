import { Cell } from "./cell.js";

/**
 * A cell that this browser remembers. Where storage is full or forbidden, it lasts as long as the page.
 * @template T @param {string} name @param {T} fallback @returns {Cell<T>}
 */
export function stored(name, fallback) {
  const key = `loremesh.${name}`;
  const cell = new Cell(fallback);
  try {
    const value = JSON.parse(localStorage.getItem(key) ?? "null");
    if (value !== null && typeof value === typeof fallback) cell.set(value);
  } catch {}
  cell.onChange((value) => {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  });
  return cell;
}

/** @param {string} gameId */
export function forgetGame(gameId) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`loremesh.${gameId}.`));
  for (const key of keys) localStorage.removeItem(key);
}
