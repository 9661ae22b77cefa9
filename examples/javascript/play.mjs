// One streamed turn, told by the server's narrator, with nothing but fetch. It runs in Node 20 and,
// but for the last lines, in a browser.
//
//   node play.mjs http://127.0.0.1:7420

const LAST_ENVELOPE = 2;
const HEAD_BYTES = 5;

/** @typedef {{url: string, key?: string}} Server */

/** @param {Server} server @param {string} method @param {string} type @param {BodyInit} body */
async function post({ url, key }, method, type, body) {
  const headers = { "content-type": type, ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(`${url}/loremesh.game.v1.GameService/${method}`, { method: "POST", headers, body });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** @param {Server} server @param {string} method @param {object} request */
async function call(server, method, request) {
  return (await post(server, method, "application/json", JSON.stringify(request))).json();
}

/**
 * Each message of a stream is an envelope: a byte of flags, a length of four bytes, and JSON.
 * @param {Server} server @param {string} method @param {object} request
 */
async function* stream(server, method, request) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const head = new DataView(new ArrayBuffer(HEAD_BYTES));
  head.setUint32(1, json.length);
  const response = await post(server, method, "application/connect+json", new Blob([head, json]));

  let unread = new Uint8Array();
  for await (const chunk of response.body ?? []) {
    unread = Uint8Array.from([...unread, ...chunk]);
    while (unread.length >= HEAD_BYTES) {
      const end = HEAD_BYTES + new DataView(unread.buffer).getUint32(1);
      if (unread.length < end) break;
      const message = JSON.parse(new TextDecoder().decode(unread.subarray(HEAD_BYTES, end)));
      if (message.error) throw new Error(message.error.message);
      if (unread[0] === LAST_ENVELOPE) return;
      yield message;
      unread = unread.slice(end);
    }
  }
  throw new Error("the stream was cut off; send the same request again");
}

const server = { url: process.argv[2] ?? "http://127.0.0.1:7420", key: process.env.LOREMESH_KEY };

/** @type {Api.game.CreateGameResponse} */
const { game } = await call(server, "CreateGame", { rulesetId: "sample/lantern-road", worldId: "sample-world" });
const turn = { gameId: game?.id, message: "I look around.", requestId: crypto.randomUUID() };

/** @type {AsyncIterable<Api.game.PlayTurnResponse>} */
const events = stream(server, "PlayTurn", turn);
for await (const { opened, prose, played } of events) {
  if (opened) console.log(`${opened.opening?.narration}\n`);
  if (prose) process.stdout.write(prose.text);
  if (played) console.log(`\n\nTurn ${played.turn?.number} is stored.`);
}
