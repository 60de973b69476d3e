/** @import {Piece, Scenery} from "./replies.js" */
/** @import {Point} from "./types.js" */
import { animate, layer, shape } from "./dom.js";
import { distance, minus, plus, ranked } from "./geometry.js";

const SLIDE_MILLISECONDS = 230;
/** Pieces that change at once do so one after another, within this many times a slide. */
const RIPPLE = 1.5;

/** @typedef {{piece: Piece, element: SVGElement, point: Point, turn: number, offset: Point}} Shown `offset` is its place from its square's centre. */

/** @param {Point} point @param {number} turn */
const placing = ([x, y], turn) => `translate(${x}px, ${y}px) rotate(${turn}deg)`;

/** The pieces on the board. Each is one element whatever its size, and so moves and leaves as one. */
export class Pieces {
  /** @type {Shown[]} */ #shown = [];
  /** Where the last piece came down, from which changes spread. @type {Point} */
  #focus = [0, 0];
  #layer = layer("pieces");

  clear() {
    this.#shown = [];
    this.#layer.replaceChildren();
  }

  /**
   * Moves first, and then what falls, turns over and appears. Returns the animations.
   * @param {Scenery} scenery
   * @param {Piece[]} pieces
   * @param {[string, string][] | null} journeys Null if they are not known, and so are to be guessed.
   * @param {number} duration Of one slide, in milliseconds.
   */
  show({ squares, tiles }, pieces, journeys, duration = SLIDE_MILLISECONDS) {
    /** @param {Piece} piece */
    const offset = (piece) => minus(piece.point, squares[piece.at]);
    const { sources, gone } = this.#pair(pieces, journeys, offset);
    /** @type {Animation[]} */
    const slides = [];
    this.#shown = pieces.map((piece) => {
      const { element, point } = sources.get(piece) ?? { element: this.#layer.appendChild(shape("use")), point: piece.point };
      const shown = { piece, element, point, turn: tiles[piece.at].turn, offset: offset(piece) };
      element.setAttribute("href", `#board-${piece.figure}`);
      element.setAttribute("data-at", piece.at);
      slides.push(...this.#slide(shown, piece.point, duration));
      return shown;
    });
    // A piece that is uncovered was there all along.
    const come = this.#shown.filter(({ piece }) => !sources.has(piece) && !journeys?.some(([from]) => from === piece.at));
    const landed = squares[journeys?.at(-1)?.[1] ?? ""] ?? (come.length === 1 && gone.length === 0 ? come[0].point : null);
    this.#focus = landed ?? this.#focus;
    return [...slides, ...this.#ripple(gone, come, { duration, delay: slides.length > 0 ? duration / 2 : 0, spread: journeys ? RIPPLE * duration : 0 })];
  }

  /**
   * Finds what each piece was shown as, and what is left over.
   * @param {Piece[]} pieces @param {[string, string][] | null} journeys @param {(piece: Piece) => Point} offset
   */
  #pair(pieces, journeys, offset) {
    const left = new Set(this.#shown);
    /** @type {Map<Piece, Shown>} */
    const sources = new Map();
    /** @param {(old: Shown, piece: Piece) => boolean} fits */
    const pair = (fits) => {
      for (const piece of pieces.filter((piece) => !sources.has(piece))) {
        const [nearest] = ranked([...left].filter((old) => fits(old, piece)), (old) => distance(old.point, piece.point));
        if (nearest && left.delete(nearest)) sources.set(piece, nearest);
      }
    };
    pair((old, piece) => journeys?.some(([from, to]) => from === old.piece.at && to === piece.at) ?? false);
    pair((old, piece) => distance(old.piece.point, piece.point) === 0 && old.piece.figure === piece.figure);
    // A piece that is covered or uncovered has not come from another stack.
    if (!journeys) pair((old, piece) => old.piece.figure === piece.figure && Math.hypot(...old.offset, ...offset(piece)) === 0);
    return { sources, gone: [...left] };
  }

  /**
   * Takes pieces off and puts others on, the nearest to the last move first. One in place of another turns over.
   * @param {Shown[]} gone @param {Shown[]} come @param {{duration: number, delay: number, spread: number}} timing
   */
  #ripple(gone, come, { duration, delay, spread }) {
    const places = [...new Set(ranked([...gone, ...come], ({ point }) => distance(point, this.#focus)).map(({ piece }) => piece.at))];
    /** @param {Shown} shown @param {Shown[]} others @param {boolean} isLeaving */
    const change = ({ piece, element, point, turn }, others, isLeaving) => {
      const isFlip = others.some((other) => other.piece.at === piece.at);
      const whole = { opacity: 1, transform: `${placing(point, turn)} scale(1, 1)` };
      const none = { opacity: isFlip ? 1 : 0, transform: `${placing(point, turn)} scale(${isFlip ? "0, 1" : ".5, .5"})` };
      const start = delay + Math.min(duration / 2, spread / places.length) * places.indexOf(piece.at) + (isFlip && !isLeaving ? duration / 2 : 0);
      return animate(element, isLeaving ? [whole, none] : [none, whole], { duration: isFlip ? duration / 2 : duration, delay: duration && start, fill: isLeaving ? "both" : "backwards" });
    };
    const leaving = gone.map((shown) => {
      shown.element.removeAttribute("data-at");
      const animation = change(shown, come, true);
      void animation.finished.then(() => shown.element.remove());
      return animation;
    });
    return [...leaving, ...come.map((shown) => change(shown, gone, false))];
  }

  /** @param {Piece} piece @param {Point} point Where the centre of its square would be. */
  drag(piece, point) {
    const shown = this.#shown.find((shown) => shown.piece.at === piece.at);
    if (!shown) return;
    this.#raise(shown.element);
    shown.element.classList.add("dragged");
    shown.point = plus(point, shown.offset);
    shown.element.style.transform = placing(shown.point, shown.turn);
  }

  /** Dims one piece, which would otherwise be mistaken for its own preview. @param {Piece} [piece] */
  fade(piece) {
    for (const shown of this.#shown) shown.element.classList.toggle("faded", shown.piece === piece);
  }

  /** Sends a dragged piece home. @param {Scenery} scenery */
  settle({ squares }) {
    for (const shown of this.#shown) this.#slide(shown, plus(squares[shown.piece.at], shown.offset), SLIDE_MILLISECONDS);
  }

  /** @param {Shown} shown @param {Point} end @param {number} duration */
  #slide(shown, end, duration) {
    const start = shown.point;
    shown.element.classList.remove("dragged");
    shown.point = end;
    shown.element.style.transform = placing(end, shown.turn);
    if (distance(start, end) === 0) return [];
    this.#raise(shown.element);
    return [animate(shown.element, [start, end].map((point) => ({ transform: placing(point, shown.turn) })), { duration })];
  }

  /** @param {SVGElement} element */
  #raise(element) {
    if (element.nextSibling) this.#layer.append(element);
  }
}
