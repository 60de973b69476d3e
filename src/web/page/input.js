/** @import {Piece} from "./replies.js" */
/** @import {Hand, Point} from "./types.js" */
/** @import {Board} from "./board.js" */
/** @import {Session} from "./session.js" */
import { distance, minus, plus } from "./geometry.js";

/** A press that moves no more pixels than this is a click where it began. */
const SLACK = 8;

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
    if (square) board.playback.skip();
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
    if (press?.piece && shift) board.pieces.drag(press.piece, plus(session.centre(press.piece.at), shift));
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
    } else if (ended.square) {
      hand().pull(ended.square, square);
    }
  });

  function abandon() {
    press = null;
    settle();
  }
  addEventListener("pointercancel", abandon);
  addEventListener("keydown", (event) => event.key === "Escape" && abandon());
}
