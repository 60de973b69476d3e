/** @import {Attempt, Coach} from "./coach.js" */
/** @import {Evaluated, Explained} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
import { Latest, ask, pause, reasonOf } from "./api.js";
import { watcher } from "./changes.js";

/** A selection that is being dragged out is not asked about. */
const SELECTING_MILLISECONDS = 120;

/** @typedef {"click" | "move" | "ending"} Subject */

/** What an author has asked of the rules: the value of the selected text, and why a move went as it did. It touches no part of the page. */
export class Inquirer {
  /** @type {Evaluated | null} */ value = null;
  /** What is being explained, if anything. @type {Subject | null} */
  subject = null;
  /** @type {Explained | null} */ story = null;
  /** @type {[number, number] | null} */ #range = null;
  /** The last click that was refused. It outlives an edit, to show whether that mends it. @type {Attempt | null} */
  #attempt = null;
  #asking = { value: new Latest(), story: new Latest() };
  #hasChanged = { value: watcher(), story: watcher(), play: watcher() };
  #session;
  #file;
  #coach;

  /** @param {Session} session @param {RuleFile} file @param {Coach} coach */
  constructor(session, file, coach) {
    this.#session = session;
    this.#file = file;
    this.#coach = coach;
    session.listen(() => {
      const view = session.isStale || session.kept.setAside || session.kept.tab !== "workshop-tab" ? null : session.view;
      const { start, moves, cursor, begun } = session.kept;
      this.#attempt = this.#hasChanged.play(JSON.stringify([start, moves, cursor, begun])) ? null : (coach.attempt ?? this.#attempt);
      if (this.#hasChanged.value(view, this.#range, coach.piece, this.isCurrent, this.subject, this.#attempt)) void this.#evaluate(view !== null);
      if (this.#hasChanged.story(view, this.subject, this.#attempt)) void this.#explain(view !== null);
    });
  }

  /** The text in the editor is the one in play, so that a place in one is a place in the other. */
  get isCurrent() {
    return this.#file.text === this.#session.kept.good?.text;
  }

  /** @param {[number, number] | null} range */
  select(range) {
    if (range === this.#range) return;
    this.#range = range;
    // The editor may not be updated while it tells of a change.
    queueMicrotask(() => this.#session.announce());
  }

  /** @param {Subject | null} subject */
  follow(subject) {
    this.subject = subject;
    this.#session.announce();
  }

  /** @param {boolean} isReady */
  async #evaluate(isReady) {
    const [session, range, signal] = [this.#session, this.#range, this.#asking.value.next()];
    this.value = null;
    if (!isReady || !range || !this.isCurrent) return;
    const request = { table: session.table, range, piece: this.#coach.piece?.at, question: this.#question(this.subject === "move" ? "move" : "click") };
    await pause(SELECTING_MILLISECONDS);
    this.value = await ask("evaluate", request, signal).catch((error) => ({ absence: reasonOf(error) }));
    session.announce();
  }

  /** @param {boolean} isReady */
  async #explain(isReady) {
    const [session, signal] = [this.#session, this.#asking.story.next()];
    if (!this.subject) this.story = null;
    if (!isReady || !this.subject) return;
    const [question, only] = [this.#question(this.subject), (/** @type {string} */ verdict) => ({ verdict, steps: [], ways: [], more_ways: 0 })];
    if (question) this.story = await ask("why", { table: session.table, question }, signal).catch((error) => only(reasonOf(error)));
    else this.story = only("Make a move on the board, or try one that is refused.");
    if (question) session.announce();
  }

  /** @param {Subject} subject @returns {"ending" | {attempt: Attempt} | {played: number} | null} */
  #question(subject) {
    const session = this.#session;
    const { history = [], cursor = 0 } = session.view ?? {};
    const attempt = this.#attempt;
    if (subject === "ending") return "ending";
    if (subject === "click" && (attempt || session.kept.begun.length > 0)) return { attempt: attempt ?? {} };
    // The computer's reply to a click is passed over.
    const own = subject === "click" && session.isAtEnd ? history.findLastIndex(({ mover, is_throw }) => !is_throw && session.level(mover) === null) : -1;
    return cursor > 0 ? { played: own < 0 ? cursor - 1 : own } : null;
  }
}
