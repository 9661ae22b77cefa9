/** What to do about each status of the Connect protocol. @type {Record<string, string>} */
const ADVICE = {
  invalid_argument: "Change what it names, and try again.",
  failed_precondition: "Nothing has changed. Choose something else.",
  aborted: "The game moved on meanwhile. Look at how it stands, and try again.",
  not_found: "It may have been removed. Go back to your games, or reload the page.",
  permission_denied: "Ask the Game Master to do it.",
  unauthenticated: "Reload the page and enter a key, or ask for a new invitation.",
  resource_exhausted: "If it is too large, make it smaller. Otherwise wait a moment, and try again.",
  deadline_exceeded: "The server may be busy. Try again.",
  unavailable: "Check your connection and that the server is running, and try again.",
};

/** A call that was refused, or that reached no server. */
export class ApiError extends Error {
  /** @param {{code?: string, message?: string, details?: {debug?: {reason?: string}}[]}} body */
  constructor({ code = "unknown", message = "the server gave no reason", details = [] }) {
    const reason = details.find((detail) => detail.debug?.reason)?.debug?.reason ?? "";
    // What the rules refuse starts with a code of their own, which says no more than the words after it.
    super(message.replace(` (${reason})`, "").replace(/^[a-z]+(-[a-z]+)+: /, ""));
    this.code = code;
    this.reason = reason;
  }
}

export const unreachable = () => new ApiError({ code: "unavailable", message: "the server cannot be reached" });

/** @param {unknown} error @param {...string} codes */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);

/** @param {ApiError} error */
function adviceOn({ code, reason }) {
  if (reason.startsWith("model-"))
    return "Try again, have the host check the model, or tell the turn from the GM's seat.";
  return ADVICE[code] ?? "Try again. The server's log may say more.";
}

/** What went wrong, and then what to do. @param {unknown} error @returns {[string, string]} */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  const advice = error instanceof ApiError && adviceOn(error);
  return [`${message.charAt(0).toUpperCase()}${message.slice(1).replace(/\.?$/, ".")}`, advice || ""];
}
