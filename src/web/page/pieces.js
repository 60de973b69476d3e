/** @import {Piece, Scenery} from "./replies.js" */
/** @import {Point} from "./types.js" */
import { layer, shape } from "./dom.js";
import { distance, ranked } from "./geometry.js";

const SLIDE_MILLISECONDS = 230;

/** @typedef {{piece: Piece, element: SVGElement, point: Point}} Shown */

/** @param {Point} point */
const translation = ([x, y]) => `translate(${x}px, ${y}px)`;

/** The pieces on the board. Each is one element whatever its size, and so moves and leaves as one. */
export class Pieces {
  /** @type {Shown[]} */ #shown = [];
  #layer = layer("pieces");

  clear() {
    this.#shown = [];
    this.#layer.replaceChildren();
  }

  /** @param {Scenery} scenery @param {Piece[]} pieces @param {string[][]} routes Those of the last move. */
  show({ squares }, pieces, routes) {
    const isFirst = !this.#layer.hasChildNodes();
    const left = new Set(this.#shown);
    /** @type {Map<Piece, Shown>} */
    const sources = new Map();
    /** @param {(old: Shown, piece: Piece) => boolean} fits */
    const pair = (fits) => {
      for (const piece of pieces.filter((piece) => !sources.has(piece))) {
        const [nearest] = ranked([...left].filter((old) => fits(old, piece)), (old) => distance(old.point, squares[piece.at]));
        if (nearest && left.delete(nearest)) sources.set(piece, nearest);
      }
    };
    /** @param {Shown} old @param {Piece} piece */
    const route = (old, piece) => routes.find((route) => route[0] === old.piece.at && route.at(-1) === piece.at);
    pair((old, piece) => old.piece.at === piece.at && old.piece.figure === piece.figure);
    pair((old, piece) => route(old, piece) !== undefined);
    pair((old, piece) => old.piece.figure === piece.figure);

    for (const { element } of left) {
      element.removeAttribute("data-at");
      void animate(element, [{ opacity: 1 }, { opacity: 0 }]).finished.then(() => element.remove());
    }
    this.#shown = pieces.map((piece) => {
      const old = sources.get(piece);
      const shown = old ?? { piece, element: this.#layer.appendChild(shape("use")), point: squares[piece.at] };
      const via = old && route(old, piece)?.slice(1, -1);
      shown.piece = piece;
      shown.element.setAttribute("href", `#board-${piece.figure}`);
      shown.element.setAttribute("data-at", piece.at);
      this.#slide(shown, [...(via ?? []), piece.at].map((square) => squares[square]));
      if (!old && !isFirst) animate(shown.element, [{ opacity: 0 }, { opacity: 1 }]);
      return shown;
    });
  }

  /** @param {Piece} piece @param {Point} point */
  drag(piece, point) {
    const shown = this.#shown.find((shown) => shown.piece.at === piece.at);
    if (!shown) return;
    this.#raise(shown.element);
    shown.element.classList.add("dragged");
    shown.point = point;
    shown.element.style.transform = translation(point);
  }

  /** Dims one piece, which would otherwise be mistaken for its own preview. @param {Piece} [piece] */
  fade(piece) {
    for (const shown of this.#shown) shown.element.classList.toggle("faded", shown.piece === piece);
  }

  /** Sends a dragged piece home. @param {Scenery} scenery */
  settle({ squares }) {
    for (const shown of this.#shown) this.#slide(shown, [squares[shown.piece.at]]);
  }

  /** @param {Shown} shown @param {Point[]} way */
  #slide(shown, way) {
    const [start, end] = [shown.point, way[way.length - 1]];
    const wasDragged = shown.element.classList.contains("dragged");
    shown.element.classList.remove("dragged");
    shown.point = end;
    shown.element.style.transform = translation(end);
    if (distance(start, end) === 0) return;
    this.#raise(shown.element);
    animate(shown.element, [start, ...(wasDragged ? [end] : way)].map((point) => ({ transform: translation(point) })));
  }

  /** @param {SVGElement} element */
  #raise(element) {
    if (element.nextSibling) this.#layer.append(element);
  }
}

/** @param {Element} element @param {Keyframe[]} frames */
function animate(element, frames) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return element.animate(frames, { duration: isStill ? 0 : SLIDE_MILLISECONDS * (frames.length - 1), easing: "ease-in-out" });
}
