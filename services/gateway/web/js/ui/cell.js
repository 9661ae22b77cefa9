/** A value that can be watched. @template T */
export class Cell {
  #value;
  /** @type {Set<(value: T) => void>} */
  #watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get() {
    return this.#value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of [...this.#watchers]) if (this.#watchers.has(watcher)) watcher(this.#value);
  }

  /** @param {(value: T) => void} watcher @param {AbortSignal} [until] */
  onChange(watcher, until) {
    if (until?.aborted) return;
    this.#watchers.add(watcher);
    until?.addEventListener("abort", () => this.#watchers.delete(watcher));
  }

  /** Calls `watcher` now, and after each change. @param {(value: T) => void} watcher @param {AbortSignal} [until] */
  watch(watcher, until) {
    this.onChange(watcher, until);
    watcher(this.#value);
  }
}

/** @typedef {{onChange(watcher: () => void, until?: AbortSignal): void}} Watchable */

/**
 * Runs `effect` now, and again whenever a change to any of `cells` makes `pick` give other JSON.
 * @template T
 * @param {Watchable[]} cells @param {() => T} pick @param {(picked: T) => void} effect @param {AbortSignal} [until]
 */
export function track(cells, pick, effect, until) {
  /** @type {string | null} */
  let last = null;
  const look = () => {
    const picked = pick();
    const json = JSON.stringify(picked);
    if (json === last) return;
    last = json;
    effect(picked);
  };
  for (const cell of cells) cell.onChange(look, until);
  look();
}

/** Gives a new signal each time that it is called, and aborts the one before. @param {AbortSignal} [until] */
export function succession(until) {
  let current = new AbortController();
  until?.addEventListener("abort", () => current.abort());
  return () => {
    current.abort();
    current = new AbortController();
    if (until?.aborted) current.abort();
    return current.signal;
  };
}
