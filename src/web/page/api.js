/** @import {Replies} from "./replies.js" */

const FIRST_WAIT = 150;
const LONGEST_WAIT = 1500;
/** A request with no answer after this long is taken to be lost. Each try waits twice as long. */
const PATIENCE = 30_000;
const BUSY = 503;

/** The requests that have been tried again, and are still unanswered. @type {Set<object>} */
const unanswered = new Set();
/** @type {(isSilent: boolean) => void} */
let tellSilence = () => {};

/** Tells when the server stops answering, and when it answers again. @param {(isSilent: boolean) => void} listener */
export function onSilence(listener) {
  tellSilence = listener;
}

/**
 * Asks until there is an answer. An answer that refuses the request is thrown.
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export async function ask(route, request, signal) {
  const [path, body] = [`api/${route.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`, JSON.stringify(request)];
  const ticket = {};
  try {
    for (let tries = 0; ; tries++) {
      const patience = AbortSignal.timeout(PATIENCE * 2 ** Math.min(tries, 4));
      const answer = await send(path, body, signal ? AbortSignal.any([signal, patience]) : patience);
      signal?.throwIfAborted();
      if (answer && answer.status !== BUSY) {
        if (!answer.ok) throw new Error(answer.reply.error);
        return answer.reply;
      }
      // One lost request is no news.
      if (!answer && tries > 0 && unanswered.size < unanswered.add(ticket).size) tellSilence(true);
      await pause(Math.min(FIRST_WAIT * 2 ** tries, LONGEST_WAIT));
    }
  } finally {
    if (unanswered.delete(ticket) && unanswered.size === 0) tellSilence(false);
  }
}

/** Null if no whole answer comes. @param {string} path @param {string} body @param {AbortSignal} signal */
async function send(path, body, signal) {
  try {
    const response = await fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body, signal });
    return { ok: response.ok, status: response.status, reply: await response.json() };
  } catch (error) {
    if (error instanceof SyntaxError) throw new Error("The answer was not Gambol's. Another program may have this port.");
    return null;
  }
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
