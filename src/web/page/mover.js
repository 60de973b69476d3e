/** @import {Piece, Step, View} from "./replies.js" */
/** @import {Hand, Point} from "./types.js" */
/** @import {Coach} from "./coach.js" */
/** @import {Session} from "./session.js" */
import { distance, middle, plus, ranked } from "./geometry.js";

/** How far from a landing a piece may be dropped, where a cell is 100 wide. */
const REACH = 75;
/** A piece that is dragged less far than this is still on its own squares, wherever the pointer is. */
const HOME = 50;
/** A click on the piece in hand that comes sooner than this after another is half of a double click. */
const DOUBLE_MILLISECONDS = 500;

/** @param {Step[]} steps @param {(step: Step) => unknown} aspect */
export const differ = (steps, aspect) => new Set(steps.map(aspect)).size > 1;
/** @param {Step} step */
export const landing = (step) => step.squares.join();
/** @param {Step} step */
const waypoints = (step) => [...step.via, ...step.victims];
/** Those that fit, if any do. @param {Step[]} steps @param {(step: Step) => boolean} fits */
const preferring = (steps, fits) => (steps.some(fits) ? steps.filter(fits) : steps);

/**
 * Narrows the steps that the engine offers down to the one that a player means. It touches no part of the page.
 * @implements {Hand}
 */
export class Mover {
  /** The anchor of the piece that has been picked up. @type {string | null} */
  from = null;
  /** The kind of piece that has been taken from a hand. @type {string | null} */
  family = null;
  /** Steps that a click could mean, with the one shown first. @type {{square: string | null, steps: Step[], since: number} | null} */
  #doubt = null;
  /** The step that the pointer is over. @type {Step | undefined} */
  #hovered;
  #tellPreview = () => {};
  /** @type {View | null} */ #view = null;
  #session;
  #coach;

