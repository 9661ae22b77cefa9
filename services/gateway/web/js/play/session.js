import { games, newRequestId, pause } from "../api/client.js";
import { hasCode } from "../api/errors.js";
import { stream } from "../api/stream.js";
import { language } from "../preferences.js";
import { Cell } from "../ui/cell.js";
import { stored } from "../ui/stored.js";

/** A turn that is being told. @typedef {{messages: Api.game.PlayerMessage[], opening: Api.turn.Segment[], prose: string}} Draft */

/** Statuses after which the same call may well succeed. */
const PASSING = ["unavailable", "deadline_exceeded", "resource_exhausted"];

/** One game as this page knows it. Every part of the table watches these cells. */
export class Session {
  /** The latest turns, oldest first. @type {Cell<Api.game.Turn[]>} */
  turns = new Cell(/** @type {Api.game.Turn[]} */ ([]));
  table = new Cell(/** @type {Api.game.Table} */ ({ messages: [], turnInProgress: false }));
  draft = new Cell(/** @type {Draft | null} */ (null));
  /** The cutscene pages still to be read. */
  pages = new Cell(/** @type {Api.turn.Page[]} */ ([]));
  /** Whether the end of the latest reply has yet to be seen. */
  unread = new Cell(false);
  /** A move on the scene map, to go with the next message. */
  destination = new Cell(/** @type {{to: Api.world.Destination, label: string} | null} */ (null));
  /** The id of the open drawer, or empty. */
  drawer = new Cell("");
  /** How a fight ended, if one has since the latest turn. */
  outcome = new Cell("");
  connected = new Cell(true);
  /** Why the game can no longer be followed. */
  lost = new Cell(/** @type {unknown} */ (null));
  language = language.get();

  /**
   * @param {Api.game.Game} game @param {Api.catalog.GetCallerResponse} caller
   * @param {AbortSignal} signal aborted when the table is left
   */
  constructor(game, caller, signal) {
    this.id = game.id;
    this.game = new Cell(game);
    this.caller = caller;
    this.isGm = caller.role !== "ROLE_PLAYER";
    this.signal = signal;
    /** "map" or "scene". */
    this.view = this.remembered("view", "map");
  }

  /** @template T @param {string} name @param {T} fallback */
  remembered(name, fallback) {
    return stored(`${this.id}.${name}`, fallback);
  }

  /** Whether this reader may act for a member. @param {string} name */
  plays(name) {
    return !this.caller.member || this.caller.member === name;
  }

  get player() {
    return this.caller.member || this.game.get().party[0] || "";
  }

  get isTelling() {
    return !!this.draft.get() || this.table.get().turnInProgress;
  }

  /** @template {keyof Api.GameService} Method @param {Method} method @param {GameRequest<Method>} request */
  read(method, request) {
    return games(method, { ...request, gameId: this.id });
  }

  /**
   * Makes a change that applies once however often it is retried.
   * @template {keyof Api.GameService} Method @param {Method} method @param {GameRequest<Method>} request
   */
  async change(method, request) {
    const answer = await this.read(method, { ...request, requestId: newRequestId() });
    this.adopt(/** @type {{game?: Api.game.Game}} */ (answer).game);
    return answer;
  }

  /** Answers and the watch race, so only a later revision counts. @param {Api.game.Game} [game] */
  adopt(game) {
    if (game?.id === this.id && Number(game.revision) > Number(this.game.get().revision)) this.game.set(game);
  }

  /** @param {number} kept @param {Api.game.Turn[]} added */
  splice(kept, added) {
    const held = this.turns.get();
    const before = held.filter(({ number }) => number <= kept && number < (added[0]?.number ?? Infinity));
    if (!added.length && before.length === held.length) return;
    const leavesGap = added.length && before.at(-1)?.number !== added[0].number - 1;
    this.turns.set(leavesGap ? added : [...before, ...added]);
  }

  /** Follows the game until the table is left, resuming after each break. */
  async follow() {
    let afterRevision = "0";
    for (let failures = 0; !this.signal.aborted; failures++) {
      try {
        const request = { gameId: this.id, afterRevision, language: this.language };
        for await (const { change, table } of stream("WatchGame", request, this.signal)) {
          failures = 0;
          this.connected.set(true);
          if (table) this.table.set(table);
          if (!change?.game) continue;
          afterRevision = change.game.revision;
          this.splice(change.keptTurns, change.turns);
          this.adopt(change.game);
        }
      } catch (error) {
        // One refusal proves nothing: the first invitation ends the host's keyless stream, and gives them a key.
        const isRefusal = !hasCode(error, ...PASSING, "internal", "canceled");
        if (isRefusal && failures > 0) return this.lost.set(error);
      }
      this.connected.set(false);
      await pause(Math.min(8000, 500 * 2 ** failures));
    }
  }
}
