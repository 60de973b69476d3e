/** @import {Progress} from "../page/replies.js" */
/** @import {Workings} from "./lane.js" */
/** @import {Answer} from "./worker.js" */
import { Lane, replyIn } from "./lane.js";

const START_SECONDS = 30;
/** A study learns only between moves that it is to stop, and has this long to give what it has found. */
const STOP_MILLISECONDS = 30_000;

/** Solving or analysing, in a worker of its own. */
export class Study {
  /** @type {Answer | null} */ #latest = null;
  #token = URL.createObjectURL(new Blob([]));
  #isStopping = false;
  #isOver = false;
  #lane;

  /** @param {Workings} workings */
  constructor(workings) {
    this.#lane = new Lane(workings, START_SECONDS);
    this.#lane.onReport = (answer) => this.#hear(answer);
  }

  /** @param {string} id @param {string} body */
  start(id, body) {
    return this.#lane.send({ route: "start-job", body, study: { id, token: this.#token } }).catch((error) => {
      this.#hear({ refusal: error.message });
      throw error;
    });
  }

  /** @param {boolean} cancel @returns {Progress} */
  poll(cancel) {
    if (cancel) {
      this.#isStopping = true;
      URL.revokeObjectURL(this.#token);
      setTimeout(() => this.#hear({ refusal: "The study was stopped before it had anything to show." }), STOP_MILLISECONDS);
    }
    const progress = this.#latest ? replyIn(this.#latest) : { stage: "", done: 0, total: null, result: null };
    return this.#isStopping ? { ...progress, stage: "Stopping" } : progress;
  }

  /** @param {Answer} answer */
  #hear(answer) {
    if (this.#isOver) return;
    this.#latest = answer;
    this.#isOver = !("reply" in answer) || replyIn(answer).result !== null;
    if (!this.#isOver) return;
    // Only this gives its memory back.
    this.#lane.end();
    URL.revokeObjectURL(this.#token);
  }
}
