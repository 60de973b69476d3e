/** @import {Player, View} from "./replies.js" */
/** @import {Findings, Review, Swing} from "./review.js" */
/** @import {Session} from "./session.js" */
import { button, find, make, part, refill, say, shape, swatch, wire } from "./dom.js";

const [WIDTH, HEIGHT] = [400, 100];

/** @param {number} chance */
const percent = (chance) => `${Math.round(100 * chance)}%`;

/** A graph of each side's chances through the game, and the moves at which they swung. @param {Session} session @param {Review} review */
export function showReview(session, review) {
  const graph = find("graph", SVGSVGElement);
  wire("close-review", () => (review.close(), part("start-review").focus()));
  graph.onclick = ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM()?.inverse());
    return session.goTo(Math.round(Math.min(Math.max(x / WIDTH, 0), 1) * (session.view?.history.length ?? 0)));
  };
  /** @type {Swing[] | null} */
  let listed = null;
  session.listen(() => {
    const [{ view, scenery }, { findings }] = [session, review];
    part("review").hidden = !findings;
    if (!view || !scenery || !findings || session.isStale) return;
    const judged = findings.positions.filter(Boolean).length;
    const verdict = findings.swings.length > 0 ? "Where the chances swung, by the computer's estimate:" : "No one move swung this game, by the computer's estimate.";
    say("review-state", findings.isDone ? verdict : `Reviewing: ${judged} of ${findings.positions.length} positions…`);
    graph.replaceChildren(...plot(findings, view, scenery.players));
    const chances = findings.positions[view.cursor]?.chances ?? [];
    const key = scenery.players.map(({ name, colour }, player) => {
      const chance = chances[player];
      return make("span", { className: "row" }, swatch(colour), `${name} ${typeof chance === "number" ? percent(chance) : ""}`);
    });
    part("graph-key").replaceChildren(...key);
    if (findings.swings !== listed) refill(part("swings"), findings.swings.map((swing) => item(swing, view, scenery.players)));
    listed = findings.swings;
  });

  /** @param {Swing} swing @param {View} view @param {Player[]} players */
  function item({ place, before, after, better }, { history }, players) {
    const { mover, text, is_throw: isThrow } = history[place];
    const number = history.slice(0, place + 1).filter((played) => !played.is_throw).length;
    const what = isThrow ? `${players[mover].name} threw ${text}` : `${number}. ${players[mover].name} played ${text}`;
    return make("li", {}, button(`${what}: from ${percent(before)} to ${percent(after)}.${better ? ` Better was ${better}.` : ""}`, () => session.goTo(place)));
  }
}

/** @param {Findings} findings @param {View} view @param {Player[]} players */
function plot({ positions, swings }, { cursor, history }, players) {
  const x = (/** @type {number} */ place) => (WIDTH * place) / (positions.length - 1);
  const y = (/** @type {number} */ chance) => HEIGHT * (1 - chance);
  const scale = [0, 0.5, 1].flatMap((chance) => [shape("path", { class: "grid", d: `M0 ${y(chance)}H${WIDTH}` }), shape("text", { x: -5, y: y(chance) + 4 }, percent(chance))]);
  const lines = players.flatMap(({ name, colour }, player) => {
    const known = positions.flatMap((position, place) => {
      const chance = position?.chances[player];
      return typeof chance === "number" ? [`${x(place)},${y(chance)}`] : [];
    });
    // The casing shows a line of any colour on either theme.
    return [shape("polyline", { class: "casing", points: known.join(" ") }), shape("polyline", { points: known.join(" "), stroke: colour, "data-player": name })];
  });
  const dots = swings.map(({ place, after }) => shape("circle", { class: "swing", cx: x(place + 1), cy: y(after), r: 5, fill: players[history[place].mover].colour }));
  return [...scale, shape("path", { class: "now", d: `M${x(cursor)} -4V${HEIGHT + 4}` }), ...lines, ...dots];
}
