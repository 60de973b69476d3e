/** @import {Assessment, Played} from "./replies.js" */
/** @import {Session} from "./session.js" */
import { Latest, ask } from "./api.js";

/** A move has swung a game if its player's chances change by this much. */
const SWING = 0.18;
const MOST_SWINGS = 8;

/** @typedef {{place: number, before: number, after: number, better: string | null}} Swing `better` is the move that the computer prefers, if it is no throw. */
/** @typedef {{positions: (Assessment | undefined)[], swings: Swing[], isDone: boolean}} Findings */

/** The computer's judgement of each position of a game. It touches no part of the page. */
export class Review {
  /** By the rules and the moves, so that a look at another line loses nothing. @type {Map<string, Findings>} */
  #known = new Map();
  #asking = new Latest();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  get #subject() {
    const { rules, kept } = this.#session;
    return JSON.stringify([rules?.stamp, kept.start, kept.moves]);
  }

  /** Those of the game on the board. */
  get findings() {
    return this.#known.size > 0 ? this.#known.get(this.#subject) : undefined;
  }

  get swings() {
    return this.findings?.swings ?? [];
  }

  async start() {
    const session = this.#session;
    const [{ table }, subject, history] = [session, this.#subject, session.view?.history ?? []];
    if (this.findings || session.isStale || history.length === 0) return;
    const signal = this.#asking.next();
    /** @type {Findings} */
    const findings = { positions: Array.from({ length: history.length + 1 }), swings: [], isDone: false };
    this.#known.set(subject, findings);
    try {
      // From the end, since what is found there explains the play before.
      for (let cursor = history.length; cursor >= 0 && subject === this.#subject; cursor--) {
        session.announce();
        const assessed = await ask("assess", { table: { ...table, cursor, begun: [] } }, signal);
        const later = assessed.best === history[cursor]?.text ? findings.positions[cursor + 1]?.chances : undefined;
        findings.positions[cursor] = { ...assessed, chances: assessed.chances.map((chance, player) => later?.[player] ?? chance) };
        findings.isDone = cursor === 0;
      }
      findings.swings = swingsOf(history, findings.positions);
    } finally {
      if (!findings.isDone && this.#known.get(subject) === findings) this.#known.delete(subject);
      session.announce();
    }
  }

  close() {
    this.#asking.next();
    this.#known.delete(this.#subject);
    this.#session.announce();
  }
}

/** The greatest, in the order of play. @param {Played[]} history @param {Findings["positions"]} positions @returns {Swing[]} */
function swingsOf(history, positions) {
  const all = history.flatMap(({ mover, text, is_throw: isThrow }, place) => {
    const { chances = [], best = null } = positions[place] ?? {};
    // With three players or more, each one's chances are known only at their own turns.
    const later = positions.find((position, index) => index > place && typeof position?.chances[mover] === "number");
    const [before, after] = [chances[mover], later?.chances[mover]];
    if (typeof before !== "number" || typeof after !== "number") return [];
    const isSwing = isThrow ? Math.abs(before - after) >= SWING : before - after >= SWING && best !== text;
    return isSwing ? [{ place, before, after, better: isThrow ? null : best }] : [];
  });
  const size = (/** @type {Swing} */ { before, after }) => Math.abs(before - after);
  return all.sort((one, other) => size(other) - size(one)).slice(0, MOST_SWINGS).sort((one, other) => one.place - other.place);
}
