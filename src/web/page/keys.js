/** @import {Hand, Point} from "./types.js" */
/** @import {Board} from "./board.js" */
/** @import {Mover} from "./mover.js" */
/** @import {Session} from "./session.js" */
import { say } from "./dom.js";
import { minus, ranked } from "./geometry.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {KeyboardEvent} event */
const isChord = ({ altKey, ctrlKey, metaKey }) => altKey || ctrlKey || metaKey;

/** A cursor on the board, for whoever has come to it by the keyboard. @param {Session} session @param {Board} board @param {() => Hand} hand @param {Mover} mover */
export function followCursor(session, board, hand, mover) {
  let cursor = "";
  /** After a click on the board, its arrows step through the game, as they do elsewhere. */
  let isInUse = false;
  /** @param {string} square */
  const moveTo = (square) => {
    cursor = square;
    board.classify("cursor", (other) => other === square);
    hand().hover(square, session.centre(square), null);
    say("spoken", session.describe(square) + (mover.live.has(square) ? ", playable" : ""));
  };
  const squares = () => Object.keys(session.scenery?.squares ?? {});
  /** @param {boolean} isOn */
  const use = (isOn) => {
    isInUse = isOn;
    board.svg.classList.toggle("keyed", isOn);
    const { live } = mover;
    if (isOn && squares().includes(cursor)) board.classify("cursor", (other) => other === cursor);
    else if (isOn && squares().length > 0) moveTo(squares().find((square) => live.has(square)) ?? squares()[0]);
  };
  board.svg.addEventListener("focus", () => use(board.svg.matches(":focus-visible")));
  board.svg.addEventListener("pointerdown", () => use(false));

  board.svg.addEventListener("keydown", (event) => {
    const [arrow, isPress] = [ARROWS[event.key], event.key === "Enter" || event.key === " "];
    if (isChord(event) || !(arrow || isPress) || (!isInUse && arrow && arrow[0] !== 0)) return;
    event.preventDefault();
    board.playback.skip();
    const wasInUse = isInUse;
    use(true);
    if (!wasInUse) return;
    if (isPress) return hand().tap(cursor, session.centre(cursor), false);
    /** How far a square lies along the arrow, and how far aside. @param {string} square */
    const bearing = (square) => {
      const [x, y] = minus(session.centre(square), session.centre(cursor));
      return [x * arrow[0] + y * arrow[1], Math.abs(x * arrow[1] - y * arrow[0])];
    };
    const ahead = squares().filter((square) => bearing(square)[0] > 0);
    moveTo(ranked(ahead, (square) => bearing(square)[0] + 1.2 * bearing(square)[1])[0] ?? cursor);
  });
}

/** The keys that work wherever no control has a use for them. @param {Session} session @param {Mover} mover */
export function followShortcuts(session, mover) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, select, #rule-text");
    if (isTyping || isChord(event) || event.defaultPrevented) return;
    if (event.key === "Escape") mover.cancel();
    if (event.key.toLowerCase() === "r") mover.turn();
    // On another tab the move list is out of sight.
    const isInPlay = session.kept.tab === "play-tab" || (event.target instanceof Element && event.target.id === "board");
    if (isInPlay && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      event.preventDefault();
      void session.stepBy(event.key === "ArrowLeft" ? -1 : 1);
    }
  });
}