  /** @param {Session} session @param {Coach} coach */
  constructor(session, coach) {
    this.#session = session;
    this.#coach = coach;
    session.listen(() => {
      if (session.view !== this.#view) [this.from, this.family, this.#doubt, this.#hovered] = [null, null, null, undefined];
      this.#view = session.view;
    });
  }

  /** The pointer moves too often for all the page to be told. @param {() => void} listener */
  onPreview(listener) {
    this.#tellPreview = listener;
  }

  get previewed() {
    return this.#session.isStale ? undefined : (this.#hovered ?? this.doubted[0]);
  }

  /** @param {Step} [step] */
  preview(step) {
    if (step === this.#hovered) return;
    this.#hovered = step;
    this.#tellPreview();
  }

  /** The piece in hand. The only piece that can move is in hand from the start. */
  get held() {
    const gestures = this.#session.steps.filter((step) => step.gesture !== "choice");
    const from = this.from ?? (differ(gestures, (step) => step.from) ? null : gestures[0]?.from);
    return from ? this.#session.pieceAt(from) : undefined;
  }

  get movable() {
    const starts = new Set(this.#session.steps.map((step) => step.from));
    return this.#session.view?.picture.pieces.filter((piece) => starts.has(piece.at)) ?? [];
  }

  /** The steps that a click on the board can take. */
  get open() {
    const { held } = this;
    const session = this.#session;
    if (held) return [...session.steps.filter((step) => step.from === held.at), ...this.picksOfHeld];
    if (this.family) return session.steps.filter((step) => step.gesture === "place" && step.family === this.family);
    const mayTravel = session.steps.some((step) => step.gesture === "travel");
    return session.steps.filter((step) => step.gesture === "pick" || (step.gesture === "place" && (!mayTravel || session.isThin(step.to ?? ""))));
  }

  /** The steps that point at the piece in hand. */
  get picksOfHeld() {
    return this.#session.steps.filter((step) => step.gesture === "pick" && step.squares.includes(this.from ?? ""));
  }

  /** The squares on which a click does something. */
  get live() {
    return new Set([...this.movable.flatMap((piece) => piece.squares), ...this.open.flatMap((step) => [...step.squares, ...step.also]), ...this.forks]);
  }

  /** The steps that are still to be chosen among, or confirmed. */
  get doubted() {
    return this.#doubt?.steps ?? [];
  }

  /** Where several routes lead to one landing, the squares that tell them apart. */
  get forks() {
    const steps = differ(this.doubted, landing) ? [] : this.doubted;
    return [...new Set(steps.flatMap(waypoints))].filter((square) => !steps.every((step) => waypoints(step).includes(square)));
  }

  /** Those that a click on a square could mean, the nearest to the pointer first. @param {string | null} square @param {Point} point */
  #onto(square, point) {
    const [own, { open }] = [this.held?.squares ?? [], this];
    if (!square) return [];
    const fits = open.filter((step) => step.squares.includes(square) && (!own.includes(square) || landing(step) === own.join()));
    const others = [...open, ...this.#session.steps.filter((step) => step.gesture === "choice")].filter((step) => step.also.includes(square));
    // A piece that several moves take along does not say which is meant.
    const meant = fits.length > 0 || differ(others, landing) ? fits : others;
    const gap = (/** @type {Step} */ step) => (step.squares.length > 0 ? distance(middle(step.squares.map((name) => this.#session.centre(name))), point) : 0);
    return ranked(preferring(preferring(meant, (step) => step.then.length === 0), (step) => step.is_hop), gap);
  }

  /** Those that end where the piece has been dragged to. @param {string | null} square @param {Point} point @param {Point} shift */
  #beneath(square, point, shift) {
    const [{ held, open }, session] = [this, this.#session];
    if (Math.hypot(...shift) < HOME) return [];
    if (!held || open.some((step) => step.figure !== held.figure && step.squares.length > 1)) return this.#onto(square, point);
    const dropped = (session.scenery?.echoes ?? []).map((echo) => plus(plus(session.centre(held.at), shift), echo));
    /** @param {{to?: string | null}} step */
    const gap = ({ to }) => Math.min(...dropped.map((anchor) => distance(session.centre(to ?? ""), anchor)));
    const [nearest] = ranked(open.filter((step) => step.to), gap);
    const isNear = nearest && gap(nearest) < Math.min(REACH, gap({ to: held.at }));
    return isNear ? preferring(open.filter((step) => step.to === nearest.to), (step) => step.is_hop) : this.#onto(square, point);
  }

  /** @param {string} square */
  grab(square) {
    const piece = this.movable.find((piece) => piece.squares.includes(square));
    return piece && (piece === this.held || this.#onto(square, [0, 0]).every((step) => step.gesture === "pick")) ? piece : undefined;
  }

  /** @param {Piece} piece */
  lift(piece) {
    this.#hold(piece.at, null);
  }

  /** @param {string} square @param {Point} point @param {boolean} precise A mouse, whose preview was seen. */
  tap(square, point, precise) {
    const doubt = this.#doubt;
    if (doubt && this.forks.includes(square)) return void this.choose(doubt.steps.filter((step) => waypoints(step).includes(square)), doubt.square);
    if (doubt?.square === square && !differ(doubt.steps, (step) => step.family)) {
      const isSlip = (this.held?.squares.includes(square) || (!this.open.includes(doubt.steps[0]) && doubt.steps[0].gesture === "place")) && performance.now() - doubt.since < DOUBLE_MILLISECONDS;
      return isSlip ? undefined : this.take(doubt.steps[0]);
    }
    const steps = this.#onto(square, point);
    // A piece that can both move and be pointed at is picked up first.
    if (steps.length === 0 || (!this.held && this.grab(square))) return this.#miss(square);
    const isClear = precise && !differ(steps, (step) => step.figure);
    // A route has to be seen before it is taken.
    const isUnseen = !precise && steps[0].via.length > 0;
    this.choose(isClear ? steps.filter((step) => landing(step) === landing(steps[0])) : steps, square, isUnseen);
  }

  /** A click that takes no step picks up a piece, or offers to put one down, or else is explained. @param {string} square */
  #miss(square) {
    const piece = this.movable.find((piece) => piece.squares.includes(square));
    if (piece) return this.#hold(piece.at === this.from ? null : piece.at, null);
    const [from, placed] = [this.held?.at, this.family];
    const placings = from || placed ? [] : this.#session.steps.filter((step) => step.gesture === "place" && step.squares.includes(square));
    if (placings.length > 0 && !this.#session.pieceAt(square)) return void this.choose(placings, square, true);
    // A piece with no moves is not picked up, but the next click still says where it was to go.
    const { attempt } = this.#coach;
    const meant = from ?? (attempt?.to ? undefined : attempt?.from);
    this.#hold(null, null);
    void this.#coach.explain({ from: meant, to: square, placed });
  }

  /** @param {string} from @param {string | null} to */
  pull(from, to) {
    if (this.#session.pieceAt(from)) void this.#coach.explain({ from, to: this.#session.pieceAt(to ?? "") === this.#session.pieceAt(from) ? null : to, isDrag: true });
  }

  /** @param {string | null} square @param {Point} point @param {Point | null} shift */
  hover(square, point, shift) {
    if (!square && !shift && this.#hovered?.gesture === "choice") return;
    if (this.#doubt) this.preview(this.forks.includes(square ?? "") ? this.doubted.find((step) => waypoints(step).includes(square ?? "")) : undefined);
    else this.preview((shift ? this.#beneath(square, point, shift) : this.#onto(square, point))[0]);
  }

  /** @param {Piece} piece @param {string | null} square @param {Point} point @param {Point} shift */
  drop(piece, square, point, shift) {
    const steps = this.#beneath(square, point, shift);
    if (steps.length === 0 && square && !piece.squares.includes(square)) this.pull(piece.at, square);
    return this.choose(steps, square);
  }

  /** @param {string | null} family */
  takeFromHand(family) {
    this.#hold(null, family);
  }

  /** Shows the next of the doubted steps, such as another way in which a piece fits where it was put. */
  turn() {
    this.doubted.push(...this.doubted.splice(0, 1));
    this.#hovered = undefined;
    this.#session.announce();
  }

  /** Lets go of a piece; or, with none in hand, starts the turn again. */
  cancel() {
    if (this.from || this.family || this.#doubt || this.#coach.piece) this.#hold(null, null);
    else if (this.#session.kept.begun.length > 0) void this.#session.change({ begun: [] });
  }

  /** @param {string | null} from @param {string | null} family */
  #hold(from, family) {
    [this.from, this.family, this.#doubt, this.#hovered] = [from, family, null, undefined];
    void this.#coach.inspect(from);
  }

  /**
   * Takes the one step, or asks. A click on the piece in hand may be a slip, so that asks too. Returns whether one was taken.
   * @param {Step[]} steps
   * @param {string | null} square
   */
  choose(steps, square = this.#doubt?.square ?? null, mustAsk = false) {
    const isSure = steps.length === 1 && !mustAsk && (this.forks.length > 0 || landing(steps[0]) !== this.held?.squares.join());
    this.#doubt = isSure || steps.length === 0 ? null : { square, steps, since: performance.now() };
    this.#hovered = undefined;
    if (isSure) this.take(steps[0]);
    else this.#session.announce();
    return isSure;
  }

  /** @param {Step} step */
  take(step) {
    if (!this.#session.isStale) void this.#session.take(step);
  }
}
