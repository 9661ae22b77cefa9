import { Cell } from "../ui/cell.js";
import { choices } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loaded } from "../ui/loading.js";

/** @typedef {import("../play/session.js").Session} Session */

/** Whose sheet or bag was last open, so that it stays open from drawer to drawer. @type {WeakMap<Session, Cell<string>>} */
const looking = new WeakMap();

/**
 * A drawer about one member at a time, read again whenever the game changes.
 * @template T
 * @param {Session} session @param {AbortSignal} until @param {(name: string) => boolean} offered
 * @param {(who: string) => Promise<T>} read @param {(answer: T, who: string) => Child} show
 */
export function perMember(session, until, offered, read, show) {
  const who = looking.get(session) ?? new Cell(session.player);
  looking.set(session, who);
  const names = () => session.game.get().party.filter(offered);
  const current = () => (names().includes(who.get()) ? who.get() : session.player);
  const body = loaded(
    async () => ({ name: current(), answer: await read(current()) }),
    ({ answer, name }) => show(answer, name),
  );
  const tabs = h("div");
  const showTabs = () =>
    fill(
      tabs,
      names().length > 1 &&
        choices(
          "Member",
          names().map((name) => [name, name]),
          current(),
          (name) => who.set(name),
        ),
    );
  session.game.watch(showTabs, until);
  session.game.onChange(body.reload, until);
  who.onChange(body.reload, until);
  return [tabs, body.element];
}

/** @param {Api.game.GetPartyResponse} party @param {string} who */
export const memberOf = (party, who) => party.members.find(({ name }) => name === who) ?? party.members[0];
