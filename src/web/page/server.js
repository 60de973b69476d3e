// The way to `gambol serve`.

import { pause } from "./api.js";
import { make, part } from "./dom.js";

const FIRST_WAIT = 150;
const LONGEST_WAIT = 1500;
/** A request with no answer after this long is taken to be lost. Each try waits twice as long. */
const PATIENCE = 30_000;
const BUSY = 503;

/** The requests that have been tried again, and are still unanswered. @type {Set<object>} */
const unanswered = new Set();
const silence = make("div", { className: "lasting" }, make("span", {}, `The server is not answering, and the page keeps trying. The browser keeps your work for this port, so run \`gambol serve --port ${location.port || 80}\` for the same folder, and play goes on.`));

/** Asks until there is an answer. @param {string} route @param {string} body @param {AbortSignal} [signal] */
export async function send(route, body, signal) {
  const ticket = {};
  try {
    for (let tries = 0; ; tries++) {
      const patience = AbortSignal.timeout(PATIENCE * 2 ** Math.min(tries, 4));
      const answer = await post(`api/${route}`, body, signal ? AbortSignal.any([signal, patience]) : patience);
      signal?.throwIfAborted();
      if (answer && answer.status !== BUSY) {
        if (!answer.ok) throw new Error(answer.reply.error);
        return answer.reply;
      }
      // One lost request is no news.
      if (!answer && tries > 0 && unanswered.size < unanswered.add(ticket).size) part("notice").prepend(silence);
      await pause(Math.min(FIRST_WAIT * 2 ** tries, LONGEST_WAIT));
    }
  } finally {
    if (unanswered.delete(ticket) && unanswered.size === 0) silence.remove();
  }
}

/** Null if no whole answer comes. @param {string} path @param {string} body @param {AbortSignal} signal */
async function post(path, body, signal) {
  try {
    const response = await fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body, signal });
    return { ok: response.ok, status: response.status, reply: await response.json() };
  } catch (error) {
    if (error instanceof SyntaxError) throw new Error("The answer was not Gambol's. Another program may have this port.");
    return null;
  }
}
