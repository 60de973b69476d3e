/** @import {Step} from "./replies.js" */
/** @import {Board} from "./board.js" */
/** @import {Mover} from "./mover.js" */
/** @import {Session} from "./session.js" */
import { layer, shape } from "./dom.js";
import { ring, routeLine, trailMarks } from "./marks.js";

/** With more places to go than this, their marks would crowd the board. */
const MANY_TARGETS = 24;

/** The marks of a move that is being chosen: what can move, where to, and what that would do. @param {Session} session @param {Board} board @param {Mover} mover */
export function showGuides(session, board, mover) {
  session.listen(() => {
    const { live, forks } = mover;
    const held = mover.held?.squares ?? [];
    const steps = forks.length > 0 ? [] : mover.open;
    const targets = new Set([...forks, ...steps.flatMap((step) => step.squares).filter((square) => !held.includes(square))]);
    board.classify("open", (square) => targets.has(square));
    board.classify("live", (square) => live.has(square));
    const landings = steps.filter((step) => step.gesture === "travel" && step.squares.length > 1 && step.then.length === 0);
    const covered = new Set(landings.flatMap((step) => step.squares).filter((square) => targets.has(square)));
    layer("guides").replaceChildren(
      ...(mover.held || mover.family ? [] : mover.movable.flatMap((piece) => piece.squares)).map((square) => board.cell(square, "movable")),
      ...(session.advice?.hint?.squares ?? []).map((square) => board.cell(square, "hinted")),
      ...held.map((square) => board.cell(square, "held")),
      ...[...covered].map((square) => board.cell(square, "landing")),
    );

    const free = Object.keys(session.scenery?.tiles ?? {}).filter((square) => !session.pieceAt(square));
    const isCrowded = held.length === 0 && (targets.size > MANY_TARGETS || free.every((square) => targets.has(square)));
    const near = new Set([...forks, ...steps.flatMap((step) => (step.then.length === 0 ? step.squares : []))]);
    /** @param {string} square */
    const target = (square) => {
      const [cx, cy] = session.centre(square);
      if (session.isThin(square)) return shape("circle", { cx, cy, r: isCrowded ? 4 : 7, class: "target faint" });
      // A dot would hide a number.
      if (session.pieceAt(square) || session.view?.contents[square]) return ring(session, square, near.has(square) ? "target ring" : "target ring far");
      return shape("circle", { cx, cy, r: isCrowded || !near.has(square) ? 8 : 13, class: isCrowded || !near.has(square) ? "target faint" : "target" });
    };
    // Landings that overlap would blur together, so each is outlined only if none do.
    const areApart = landings.flatMap((step) => step.squares).length === covered.size;
    const marked = [...targets].filter((square) => !(areApart && covered.has(square)) || session.pieceAt(square));
    const returns = steps.filter((step) => step.to === mover.held?.at && step.via.length > 0).slice(0, 1);
    const partners = steps.flatMap((step) => (step.gesture === "travel" ? step.also : []));
    layer("targets").replaceChildren(
      ...held.map((square) => board.cell(square, "rim")),
      ...(areApart ? landings.map((step) => outline(session, step)) : []),
      ...marked.map(target),
      ...returns.map((step) => ring(session, step.to ?? "", "target ring")),
      ...partners.map((square) => ring(session, square, "target ring far")),
      ...(forks.length > 0 ? mover.doubted.map((step) => routeLine(session, routeOf(step), "route other")) : []),
    );
    preview();
  });
  mover.onPreview(preview);

  /** Shows a step as it would be: the whole piece where it lands, its route, and what it takes. */
  function preview() {
    const step = mover.previewed;
    const ghost = layer("ghost");
    ghost.innerHTML = step?.danger ?? "";
    const leaver = session.pieceAt(step?.from ?? "");
    board.pieces.fade(leaver?.squares.some((square) => step?.squares.includes(square)) ? leaver : undefined);
    if (!step) return;
    if (step.effect) ghost.prepend(...Object.values(trailMarks(session, step.effect[1])).flat());
    if (step.to) {
      const [x, y] = session.centre(step.to);
      const transform = `rotate(${session.scenery?.tiles[step.to].turn} ${x} ${y})`;
      ghost.prepend(shape("use", { class: "phantom", href: `#board-${step.figure}`, x, y, transform, "data-to": step.to }));
    }
    ghost.prepend(...step.victims.map((square) => board.cell(square, "victim")), ...(step.via.length > 0 ? [routeLine(session, routeOf(step), "route")] : []));
  }
}

/** @param {Step} step */
const routeOf = ({ from, via, to }) => [from ?? "", ...via, to ?? ""];

/** @param {Session} session @param {Step} step */
function outline(session, { squares }) {
  const [xs, ys] = [0, 1].map((axis) => squares.map((square) => session.centre(square)[axis]));
  const [x, y] = [Math.min(...xs) - 44, Math.min(...ys) - 44];
  const [width, height] = [Math.max(...xs) + 44 - x, Math.max(...ys) + 44 - y];
  const isBlock = ((width + 12) * (height + 12)) / 100 ** 2 === squares.length;
  return isBlock ? shape("rect", { class: "target outline", x, y, width, height, rx: 14 }) : shape("g");
}
