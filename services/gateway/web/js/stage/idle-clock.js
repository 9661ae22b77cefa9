import { track } from "../ui/cell.js";

const SECONDS_A_MINUTE = 5;

/**
 * Lets the game's clock run while the players only look at the overworld.
 * @param {import("../play/session.js").Session} session @param {AbortSignal} until aborted when the overworld leaves the front
 */
export function runIdleClock(session, until) {
  let timer = 0;
  /** @type {import("../ui/cell.js").Watchable} */
  const visibility = {
    onChange: (watcher) => document.addEventListener("visibilitychange", watcher, { signal: until }),
  };
  const isIdle = () =>
    !document.hidden && !session.isTelling && !session.unread.get() && !session.drawer.get() && session.connected.get();

  async function report() {
    // A report that fails loses a minute of nothing, and the next one follows.
    if (!document.querySelector("dialog[open]"))
      await session.change("ReportIdle", { seconds: SECONDS_A_MINUTE }).catch(() => {});
    wait();
  }
  function wait() {
    clearTimeout(timer);
    if (isIdle() && !until.aborted) timer = setTimeout(report, SECONDS_A_MINUTE * 1000);
  }
  const cells = [visibility, session.draft, session.table, session.unread, session.drawer, session.connected];
  track(cells, isIdle, wait, until);
  until.addEventListener("abort", wait);
}
