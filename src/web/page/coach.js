/** @import {Piece, Portrait, Threats, View} from "./replies.js" */
/** @import {Session} from "./session.js" */
import { Latest, ask } from "./api.js";

/** @typedef {{from?: string, to?: string | null, placed?: string | null}} Attempt */

/** What a player has asked about the board, by touching a piece or by trying a move. It touches no part of the page. */
export class Coach {
  /** The piece that is being looked at. @type {Piece | undefined} */
  piece;
  /** @type {Portrait | null} */ portrait = null;
  /** Why the last click did nothing. */
  refusal = "";
  /** That click, if the rules were asked about it. @type {Attempt | null} */
  attempt = null;
  showsThreats = false;
  /** @type {Threats | null} */ threats = null;
  #asking = { portrait: new Latest(), refusal: new Latest(), threats: new Latest() };
  /** @type {View | null} */ #view = null;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.listen(() => {
      if (session.view === this.#view && !session.isStale) return;
      this.#view = session.isStale ? null : session.view;
      for (const request of Object.values(this.#asking)) request.next();
      [this.piece, this.portrait, this.refusal, this.attempt, this.threats] = [undefined, null, "", null, null];
      void this.#findThreats();
    });
  }

  toggleThreats() {
    this.showsThreats = !this.showsThreats;
    this.threats = null;
    this.#session.announce();
    return this.#findThreats();
  }

  async #findThreats() {
    const [session, signal] = [this.#session, this.#asking.threats.next()];
    if (!this.showsThreats || session.isStale) return;
    this.threats = await ask("threats", { table: session.table }, signal);
    session.announce();
  }

  /** Looks at the piece on a square, or at none. @param {string | null} square */
  async inspect(square) {
    const [session, signal] = [this.#session, this.#asking.portrait.next()];
    this.#asking.refusal.next();
    [this.piece, this.portrait, this.refusal, this.attempt] = [session.isStale ? undefined : session.pieceAt(square ?? ""), null, "", null];
    session.announce();
    if (!this.piece) return;
    this.portrait = await ask("portrait", { table: session.table, square, flipped: session.kept.flipped }, signal);
    session.announce();
  }

  /**
   * Answers a click or a drag that takes no step: it shows the piece that was touched, and says why.
   * @param {{from?: string, to: string | null, placed?: string | null, isDrag?: boolean}} attempt `from` is the piece in hand.
   */
  async explain({ from, to, placed = null, isDrag = false }) {
    const session = this.#session;
    void this.inspect(isDrag ? (from ?? null) : to);
    const { steps, view } = session;
    if (!view || view.result || session.isStale) return;
    const touched = isDrag ? undefined : this.piece;
    const isOthers = touched !== undefined && session.isOpposed(touched);
    const isPointing = steps.some((step) => step.gesture === "pick") || !steps.some((step) => step.gesture === "travel");
    // To touch another player's piece is only to look at it, unless a click could have meant more.
    if (touched && (steps.length === 0 || (isOthers && !from && !placed && !isPointing))) return;

    let reason = null;
    if (steps.some((step) => step.gesture !== "choice")) {
      const isLifted = touched && !isOthers && !placed && !isPointing;
      const families = new Set(steps.flatMap((step) => (step.gesture === "place" ? [step.family] : [])));
      const implied = !from && isPointing && families.size === 1 ? [...families][0] : null;
      const attempt = isLifted ? { from: touched.at } : { from, to, placed: placed ?? implied };
      if (attempt.from || attempt.placed || isPointing) {
        ({ reason } = await ask("objection", { table: session.table, ...attempt }, this.#asking.refusal.next()));
        this.attempt = attempt;
      }
    }
    this.refusal = reason ?? this.#direction(from !== undefined || placed !== null || isPointing);
    session.announce();
  }

  /** What to do instead, where no rule has a reason to give. @param {boolean} hasTargets */
  #direction(hasTargets) {
    const { steps, isThinking } = this.#session;
    if (isThinking) return "Wait a moment: it is not your turn yet.";
    if (!steps.some((step) => step.gesture !== "choice")) return "Nothing is to be done on the board now. Go on with a button.";
    return hasTargets ? "That is not one of the marked squares." : "Choose a piece first. Those that can move are marked.";
  }
}
