import { ApiError, hasCode, unreachable } from "./errors.js";
import { currentKey } from "./key.js";

export const GAME_SERVICE = "loremesh.game.v1.GameService";
const RETRY_DELAYS = [400, 1500, 4000];

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// randomUUID is missing on plain http, which is how a table on a home network is reached.
export const newRequestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {string} path @param {string} type @param {BodyInit} body @param {AbortSignal} [signal] */
export async function post(path, type, body, signal) {
  const headers = new Headers({ "content-type": type });
  if (currentKey()) headers.set("authorization", `Bearer ${currentKey()}`);
  const response = await fetch(path, { method: "POST", headers, body, signal }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  throw refusal?.code ? new ApiError(refusal) : unreachable();
}

/** @param {string} service */
function client(service) {
  /** @param {string} method @param {object} request */
  return async (method, request) => {
    const repeatable = "requestId" in request || /^(Get|List|Preview|Draw)/.test(method);
    for (let tries = 0; ; tries++) {
      try {
        const response = await post(`${service}/${method}`, "application/json", JSON.stringify(request));
        return await response.json().catch(() => Promise.reject(unreachable()));
      } catch (error) {
        // A change that timed out may have been made, so it must be asked again. A slow read is better left to the reader.
        const unsettled =
          hasCode(error, "unavailable") || ("requestId" in request && hasCode(error, "deadline_exceeded"));
        if (!repeatable || !unsettled || tries === RETRY_DELAYS.length) throw error;
        await pause(RETRY_DELAYS[tries]);
      }
    }
  };
}

/** @type {Client<Api.CatalogService>} */
export const catalog = client("loremesh.catalog.v1.CatalogService");
/** @type {Client<Api.KeyService>} */
export const keys = client("loremesh.catalog.v1.KeyService");
/** @type {Client<Api.PackageService>} */
export const packages = client("loremesh.catalog.v1.PackageService");
/** @type {Client<Api.GameService>} */
export const games = client(GAME_SERVICE);

/**
 * Every page of a list.
 * @template Page
 * @param {(paging: {pageSize: number, pageToken: string}) => Promise<Page & {nextPageToken: string}>} read
 * @returns {Promise<Page[]>}
 */
export async function allPages(read) {
  /** @type {(Page & {nextPageToken: string})[]} */
  const pages = [];
  do pages.push(await read({ pageSize: 200, pageToken: pages.at(-1)?.nextPageToken ?? "" }));
  while (pages.at(-1)?.nextPageToken);
  return pages;
}

/** @param {string} language */
export async function allDocuments(language) {
  const pages = await allPages((paging) => catalog("ListDocuments", { ...paging, language }));
  return pages.flatMap((page) => page.documents);
}
