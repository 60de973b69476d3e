/** @import {Piece} from "./replies.js" */
/** @import {Hand, Point} from "./types.js" */
/** @import {Board} from "./board.js" */
/** @import {Mover} from "./mover.js" */
/** @import {Session} from "./session.js" */
import { part } from "./dom.js";
import { distance, minus, plus, ranked } from "./geometry.js";

/** A press that moves no more pixels than this is a click where it began. */
const SLACK = 8;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Mouse, pen and touch. @param {Session} session @param {Board} board @param {() => Hand} hand */
export function followPointer(session, board, hand) {
  /** A press on the board has a square; one on a piece in a hand has none. */
  /** @type {{square: string | null, point: Point, pixel: Point, piece?: Piece, isDrag: boolean} | null} */
  let press = null;
  const settle = () => session.scenery && board.pieces.settle(session.scenery);
  /** @param {PointerEvent} event @param {Point} pixel */
  const hasLeft = (event, pixel) => distance([event.clientX, event.clientY], pixel) > SLACK;

  addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const { square, point } = board.locate(event);
    const isFromHand = event.target instanceof Element && event.target.closest(".seat .figure:enabled");
    const piece = square ? hand().grab(square) : undefined;
    press = square || isFromHand ? { square, point, pixel: [event.clientX, event.clientY], piece, isDrag: false } : null;
  });
  // A finger on a piece drags it, and anywhere else scrolls the page.
  board.svg.addEventListener("touchstart", (event) => press?.piece && event.preventDefault(), { passive: false });

  addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const { square, point } = board.locate(event);
    if (press?.piece && !press.isDrag && hasLeft(event, press.pixel)) {
      press.isDrag = true;
      hand().lift(press.piece);
    }
    const shift = press?.isDrag ? minus(point, press.point) : null;
    if (press?.piece && shift) board.pieces.drag(press.piece, plus(board.centre(press.piece.at), shift));
    hand().hover(square, point, shift);
  });

  addEventListener("pointerup", (event) => {
    const ended = press;
    if (!ended || !event.isPrimary) return;
    press = null;
    const { square, point } = board.locate(event);
    const isMouse = event.pointerType === "mouse";
    if (ended.piece && ended.isDrag) {
      if (!hand().drop(ended.piece, square, point, minus(point, ended.point))) settle();
    } else if (ended.square && !hasLeft(event, ended.pixel)) {
      hand().tap(ended.square, ended.point, isMouse);
    } else if (square && (ended.square ?? square) === square) {
      hand().tap(square, point, isMouse);
    }
  });

  function abandon() {
    press = null;
    settle();
  }
  addEventListener("pointercancel", abandon);
  addEventListener("keydown", (event) => event.key === "Escape" && abandon());
}

/** @param {Session} session @param {Board} board @param {() => Hand} hand @param {Mover} mover */
export function followKeys(session, board, hand, mover) {
  let cursor = "";
  /** @param {string} square */
  const moveTo = (square) => {
    cursor = square;
    board.classify("cursor", (other) => other === square);
    hand().hover(square, board.centre(square), null);
    part("spoken").textContent = board.describe(square) + (mover.live.has(square) ? ", playable" : "");
  };
  const squares = () => Object.keys(session.scenery?.squares ?? {});
  const ensureCursor = () => {
    const { live } = mover;
    if (!squares().includes(cursor) && squares().length > 0) moveTo(squares().find((square) => live.has(square)) ?? squares()[0]);
  };
  board.svg.addEventListener("focus", () => board.svg.matches(":focus-visible") && ensureCursor());

  board.svg.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(arrow || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    ensureCursor();
    if (!arrow) return hand().tap(cursor, board.centre(cursor), false);
    /** How far a square lies along the arrow, and how far aside. @param {string} square */
    const bearing = (square) => {
      const [x, y] = minus(board.centre(square), board.centre(cursor));
      return [x * arrow[0] + y * arrow[1], Math.abs(x * arrow[1] - y * arrow[0])];
    };
    const ahead = squares().filter((square) => bearing(square)[0] > 0);
    moveTo(ranked(ahead, (square) => bearing(square)[0] + 1.2 * bearing(square)[1])[0] ?? cursor);
  });

  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") mover.cancel();
    if (event.key.toLowerCase() === "r") mover.turn();
  });
}
