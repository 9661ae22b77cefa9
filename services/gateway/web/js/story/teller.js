import { newRequestId, pause } from "../api/client.js";
import { ApiError } from "../api/errors.js";
import { stream } from "../api/stream.js";
import { Cell } from "../ui/cell.js";
import { announce } from "../ui/toast.js";

/** @typedef {GameRequest<"PlayTurn">} Request */

/** Has turns told. A request is kept until it is answered, so neither a lost connection nor a reload loses it. */
export class Teller {
  /** Whether the latest reply rolled a check whose result is still to be told. */
  awaitsResult = new Cell(false);

  /** @param {import("../play/session.js").Session} session @param {boolean} isModel */
  constructor(session, isModel) {
    this.session = session;
    this.isModel = isModel;
    this.pending = session.remembered("pending", /** @type {Request} */ ({}));
    session.turns.onChange(() => this.awaitsResult.set(false));
  }

  /** @param {Request} request one with a `requestId` is taken up again */
  async play(request) {
    const { session } = this;
    if (session.draft.get()) throw new Error("a turn is being told. Wait for it, or stop it");
    const whole = { requestId: newRequestId(), ...request, gameId: session.id, language: session.language };
    const messages = request.message ? [{ speaker: request.speaker ?? "", text: request.message }] : [];
    this.pending.set(whole);
    session.draft.set({ messages, opening: [], prose: "" });
    try {
      while (!(await this.#hear(whole)) && !session.signal.aborted) await pause(1500);
    } finally {
      if (!session.signal.aborted) this.pending.set({});
      session.draft.set(null);
    }
  }

  /** False if the connection broke first. @param {Request} request */
  async #hear(request) {
    const { session } = this;
    try {
      for await (const { opened, prose, played } of stream("PlayTurn", request, session.signal)) {
        const draft = session.draft.get();
        if (opened)
          session.draft.set({ messages: opened.messages, opening: opened.opening?.segments ?? [], prose: "" });
        if (prose && draft) session.draft.set({ ...draft, prose: (prose.restart ? "" : draft.prose) + prose.text });
        if (played) this.#accept(played);
      }
      return true;
    } catch (error) {
      // A server that is out of reach comes back with the turn. A model that is down has dropped it.
      if (error instanceof ApiError && error.code === "unavailable" && !error.reason.startsWith("model-")) return false;
      throw error;
    }
  }

  /** @param {Api.game.TurnPlayed} played */
  #accept({ turn, game, awaitsResult, cutShort }) {
    const { session } = this;
    if (turn && Number(game?.revision) >= Number(session.game.get().revision)) session.splice(turn.number - 1, [turn]);
    session.adopt(game);
    this.awaitsResult.set(awaitsResult);
    if (cutShort) announce("The narrator ran out of room. Send nothing to have it go on.");
  }
}
