/** @import {Answer, Request} from "./worker.js" */
/** @import {Library} from "./library.js" */

/** A request that nobody waits for has this long to end, before its worker is ended. A new worker has to load the game again. */
const GRACE_MILLISECONDS = 400;

/** @typedef {{module: () => Promise<WebAssembly.Module>, script: string, library: Library}} Workings `script` is the address of worker.js. */

/** A worker and the requests that wait for it. However long those take, the page stays alive. */
export class Lane {
  /** @type {Worker | null} */ #worker = null;
  /** That of the files that the worker has. */
  #revision = -1;
  /** @type {Promise<unknown>} */ #queue = Promise.resolve();
  #workings;
  #seconds;
  /** Hears what the worker sends between requests. @type {(answer: Answer) => void} */
  onReport = () => {};

  /** @param {Workings} workings @param {number} seconds The longest that a request may take. */
  constructor(workings, seconds) {
    this.#workings = workings;
    this.#seconds = seconds;
  }

  /** Whatever the request writes has been stored by the time that it is answered. @param {Request} request @param {AbortSignal} [signal] @returns {Promise<unknown>} */
  send(request, signal) {
    const answered = this.#queue.then(async () => {
      const { library } = this.#workings;
      const [module] = await Promise.all([this.#workings.module(), library.ready]);
      const [seen, answer] = [library.files, await this.#exchange(module, request, signal)];
      if ("written" in answer && answer.written.size > 0) await library.write(answer.written, seen);
      return replyIn(answer);
    });
    this.#queue = answered.catch(() => {});
    return answered;
  }

  end() {
    this.#worker?.terminate();
    [this.#worker, this.#revision] = [null, -1];
  }

  /** @param {WebAssembly.Module} module @param {Request} request @param {AbortSignal} [signal] @returns {Promise<Answer>} */
  async #exchange(module, request, signal) {
    const { library, script } = this.#workings;
    signal?.throwIfAborted();
    const setup = this.#worker ? undefined : { module, root: library.root };
    const worker = (this.#worker ??= new Worker(script));
    const files = this.#revision === library.revision ? undefined : library.files;
    this.#revision = library.revision;
    /** @type {number[]} */
    const timers = [];
    const done = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        /** @param {unknown} reason */
        const fail = (reason) => (this.end(), reject(reason));
        const slow = `These rules kept the engine busy for ${this.#seconds} seconds, so it was stopped.`;
        timers.push(setTimeout(fail, 1000 * this.#seconds, new Error(slow)));
        signal?.addEventListener("abort", () => timers.push(setTimeout(fail, GRACE_MILLISECONDS, signal.reason)), { signal: done.signal });
        worker.onerror = worker.onmessageerror = () => fail(new Error("This browser would not start the engine's worker."));
        worker.onmessage = (/** @type {MessageEvent<Answer>} */ { data }) => {
          worker.onmessage = ({ data }) => this.onReport(data);
          if ("crash" in data) this.end();
          resolve(data);
        };
        worker.postMessage({ ...request, setup, files });
      });
    } finally {
      timers.forEach(clearTimeout);
      done.abort();
    }
  }
}

/** @param {Answer} answer */
export function replyIn(answer) {
  if ("refusal" in answer) throw new Error(answer.refusal);
  if ("crash" in answer) throw new Error(`The engine failed, perhaps for want of memory, and has been started again: ${answer.crash}`);
  return JSON.parse(answer.reply);
}
