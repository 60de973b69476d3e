/** @import {Drawn, Exhibit} from "./replies.js" */
/** @import {Session} from "./session.js" */
/** @import {Tester} from "./tester.js" */
/** @import {Point} from "./types.js" */
import { watcher } from "./changes.js";
import { counted, find, make, part, say, shape, svgAddress, wire } from "./dom.js";
import { minus } from "./geometry.js";

const MOST_NAMED = 12;
const MOST_DRAWN = 120;
/** Of a longer play, only the last moves are named. */
const LONGEST_PLAY = 6;

/** A position that a test has found, in place of the board. The game is left as it is. @param {Session} session @param {Tester} tester */
export function showExhibit(session, tester) {
  const svg = find("exhibit-board", SVGSVGElement);
  /** @param {() => unknown} action */
  const leaving = (action) => () => {
    const done = action();
    find("board", SVGSVGElement).focus({ preventScroll: true });
    return done;
  };
  wire("close-exhibit", leaving(() => tester.show(null)));
  wire("play-exhibit", leaving(() => tester.playFromShown()));
  const hasChanged = watcher();
  session.listen(() => {
    const { shown } = tester;
    if (!hasChanged(shown)) return;
    part("exhibit").hidden = !shown;
    if (!shown) return;
    const { picture, facts, gained, lost, altered } = shown.exhibit;
    const bounds = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement.getAttribute("viewBox") ?? "";
    const [x, y, width, height] = bounds.split(" ");
    say("exhibit-title", shown.title);
    svg.setAttribute("viewBox", bounds);
    svg.ariaLabel = after(shown.exhibit);
    svg.replaceChildren(
      shape("image", { href: svgAddress(picture), x, y, width, height }),
      ...altered.map(([cx, cy]) => shape("circle", { cx, cy, r: 44, class: "altered" })),
      ...lost.slice(0, MOST_DRAWN).map((move) => mark(move, "lost")),
      ...gained.slice(0, MOST_DRAWN).map((move) => mark(move, "gained")),
    );
    /** @param {string} label @param {string} words */
    const line = (label, words, className = "") => (words ? [make("p", {}, make("b", { className }, label), " ", words)] : []);
    const [before, now] = facts && gained.length + lost.length === 0 ? facts : ["", ""];
    part("exhibit-facts").replaceChildren(
      make("p", { className: "quiet" }, after(shown.exhibit)),
      ...line(facts ? "Gained, in green:" : "Legal but not expected, in green:", named(gained), "gained"),
      ...line(facts ? "Lost, in dashed red:" : "Expected but not legal, in dashed red:", named(lost), "lost"),
      ...line("Before:", before),
      ...line("Now:", now),
    );
  });
}

/** The play that leads to it. @param {Exhibit} exhibit */
export function after({ play: { start, moves } }) {
  if (moves.length === 0) return start ? "In the position that is set up" : "At the start";
  return moves.length > LONGEST_PLAY ? `After ${moves.length} moves, ending ${moves.slice(-2).join(" ")}` : `After ${moves.join(" ")}`;
}

/** Empty if it has the same moves as before. @param {Exhibit} exhibit */
export const gains = ({ gained, lost }) => [gained.length && `${counted(gained.length, "move")} gained`, lost.length && `${counted(lost.length, "move")} lost`].filter(Boolean).join(", ");

/** @param {Drawn[]} moves */
const named = (moves) => moves.slice(0, MOST_NAMED).map(({ text }) => text).join(" ") + (moves.length > MOST_NAMED ? ` and ${moves.length - MOST_NAMED} more` : "");

/** An arrow for each journey, and a ring for each square that is only pointed at. @param {Drawn} move @param {string} kind */
function mark({ text, routes }, kind) {
  /** @param {Point[]} route */
  const drawn = (route) => {
    const [[x, y], before] = [route[route.length - 1], route.at(-2)];
    if (!before) return [shape("circle", { cx: x, cy: y, r: kind === "lost" ? 30 : 20 })];
    const [across, down] = minus([x, y], before);
    const head = shape("path", { d: "M6 0L-22-14V14Z", transform: `translate(${x} ${y}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})` });
    const short = 1 - 18 / (Math.hypot(across, down) || 18);
    return [shape("polyline", { points: [...route.slice(0, -1), [before[0] + across * short, before[1] + down * short]].join(" ") }), head];
  };
  return shape("g", { class: kind, "data-move": text }, shape("title", {}, text), ...routes.filter((route) => route.length > 0).flatMap(drawn));
}
