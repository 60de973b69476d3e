/** @import {Replies} from "./replies.js" */
/** @import {Host, Shared} from "./types.js" */

/** @type {Host} */
let host;
/** @type {Shared | undefined} */
let shared;

/** @param {Host} chosen */
export function connect(chosen) {
  host = chosen;
}

/** Makes every request about the files of a link or a downloaded page; with none, about the user's own. @param {Shared} [files] */
export function askAbout(files) {
  shared = files;
}

/** Whether the game came in a link or a downloaded page. */
export const isShared = () => shared !== undefined;

/**
 * An answer that refuses the request is thrown.
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export async function ask(route, request, signal) {
  const reply = await host.send(route.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`), JSON.stringify({ ...request, shared }), signal);
  signal?.throwIfAborted();
  return /** @type {Replies[Route]} */ (reply);
}

/** Lets only the newest of some requests finish. */
export class Latest {
  #controller = new AbortController();

  /** Aborts the one before. */
  next() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** Whether a failure is only that of being overtaken by something newer. @param {unknown} error */
export const isOvertaken = (error) => error instanceof DOMException && error.name === "AbortError";

/** A refusal is an answer too. @param {Error} error */
export function reasonOf(error) {
  if (isOvertaken(error)) throw error;
  return error.message;
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** `crypto.randomUUID` is missing where a page is served without HTTPS. */
export const uniqueName = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
