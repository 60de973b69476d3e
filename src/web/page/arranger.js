/** @import {Piece} from "./replies.js" */
/** @import {Hand, Point} from "./types.js" */
/** @import {Board} from "./board.js" */
/** @import {Session} from "./session.js" */
import { ask } from "./api.js";
import { distance, plus, ranked } from "./geometry.js";
import { complain } from "./notice.js";

/** @typedef {{action: string} & Record<string, unknown>} Edit */

/**
 * Sets up a position by hand.
 * @implements {Hand}
 */
export class Arranger {
  /** The edit that a click makes, but for its square. @type {Edit} */
  tool = { action: "erase" };
  /** Each edit builds on the one before, however fast they come. */
  #queue = Promise.resolve();
  #session;
  #board;

  /** @param {Session} session @param {Board} board */
  constructor(session, board) {
    this.#session = session;
    this.#board = board;
  }

  /** @param {Edit} edit */
  apply(edit) {
    const session = this.#session;
    const carryOut = async () => {
      const { position } = await ask("arrange", { table: session.table, edit });
      const { setAside, moves } = session.kept;
      if (setAside && moves.length === 0 && edit.action !== "clear") session.keeper.revise({ start: position });
      void session.follow({ start: position, moves: [], cursor: 0 });
    };
    this.#queue = this.#queue.then(carryOut).catch((error) => {
      complain(error);
      if (session.scenery) this.#board.pieces.settle(session.scenery);
    });
    return this.#queue;
  }

  /** @param {string} square */
  grab(square) {
    return this.#session.pieceAt(square);
  }

  /** @param {string} square */
  tap(square) {
    void this.apply({ ...this.tool, square });
  }

  lift() {}

  pull() {}

  hover() {}

  /** @param {Piece} piece @param {string | null} square @param {Point} _point @param {Point} shift */
  drop(piece, square, _point, shift) {
    const anchor = plus(this.#session.centre(piece.at), shift);
    const [to] = ranked(Object.keys(this.#session.scenery?.squares ?? {}), (name) => distance(this.#session.centre(name), anchor));
    void this.apply(square ? { action: "shift", from: piece.at, to } : { action: "erase", square: piece.at });
    return true;
  }
}
