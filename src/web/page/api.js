/** @import {Replies} from "./replies.js" */

/** The server's answer that a request cannot be carried out, or its silence. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export async function ask(route, request, signal) {
  const path = route.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
    signal,
  }).catch(() => {
    signal?.throwIfAborted();
    throw new Refusal(`The server is not answering. The browser keeps your work for this port, so run \`gambol serve --port ${location.port || 80}\` for the same folder, and play goes on.`, 0);
  });
  const reply = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(reply.error, response.status);
  return reply;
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

/** @param {number} milliseconds @returns {Promise<void>} */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
