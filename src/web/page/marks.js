/** @import {Piece, Trail, View} from "./replies.js" */
/** @import {Board} from "./board.js" */
/** @import {Coach} from "./coach.js" */
/** @import {Session} from "./session.js" */
import { layer, shape } from "./dom.js";
import { distance, minus, plus } from "./geometry.js";

/** The marks that explain the position: what has just happened, what has decided, and what is under attack. @param {Session} session @param {Board} board @param {Coach} coach */
export function showMarks(session, board, coach) {
  /** @type {View | null} */
  let shown = null;
  session.listen(() => {
    const { view } = session;
    if (!view) return;
    if (view !== shown) {
      const { under, over } = trailMarks(session, view.trail);
      layer("routes").replaceChildren(...view.decisive.map((square) => board.cell(square, "decisive-ground")), ...under);
      layer("trail").replaceChildren(...over, ...view.decisive.map((square) => ring(session, square, "decisive")));
    }
    shown = view;
    const isOffered = session.steps.some((step) => step.from === coach.piece?.at);
    // An outline round each square of a big piece would cut it up.
    const outlined = coach.piece?.squares.length === 1 ? coach.piece.squares : [];
    layer("lessons").replaceChildren(
      ...(isOffered ? [] : [...outlined.map((square) => board.cell(square, "inspected")), ...(coach.portrait?.reach ?? []).map((square) => ring(session, square, "reach", 17))]),
      ...threatMarks(session, coach.threats?.threats ?? []),
    );
  });
}

/** Those that go under the pieces, and those that go over them. @param {Session} session @param {Trail} trail */
export function trailMarks(session, { routes, fallen, changed }) {
  /** @param {Piece} piece */
  const remains = ({ figure, at, point, squares }) => {
    // Where another piece now stands, it is shown small in the corner.
    const isCovered = squares.some((square) => session.pieceAt(square));
    const [x, y] = isCovered ? plus(session.centre(at), [-30, -30]) : point;
    const scale = isCovered ? 0.4 / Math.sqrt(squares.length) : squares.length > 1 ? 1 : 0.7;
    const cross = shape("path", { d: "M-30-30L30 30M30-30L-30 30" });
    return shape("g", { class: isCovered ? "fallen small" : "fallen", transform: `translate(${x} ${y}) scale(${scale})`, "data-square": at }, shape("use", { href: `#board-${figure}` }), cross);
  };
  /** @param {string} square */
  const badge = (square) => {
    const [cx, cy] = plus(session.centre(square), session.isThin(square) ? [0, 0] : [-31, 31]);
    return shape("circle", { cx, cy, r: 9, class: "changed", "data-square": square });
  };
  // The squares that a big piece has left say more than a line from its corner.
  const lines = routes.filter((route) => route.length > 2 || (session.pieceAt(route[1])?.squares.length ?? 1) === 1);
  return { under: lines.map((route) => routeLine(session, route, "trodden")), over: [...fallen.map(remains), ...changed.map(badge)] };
}

/** A line through some squares, with a dot at each stop on the way. @param {Session} session @param {string[]} squares @param {string} kind */
export function routeLine(session, squares, kind) {
  const points = squares.map((square) => session.centre(square));
  const stops = points.slice(0, -1).map(([cx, cy]) => shape("circle", { cx, cy, r: 9 }));
  return shape("g", { class: kind, "data-route": squares.join(" ") }, shape("polyline", { points: points.join(" ") }), ...stops);
}

/** @param {Session} session @param {string} square @param {string} kind */
export function ring(session, square, kind, radius = 44) {
  const piece = session.pieceAt(square);
  const [cx, cy] = piece?.squares.length === 1 ? piece.point : session.centre(square);
  return shape("circle", { cx, cy, r: session.isThin(square) ? 12 : piece ? 44 : radius, class: kind, "data-square": square });
}

/** @param {Session} session @param {[string, string | null][]} threats */
function threatMarks(session, threats) {
  /** @param {string} victim @param {string} attacker */
  const arrow = (victim, attacker) => {
    const [from, to] = [session.centre(attacker), session.centre(victim)];
    const [[across, down], length] = [minus(to, from), distance(from, to) - 34];
    const transform = `translate(${from.join(" ")}) rotate(${(Math.atan2(down, across) * 180) / Math.PI})`;
    return shape("path", { class: "threat", transform, d: `M26 0H${length}m-17-13l17 13l-17 13`, "data-route": `${attacker} ${victim}` });
  };
  const victims = new Set(threats.flatMap(([victim]) => session.pieceAt(victim)?.squares ?? []));
  const arrows = threats.flatMap(([victim, attacker]) => (attacker && session.scenery?.squares[attacker] ? [arrow(victim, attacker)] : []));
  return [...[...victims].map((square) => ring(session, square, "threatened")), ...arrows];
}
