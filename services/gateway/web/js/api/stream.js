import { GAME_SERVICE, post } from "./client.js";
import { ApiError, unreachable } from "./errors.js";

const HEADER_BYTES = 5;
const END_OF_STREAM = 2;
// The server sends a heartbeat every 15 seconds.
const LONGEST_SILENCE = 40_000;

/** @param {object} message */
function envelope(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(HEADER_BYTES + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, HEADER_BYTES);
  return bytes;
}

/** @param {Uint8Array} first @param {Uint8Array} second */
function joined(first, second) {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

/**
 * The messages of a Connect stream. One that is cut off or falls silent ends as `unavailable`.
 * @template {"PlayTurn" | "WatchGame"} Method
 * @param {Method} method @param {GameRequest<Method>} request @param {AbortSignal} signal
 * @returns {AsyncGenerator<GameResponse<Method>>}
 */
export async function* stream(method, request, signal) {
  const hangUp = new AbortController();
  let silence = setTimeout(() => hangUp.abort(), LONGEST_SILENCE);
  try {
    const either = AbortSignal.any([signal, hangUp.signal]);
    const response = await post(`${GAME_SERVICE}/${method}`, "application/connect+json", envelope(request), either);
    const reader = response.body?.getReader();
    let unread = new Uint8Array();
    for (;;) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk?.value) throw unreachable();
      clearTimeout(silence);
      silence = setTimeout(() => hangUp.abort(), LONGEST_SILENCE);
      unread = joined(unread, chunk.value);
      while (unread.length >= HEADER_BYTES) {
        const end = HEADER_BYTES + new DataView(unread.buffer, unread.byteOffset).getUint32(1);
        if (unread.length < end) break;
        const message = JSON.parse(new TextDecoder().decode(unread.subarray(HEADER_BYTES, end)));
        if (unread[0] & END_OF_STREAM) {
          if (message.error) throw new ApiError(message.error);
          return;
        }
        unread = unread.subarray(end);
        yield message;
      }
    }
  } finally {
    clearTimeout(silence);
    hangUp.abort();
  }
}
